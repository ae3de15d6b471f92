import { and, eq, ne } from "drizzle-orm";
import { type Member, shopFor, shopsOf } from "../../app/access/rights.ts";
import type { App } from "../../app/app.ts";
import { OUTDATED } from "../../app/seen.ts";
import { raiseAlert, resolveAlerts } from "../../db/queries/alerts.ts";
import { shops } from "../../db/schema/shops.ts";
import { cardRequests, cards, chats, prompts } from "../../db/schema/telegram.ts";
import { type Destination, shopsShownIn } from "./announcements.ts";
import { changeChat, chatSettings, holdChat, privateChatOf } from "./chats.ts";

const NO_GROUP = { chatId: null, topicId: 0 };

/** Whether a group gets the cards of another workspace, whose it then is to set up. */
export async function servesOthers({ db }: App, { workspaceId }: Member, chatId: number): Promise<boolean> {
  return (await db.$count(shops, and(eq(shops.chatId, chatId), ne(shops.workspaceId, workspaceId)))) > 0;
}

/** Sends a shop's cards to a group, in this person's language. False when the shop is not theirs. */
export async function moveCards(app: App, personId: number, shopId: number, to: Destination): Promise<boolean> {
  const [moved] = await app.db
    .update(shops)
    .set(to)
    .where(and(eq(shops.id, shopId), shopsOf(personId, "manage")))
    .returning({ id: shops.id });
  if (!moved) return false;
  await changeChat(app, to.chatId, {
    language: (await chatSettings(app, await privateChatOf(app, personId))).language,
  });
  await holdChat(app, to.chatId, 0);
  await resolveAlerts(app.db, shopId, ["group_lost"]);
  return true;
}

/** Takes a shop's cards back to private chats, unless they have gone to another group since. */
export async function takeCardsBack({ db }: App, personId: number, shopId: number, from: Destination) {
  if (!(await shopFor(db, personId, shopId, "manage"))) return false;
  const here = and(eq(shops.id, shopId), shopsShownIn(from));
  return (await db.update(shops).set(NO_GROUP).where(here).returning({ id: shops.id })).length > 0 || OUTDATED;
}

/** A group that became a supergroup has a new id. Its old messages may not have survived, so open cards are sent anew. */
export function followMigration({ db }: App, from: number, to: number): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.update(shops).set({ chatId: to }).where(eq(shops.chatId, from));
    await tx.update(cardRequests).set({ chatId: to }).where(eq(cardRequests.chatId, from));
    const [settings] = await tx.select().from(chats).where(eq(chats.id, from));
    await tx
      .insert(chats)
      .values({ ...settings, id: to })
      .onConflictDoNothing();
    await tx.delete(cards).where(eq(cards.chatId, from));
    await tx.delete(prompts).where(eq(prompts.chatId, from));
  });
}

/** The bot can no longer write to this group, or this topic in it, so its cards go back to private chats. */
export function loseGroup({ db }: App, chatId: number, topicId?: number): Promise<void> {
  return db.transaction(async (tx) => {
    const orphans = await tx
      .update(shops)
      .set(NO_GROUP)
      .where(and(eq(shops.chatId, chatId), topicId ? eq(shops.topicId, topicId) : undefined))
      .returning({ id: shops.id });
    for (const { id } of orphans) await raiseAlert(tx, id, "group_lost");
    if (topicId) return;
    await tx.delete(cardRequests).where(eq(cardRequests.chatId, chatId));
    await tx.delete(cards).where(eq(cards.chatId, chatId));
  });
}
