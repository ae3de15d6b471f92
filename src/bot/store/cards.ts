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
import { cardRequests, cards, TAPPED } from "../../db/schema/telegram.ts";
import { DAY } from "../../domain/time.ts";
import { personIn } from "./chats.ts";

export interface CardMessage {
  chatId: number;
  messageId: number;
  replyId: number;
  revision: number;
}

/** Records which version of its reply a message now shows. */
export function recordCard(app: Backend, card: CardMessage, shownVersion: number): Promise<void> {
  const { db } = unwrap(app);
  return db.transaction(async (tx) => {
    // The lock keeps an event from slipping in between reading the version and storing the card.
    const reply = await lockReply(tx, card.replyId);
    if (!reply) return;
    const { chatId, messageId, replyId, revision } = card;
    const shows = { replyId, revision, shownVersion, wantedVersion: reply.version };
    await tx
      .insert(cards)
      .values({ chatId, messageId, ...shows })
      .onConflictDoUpdate({ target: [cards.chatId, cards.messageId], set: shows });
  });
}

/** A request that is still unmet after this long has been overtaken by the queue's reminders. */
const REQUEST_SECONDS = 7 * DAY;

/** A person in this chat has changed a revision, or asked a model to, and waits for the result. */
export async function requestNextCard(app: Backend, request: Omit<CardMessage, "messageId">): Promise<void> {
  const { replyId, revision, chatId } = request;
  await unwrap(app)
    .db.insert(cardRequests)
    .values({ replyId, revision, chatId })
    .onConflictDoUpdate({ target: cardRequests.replyId, set: { revision, chatId, createdAt: NOW } });
  app.wake("deliver", chatId);
  await unwrap(app)
    .db.delete(cardRequests)
    .where(lt(cardRequests.createdAt, inSeconds(-REQUEST_SECONDS)));
}

/** For a message that no longer exists. If its reply still waits, the chat may be owed a new card. */
export async function forgetCard(app: Backend, chatId: number, messageId: number): Promise<void> {
  const { db } = unwrap(app);
  await db.delete(cards).where(and(eq(cards.chatId, chatId), eq(cards.messageId, messageId)));
}

/** Has a tapped card drawn again ahead of anything else. */
export function recordTap(app: Backend, card: CardMessage): Promise<void> {
  return recordCard(app, card, TAPPED);
}

/** For a card that the outbox has found a chat to be owed. */
export const viewOwed = (app: Backend, { replyId, revision }: Act) => draftView(unwrap(app).db, replyId, revision);

/** Forgets a private chat's cards of shops that are no longer its person's. Locked rows are skipped, and stay unsent. */
export async function forgetLostCards(app: Backend, chatId: number): Promise<void> {
  const { db } = unwrap(app);
  const lost = notInArray(
    replies.shopId,
    db
      .select({ id: shops.id })
      .from(shops)
      .where(shopsOf(personIn(chatId), "decide")),
  );
  const shown = db
    .select({ id: cards.messageId })
    .from(cards)
    .innerJoin(replies, eq(replies.id, cards.replyId))
    .where(and(eq(cards.chatId, chatId), lost))
    .for("update", { of: cards, skipLocked: true });
  await db.delete(cards).where(and(eq(cards.chatId, chatId), inArray(cards.messageId, shown)));
}
