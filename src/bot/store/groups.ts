import { and, eq, inArray, isNull, ne } from "drizzle-orm";
import { Forbidden } from "../../app/access/actor.ts";
import type { Member, Shop } from "../../app/access/rights.ts";
import { shopMutation } from "../../app/access/use-case.ts";
import type { Backend } from "../../app/app.ts";
import { OUTDATED } from "../../app/seen.ts";
import { unwrap } from "../../app/unwrap.ts";
import { raiseAlert, resolveAlerts } from "../../db/queries/alerts.ts";
import { shops } from "../../db/schema/shops.ts";
import { chats, draftCardRequests, draftCards, inputRequests, shopGroups } from "../../db/schema/telegram.ts";
import type { Language } from "../../domain/shops.ts";
import type { Destination } from "./announcements.ts";
import { changeChat, holdChat } from "./chats.ts";

/** Where the cards of these shops go, for those that have a group. */
export function groupsOf(app: Backend, own: readonly Shop[]) {
  const { db } = unwrap(app);
  return db
    .select()
    .from(shopGroups)
    .where(
      inArray(
        shopGroups.shopId,
        own.map(({ id }) => id),
      ),
    );
}

/** Whether a group gets another workspace's draft cards. If so, only that workspace may configure it. */
export async function servesOthers(app: Backend, { workspaceId }: Member, chatId: number): Promise<boolean> {
  const { db } = unwrap(app);
  const others = and(eq(shopGroups.chatId, chatId), ne(shops.workspaceId, workspaceId), isNull(shops.deletedBy));
  return (
    (await db.select().from(shopGroups).innerJoin(shops, eq(shops.id, shopGroups.shopId)).where(others).limit(1))
      .length > 0
  );
}

/** Sends a shop's cards to a group, in this language. */
export const moveToGroup = shopMutation(
  "manage",
  async (app, by, { id: shopId }, to: Destination, language: Language) => {
    if (await servesOthers(app, by.member, to.chatId)) throw new Forbidden();
    await app.db
      .insert(shopGroups)
      .values({ shopId, ...to })
      .onConflictDoUpdate({ target: shopGroups.shopId, set: to });
    await changeChat(app, to.chatId, { language });
    await holdChat(app, to.chatId, 0);
    await resolveAlerts(app.db, shopId, ["group_lost"]);
  },
);

/** Takes a shop's cards back to private chats, unless they have gone to another group since. */
export const takeFromGroup = shopMutation("manage", async ({ db }, _, shop, { chatId, topicId }: Destination) => {
  const here = and(eq(shopGroups.shopId, shop.id), eq(shopGroups.chatId, chatId), eq(shopGroups.topicId, topicId));
  return (await db.delete(shopGroups).where(here).returning()).length > 0 ? undefined : OUTDATED;
});

/** A group that became a supergroup has a new id. Its old messages may not have survived, so open cards are sent anew. */
export function followMigration(app: Backend, from: number, to: number): Promise<void> {
  const { db } = unwrap(app);
  return db.transaction(async (tx) => {
    await tx.update(shopGroups).set({ chatId: to }).where(eq(shopGroups.chatId, from));
    await tx.update(draftCardRequests).set({ chatId: to }).where(eq(draftCardRequests.chatId, from));
    const [settings] = await tx.select().from(chats).where(eq(chats.id, from));
    await tx
      .insert(chats)
      .values({ ...settings, id: to })
      .onConflictDoNothing();
    await tx.delete(draftCards).where(eq(draftCards.chatId, from));
    await tx.delete(inputRequests).where(eq(inputRequests.chatId, from));
  });
}

/** The bot can no longer write to this group, or this topic in it, so its cards go back to private chats. */
export function loseGroup(app: Backend, chatId: number, topicId?: number): Promise<void> {
  const { db } = unwrap(app);
  return db.transaction(async (tx) => {
    const lost = and(eq(shopGroups.chatId, chatId), topicId ? eq(shopGroups.topicId, topicId) : undefined);
    for (const { shopId } of await tx.delete(shopGroups).where(lost).returning())
      await raiseAlert(tx, shopId, "group_lost");
    if (topicId) return;
    await tx.delete(draftCardRequests).where(eq(draftCardRequests.chatId, chatId));
    await tx.delete(draftCards).where(eq(draftCards.chatId, chatId));
  });
}
