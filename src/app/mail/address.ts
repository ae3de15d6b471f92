// An address gets nothing but its code until the person has typed that code.

import { randomInt } from "node:crypto";
import { and, eq, sql } from "drizzle-orm";
import { inSeconds } from "../../db/database.ts";
import { mailboxes, mailCodes } from "../../db/schema/mail.ts";
import { MAIL_CODE, type MailText } from "../../domain/mail.ts";
import type { Language } from "../../domain/shops.ts";
import { HOUR } from "../../domain/time.ts";
import { digestOf } from "../access/credentials.ts";
import { mutation, procedure } from "../access/use-case.ts";
import { isLiveCode, passOver } from "./mailbox.ts";
import { MAILED_KINDS } from "./owed.ts";

interface Wanted {
  address: string;
  language: Language;
}

const saveCode = mutation("see", async ({ db }, { member }, wanted: Wanted, code: string) => {
  const set = { ...wanted, codeHash: digestOf(code), tries: 0, expiresAt: inSeconds(MAIL_CODE.minutes * 60) };
  await db
    .insert(mailCodes)
    .values({ personId: member.id, ...set })
    .onConflictDoUpdate({ target: mailCodes.personId, set });
});

/** The person's confirmed address, if they have one, stays in use until the new one is confirmed. */
export const sendMailCode = procedure("see", async (app, by, wanted: Wanted, word: (code: string) => MailText) => {
  if (!app.mailer) return "no_smtp";
  // Counted for the address too, so that several people cannot flood one stranger.
  for (const key of [by.member.id, digestOf(wanted.address.toLowerCase())]) {
    if ((await app.counters.add(`mail-code:${key}`, HOUR)).count > MAIL_CODE.perHour) return "too_often";
  }
  const code = `${randomInt(10 ** MAIL_CODE.digits)}`.padStart(MAIL_CODE.digits, "0");
  const outcome = await app.mailer.send(wanted.address, word(code));
  if (outcome === "sent") await saveCode(app, by, wanted, code);
  return outcome;
});

export const confirmMailCode = mutation("see", async ({ db }, { member }, code: string) => {
  const theirs = eq(mailCodes.personId, member.id);
  const [asked] = await db
    .update(mailCodes)
    .set({ tries: sql`${mailCodes.tries} + 1` })
    .where(and(theirs, isLiveCode))
    .returning();
  if (!asked) return "dead_code";
  if (asked.codeHash !== digestOf(code)) return asked.tries < MAIL_CODE.tries ? "wrong_code" : "dead_code";

  const { address, language } = asked;
  await db.delete(mailCodes).where(theirs);
  const isFirst = (await db.$count(mailboxes, eq(mailboxes.personId, member.id))) === 0;
  if (isFirst) await passOver(db, member.id, MAILED_KINDS);
  await db
    .insert(mailboxes)
    .values({ personId: member.id, address, language })
    .onConflictDoUpdate({ target: mailboxes.personId, set: { address, failingSince: null } });
  return "confirmed";
});

export const cancelMailCode = mutation("see", async ({ db }, { member }) => {
  await db.delete(mailCodes).where(eq(mailCodes.personId, member.id));
});

export const removeMailbox = mutation("see", async ({ db }, { member }) => {
  await db.delete(mailboxes).where(eq(mailboxes.personId, member.id));
});
