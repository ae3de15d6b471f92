import { and, desc, eq, gt, isNotNull, isNull, sql } from "drizzle-orm";
import { inSeconds } from "../../../db/database.ts";
import { notDeleted, productOfReply } from "../../../db/queries/replies.ts";
import { facts } from "../../../db/schema/facts.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { hideContacts } from "../../../domain/buyers/privacy.ts";
import { rankGaps } from "../../../domain/facts/gaps.ts";
import { DAY } from "../../../domain/time.ts";
import { query } from "../../access/use-case.ts";

export const GAP_DAYS = 90;
const MOST_QUESTIONS = 5000;
const GAPS_SHOWN = 10;

/** What buyers asked most lately that the cards don't say, with the seller's remembered answer where there is one. */
export const cardGaps = query("see", async (app, by) => {
  const questions = await app.db
    .select({
      shop: shops.name,
      productKey: sql<string>`concat(${replies.shopId}, ':', ${replies.productId})`,
      product: sql<string>`coalesce(nullif(${replies.product}, ''), ${products.title}, '')`,
      text: sql<string>`left(${replies.text}, 500)`,
      cardGap: sql<boolean>`${replies.cardGap}`,
      answer: facts.answer,
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .leftJoin(products, productOfReply)
    .leftJoin(facts, and(eq(facts.replyId, replies.id), isNull(facts.removedAt)))
    .where(
      and(
        by.shops("see"),
        isNotNull(replies.cardGap),
        isNull(replies.expiredAt),
        notDeleted,
        gt(replies.writtenAt, inSeconds(-GAP_DAYS * DAY)),
      ),
    )
    .orderBy(desc(replies.writtenAt))
    .limit(MOST_QUESTIONS);

  return rankGaps(questions)
    .slice(0, GAPS_SHOWN)
    .map((asked) => {
      const [{ shop, product, text }] = asked;
      return {
        shop,
        product,
        question: hideContacts(text),
        times: asked.length,
        answer: asked.find(({ answer }) => answer)?.answer,
      };
    });
});
