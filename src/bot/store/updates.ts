// What people send to the bot is stored before Telegram is told that it arrived, and stays until it has been handled.

import { and, eq, isNotNull, isNull, lt, not, sql } from "drizzle-orm";
import { sortBy } from "es-toolkit";
import type { Update } from "grammy/types";
import { z } from "zod";
import { personIdOf } from "../../app/access/identities.ts";
import type { Backend } from "../../app/app.ts";
import { defineNotice, notify } from "../../app/notices/notices.ts";
import { unwrap } from "../../app/unwrap.ts";
import type { Db } from "../../db/database.ts";
import { inSeconds } from "../../db/database.ts";
import { updates } from "../../db/schema/telegram.ts";
import { DAY } from "../../domain/time.ts";

/** Telegram delivers an update again for a day at most. */
const REMEMBERED_SECONDS = 2 * DAY;
/** An update that is still unhandled after this many restarts may be their cause. */
const MOST_RESTARTS = 3;

/** `what` is a command's name or a button's label. Typed words are never repeated, since they may be a token. */
export const UPDATE_DROPPED = defineNotice("update_dropped", z.object({ at: z.string(), what: z.string() }), {
  urgent: true,
});

const unhandled = isNotNull(updates.sealed);

/** False for an update that has come before and was handled. */
export async function storeUpdate(app: Backend, key: string, body: string): Promise<boolean> {
  const { db, vault } = unwrap(app);
  const stored = await db
    .insert(updates)
    .values({ key, sealed: vault.seal(body) })
    .onConflictDoUpdate({ target: updates.key, set: { key }, setWhere: unhandled })
    .returning({ id: updates.id });
  return stored.length > 0;
}

/** For a handler that must not run twice. False when it had begun before a restart, and may have taken effect. */
export async function beginOnce(app: Backend, key: string): Promise<boolean> {
  const { db } = unwrap(app);
  const begun = await db
    .update(updates)
    .set({ begun: true })
    .where(and(eq(updates.key, key), not(updates.begun)))
    .returning({ id: updates.id });
  return begun.length > 0;
}

export async function finishUpdate(app: Backend, key: string): Promise<void> {
  const { db } = unwrap(app);
  await db.update(updates).set({ sealed: null }).where(eq(updates.key, key));
  await db.delete(updates).where(and(isNull(updates.sealed), lt(updates.createdAt, inSeconds(-REMEMBERED_SECONDS))));
}

/** By a notice, since handling the update again, even to answer it, may be what ends the process. */
async function tellSender(db: Db, key: string, { message, callback_query: tap }: Update, at: Date): Promise<void> {
  const sender = (message ?? tap)?.from;
  const personId = sender && (await personIdOf(db, { telegramId: sender.id }));
  if (personId === undefined) return;
  const buttons = tap?.message?.reply_markup?.inline_keyboard.flat();
  const tapped = buttons?.find((button) => "callback_data" in button && button.callback_data === tap?.data);
  const what = tapped?.text ?? /^\/[a-z]{1,32}\b/i.exec(message?.text ?? "")?.[0] ?? "";
  await notify(db, [personId], UPDATE_DROPPED, { at: at.toISOString(), what }, key);
}

/** The bodies of the updates that an earlier process left unhandled, oldest first. */
export async function updatesLeft(app: Backend): Promise<string[]> {
  const { db, vault } = unwrap(app);
  const left = await db
    .update(updates)
    .set({ restarts: sql`${updates.restarts} + 1` })
    .where(unhandled)
    .returning();
  const bodies = [];
  for (const { key, sealed, restarts, createdAt } of sortBy(left, ["id"])) {
    const body = sealed && vault.opens(sealed) && vault.open(sealed);
    if (body && restarts <= MOST_RESTARTS) bodies.push(body);
    else {
      app.log.error({ key, restarts }, "gave up on a stored Telegram update");
      if (body) await tellSender(db, key, JSON.parse(body), createdAt);
      await finishUpdate(app, key);
    }
  }
  return bodies;
}

/** For a restore: the store that the backup was taken from has handled them since. */
export async function dropUnhandledUpdates(tx: Db): Promise<void> {
  await tx.update(updates).set({ sealed: null }).where(unhandled);
}
