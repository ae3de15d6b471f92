import { asc } from "drizzle-orm";
import { shops } from "../../db/schema/shops.ts";
import type { Permission } from "../../domain/people.ts";
import { UserError } from "../../domain/user-error.ts";
import { query } from "../access/use-case.ts";

/** The shops in which the actor has this permission. */
export const ownShops = query("see", ({ db }, by, permission: Permission = "see") =>
  db.select().from(shops).where(by.shops(permission)).orderBy(asc(shops.id)),
);

export const ownShop = query("see", ({ db }, by, shopId: number, permission: Permission = "see") =>
  by.shop(db, shopId, permission),
);

export const shopNamed = query("see", async (app, by, name: string) => {
  const shop = (await ownShops(app, by)).find((candidate) => candidate.name.toLowerCase() === name.toLowerCase());
  if (shop) return shop;
  throw new UserError(`There is no shop named "${name}". \`otklik shop list\` shows the names.`);
});
