import { and, desc, eq, ne, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { knowledgeOf } from "../../../db/queries/find-entries.ts";
import { proposals } from "../../../db/schema/learning.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import type { Need } from "../../../domain/knowledge/offer.ts";
import { scopesOf, takingIn } from "../../../domain/learning/merge.ts";

const MOST_PROPOSALS = 200;

/**
 * Returns a finder of the facts and advice that may bear on buyers' words about a product: entries in use first, then
 * waiting proposals.
 */
export async function saidAbout(db: Db, shop: Shop, productId: string | null) {
  const id = productId ?? "";
  const readCards = db
    .select()
    .from(products)
    .where(and(eq(products.shopId, shop.id), eq(products.productId, id)));
  const readWaiting = db
    .select()
    .from(proposals)
    .where(
      and(
        eq(proposals.shopId, shop.id),
        eq(proposals.state, "waiting"),
        ne(proposals.kind, "action"),
        sql`(${proposals.wide} is not null or ${proposals.productIds} @> to_jsonb(${id}::text))`,
      ),
    )
    .orderBy(desc(proposals.asked))
    .limit(MOST_PROPOSALS);
  const [cards, waiting] = await Promise.all([readCards, readWaiting]);
  const known = knowledgeOf(db, shop, { ...cards[0], productId }, { readOnce: true });
  const catalogue = new Map(cards.map((card) => [id, card]));
  const proposed = waiting.filter((one) => takingIn(scopesOf(one), catalogue)(id));
  return async (need: Omit<Need, "kinds">) => {
    const entries = await known({ ...need, kinds: ["fact", "advice"] });
    return [
      ...entries.filter(({ doubted }) => !doubted).map((entry) => ({ ...entry, proposed: false })),
      ...proposed.map((one) => ({ ...one, proposed: true })),
    ];
  };
}
