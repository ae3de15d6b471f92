// Conditions on `cases` joined with `shops`, as `queue.ts` has them for replies.

import { and, eq, gt, ne, type SQL, sql } from "drizzle-orm";
import type { QueueFilter } from "../../domain/queue.ts";
import { WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { inSeconds } from "../database.ts";
import { isAmong } from "../prepared.ts";
import { caseEditors, cases } from "../schema/cases.ts";
import { shops } from "../schema/shops.ts";
import { EDITING_SECONDS } from "./editors.ts";

export const caseWithPerson = isAmong(cases.state, WITH_PERSON);

/** A claim with no known deadline is treated as if it had the shortest that any marketplace is known to set. */
const timeAllowed = sql`coalesce(${cases.deadline} - ${cases.writtenAt}, interval '24 hours')`;

/** A chat turns urgent as a question does, by the shop's own deadline. A claim does when half of its time is gone. */
const urgentAt = sql`(${cases.writtenAt} + case when ${cases.kind} = 'chat'
  then 0.8 * make_interval(hours => ${shops.deadlineHours}) else 0.5 * ${timeAllowed} end)`;

const lastCallAt = sql`(${cases.deadline} - interval '3 hours')`;

/** A snooze ends at the last call, so that it can't hide a case until its deadline. */
export const caseSnoozed = sql`coalesce(${cases.snoozedUntil} > now()
  and not coalesce(now() >= ${lastCallAt} and ${cases.stateSince} < ${lastCallAt}, false), false)`;

export const caseInQueue = sql`(${caseWithPerson} and not ${caseSnoozed})`;

/** A chat that is a day overdue is backlog, unless its window is still to close. A claim stays urgent while it waits. */
const nearDeadline = sql`(now() >= ${urgentAt} and (${cases.kind} = 'claim' or now() < coalesce(${cases.deadline},
  ${cases.writtenAt} + make_interval(hours => ${shops.deadlineHours}) + interval '1 day')))`;

export const caseUrgent = sql`(${cases.risk} = ${RISK.urgent} or ${nearDeadline})`;

/**
 * The latest moment that calls for a reminder, or null: when it turned urgent, the last call before a deadline, and
 * each further day for a claim.
 */
export const caseRemindsSince = sql`case when ${nearDeadline} then greatest(${urgentAt},
  case when now() >= ${lastCallAt} then ${lastCallAt} end,
  case when ${cases.kind} = 'claim'
    then ${urgentAt} + floor(extract(epoch from now() - ${urgentAt}) / 86400) * interval '24 hours' end) end`;

/** On the scale of `queueRank`. */
export const caseRank = sql<number>`((not ${caseUrgent})::int * 1000 + ${cases.risk} * 2)`;

/** Among equals, the nearest deadline is first. Replies are ordered by their age, as if each had 48 hours. */
export const caseTime = sql`(case when ${cases.kind} = 'claim' then ${cases.writtenAt} + ${timeAllowed} - interval '48 hours'
  else ${cases.writtenAt} end)`;

const never = sql`false`;

export const CASE_CONDITIONS: Record<QueueFilter, SQL> = {
  ...{ all: sql`true`, urgent: caseUrgent, chats: sql`${cases.kind} = 'chat'`, claims: sql`${cases.kind} = 'claim'` },
  ...{ questions: never, complaints: never, clean: never },
};

/** The condition on `case_editors` for whoever is at work on the joined case's newest revision, but for one person. */
export function editingCaseNow(except?: number) {
  return and(
    eq(caseEditors.caseId, cases.id),
    eq(caseEditors.revision, cases.revision),
    gt(caseEditors.since, inSeconds(-EDITING_SECONDS)),
    except === undefined ? undefined : ne(caseEditors.personId, except),
  );
}
