import { and, eq, isNull } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type Shop, shops } from "../../db/schema/shops.ts";
import { UserError } from "../../domain/user-error.ts";
import { defaultWorkspaceId } from "../access/workspaces.ts";

/** By its name in the default workspace. */
export async function findShop(db: Db, name: string): Promise<Shop> {
  const all = await db
    .select()
    .from(shops)
    .where(and(eq(shops.workspaceId, await defaultWorkspaceId(db)), isNull(shops.deletedBy)));
  const shop = all.find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (shop) return shop;
  throw new UserError(`There is no shop named "${name}". \`otklik shop list\` shows the names.`);
}
