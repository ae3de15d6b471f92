import { and, desc, eq, gte, inArray, not, or, type SQL, sql } from "drizzle-orm";
import { mapValues, sumBy } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { about, classifiedAs, complaint } from "../../../db/queries/complaints.ts";
import { notDeleted } from "../../../db/queries/replies.ts";
import { replies } from "../../../db/schema/replies.ts";
import { products, shops } from "../../../db/schema/shops.ts";
import { hideContacts } from "../../../domain/buyers/contacts.ts";
import { buyerWords } from "../../../domain/replies/buyer-message.ts";
import { CAUSES, type Cause } from "../../../domain/reports/terms.ts";
import { DAY } from "../../../domain/time.ts";
import { query } from "../../access/use-case.ts";
import { claimsOfShops } from "./claim-reasons.ts";
import { countOf } from "./figures.ts";
import { reportedShops } from "./stats.ts";

const WORST: { days: number; products: number } = { days: 7, products: 3 };
const QUOTES = 2;
/** Added to a product's reviews when it is ranked, so that one complaint out of one does not top the list. */
const SMOOTHING_REVIEWS = 10;

/** Goes by `writtenAt`, so that a backlog is not recent. */
export const reviewsOfLast = (days: number) =>
  and(eq(replies.kind, "review"), gte(replies.writtenAt, inSeconds(-days * DAY)), notDeleted);

const noTopic = sql`${replies.classification} -> 'topics' = '[]'`;
const carrier = sql`${classifiedAs("owner")} = 'marketplace'`;
/** No model has read an imported review, so its cause is not unclear but unexamined. */
const unclassified = sql`(${complaint} and ${replies.imported})`;
const BECAUSE_OF: Record<Cause, SQL> = mapValues(
  {
    product: sql`${about("quality", "defect", "wrong_item", "missing_parts", "size", "smell", "description", "price")}
      or ${noTopic} and ${classifiedAs("owner")} in ('seller', 'both')`,
    packaging: sql`${about("packaging")} or ${about("damaged")} and not ${carrier}`,
    delivery: sql`${about("delivery")} or (${about("damaged")} or ${noTopic}) and ${carrier}`,
  },
  // As one condition, which the planner does not take for rare: it would sort all of a product's reviews to quote a few.
  (cause) => sql`coalesce(${complaint} and (${cause}), false)`,
);

const unexplained = sql`(${complaint} and ${not(replies.imported)} and not ${or(...Object.values(BECAUSE_OF))})`;

/** Every complaint is in at least one of these. */
export const SECTIONS = { ...BECAUSE_OF, unclassified, unexplained };
export type Section = keyof typeof SECTIONS;

export const COMPLAINT_COUNTS = {
  reviews: countOf(sql`true`),
  complaints: countOf(complaint),
  ...mapValues(SECTIONS, countOf),
};

/** A product's name and the newest of its reviews that meet a condition, with no name and no contacts. */
export async function productWithQuotes(
  db: Db,
  shopId: number,
  productId: string,
  which: SQL | undefined,
  most = QUOTES,
) {
  const { text, pros, cons, tags, rating, writtenAt } = replies;
  const hasWords = sql`(${text} <> '' or ${cons} <> '')`;
  const newest = (some: SQL, limit: number) =>
    db
      .select({ text, pros, cons, tags, rating, writtenAt, product: replies.product })
      .from(replies)
      .where(and(eq(replies.shopId, shopId), eq(replies.productId, productId), which, some))
      .orderBy(desc(writtenAt))
      .limit(limit);
  // Those with words come first. One order for both kinds would not be the index's, and would read every review.
  const reviews = await newest(hasWords, most);
  if (reviews.length < most) reviews.push(...(await newest(not(hasWords), most - reviews.length)));
  const [card] = await db
    .select({ title: products.title })
    .from(products)
    .where(and(eq(products.shopId, shopId), eq(products.productId, productId)));
  const quotes = reviews.map((review) => {
    // A quote is cut short, so what the buyer disliked comes first.
    const words = [review.cons, review.text].filter(Boolean).join(" · ") || buyerWords(review);
    return { rating: review.rating, writtenAt: review.writtenAt, words: hideContacts(words) };
  });
  return { productId, title: reviews[0]?.product || card?.title, quotes: quotes.filter(({ words }) => words !== "") };
}
export type QuotedProduct = Awaited<ReturnType<typeof productWithQuotes>>;

/** The worst products for each cause, by default the week's: by the number of such complaints, times their share of its reviews. */
export const worstProducts = query("see", async (app, by, onlyShopId?: number, { days, products: most } = WORST) => {
  const { db } = app;
  const scope = await reportedShops(app, by, onlyShopId);
  const recent = reviewsOfLast(days);
  const counted = await db
    .select({
      shopId: shops.id,
      shop: shops.name,
      productId: replies.productId,
      title: sql<string>`coalesce(nullif(max(${replies.product}), ''), (select title from products
        where shop_id = ${shops.id} and product_id = ${replies.productId}), '')`,
      ...COMPLAINT_COUNTS,
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(and(inArray(replies.shopId, scope.ids), recent))
    .groupBy(shops.id, replies.productId)
    .orderBy(shops.id, replies.productId);

  const section = async (cause: Cause | "unclassified", limit: number) => {
    const weight = (row: (typeof counted)[number]) => row[cause] ** 2 / (row.reviews + SMOOTHING_REVIEWS);
    const worst = counted
      .flatMap(({ productId, ...row }) => (productId !== null && row[cause] > 0 ? { ...row, productId } : []))
      .sort((a, b) => weight(b) - weight(a))
      .slice(0, limit)
      .map(async ({ shopId, shop, productId, reviews, [cause]: complaints }) => ({
        shopId,
        shop,
        reviews,
        complaints,
        ...(await productWithQuotes(db, shopId, productId, and(recent, SECTIONS[cause]))),
      }));
    return { cause, complaints: sumBy(counted, (row) => row[cause]), products: await Promise.all(worst) };
  };
  const causes = await Promise.all(CAUSES.map((cause) => section(cause, most)));
  // One message holds no more products than the causes may take.
  const room = CAUSES.length * most - sumBy(causes, ({ products }) => products.length);
  const fromHistory = await section("unclassified", Math.min(room, most));
  const returned = await claimsOfShops(db, by, scope.ids, { days, most, quotes: QUOTES });
  const withReviews = returned.products.map((one) => {
    const reviewed = counted.find(({ shopId, productId }) => shopId === one.shopId && productId === one.productId);
    return { ...one, complaints: reviewed?.complaints ?? 0 };
  });
  return {
    scope,
    returned: { ...returned, products: withReviews },
    byProduct: counted,
    since: new Date(Date.now() - days * DAY * 1000),
    reviews: sumBy(counted, (row) => row.reviews),
    complaints: sumBy(counted, (row) => row.complaints),
    unexplained: sumBy(counted, (row) => row.unexplained),
    causes: fromHistory.complaints > 0 ? [...causes, fromHistory] : causes,
  };
});
export type Worst = Awaited<ReturnType<typeof worstProducts>>;
