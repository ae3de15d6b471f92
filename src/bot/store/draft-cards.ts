// Which message shows which revision.

import { and, eq, inArray, lt, notInArray } from "drizzle-orm";
import { shopsOf } from "../../app/access/rights.ts";
import type { Act } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { draftView } from "../../app/replies/draft-view.ts";
import { unwrap } from "../../app/unwrap.ts";
import { inSeconds, NOW } from "../../db/database.ts";
import { lockReply } from "../../db/queries/apply-event.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { draftCardRequests, draftCards, TAPPED } from "../../db/schema/telegram.ts";
import { DAY } from "../../domain/time.ts";
import { personIn } from "./chats.ts";

export interface DraftCard {
  chatId: number;
  messageId: number;
  replyId: number;
  revision: number;
}

/** Records which version of its reply a message now shows. */
export function recordDraftCard(app: Backend, draftCard: DraftCard, shownVersion: number): Promise<void> {
  const { db } = unwrap(app);
  return db.transaction(async (tx) => {
    // The lock keeps an event from slipping in between reading the version and storing the card.
    const reply = await lockReply(tx, draftCard.replyId);
    if (!reply) return;
    const { chatId, messageId, replyId, revision } = draftCard;
    const shows = { replyId, revision, shownVersion, wantedVersion: reply.version };
    await tx
      .insert(draftCards)
      .values({ chatId, messageId, ...shows })
      .onConflictDoUpdate({ target: [draftCards.chatId, draftCards.messageId], set: shows });
  });
}

/** A request that is still unmet after this long has been overtaken by the queue's reminders. */
const REQUEST_SECONDS = 7 * DAY;

/** A person in this chat has changed a revision, or asked a model to, and waits for the result. */
export async function requestNextDraftCard(app: Backend, request: Omit<DraftCard, "messageId">): Promise<void> {
  const { replyId, revision, chatId } = request;
  await unwrap(app)
    .db.insert(draftCardRequests)
    .values({ replyId, revision, chatId })
    .onConflictDoUpdate({ target: draftCardRequests.replyId, set: { revision, chatId, createdAt: NOW } });
  app.wake("deliver", chatId);
  await unwrap(app)
    .db.delete(draftCardRequests)
    .where(lt(draftCardRequests.createdAt, inSeconds(-REQUEST_SECONDS)));
}

/** For a message that no longer exists. If its reply still waits, the chat may be owed a new card. */
export async function forgetDraftCard(app: Backend, chatId: number, messageId: number): Promise<void> {
  const { db } = unwrap(app);
  await db.delete(draftCards).where(and(eq(draftCards.chatId, chatId), eq(draftCards.messageId, messageId)));
}

/** Has a card drawn again, though its reply has not changed. */
export async function outdateDraftCard(app: Backend, chatId: number, messageId: number): Promise<void> {
  await unwrap(app)
    .db.update(draftCards)
    .set({ shownVersion: 0 })
    .where(and(eq(draftCards.chatId, chatId), eq(draftCards.messageId, messageId)));
}

/** Has a tapped card drawn again ahead of anything else. */
export function recordTap(app: Backend, draftCard: DraftCard): Promise<void> {
  return recordDraftCard(app, draftCard, TAPPED);
}

/** For a card that the outbox has found a chat to be owed. */
export const viewOwed = (app: Backend, { replyId, revision }: Act) => draftView(unwrap(app).db, replyId, revision);

/** Forgets a private chat's cards of shops that are no longer its person's. Locked rows are skipped, and stay unsent. */
export async function forgetLostDraftCards(app: Backend, chatId: number): Promise<void> {
  const { db } = unwrap(app);
  const lost = notInArray(
    replies.shopId,
    db
      .select({ id: shops.id })
      .from(shops)
      .where(shopsOf(personIn(chatId), "decide")),
  );
  const shown = db
    .select({ id: draftCards.messageId })
    .from(draftCards)
    .innerJoin(replies, eq(replies.id, draftCards.replyId))
    .where(and(eq(draftCards.chatId, chatId), lost))
    .for("update", { of: draftCards, skipLocked: true });
  await db.delete(draftCards).where(and(eq(draftCards.chatId, chatId), inArray(draftCards.messageId, shown)));
}
