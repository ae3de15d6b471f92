// What a chat has been told, so that the outbox no longer finds it owed.

import { and, eq, isNotNull, isNull } from "drizzle-orm";
import type { Backend } from "../../app/app.ts";
import { MAILED_KINDS } from "../../app/mail/owed.ts";
import { unwrap } from "../../app/unwrap.ts";
import { NOW } from "../../db/database.ts";
import { notices } from "../../db/schema/notices.ts";
import { removals, telegramAccounts } from "../../db/schema/people.ts";
import { alertDeliveries } from "../../db/schema/telegram.ts";
import { forgetLostDraftCards } from "./draft-cards.ts";

export async function recordAlert(app: Backend, chatId: number, alertId: number, resolved: boolean): Promise<void> {
  const { db } = unwrap(app);
  await db
    .insert(alertDeliveries)
    .values({ alertId, chatId, resolved })
    .onConflictDoUpdate({ target: [alertDeliveries.alertId, alertDeliveries.chatId], set: { resolved } });
}

/** Mail and the pages still need the content of an alarm or a digest. */
export async function recordNotice(app: Backend, id: number, kind: string): Promise<void> {
  const { db } = unwrap(app);
  const content = MAILED_KINDS.includes(kind) ? undefined : null;
  await db.update(notices).set({ sentAt: NOW, content }).where(eq(notices.id, id));
}

/** Mail takes over for a person whose messages keep failing, as when they have blocked the bot. */
export async function recordReach(app: Backend, chatId: number, { reached }: { reached: boolean }): Promise<void> {
  const { userId, failingSince } = telegramAccounts;
  await unwrap(app)
    .db.update(telegramAccounts)
    .set({ failingSince: reached ? null : NOW })
    .where(and(eq(userId, chatId), (reached ? isNotNull : isNull)(failingSince)));
}

export async function recordRemoval(app: Backend, userId: number): Promise<void> {
  await forgetLostDraftCards(app, userId);
  await unwrap(app).db.delete(removals).where(eq(removals.userId, userId));
}
