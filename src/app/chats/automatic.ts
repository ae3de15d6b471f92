import { eq } from "drizzle-orm";
import { shops } from "../../db/schema/shops.ts";
import { CHAT_AUTO_LIMITS } from "../../domain/chats/thread.ts";
import { shopMutation } from "../access/use-case.ts";

/** Lets this many clean answers about a product go out in a row in one chat with no person. Zero lets none. */
export const setChatAutoLimit = shopMutation("manage", async ({ db }, _by, shop, limit: number) => {
  if (!CHAT_AUTO_LIMITS.includes(limit)) throw new RangeError("Not a limit that is offered");
  await db.update(shops).set({ chatAutoLimit: limit }).where(eq(shops.id, shop.id));
});
