// Which message shows which revision.

import { and, eq, inArray, lt, notInArray, type SQLWrapper, sql } from "drizzle-orm";
import { shopsOf } from "../../app/access/rights.ts";
import { type ItemAct, subjectOf } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { draftView } from "../../app/replies/draft-view.ts";
import { unwrap } from "../../app/unwrap.ts";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { lockReply } from "../../db/queries/apply-event.ts";
import { cases } from "../../db/schema/cases.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { draftCardRequests, draftCards, TAPPED } from "../../db/schema/telegram.ts";
import { DAY } from "../../domain/time.ts";
import { caseView } from "./case-view.ts";
import { personIn } from "./chats.ts";

export type DraftCard = ItemAct & { chatId: number; messageId: number; pushedRisk?: number | null };

interface Subject {
  replyId: SQLWrapper;
  caseId: SQLWrapper;
}

/** Selects what a row that names a reply or a case is about. */
export function actOf({ replyId, caseId }: Subject, revision: SQLWrapper) {
  return sql<ItemAct>`json_strip_nulls(json_build_object('replyId', ${replyId}, 'caseId', ${caseId}, 'revision', ${revision}))`;
}

/** The id of the shop that a row of `cards` belongs to. */
export const shopOfDraftCard = sql`coalesce(
  (select ${replies.shopId} from ${replies} where ${replies.id} = ${draftCards.replyId}),
  (select ${cases.shopId} from ${cases} where ${cases.id} = ${draftCards.caseId}))`;

async function lockItem(tx: Db, act: ItemAct): Promise<{ version: number } | undefined> {
  if ("replyId" in act) return lockReply(tx, act.replyId);
  const found = tx.select({ version: cases.version }).from(cases).where(eq(cases.id, act.caseId));
  return (await found.for("no key update"))[0];
}

/** Records which version of its reply or case a message now shows. */
export function recordDraftCard(app: Backend, draftCard: DraftCard, shownVersion: number): Promise<void> {
  const { db } = unwrap(app);
  return db.transaction(async (tx) => {
    // The lock keeps an event from slipping in between reading the version and storing the card.
    const item = await lockItem(tx, draftCard);
    if (!item) return;
    const { chatId, messageId, revision, pushedRisk } = draftCard;
    const shows = { ...subjectOf(draftCard), revision, shownVersion, wantedVersion: item.version };
    await tx
      .insert(draftCards)
      .values({ chatId, messageId, pushedRisk, ...shows })
      .onConflictDoUpdate({ target: [draftCards.chatId, draftCards.messageId], set: shows });
  });
}

/** A request that is still unmet after this long has been overtaken by the queue's reminders. */
const REQUEST_SECONDS = 7 * DAY;

/** A person in this chat has changed a revision, or asked a model to, and waits for the result. */
export async function requestNextDraftCard(app: Backend, request: ItemAct & { chatId: number }): Promise<void> {
  const { revision, chatId } = request;
  const target = "caseId" in request ? draftCardRequests.caseId : draftCardRequests.replyId;
  await unwrap(app)
    .db.insert(draftCardRequests)
    .values({ ...subjectOf(request), revision, chatId })
    .onConflictDoUpdate({ target, set: { revision, chatId, createdAt: NOW } });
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
export async function viewOwed(app: Backend, act: ItemAct) {
  return "caseId" in act ? caseView(app, act) : draftView(unwrap(app).db, act.replyId, act.revision);
}
export type CardView = NonNullable<Awaited<ReturnType<typeof viewOwed>>>;

/** Forgets a private chat's cards of shops that are no longer its person's. Locked rows are skipped, and stay unsent. */
export async function forgetLostDraftCards(app: Backend, chatId: number): Promise<void> {
  const { db } = unwrap(app);
  const lost = notInArray(
    shopOfDraftCard,
    db
      .select({ id: shops.id })
      .from(shops)
      .where(shopsOf(personIn(chatId), "decide")),
  );
  const shown = db
    .select({ id: draftCards.messageId })
    .from(draftCards)
    .where(and(eq(draftCards.chatId, chatId), lost))
    .for("update", { skipLocked: true });
  await db.delete(draftCards).where(and(eq(draftCards.chatId, chatId), inArray(draftCards.messageId, shown)));
}
