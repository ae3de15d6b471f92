import { and, desc, eq, gt, isNotNull, isNull, not, or, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { about } from "../../../db/queries/complaints.ts";
import { isInForce } from "../../../db/queries/facts.ts";
import { notDeleted, productOfReply } from "../../../db/queries/replies.ts";
import { facts } from "../../../db/schema/facts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { hideContacts } from "../../../domain/buyers/contacts.ts";
import { rankGaps } from "../../../domain/facts/gaps.ts";
import { answersQuestion, cardTextOf } from "../../../domain/learning/card-text.ts";
import { DAY } from "../../../domain/time.ts";
import type { Caller } from "../../access/caller.ts";
import { query } from "../../access/use-case.ts";
import { saidAbout } from "../learning/said-about.ts";

export const GAP_DAYS = 90;
const MOST_QUESTIONS = 5000;
export const GAPS_SHOWN = 10;

/** By default, every product of every shop, over `GAP_DAYS`. */
export interface GapScope {
  shopId?: number;
  productId?: string;
  days?: number;
}

/** The condition on `replies` and their `shops`. Throws `Forbidden` for a shop that is not the caller's. */
export async function inGapScope(db: Db, by: Caller, { shopId, productId, days = GAP_DAYS }: GapScope) {
  return and(
    shopId === undefined ? by.shops("see") : eq(shops.id, (await by.shop(db, shopId, "see")).id),
    productId === undefined ? undefined : eq(replies.productId, productId),
    notDeleted,
    gt(replies.writtenAt, inSeconds(-days * DAY)),
  );
}

/** No card can say where an order is or what became of a payment. */
const notAboutAnOrder = not(about("delivery", "payment"));

/** What buyers asked most lately that the cards don't say, with text for the card where the seller has answered it. */
export const cardGaps = query("see", async (app, by, scope: GapScope = {}) => {
  const questions = await app.db
    .select({
      shopId: shops.id,
      productId: replies.productId,
      productKey: sql<string>`concat(${replies.shopId}, ':', ${replies.productId})`,
      product: sql<string>`coalesce(nullif(${replies.product}, ''), ${products.title}, '')`,
      text: sql<string>`left(${replies.text}, 500)`,
      cardGap: replies.cardGap,
      answer: facts.answer,
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .leftJoin(products, productOfReply)
    .leftJoin(facts, and(eq(facts.replyId, replies.id), isInForce))
    .where(
      and(
        await inGapScope(app.db, by, scope),
        eq(replies.kind, "question"),
        or(isNotNull(replies.cardGap), eq(replies.state, "answered_elsewhere")),
        notAboutAnOrder,
        isNull(replies.expiredAt),
      ),
    )
    .orderBy(isNull(replies.cardGap), desc(replies.writtenAt))
    .limit(MOST_QUESTIONS);

  const gaps = [];
  for (const asked of rankGaps(questions).slice(0, GAPS_SHOWN)) {
    const [{ shopId, productId, product, text }] = asked;
    const shop = await by.shop(app.db, shopId, "see");
    const question = hideContacts(text);
    const remembered = asked.flatMap(({ answer }) => (answer ? { question, answer, proposed: false } : []));
    const find = await saidAbout(app.db, shop, productId);
    const said = await find({ words: text, topics: null });
    const forCard = cardTextOf([...remembered, ...said.filter((one) => answersQuestion(one, text, product))]);
    gaps.push({ shopId, shop: shop.name, productId, product, example: question, times: asked.length, forCard });
  }
  return gaps;
});
