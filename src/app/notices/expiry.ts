import { and, eq, isNotNull, isNull, lt, notExists, or } from "drizzle-orm";
import { inSeconds, NOW } from "../../db/database.ts";
import { notices } from "../../db/schema/notices.ts";
import { telegramAccounts } from "../../db/schema/people.ts";
import { DAY } from "../../domain/time.ts";
import type { App } from "../app.ts";

const NOTICE_DAYS = 7;
export const NOTICES_KEPT_SINCE = inSeconds(-NOTICE_DAYS * DAY);

/** Drops the old notices that no bot is going to send. One with a key leaves its empty row, which keeps it from coming again. */
export async function expireNotices({ db, options }: App): Promise<void> {
  const account = db.select().from(telegramAccounts).where(eq(telegramAccounts.personId, notices.personId));
  const finished = and(
    lt(notices.createdAt, NOTICES_KEPT_SINCE),
    options.hasBot ? or(isNotNull(notices.sentAt), notExists(account)) : undefined,
  );
  await db.delete(notices).where(and(finished, isNull(notices.key)));
  await db
    .update(notices)
    .set({ content: null, sentAt: NOW })
    .where(and(finished, isNotNull(notices.content)));
}
