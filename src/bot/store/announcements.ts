import type { Column } from "drizzle-orm";
import { and, eq, isNull, type Placeholder, sql } from "drizzle-orm";
import { memberMay, shopsOf } from "../../app/access/rights.ts";
import type { Backend } from "../../app/app.ts";
import type { QueueCount } from "../../app/inbox/queue.ts";
import { countQueue } from "../../app/inbox/queue.ts";
import { unwrap } from "../../app/unwrap.ts";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { EDITING_SECONDS } from "../../db/queries/editors.ts";
import { inQueue, nearDeadlineSince, urgent } from "../../db/queries/queue.ts";
import { localHour } from "../../db/queries/quiet-hours.ts";
import { editors, queuePlaces } from "../../db/schema/inbox.ts";
import { members, telegramAccounts } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { chats, draftCardRequests, draftCards, shopGroups, summaries } from "../../db/schema/telegram.ts";
import { FULL_QUEUE } from "../../domain/queue.ts";
import { HOUR } from "../../domain/time.ts";
import { personIn, quietNow, writable } from "./chats.ts";

// What waits for a person reaches them unasked in one of two ways: as its own card, or in a summary.

/** Items are announced within an hour, but late enough in it that a busy day brings under 40 messages. */
const ANNOUNCE_WITHIN_SECONDS = 55 * 60;
/** After this long with no summary, a full queue is news, and is told at once. */
const CALM_SECONDS = 2 * HOUR;
/** A burst is counted once it has paused, or has gone on for a minute. */
const BURST = { pauseSeconds: 3, longestSeconds: 60 };
const REMIND = { afterSeconds: 4 * HOUR, fromHour: 9, untilHour: 21 };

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
export const requestedRevision = (floor: Column) => sql`greatest(${draftCardRequests.revision} + 1, ${floor})`;

const lately = inSeconds(-EDITING_SECONDS);
const muted = sql`(${quietNow} or ${chats.pushes} is false)`;
const summaryAt = sql`coalesce(${summaries.sentAt}, '-infinity')`;

/**
 * A row for each waiting item in each place that it is announced in. Every sweep reads them all, so whatever needs a
 * look-up is left for the few rows that the caller keeps.
 */
function waitingByDestination(db: Db, only?: Placeholder) {
  const chatId = sql`coalesce(${shopGroups.chatId}, ${telegramAccounts.userId})`;
  const topicId = sql`coalesce(${shopGroups.topicId}, 0)`;
  const item = db
    .select({
      chatId: chatId.mapWith(Number).as("to_chat"),
      topicId: topicId.mapWith(Number).as("to_topic"),
      workspaceId: shops.workspaceId,
      replyId: replies.id,
      revision: replies.revision,
      revisionFloor: replies.revisionFloor,
      risk: replies.risk,
      urgent: urgent.mapWith(Boolean).as("urgent"),
      since: sql`greatest(${replies.stateSince}, ${replies.snoozedUntil})`.as("since"),
      // A card from before a snooze ended, or before the deadline drew near, has long scrolled out of sight.
      draftCardsSince: sql`greatest(${replies.snoozedUntil}, ${nearDeadlineSince}, '-infinity')`.as("cards_since"),
      waiting: sql`count(*) over (partition by ${chatId}, ${topicId})`.as("waiting"),
    })
    .from(replies)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), isNull(shops.deletedBy)))
    .leftJoin(shopGroups, eq(shopGroups.shopId, shops.id))
    .leftJoin(members, and(isNull(shopGroups.chatId), memberMay("decide")))
    .leftJoin(telegramAccounts, eq(telegramAccounts.personId, members.id))
    .where(and(inQueue, sql`${chatId} is not null`, writable(chatId, only)))
    .as("item");
  return {
    item,
    itsDraftCards: sql`from ${draftCards} where ${draftCards.replyId} = ${item.replyId} and ${draftCards.chatId} = ${item.chatId}
      and ${draftCards.revision} = ${item.revision} and ${draftCards.sentAt} >= ${item.draftCardsSince}`,
    itsWorkspace: eq(workspaces.id, item.workspaceId),
    itsChat: eq(chats.id, item.chatId),
    itsSummary: and(eq(summaries.chatId, item.chatId), eq(summaries.topicId, item.topicId)),
  };
}

/** For each chat, the most pressing card to push: an urgent one, or any while the queue is short. */
export function draftCardsToPush(db: Db, only?: Placeholder) {
  const { item, itsDraftCards, itsWorkspace, itsChat, itsSummary } = waitingByDestination(db, only);
  const { chatId, topicId, replyId, revision } = item;
  // Somebody is at work on it, or is going through the queue and will come to it.
  const beingHandled = sql`(exists (select from ${draftCardRequests} where ${draftCardRequests.replyId} = ${replyId}
      and ${requestedRevision(item.revisionFloor)} = ${revision} and ${draftCardRequests.createdAt} > ${lately})
    or exists (select from ${editors} where ${editors.replyId} = ${replyId}
      and ${editors.revision} = ${revision} and ${editors.since} > ${lately})
    or exists (select from ${queuePlaces} place join ${members} worker on worker.id = place.person_id
      where place.kept_until > now() and worker.workspace_id = ${item.workspaceId}
      and (place.reply_id = ${replyId} or ${item.since} <= ${summaries.sentAt})))`;
  return db
    .selectDistinctOn([chatId], { chatId, topicId, replyId, revision, urgent: item.urgent })
    .from(item)
    .innerJoin(workspaces, itsWorkspace)
    .leftJoin(chats, itsChat)
    .leftJoin(summaries, itsSummary)
    .where(
      sql`(${item.urgent} or ${item.waiting} < ${FULL_QUEUE}) and not exists (select ${itsDraftCards})
        and (${item.urgent} or not ${muted} and not ${beingHandled})`,
    )
    .orderBy(sql`${chatId}`, sql`${item.urgent} desc`, item.risk, replyId);
}

/** Where a summary is due: of items that nothing has announced, or as a reminder after hours of silence. */
export function summariesDue(db: Db, only?: Placeholder) {
  const { item, itsDraftCards, itsWorkspace, itsChat, itsSummary } = waitingByDestination(db, only);
  const unannounced = sql`filter (where shown.at is null and ${item.since} > ${summaryAt})`;
  const oldest = sql`min(${item.since}) ${unannounced}`;
  const newest = sql`max(${item.since}) ${unannounced}`;
  const settled = sql`(${newest} < ${inSeconds(-BURST.pauseSeconds)} or ${oldest} < ${inSeconds(-BURST.longestSeconds)})`;
  const news = sql`coalesce(${oldest} < ${inSeconds(-ANNOUNCE_WITHIN_SECONDS)}
    or count(*) >= ${FULL_QUEUE} and max(${summaryAt}) < ${inSeconds(-CALM_SECONDS)} and ${settled}, false)`;
  const mayRemind = sql`${chats.reminders} is not false
    and ${localHour} >= ${REMIND.fromHour} and ${localHour} < ${REMIND.untilHour}`;
  const lastToldAt = sql`greatest(max(${summaryAt}), max(shown.at), min(${item.since}))`;
  const forgotten = sql`bool_and(${mayRemind}) and ${lastToldAt} < ${inSeconds(-REMIND.afterSeconds)}`;
  // None of the conditions above can be true sooner than this after a summary.
  const rested = sql`${summaryAt} < ${inSeconds(-ANNOUNCE_WITHIN_SECONDS)}`;
  return db
    .select({ chatId: item.chatId, topicId: item.topicId, reminder: sql`${oldest} is null`.mapWith(Boolean) })
    .from(item)
    .innerJoin(workspaces, itsWorkspace)
    .leftJoin(chats, itsChat)
    .leftJoin(summaries, itsSummary)
    .crossJoinLateral(sql`(select max(${draftCards.sentAt}) as at ${itsDraftCards}) as shown`)
    .where(sql`${rested} and not ${muted}`)
    .groupBy(sql`${item.chatId}`, sql`${item.topicId}`)
    .having(sql`${news} or ${forgotten}`);
}

export async function recordSummary(app: Backend, { chatId, topicId }: Destination): Promise<void> {
  const { db } = unwrap(app);
  await db
    .insert(summaries)
    .values({ chatId, topicId })
    .onConflictDoUpdate({ target: [summaries.chatId, summaries.topicId], set: { sentAt: NOW } });
}
