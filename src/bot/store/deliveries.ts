// What a chat has been told, so that the outbox no longer finds it owed.

import { eq } from "drizzle-orm";
import type { Backend } from "../../app/app.ts";
import { unwrap } from "../../app/unwrap.ts";
import { NOW } from "../../db/database.ts";
import { notices } from "../../db/schema/notices.ts";
import { removals } from "../../db/schema/people.ts";
import { alertDeliveries } from "../../db/schema/telegram.ts";
import { forgetLostDraftCards } from "./draft-cards.ts";

export async function recordAlert(app: Backend, chatId: number, alertId: number, resolved: boolean): Promise<void> {
  const { db } = unwrap(app);
  await db
    .insert(alertDeliveries)
    .values({ alertId, chatId, resolved })
    .onConflictDoUpdate({ target: [alertDeliveries.alertId, alertDeliveries.chatId], set: { resolved } });
}

export async function recordNotice(app: Backend, id: number): Promise<void> {
  const { db } = unwrap(app);
  await db.update(notices).set({ sentAt: NOW, content: null }).where(eq(notices.id, id));
}

export async function recordRemoval(app: Backend, userId: number): Promise<void> {
  await forgetLostDraftCards(app, userId);
  await unwrap(app).db.delete(removals).where(eq(removals.userId, userId));
}
