import { isNotNull, isNull, type SQL, sql } from "drizzle-orm";
import { inSeconds, NOW } from "../../db/database.ts";
import { members, telegramAccounts } from "../../db/schema/people.ts";
import { watch } from "../../db/schema/reports.ts";
import { TELEGRAM_PATIENCE_MINUTES } from "../../domain/mail.ts";
import type { App } from "../app.ts";

export const TELEGRAM_REACHES = ["reachable", "unreachable", "no_account", "no_bot"] as const;
type TelegramReach = (typeof TELEGRAM_REACHES)[number];

/** Keeps the start of an outage in the store, so that a restart does not begin the wait anew. */
export async function noteTelegram({ db }: App, answers: boolean): Promise<void> {
  await db
    .update(watch)
    .set({ telegramDownSince: answers ? null : NOW })
    .where((answers ? isNotNull : isNull)(watch.telegramDownSince));
}

/** Whether the bot can write to the joined `members` row. */
export function telegramReach({ options }: App): SQL<TelegramReach> {
  if (!options.hasBot) return sql`'no_bot'::text`;
  return sql`coalesce((
    select case when least(account.failing_since, (select telegram_down_since from ${watch}))
      < ${inSeconds(-TELEGRAM_PATIENCE_MINUTES * 60)} then 'unreachable' else 'reachable' end
    from ${telegramAccounts} account where account.person_id = ${members.id}), 'no_account')`;
}
