import { and, asc, eq, sql } from "drizzle-orm";
import { raiseAlert, resolveAlerts } from "../../db/queries/alerts.ts";
import { cards, chats, pendingEdits } from "../../db/schema/chats.ts";
import { shops } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";
import { shopsOf } from "./access.ts";
import { holdChat, languageOf, setLanguage } from "./chats.ts";

export function shopChats(app: App, personId: number) {
  return app.db
    .select({ id: shops.id, name: shops.name, chatId: shops.chatId })
    .from(shops)
    .where(shopsOf(app, personId))
    .orderBy(asc(shops.id));
}

/** Sends a shop's cards to a group, in this person's language, or back to private chats when `chatId` is null. */
export async function moveCards(app: App, personId: number, shopId: number, chatId: number | null): Promise<boolean> {
  const [moved] = await app.db
    .update(shops)
    .set({ chatId })
    .where(and(eq(shops.id, shopId), shopsOf(app, personId)))
    .returning({ id: shops.id });
  if (moved && chatId !== null) {
    await setLanguage(app, chatId, await languageOf(app, personId));
    await holdChat(app, chatId, 0);
    await resolveAlerts(app.db, shopId, ["group_lost"]);
  }
  return moved !== undefined;
}

/** A group that became a supergroup has a new id. Its old messages may not have survived, so open cards are sent anew. */
export function followMigration({ db }: App, from: number, to: number): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.update(shops).set({ chatId: to }).where(eq(shops.chatId, from));
    await tx
      .insert(chats)
      .values({ id: to, language: sql`coalesce((select language from ${chats} where id = ${from}), 'ru')` })
      .onConflictDoNothing();
    await tx.delete(cards).where(eq(cards.chatId, from));
    await tx.delete(pendingEdits).where(eq(pendingEdits.chatId, from));
  });
}

/** The bot can no longer write to this group, so its shops' cards go back to the owners, who are told why. */
export function loseGroup({ db }: App, chatId: number): Promise<void> {
  return db.transaction(async (tx) => {
    const orphans = await tx
      .update(shops)
      .set({ chatId: null })
      .where(eq(shops.chatId, chatId))
      .returning({ id: shops.id });
    for (const { id } of orphans) await raiseAlert(tx, id, "group_lost");
    await tx.delete(cards).where(eq(cards.chatId, chatId));
  });
}
