import { and, count, desc, eq, gte, isNotNull, sql } from "drizzle-orm";
import { classifiedAs, complaint } from "../../../db/queries/complaints.ts";
import { productOfReply } from "../../../db/queries/replies.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { hideContacts } from "../../../domain/buyers/privacy.ts";
import { isTopic } from "../../../domain/knowledge/topics.ts";
import { cardTextOf, meetsComplaints } from "../../../domain/learning/card-text.ts";
import type { Topic } from "../../../domain/replies/classification.ts";
import { query } from "../../access/use-case.ts";
import { GAPS_SHOWN, type GapScope, inGapScope } from "../facts/card-gaps.ts";
import { ANSWERED_COLUMNS, buyersWords } from "./past-answers.ts";
import { saidAbout } from "./said-about.ts";

const FEWEST_COMPLAINTS = 3;
const MOST_EXAMINED = 100;
const WORDS_READ = sql.raw("12");

/** Frequent complaints that have no advice, by product and topic. Imported reviews have no topic. */
export const complaintGaps = query("see", async ({ db }, by, scope: GapScope = {}) => {
  const topic = sql<Topic | null>`raised.topic`;
  const frequent = await db
    .select({
      shop: shops,
      productId: replies.productId,
      product: sql<string>`max(${ANSWERED_COLUMNS.product})`,
      topic,
      times: count(),
      latest: sql<
        string[]
      >`to_jsonb((array_agg(left(${buyersWords}, 300) order by ${replies.writtenAt} desc))[1:${WORDS_READ}])`,
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .leftJoin(products, productOfReply)
    .leftJoin(sql`jsonb_array_elements_text(${replies.classification} -> 'topics') as raised (topic)`, sql`true`)
    .where(
      and(
        await inGapScope(db, by, scope),
        eq(replies.kind, "review"),
        isNotNull(replies.productId),
        complaint,
        sql`${classifiedAs("owner")} <> 'marketplace' and ${buyersWords} <> ''`,
      ),
    )
    .groupBy(shops.id, replies.productId, topic)
    .having(gte(count(), FEWEST_COMPLAINTS))
    .orderBy(desc(count()), replies.productId, topic)
    .limit(MOST_EXAMINED);

  const gaps = [];
  for (const { shop, productId, product, topic, times, latest } of frequent) {
    if (gaps.length === GAPS_SHOWN) break;
    const said = await saidAbout(db, shop, productId, { words: latest.join("\n"), topics: topic && [topic] });
    const fitting = said.filter((one) =>
      topic && isTopic(one.topic) ? one.topic === topic : meetsComplaints(one, latest, product),
    );
    if (fitting.some(({ kind, proposed }) => kind === "advice" && !proposed)) continue;
    const example = hideContacts(latest[0] ?? "");
    gaps.push({
      shopId: shop.id,
      shop: shop.name,
      productId,
      product,
      topic,
      times,
      example,
      // Complaints with no topic may be about anything, and a fact that shares their words may be the one that they deny.
      forCard: cardTextOf(topic ? fitting : fitting.filter(({ kind }) => kind === "advice")),
    });
  }
  return gaps;
});
