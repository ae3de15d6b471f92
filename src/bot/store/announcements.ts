import { and, type Column, eq, isNull, type Placeholder, type SQLWrapper, sql } from "drizzle-orm";
import { mapValues } from "es-toolkit";
import { memberMay, shopsOf } from "../../app/access/rights.ts";
import type { Backend } from "../../app/app.ts";
import type { QueueCount } from "../../app/inbox/queue.ts";
import { countQueue } from "../../app/inbox/queue.ts";
import { unwrap } from "../../app/unwrap.ts";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { isAmong } from "../../db/prepared.ts";
import { caseInQueue, caseRemindsSince, caseTime, caseUrgent } from "../../db/queries/case-queue.ts";
import { EDITING_SECONDS } from "../../db/queries/editors.ts";
import { inQueue, nearDeadlineSince, urgent } from "../../db/queries/queue.ts";
import { localHour } from "../../db/queries/quiet-hours.ts";
import { caseEditors, cases } from "../../db/schema/cases.ts";
import { editors, queuePlaces } from "../../db/schema/inbox.ts";
import { members, telegramAccounts } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { chats, draftCardRequests, draftCards, shopGroups, summaries } from "../../db/schema/telegram.ts";
import { FULL_QUEUE } from "../../domain/queue.ts";
import { BEING_DRAFTED } from "../../domain/replies/lifecycle.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { HOUR } from "../../domain/time.ts";
import { personIn, quietNow, writable } from "./chats.ts";
import { actOf } from "./draft-cards.ts";

// What waits for a person reaches them unasked in one of two ways: as its own card, or in a summary.

/** Items are announced within an hour, but late enough in it that a busy day brings under 40 messages. */
const ANNOUNCE_WITHIN_SECONDS = 55 * 60;
/** After this long with no summary, a full queue is news, and is told at once. */
const CALM_SECONDS = 2 * HOUR;
/** A burst is counted once it has paused, or has gone on for a minute. */
const BURST = { pauseSeconds: 3, longestSeconds: 60 };
const REMIND = { afterSeconds: 4 * HOUR, fromHour: 9, untilHour: 21 };
/** Cases can turn urgent by the dozen. A chat gets this many of their cards, and one summary stands for the rest. */
const URGENT_CASES = { cards: 3, inSeconds: 10 * 60 };
/** Every message of a buyer's makes a new draft. Until they are answered, only this many come as cards. */
const ONE_CASE = { cards: 2, inSeconds: HOUR };

/** A chat, or a topic in it. */
export interface Destination {
  chatId: number;
  topicId: number;
}

/** What waits in the shops whose cards go there. */
export function countShownIn(app: Backend, { chatId, topicId }: Destination): Promise<QueueCount[]> {
  const itsGroup = sql`select from ${shopGroups} where ${shopGroups.shopId} = ${shops.id}`;
  const shown =
    chatId > 0
      ? sql`not exists (${itsGroup}) and ${shopsOf(personIn(chatId), "decide")}`
      : sql`exists (${itsGroup} and ${shopGroups.chatId} = ${chatId} and ${shopGroups.topicId} = ${topicId})`;
  return countQueue(unwrap(app), and(shown, isNull(shops.deletedBy)));
}

/** The revision that fulfils a row of `card_requests`: the next one, but no lower than the reply's `revisionFloor`. */
export const requestedRevision = (floor: SQLWrapper) => sql`greatest(${draftCardRequests.revision} + 1, ${floor})`;

const lately = inSeconds(-EDITING_SECONDS);
const muted = sql`(${quietNow} or ${chats.pushes} is false)`;
const summaryAt = sql`coalesce(${summaries.sentAt}, '-infinity')`;

/** The replies and cases that wait. Drizzle doesn't qualify an alias, so each differs from every column's name. */
function waitingItems(db: Db) {
  const none = sql`null::bigint`;
  const fields = <Name extends string>(values: Record<Name, SQLWrapper>) =>
    mapValues(values, (value, name) => sql`${value}`.as(`item_${name}`));
  // A case's snooze is cut short by the last call before its deadline.
  const snoozeEnded = sql`case when ${cases.snoozedUntil} <= now() then ${cases.snoozedUntil} end`;
  const ofReplies = fields({
    ...{ shopId: replies.shopId, replyId: replies.id, caseId: none },
    ...{ revision: replies.revision, revisionFloor: replies.revisionFloor, risk: replies.risk, urgent },
    writtenAt: replies.writtenAt,
    time: sql`null::timestamptz`,
    since: sql`greatest(${replies.stateSince}, ${replies.snoozedUntil})`,
    // A card from before a snooze ended, or before the deadline drew near, has long scrolled out of sight.
    cardsSince: sql`greatest(${replies.snoozedUntil}, ${nearDeadlineSince}, '-infinity')`,
  });
  const ofCases = fields({
    ...{ shopId: cases.shopId, replyId: none, caseId: cases.id },
    ...{ revision: cases.revision, revisionFloor: cases.revisionFloor, risk: cases.risk, urgent: caseUrgent },
    writtenAt: cases.writtenAt,
    time: caseTime,
    since: sql`greatest(${cases.stateSince}, ${snoozeEnded})`,
    cardsSince: sql`greatest(${snoozeEnded}, ${caseRemindsSince}, '-infinity')`,
  });
  return db
    .select(ofReplies)
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(inQueue)
    .unionAll(db.select(ofCases).from(cases).innerJoin(shops, eq(shops.id, cases.shopId)).where(caseInQueue))
    .as("waits");
}

/**
 * A row for each waiting item in each place that it is announced in. Every sweep reads them all, so whatever needs a
 * look-up is left for the few rows that the caller keeps.
 */
function waitingByDestination(db: Db, only?: Placeholder) {
  const chatId = sql`coalesce(${shopGroups.chatId}, ${telegramAccounts.userId})`;
  const topicId = sql`coalesce(${shopGroups.topicId}, 0)`;
  const waits = waitingItems(db);
  const item = db
    .select({
      ...waits._.selectedFields,
      chatId: chatId.mapWith(Number).as("to_chat"),
      topicId: topicId.mapWith(Number).as("to_topic"),
      workspaceId: shops.workspaceId,
      waiting: sql`count(*) over (partition by ${chatId}, ${topicId})`.as("waiting"),
    })
    .from(waits)
    .innerJoin(shops, and(eq(shops.id, waits.shopId), isNull(shops.deletedBy)))
    .leftJoin(shopGroups, eq(shopGroups.shopId, shops.id))
    .leftJoin(members, and(isNull(shopGroups.chatId), memberMay("decide")))
    .leftJoin(telegramAccounts, eq(telegramAccounts.personId, members.id))
    .where(and(sql`${chatId} is not null`, writable(chatId, only)))
    .as("item");

  const isReply = sql`${item.caseId} is null`;
  const cardsHere = sql`from ${draftCards} where ${draftCards.chatId} = ${item.chatId}`;
  const lastCardAt = (column: Column, id: SQLWrapper) => sql`(select max(${draftCards.sentAt}) ${cardsHere}
    and ${column} = ${id} and ${draftCards.revision} = ${item.revision} and ${draftCards.sentAt} >= ${item.cardsSince})`;
  const dueAt = sql`greatest(${item.since}, ${item.cardsSince})`;
  return {
    item,
    isReply,
    /** When the chat got the card that announces the item, or null. */
    shownAt: sql`case when ${isReply} then ${lastCardAt(draftCards.replyId, item.replyId)}
      else ${lastCardAt(draftCards.caseId, item.caseId)} end`,
    dueAt,
    /** An urgent case that no summary has stood in for. */
    untoldCase: sql`(not ${isReply} and ${item.urgent} and ${dueAt} > coalesce(${summaries.casesUpTo}, '-infinity'))`,
    /** The chat has had its few cards of cases. A backlog's don't hold up a danger, or a claim for the cabinet. */
    crowded: sql`(select count(*) >= ${URGENT_CASES.cards} ${cardsHere} and ${draftCards.pushedRisk} is not null
      and (${item.risk} > ${RISK.urgent} or ${draftCards.pushedRisk} = ${RISK.urgent})
      and ${draftCards.sentAt} > ${inSeconds(-URGENT_CASES.inSeconds)})`,
    /** The chat has had enough cards of this case. A new turn, a reminder or a higher risk starts the count again. */
    repeated: sql`(select count(*) >= ${ONE_CASE.cards} ${cardsHere} and ${draftCards.caseId} = ${item.caseId}
      and ${draftCards.pushedRisk} <= ${item.risk}
      and ${draftCards.sentAt} > greatest(${inSeconds(-ONE_CASE.inSeconds)}, ${item.writtenAt}, ${item.cardsSince}))`,
    itsWorkspace: eq(workspaces.id, item.workspaceId),
    itsChat: eq(chats.id, item.chatId),
    itsSummary: and(eq(summaries.chatId, item.chatId), eq(summaries.topicId, item.topicId)),
  };
}

/** For each chat, the most pressing card to push: an urgent one, or any while the queue is short. */
export function draftCardsToPush(db: Db, only?: Placeholder) {
  const { item, isReply, shownAt, untoldCase, crowded, repeated, ...joins } = waitingByDestination(db, only);
  const { chatId, topicId, replyId, caseId, revision } = item;
  // Somebody is at work on it, or is going through the queue and will come to it.
  const beingHandled = sql`(exists (select from ${draftCardRequests}
      where (${draftCardRequests.replyId} = ${replyId} or ${draftCardRequests.caseId} = ${caseId})
      and ${requestedRevision(item.revisionFloor)} = ${revision} and ${draftCardRequests.createdAt} > ${lately})
    or exists (select from ${editors} where ${editors.replyId} = ${replyId}
      and ${editors.revision} = ${revision} and ${editors.since} > ${lately})
    or exists (select from ${caseEditors} where ${caseEditors.caseId} = ${caseId}
      and ${caseEditors.revision} = ${revision} and ${caseEditors.since} > ${lately})
    or exists (select from ${queuePlaces} place join ${members} worker on worker.id = place.person_id
      where place.kept_until > now() and worker.workspace_id = ${item.workspaceId}
      and (place.reply_id = ${replyId} or place.case_id = ${caseId} or ${item.since} <= ${summaries.sentAt})))`;
  const urgentReply = sql`(${isReply} and ${item.urgent})`;
  const amongFew = sql`(${item.waiting} < ${FULL_QUEUE} and not ${muted})`;
  // `case` fixes the order, so that nothing is looked up for the rows of a long queue.
  const isOwed = sql`case when not (${urgentReply} or ${untoldCase} or ${amongFew}) then false
    when ${shownAt} is not null then false
    when ${urgentReply} then true
    when not ${isReply} and ${repeated} then false
    else ${untoldCase} and not ${crowded} or ${amongFew} and not ${beingHandled} end`;
  return db
    .selectDistinctOn([chatId], {
      ...{ chatId, topicId, act: actOf(item, revision) },
      pushedRisk: sql<number | null>`case when not ${isReply} then ${item.risk} end`,
    })
    .from(item)
    .innerJoin(workspaces, joins.itsWorkspace)
    .leftJoin(chats, joins.itsChat)
    .leftJoin(summaries, joins.itsSummary)
    .where(isOwed)
    .orderBy(sql`${chatId}, ${item.urgent} desc, ${item.risk}, ${item.time}, ${replyId}, ${caseId}`);
}

/**
 * Where a summary is due: of items that nothing has announced, as a reminder after hours of silence, or at any hour in
 * place of urgent cases' cards.
 */
export function summariesDue(db: Db, only?: Placeholder) {
  const { item, shownAt, dueAt, untoldCase, crowded, repeated, ...joins } = waitingByDestination(db, only);
  // A poll's chats join the queue one by one, as they are drafted.
  const moreToCome = sql`exists (select from ${cases} join ${shops} on ${shops.id} = ${cases.shopId}
    where ${shops.workspaceId} = min(${item.workspaceId}) and ${cases.dueAt} <= now()
    and ${isAmong(cases.state, BEING_DRAFTED)})`;
  const settled = (
    time: SQLWrapper,
    among: SQLWrapper,
  ) => sql`(min(${time}) ${among} < ${inSeconds(-BURST.longestSeconds)}
    or max(${time}) ${among} < ${inSeconds(-BURST.pauseSeconds)} and not ${moreToCome})`;

  const unannounced = sql`filter (where shown.at is null and ${item.since} > ${summaryAt})`;
  const oldest = sql`min(${item.since}) ${unannounced}`;
  const news = sql`coalesce(${oldest} < ${inSeconds(-ANNOUNCE_WITHIN_SECONDS)} or count(*) >= ${FULL_QUEUE}
    and max(${summaryAt}) < ${inSeconds(-CALM_SECONDS)} and ${settled(item.since, unannounced)}, false)`;
  const mayRemind = sql`${chats.reminders} is not false
    and ${localHour} >= ${REMIND.fromHour} and ${localHour} < ${REMIND.untilHour}`;
  const lastToldAt = sql`greatest(max(${summaryAt}), max(shown.at), min(${item.since}))`;
  const forgotten = sql`bool_and(${mayRemind}) and ${lastToldAt} < ${inSeconds(-REMIND.afterSeconds)}`;
  // None of the conditions above can be true sooner than this after a summary.
  const rested = sql`(${summaryAt} < ${inSeconds(-ANNOUNCE_WITHIN_SECONDS)} and not ${muted})`;

  const leftOut = sql`filter (where ${untoldCase} and shown.at is null and ${crowded} and not ${repeated})`;
  const overflow = sql`${settled(dueAt, leftOut)} and max(${summaryAt}) < case when min(${item.risk}) ${leftOut} = ${RISK.urgent}
    then ${inSeconds(-BURST.longestSeconds)} else ${inSeconds(-URGENT_CASES.inSeconds)} end`;
  return (
    db
      .select({
        chatId: item.chatId,
        topicId: item.topicId,
        reminder: sql`${oldest} is null`.mapWith(Boolean),
        // As text, since a Date would lose the microseconds.
        casesUpTo: sql<string | null>`(max(${dueAt}) ${leftOut})::text`,
      })
      .from(item)
      .innerJoin(workspaces, joins.itsWorkspace)
      .leftJoin(chats, joins.itsChat)
      .leftJoin(summaries, joins.itsSummary)
      // The offset keeps the look-up from being copied into each place that uses it.
      .crossJoinLateral(sql`(select ${shownAt} as at offset 0) as shown`)
      .where(sql`${rested} or ${untoldCase}`)
      .groupBy(sql`${item.chatId}`, sql`${item.topicId}`)
      .having(sql`bool_and(${rested}) and (${news} or ${forgotten}) or ${overflow}`)
  );
}

/** `casesUpTo` is set when the summary stood in for urgent cases' cards. */
export async function recordSummary(
  app: Backend,
  { chatId, topicId, casesUpTo }: Destination & { casesUpTo?: string | null },
): Promise<void> {
  const told = { sentAt: NOW, casesUpTo: casesUpTo ? sql`${casesUpTo}::text::timestamptz` : undefined };
  await unwrap(app)
    .db.insert(summaries)
    .values({ chatId, topicId, ...told })
    .onConflictDoUpdate({ target: [summaries.chatId, summaries.topicId], set: told });
}
