import { and, eq, gt, inArray, isNotNull, isNull, lt, type SQL } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { type Mailbox, mailboxes, mailCodes } from "../../db/schema/mail.ts";
import { notices } from "../../db/schema/notices.ts";
import { members } from "../../db/schema/people.ts";
import { MAIL_CODE, type MailTopic } from "../../domain/mail.ts";
import { mutation, query } from "../access/use-case.ts";
import { subscriptionOf } from "../analytics/reports/subscriptions.ts";
import { KINDS_OF } from "./owed.ts";
import { telegramReach } from "./telegram-reach.ts";

export const isLiveCode = and(gt(mailCodes.expiresAt, NOW), lt(mailCodes.tries, MAIL_CODE.tries));

/** Keeps the past week's notices from being mailed as news. */
export async function passOver(db: Db, personId: number, kinds: string[], which?: SQL): Promise<void> {
  await db
    .update(notices)
    .set({ mailedAt: NOW })
    .where(and(eq(notices.personId, personId), inArray(notices.kind, kinds), isNull(notices.mailedAt), which));
}

/** How the person can be reached. */
export const mailStanding = query("see", async (app, { member }) => {
  const [found] = await app.db
    .select({ telegram: telegramReach(app), mailbox: mailboxes, unconfirmed: mailCodes.address })
    .from(members)
    .leftJoin(mailboxes, eq(mailboxes.personId, members.id))
    .leftJoin(mailCodes, and(eq(mailCodes.personId, members.id), isLiveCode))
    .where(eq(members.id, member.id));
  return found && { ...found, hasSmtp: app.mailer !== undefined };
});

export type MailChoices = Partial<Pick<Mailbox, MailTopic | "language" | "quietFrom" | "quietUntil">>;

/** False for a person with no confirmed address. Asking for the digest by mail also subscribes them to it. */
export const chooseMail = mutation("see", async (app, by, choices: MailChoices) => {
  const [{ db }, { member }] = [app, by];
  const theirs = eq(mailboxes.personId, member.id);
  const [before] = await db.select().from(mailboxes).where(theirs);
  if (!before) return false;
  for (const topic of ["alarms", "digest"] as const) {
    if (choices[topic] && !before[topic]) await passOver(db, member.id, KINDS_OF[topic], isNotNull(notices.sentAt));
  }
  if (choices.digest && !before.digest) await subscriptionOf(app, by, { wanted: true });
  await db
    .update(mailboxes)
    .set({ personId: member.id, ...choices })
    .where(theirs);
  return true;
});
