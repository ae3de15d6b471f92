import { and, type SQL, sql } from "drizzle-orm";
import type { QueueFilter } from "../../domain/queue.ts";
import { WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { isAmong } from "../prepared.ts";
import { replies } from "../schema/replies.ts";
import { shops } from "../schema/shops.ts";

// Conditions on `replies` joined with `shops`.

export const withPerson = isAmong(replies.state, WITH_PERSON);

/** Bare ratings with the same stars take one place in a shop's queue, however many there are. */
const firstOfItsRating = sql`(${replies.risk} < ${RISK.template} or ${replies.id} in (
  select min(id) from ${replies} where state = 'awaiting_approval' and risk = ${RISK.template} group by shop_id, rating))`;

export const snoozed = sql`coalesce(${replies.snoozedUntil} > now(), false)`;

export const inQueue = sql`(${withPerson} and ${firstOfItsRating} and not ${snoozed})`;

const deadline = sql`make_interval(hours => ${shops.deadlineHours})`;

/** When a question turned urgent: with a fifth of its time left. One that is a day overdue is backlog, and null here. */
export const nearDeadlineSince = sql`case when ${replies.kind} = 'question' and ${replies.correctedText} is null
  and now() between ${replies.writtenAt} + 0.8 * ${deadline} and ${replies.writtenAt} + ${deadline} + interval '1 day'
  then ${replies.writtenAt} + 0.8 * ${deadline} end`;

export const urgent = sql`(${replies.risk} = ${RISK.urgent} or ${nearDeadlineSince} is not null)`;

const complaint = sql`coalesce(${replies.rating} <= 3, false)`;

/** By risk, and among equals complaints and questions before praise. Lower is more pressing. */
export const queueRank = sql<number>`((not ${urgent})::int * 1000 + ${replies.risk} * 2
  + (not (${complaint} or ${replies.kind} = 'question'))::int)`;

export const queueOrder = [queueRank, replies.writtenAt, replies.id];

export const QUEUE_CONDITIONS: Record<QueueFilter, SQL> = {
  all: sql`true`,
  urgent,
  chats: sql`false`,
  claims: sql`false`,
  questions: sql`${replies.kind} = 'question'`,
  complaints: complaint,
  clean: sql`${replies.risk} = ${RISK.clean}`,
};

export const queued = (filter: QueueFilter) => and(inQueue, QUEUE_CONDITIONS[filter]);
