import { and, eq, isNull, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type Shop, shops, workspaces } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";

export function isAdmin(app: App, personId: number): boolean {
  return app.options.adminIds.includes(personId);
}

/** The condition on `shops` for those that a person looks after. Admins own the default workspace, and no other. */
export function shopsOf(app: App, personId: number): SQL {
  if (!isAdmin(app, personId)) return sql`false`;
  return sql`${shops.workspaceId} = (select id from ${workspaces} where is_default)`;
}

/** The condition on `shops` for those whose cards a chat gets. A private chat's id is its person's. */
export function shopsShownIn(app: App, chatId: number): SQL | undefined {
  return or(eq(shops.chatId, chatId), and(isNull(shops.chatId), shopsOf(app, chatId)));
}

export async function mayDecide(app: App, db: Db, personId: number, shop: Shop): Promise<boolean> {
  return (await db.$count(shops, and(eq(shops.id, shop.id), shopsOf(app, personId)))) > 0;
}
