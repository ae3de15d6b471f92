import { and, count, desc, eq, gte, isNotNull, sql } from "drizzle-orm";
import { classifiedAs, complaint } from "../../../db/queries/complaints.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { hideContacts } from "../../../domain/buyers/contacts.ts";
import { isTopic } from "../../../domain/knowledge/topics.ts";
import { cardTextOf, meetsComplaints } from "../../../domain/learning/card-text.ts";
import type { Topic } from "../../../domain/replies/classification.ts";
import { query } from "../../access/use-case.ts";
import { GAPS_SHOWN, type GapScope, inGapScope } from "../facts/card-gaps.ts";
import { buyersWords } from "./past-answers.ts";
import { saidAbout } from "./said-about.ts";

const FEWEST_COMPLAINTS = 3;
const MOST_EXAMINED = 100;
const WORDS_READ = sql.raw("12");

/** Frequent complaints that have no advice, by product and topic. Imported reviews have no topic. */
export const complaintGaps = query("see", async ({ db }, by, scope: GapScope = {}) => {
  const complaints = and(
    await inGapScope(db, by, scope),
    eq(replies.kind, "review"),
    isNotNull(replies.productId),
    complaint,
    sql`${classifiedAs("owner")} <> 'marketplace'`,
    sql`(${replies.text} <> '' or ${replies.cons} <> '' or ${replies.pros} <> '')`,
  );
  const topics = sql`${replies.classification} ->> 'topics'`;
  // Complaints are counted before their topics are listed, and only the newest of each gap have their words read.
  const alike = db
    .select({
      shopId: replies.shopId,
      productId: replies.productId,
      product: replies.product,
      topics: sql`(${topics})::jsonb`.as("topics"),
      reviews: count().as("reviews"),
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(complaints)
    .groupBy(replies.shopId, replies.productId, replies.product, topics)
    .as("alike");
  const topic = sql<Topic | null>`raised.topic`;
  const times = sql`sum(${alike.reviews})`.mapWith(Number);
  const frequent = await db
    .select({
      shop: shops,
      productId: alike.productId,
      product: sql<string>`max(coalesce(nullif(${alike.product}, ''), ${products.title}, ''))`,
      topic,
      times,
      latest: sql<string[]>`to_jsonb(array(select left(${buyersWords}, 300) from ${replies}
        where ${complaints} and ${replies.shopId} = ${shops.id} and ${replies.productId} = ${alike.productId}
          and coalesce(${replies.classification} -> 'topics' ? ${topic}, ${topic} is null and coalesce(${topics}, '[]') = '[]')
        order by ${replies.writtenAt} desc limit ${WORDS_READ}))`,
    })
    .from(alike)
    .innerJoin(shops, eq(shops.id, alike.shopId))
    .leftJoin(products, and(eq(products.shopId, alike.shopId), eq(products.productId, alike.productId)))
    .leftJoin(sql`jsonb_array_elements_text(${alike.topics}) as raised (topic)`, sql`true`)
    .groupBy(shops.id, alike.productId, topic)
    .having(gte(times, FEWEST_COMPLAINTS))
    .orderBy(desc(times), alike.productId, topic)
    .limit(MOST_EXAMINED);

  const gaps = [];
  const finders = new Map<string, Awaited<ReturnType<typeof saidAbout>>>();
  for (const { shop, productId, product, topic, times, latest } of frequent) {
    if (gaps.length === GAPS_SHOWN) break;
    const key = `${shop.id}:${productId}`;
    const find = finders.get(key) ?? (await saidAbout(db, shop, productId));
    finders.set(key, find);
    const said = await find({ words: latest.join("\n"), topics: topic && [topic] });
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
