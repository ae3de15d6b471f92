import {
  and,
  type Column,
  eq,
  exists,
  gt,
  isNotNull,
  isNull,
  lt,
  ne,
  not,
  notExists,
  or,
  type Placeholder,
  type SQL,
  sql,
} from "drizzle-orm";
import { memberMay, shopsOf } from "../../app/access/rights.ts";
import type { Backend } from "../../app/app.ts";
import { unwrap } from "../../app/unwrap.ts";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { type Preparable, prepared } from "../../db/prepared.ts";
import { caseInQueue, caseWithPerson } from "../../db/queries/case-queue.ts";
import { EDITING_SECONDS } from "../../db/queries/editors.ts";
import { snoozed, withPerson } from "../../db/queries/queue.ts";
import { cases } from "../../db/schema/cases.ts";
import { queuePlaces } from "../../db/schema/inbox.ts";
import { notices } from "../../db/schema/notices.ts";
import { members, removals, telegramAccounts } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { alerts, shops, workspaces } from "../../db/schema/shops.ts";
import { alertDeliveries, chats, draftCardRequests, draftCards, shopGroups, TAPPED } from "../../db/schema/telegram.ts";
import { draftCardsToPush, requestedRevision, summariesDue } from "./announcements.ts";
import { personIn, quietNow, writable } from "./chats.ts";
import { unaskedDoubts } from "./doubts.ts";
import { actOf, shopOfDraftCard } from "./draft-cards.ts";

// Cards are not queued for Telegram. What a chat is owed follows from comparing what it was shown with what is true
// now, so a message cannot be lost, and several changes merge into one edit.

function tagged<const Tag, Row>(tag: Tag, find: (db: Db, only?: Placeholder) => Preparable<Row[]>) {
  const everywhere = prepared(find);
  const inChat = prepared((db) => find(db, sql.placeholder("only")));
  return async (app: Backend, only?: number) => {
    const { db } = unwrap(app);
    return (await (only === undefined ? everywhere(db) : inChat(db, { only }))).map((row) => ({ ...row, ...tag }));
  };
}

const outdated = tagged({ type: "edit" }, outdatedDraftCards);
const pushes = tagged({ type: "card" }, draftCardsToPush);

/** Each gives at most a row for each chat or topic. */
const AWAITED = [tagged({ type: "card" }, askedDraftCards), tagged({ type: "next" }, owedNextItem)];
const NEWS = [
  tagged({ type: "alert" }, untoldAlerts),
  tagged({ type: "notice" }, unsentNotices),
  tagged({ type: "removal" }, untoldRemovals),
  tagged({ type: "summary" }, summariesDue),
  tagged({ type: "doubt" }, unaskedDoubts),
];

type Source = typeof outdated | typeof pushes | (typeof AWAITED)[number] | (typeof NEWS)[number];
export type Owed = Awaited<ReturnType<Source>>[number];

/** The number of queries does not grow with the number of chats. */
export async function chatsOwed(app: Backend): Promise<number[]> {
  const owed = await Promise.all([outdated, pushes, ...AWAITED, ...NEWS].map((source) => source(app)));
  return [...new Set(owed.flat().map(({ chatId }) => chatId))];
}

/** What a person in this chat is waiting for, having just tapped or typed. */
export async function nextAwaited(app: Backend, chatId: number): Promise<Owed | undefined> {
  const [edit] = await outdated(app, chatId);
  return edit?.shownVersion === TAPPED ? edit : firstOf(app, chatId, AWAITED);
}

/** The most pressing of the rest: an urgent card, then news, and status edits last. */
export function nextUnasked(app: Backend, chatId: number): Promise<Owed | undefined> {
  return firstOf(app, chatId, [pushes, ...NEWS, outdated]);
}

async function firstOf(app: Backend, chatId: number, sources: readonly Source[]): Promise<Owed | undefined> {
  for (const source of sources) {
    const [owed] = await source(app, chatId);
    if (owed) return owed;
  }
  return undefined;
}

/** The condition for a chat that may see the joined `shops` row. A card can outlive its person's access to the shop. */
const mayBeShownIn = (chatId: Column) => or(lt(chatId, 0), shopsOf(personIn(chatId), "decide"));

const privateChat = telegramAccounts.userId;
const theirAccount = eq(telegramAccounts.personId, members.id);

function askedDraftCards(db: Db, only?: Placeholder) {
  const { chatId, replyId, caseId, createdAt } = draftCardRequests;
  const revision = sql`coalesce(${replies.revision}, ${cases.revision})`;
  const shown = (itsCard: SQL) =>
    db
      .select({ chatId: draftCards.chatId })
      .from(draftCards)
      .where(and(itsCard, eq(draftCards.chatId, chatId), eq(draftCards.revision, revision)));
  const itsReply = and(eq(replies.id, replyId), eq(replies.revision, requestedRevision(replies.revisionFloor)));
  // A chat's next revision may belong to a much later turn, which nobody has asked for.
  const itsCase = and(
    eq(cases.id, caseId),
    eq(cases.revision, requestedRevision(cases.revisionFloor)),
    gt(createdAt, inSeconds(-EDITING_SECONDS)),
  );
  return db
    .selectDistinctOn([chatId], {
      chatId,
      topicId: sql`coalesce(${shopGroups.topicId}, 0)`.mapWith(Number),
      act: actOf(draftCardRequests, revision),
    })
    .from(draftCardRequests)
    .leftJoin(replies, and(itsReply, withPerson))
    .leftJoin(cases, and(itsCase, caseWithPerson))
    .innerJoin(shops, eq(shops.id, sql`coalesce(${replies.shopId}, ${cases.shopId})`))
    .leftJoin(shopGroups, and(eq(shopGroups.shopId, shops.id), eq(shopGroups.chatId, chatId)))
    .where(
      and(
        notExists(shown(eq(draftCards.replyId, replyId))),
        notExists(shown(eq(draftCards.caseId, caseId))),
        writable(chatId, only),
        mayBeShownIn(chatId),
      ),
    );
}

/** The people at the queue whose item no longer needs them. */
function owedNextItem(db: Db, only?: Placeholder) {
  const theirReply = db
    .select({ id: replies.id })
    .from(replies)
    .where(
      and(
        eq(replies.id, queuePlaces.replyId),
        sql`(${withPerson} and not ${snoozed} or ${replies.instruction} is not null)`,
      ),
    );
  const theirCase = db
    .select({ id: cases.id })
    .from(cases)
    .where(and(eq(cases.id, queuePlaces.caseId), or(caseInQueue, isNotNull(cases.instruction))));
  return db
    .select({ chatId: privateChat, personId: queuePlaces.personId })
    .from(queuePlaces)
    .innerJoin(telegramAccounts, eq(telegramAccounts.personId, queuePlaces.personId))
    .where(
      and(gt(queuePlaces.keptUntil, NOW), notExists(theirReply), notExists(theirCase), writable(privateChat, only)),
    );
}

function outdatedDraftCards(db: Db, only?: Placeholder) {
  const { chatId, messageId, revision, shownVersion } = draftCards;
  const stillTheirs = db
    .select({ id: shops.id })
    .from(shops)
    .where(and(eq(shops.id, shopOfDraftCard), mayBeShownIn(chatId)));
  return db
    .selectDistinctOn([chatId], { chatId, messageId, act: actOf(draftCards, revision), shownVersion })
    .from(draftCards)
    .where(and(lt(shownVersion, draftCards.wantedVersion), writable(chatId, only), exists(stillTheirs)))
    .orderBy(chatId, sql`${shownVersion} = ${TAPPED} desc`, sql`${messageId} desc`);
}

function untoldAlerts(db: Db, only?: Placeholder) {
  return db
    .selectDistinctOn([privateChat], {
      chatId: privateChat,
      alertId: alerts.id,
      topic: alerts.topic,
      detail: alerts.detail,
      resolved: isNotNull(alerts.resolvedAt).mapWith(Boolean),
      shopId: shops.id,
      shop: shops.name,
      tokenExpiresAt: shops.tokenExpiresAt,
      timeZone: workspaces.timeZone,
      quiet: quietNow,
    })
    .from(alerts)
    .innerJoin(shops, eq(shops.id, alerts.shopId))
    .innerJoin(members, memberMay("manage"))
    .innerJoin(telegramAccounts, theirAccount)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .leftJoin(chats, eq(chats.id, privateChat))
    .leftJoin(alertDeliveries, and(eq(alertDeliveries.alertId, alerts.id), eq(alertDeliveries.chatId, privateChat)))
    .where(
      and(
        or(
          and(isNull(alerts.resolvedAt), isNull(alertDeliveries.alertId)),
          and(isNotNull(alerts.resolvedAt), not(alertDeliveries.resolved)),
        ),
        // Shops stall together, so that alert is told in one notice for all of them.
        ne(alerts.topic, "stalled"),
        writable(privateChat, only),
      ),
    )
    .orderBy(privateChat, alerts.id);
}

function unsentNotices(db: Db, only?: Placeholder) {
  const { personId, id, kind, content } = notices;
  return db
    .selectDistinctOn([personId], { chatId: privateChat, personId, noticeId: id, kind, content })
    .from(notices)
    .innerJoin(members, eq(members.id, personId))
    .innerJoin(telegramAccounts, theirAccount)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .leftJoin(chats, eq(chats.id, privateChat))
    .where(and(isNull(notices.sentAt), or(notices.urgent.getSQL(), not(quietNow)), writable(privateChat, only)))
    .orderBy(personId, id);
}

function untoldRemovals(db: Db, only?: Placeholder) {
  const { userId, removedBy } = removals;
  return db.select({ chatId: userId, removedBy }).from(removals).where(writable(userId, only));
}
