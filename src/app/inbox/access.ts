import type { Db } from "../../db/database.ts";
import type { Shop } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";
import { defaultWorkspaceId } from "../shops/manage-shops.ts";

export function isAdmin(app: App, personId: number): boolean {
  return app.options.adminIds.includes(personId);
}

/** Admins own the default workspace, and no other. */
export async function mayDecide(app: App, db: Db, personId: number, shop: Shop): Promise<boolean> {
  return isAdmin(app, personId) && shop.workspaceId === (await defaultWorkspaceId(db));
}
