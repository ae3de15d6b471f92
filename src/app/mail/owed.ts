// Mail is not queued. What a person is owed follows from comparing what they were mailed with what is true now, so an
// outage loses nothing, and an item that was decided meanwhile is never mailed.

import { and, type Column, eq, gt, inArray, isNotNull, isNull, ne, not, or, type SQL, sql } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { inQueue, urgent } from "../../db/queries/queue.ts";
import { inQuietHours } from "../../db/queries/quiet-hours.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { mailboxes, mailedAlerts, mailedItems } from "../../db/schema/mail.ts";
import { notices } from "../../db/schema/notices.ts";
import { members } from "../../db/schema/people.ts";
import { replies, revisions } from "../../db/schema/replies.ts";
import { alerts, shops, workspaces } from "../../db/schema/shops.ts";
import { memberMay } from "../access/rights.ts";
import { DIGEST } from "../analytics/reports/subscriptions.ts";
import type { App } from "../app.ts";
import { NOTICES_KEPT_SINCE } from "../notices/expiry.ts";
import { ALARM_KINDS, ALERT_FIELDS } from "../operations/monitoring/alarm-views.ts";
import { owedCases, recordMailedCases } from "./owed-cases.ts";
import { telegramReach } from "./telegram-reach.ts";

export const KINDS_OF = { alarms: ALARM_KINDS, digest: [DIGEST.kind] };
export const MAILED_KINDS = Object.values(KINDS_OF).flat();

const itsMailbox = eq(mailboxes.personId, members.id);
const itsWorkspace = eq(workspaces.id, members.workspaceId);

const quietNow = inQuietHours(mailboxes);

function urgentItems(db: Db, whose: SQL | undefined, withoutTelegram: SQL) {
  return db
    .select({
      personId: members.id,
      replyId: replies.id,
      shop: shops.name,
      kind: replies.kind,
      product: replies.product,
      rating: replies.rating,
      // With a join, the planner would read every revision.
      flags: sql`(select ${revisions.flags} from ${revisions} where ${currentRevision})`.mapWith(revisions.flags),
      answerBy: sql`${replies.writtenAt} + make_interval(hours => ${shops.deadlineHours})`.mapWith(replies.writtenAt),
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .innerJoin(members, memberMay("decide"))
    .innerJoin(mailboxes, itsMailbox)
    .leftJoin(mailedItems, and(eq(mailedItems.replyId, replies.id), eq(mailedItems.personId, members.id)))
    .where(and(whose, inQueue, urgent, isNull(mailedItems.replyId), or(mailboxes.urgent.getSQL(), withoutTelegram)))
    .orderBy(replies.risk, replies.writtenAt, replies.id);
}

/** Both halves start from few rows: the open alerts, and those that were mailed and whose end was not. */
function changedAlerts(db: Db, whose: SQL | undefined, withoutTelegram: SQL) {
  const changed = (how: SQL | undefined) =>
    db
      .select({ personId: sql`${members.id}`.mapWith(Number), alertId: alerts.id, ...ALERT_FIELDS })
      .from(alerts)
      .innerJoin(shops, eq(shops.id, alerts.shopId))
      .innerJoin(members, memberMay("manage"))
      .innerJoin(mailboxes, itsMailbox)
      .innerJoin(workspaces, itsWorkspace)
      .leftJoin(mailedAlerts, and(eq(mailedAlerts.alertId, alerts.id), eq(mailedAlerts.personId, members.id)))
      // Shops stall together, so that alert is told in one notice for all of them.
      .where(and(whose, how, ne(alerts.topic, "stalled"), not(quietNow)));
  const wanted = or(mailboxes.alarms.getSQL(), withoutTelegram);
  return changed(and(isNotNull(alerts.resolvedAt), isNotNull(mailedAlerts.alertId))).unionAll(
    changed(and(isNull(alerts.resolvedAt), isNull(mailedAlerts.alertId), wanted)),
  );
}

function unmailedNotices(db: Db, whose: SQL | undefined, withoutTelegram: SQL) {
  const chosen = sql`case when ${notices.kind} = ${DIGEST.kind} then ${mailboxes.digest} else ${mailboxes.alarms} end`;
  return db
    .select({ personId: members.id, noticeId: notices.id, kind: notices.kind, content: notices.content })
    .from(notices)
    .innerJoin(members, eq(members.id, notices.personId))
    .innerJoin(mailboxes, itsMailbox)
    .innerJoin(workspaces, itsWorkspace)
    .where(
      and(
        whose,
        inArray(notices.kind, MAILED_KINDS),
        isNull(notices.mailedAt),
        gt(notices.createdAt, NOTICES_KEPT_SINCE),
        or(notices.urgent.getSQL(), not(quietNow)),
        or(chosen, and(isNull(notices.sentAt), withoutTelegram)),
      ),
    )
    .orderBy(notices.id);
}

/** What is owed to the people whom this condition on `mailboxes` picks. */
export async function owedMail(app: App, whose: SQL) {
  const withoutTelegram = sql`${telegramReach(app)} <> 'reachable'`;
  return {
    items: await urgentItems(app.db, whose, withoutTelegram),
    cases: await owedCases(app.db, whose, withoutTelegram),
    alerts: await changedAlerts(app.db, whose, withoutTelegram),
    notices: await unmailedNotices(app.db, whose, withoutTelegram),
  };
}
export type OwedMail = Awaited<ReturnType<typeof owedMail>>;

/** A reply or an alert may have been deleted during the send, so each is looked up again. */
export async function recordMailed(tx: Db, personId: number, owed: OwedMail): Promise<void> {
  const among = (column: Column, ids: number[]) => sql`${column} = any(${`{${ids}}`}::text::bigint[])`;
  const alertsThat = (are: "open" | "over") =>
    owed.alerts.flatMap(({ alertId, resolvedAt }) => ((resolvedAt ? "over" : "open") === are ? alertId : []));
  const replyIds = owed.items.map(({ replyId }) => replyId);
  const noticeIds = owed.notices.map(({ noticeId }) => noticeId);

  await tx.execute(sql`insert into ${mailedItems} (reply_id, person_id)
    select id, ${personId} from ${replies} where ${among(replies.id, replyIds)} for key share on conflict do nothing`);
  await recordMailedCases(tx, personId, owed.cases);
  await tx.execute(sql`insert into ${mailedAlerts} (alert_id, person_id)
    select id, ${personId} from ${alerts} where ${among(alerts.id, alertsThat("open"))} for key share
    on conflict do nothing`);
  await tx
    .delete(mailedAlerts)
    .where(and(eq(mailedAlerts.personId, personId), among(mailedAlerts.alertId, alertsThat("over"))));
  await tx.update(notices).set({ mailedAt: NOW }).where(among(notices.id, noticeIds));
}
