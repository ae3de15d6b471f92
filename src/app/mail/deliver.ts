import { createHash } from "node:crypto";
import { and, eq, inArray, isNull, lte, sql } from "drizzle-orm";
import { uniq } from "es-toolkit";
import { inSeconds, NOW } from "../../db/database.ts";
import { type Mailbox, mailboxes } from "../../db/schema/mail.ts";
import { members } from "../../db/schema/people.ts";
import { MAIL_REST_MINUTES, type Mailer, type MailText } from "../../domain/mail.ts";
import type { Language } from "../../domain/shops.ts";
import { currentMember } from "../access/members.ts";
import { pagesAddress } from "../access/pages-address.ts";
import { type Digest, digestFor } from "../analytics/reports/digest.ts";
import { DIGEST } from "../analytics/reports/subscriptions.ts";
import type { App } from "../app.ts";
import { type Alarm, viewAlarm } from "../operations/monitoring/alarm-views.ts";
import { type OwedMail, owedMail, recordMailed } from "./owed.ts";

/** What comes in a burst goes in one mail. */
const GATHER_SECONDS = 30;
/** Longer than a send may take, so that two processes never mail one person at once. */
const LEASE_SECONDS = 120;
const RETRY = { soonest: 30, latest: 15 * 60 };

/** All that one mail tells. None of it is a buyer's words. */
export interface News {
  language: Language;
  timeZone: string;
  /** The address of the pages. */
  url: string;
  items: OwedMail["items"];
  cases: OwedMail["cases"];
  alarms: Alarm[];
  digest?: Digest;
}

type Word = (news: News) => MailText;

async function newsOf(app: App, { personId, language }: Mailbox, owed: OwedMail): Promise<News | undefined> {
  const actor = { personId };
  const alarms: Alarm[] = owed.alerts.map((alert) => ({ kind: "alert", ...alert }));
  for (const notice of owed.notices) {
    const alarm = await viewAlarm(app, actor, notice);
    if (alarm) alarms.push(alarm);
  }
  // After an outage, only the newest.
  const span = DIGEST.schema.safeParse(owed.notices.findLast(({ kind }) => kind === DIGEST.kind)?.content).data;
  const digest = span && (await digestFor(app, actor, span));
  if (owed.items.length + owed.cases.length + alarms.length === 0 && !digest) return undefined;
  const [{ timeZone }, url = ""] = [await currentMember(app, actor), await pagesAddress(app)];
  return { language, timeZone, url, items: owed.items, cases: owed.cases, alarms, digest };
}

/** The same for every try of one mail, since a send whose answer was lost may have arrived. */
function idOf({ personId, address, sentAt }: Mailbox, { items, cases, alerts, notices }: OwedMail): string {
  const told = [
    items.map(({ replyId }) => replyId),
    cases.map(({ caseId, occasion }) => [caseId, occasion]),
    alerts.map(({ alertId, resolvedAt }) => `${alertId} ${resolvedAt !== null}`).sort(),
    notices.map(({ noticeId }) => noticeId),
  ];
  return createHash("sha256")
    .update(JSON.stringify([personId, address, sentAt, told]))
    .digest("hex")
    .slice(0, 32);
}

/** The wait grows with the length of the outage. */
const retryAt = sql`now() + make_interval(secs => least(${RETRY.latest}::int,
  greatest(${RETRY.soonest}::int, extract(epoch from now() - ${mailboxes.failingSince})::int)))`;

async function mailPerson(app: App, mailer: Mailer, word: Word, personId: number): Promise<void> {
  const { db } = app;
  const theirs = eq(mailboxes.personId, personId);
  const [mailbox] = await db
    .update(mailboxes)
    .set({ dueAt: inSeconds(LEASE_SECONDS) })
    .where(and(theirs, lte(mailboxes.dueAt, NOW)))
    .returning();
  if (!mailbox) return;

  const owed = await owedMail(app, theirs);
  const news = await newsOf(app, mailbox, owed);
  if (news && (await mailer.send(mailbox.address, word(news), idOf(mailbox, owed))) !== "sent") {
    await db
      .update(mailboxes)
      .set({ dueAt: retryAt, failingSince: mailbox.failingSince ?? NOW })
      .where(theirs);
    return;
  }
  await db.transaction(async (tx) => {
    const stays = await tx.select().from(members).where(eq(members.id, personId)).for("key share");
    if (stays.length === 0) return;
    await recordMailed(tx, personId, owed);
    await tx
      .update(mailboxes)
      .set({ dueAt: null, failingSince: null, sentAt: news && NOW })
      .where(theirs);
  });
}

/** One round of mail. It runs on a timer and needs only Postgres, since it carries the alarm for stopped queues. */
export async function deliverMail(app: App, mailer: Mailer, word: Word): Promise<void> {
  const { db, log, stopping } = app;
  const idle = isNull(mailboxes.dueAt);
  const { items, cases, alerts, notices } = await owedMail(app, idle);
  const owedPeople = uniq([...items, ...cases, ...alerts, ...notices].map(({ personId }) => personId));
  if (owedPeople.length > 0) {
    const rested = sql`${mailboxes.sentAt} + make_interval(mins => ${MAIL_REST_MINUTES})`;
    await db
      .update(mailboxes)
      .set({ dueAt: sql`greatest(${inSeconds(GATHER_SECONDS)}, ${rested})` })
      .where(and(idle, inArray(mailboxes.personId, owedPeople)));
  }

  const due = await db.select().from(mailboxes).where(lte(mailboxes.dueAt, NOW)).orderBy(mailboxes.dueAt);
  for (const { personId } of due) {
    if (stopping.aborted) return;
    await mailPerson(app, mailer, word, personId).catch((err) => log.warn({ personId, err }, "a mail is put off"));
  }
}
