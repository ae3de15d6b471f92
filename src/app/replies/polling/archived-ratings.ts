import { and, eq, notInArray } from "drizzle-orm";
import { replies } from "../../../db/schema/replies.ts";
import type { Item } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";

/**
 * Wildberries does not say whether an archived rating takes a reply, and reports success either way. So until one such
 * reply is seen published they are taken one at a time, or a day's worth could come back to the seller unconfirmed.
 */
export async function admitArchived({ db }: App, shopId: number, page: Item[]): Promise<Item[]> {
  if (!page.some(({ archived }) => archived)) return page;
  const taken = await db
    .selectDistinct({ state: replies.state })
    .from(replies)
    .where(
      and(
        eq(replies.shopId, shopId),
        eq(replies.archived, true),
        notInArray(replies.state, ["dismissed", "withdrawn", "answered_elsewhere"]),
      ),
    );
  if (taken.some(({ state }) => state === "published")) return page;
  const trial = taken.length === 0 ? page.find(({ archived }) => archived) : undefined;
  return page.filter((item) => !item.archived || item === trial);
}
