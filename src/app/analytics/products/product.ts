import { and, desc, eq, isNotNull, type SQL, sql } from "drizzle-orm";
import { sumBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { hasWholeHistory } from "../../../db/queries/history.ts";
import { notDeleted } from "../../../db/queries/replies.ts";
import { cases } from "../../../db/schema/cases.ts";
import { replies } from "../../../db/schema/replies.ts";
import { ratingRollups } from "../../../db/schema/rollups.ts";
import { products, type Shop, shops } from "../../../db/schema/shops.ts";
import { dayIn, monthOf } from "../../../domain/days.ts";
import { stepsOf } from "../../../domain/metrics/periods.ts";
import { Forbidden } from "../../access/actor.ts";
import { shopQuery } from "../../access/use-case.ts";
import { claimsOfProduct } from "../reports/claim-reasons.ts";
import { COMPLAINT_COUNTS, productWithQuotes, reviewsOfLast, SECTIONS, type Section } from "../reports/complaints.ts";
import { soldProduct } from "./sales.ts";

const MOST_MONTHS = 24;
const QUOTES = 4;

const ofProduct = (shop: Shop, sku: string) => and(eq(replies.shopId, shop.id), eq(replies.productId, sku));

const standingReview = sql`${replies.kind} = 'review' and ${notDeleted}`;

type Rated = { stars: number; count: number };

/** The mean of no ratings is null. */
function meanOf(rows: Rated[]) {
  const rated = sumBy(rows, (row) => row.count);
  return { rated, mean: rated > 0 ? sumBy(rows, (row) => row.stars * row.count) / rated : null };
}

/** For all time, and by month from the first rating to now. */
async function ratingsOf(db: Db, shop: Shop, sku: string) {
  const today = dayIn(shop.timeZone, new Date());
  const months = stepsOf({ from: monthOf(today, 1 - MOST_MONTHS).from, to: today }, "month");
  const starts = months.map(({ label }) => `${label}-01`).join(",");
  // Month 0 is all that came before. The rollup's months are UTC's, so the reviews written between a month's two
  // starts are counted from their own rows, and moved to the month of the shop's calendar.
  const rows = await db.execute<Rated & { month: number }>(sql`
    with months as (
      select place::int, start at time zone 'UTC' as utc, start at time zone ${shop.timeZone} as local
      from unnest(${`{${starts}}`}::text::timestamp[]) with ordinality as starts (start, place))
    select month, stars, sum(reviews)::int as count from (
      select width_bucket(month, array(select utc from months order by place)) as month, stars, reviews
        from ${ratingRollups} where shop_id = ${shop.id} and product_id = ${sku}
      union all
      select moved.month, stars, moved.reviews from months, lateral (
        select rating as stars, case when local < utc then count(*) else -count(*) end as reviews from ${replies}
        where ${and(ofProduct(shop, sku), standingReview, isNotNull(replies.rating))}
          and written_at >= least(local, utc) and written_at < greatest(local, utc)
        group by rating) as edge, lateral (values (place, reviews), (place - 1, -reviews)) as moved (month, reviews)
    ) as parts group by month, stars having sum(reviews) > 0 order by month`);
  return {
    ...meanOf(rows),
    byStars: [5, 4, 3, 2, 1].map((stars) => ({
      stars,
      count: meanOf(rows.filter((row) => row.stars === stars)).rated,
    })),
    months: months.flatMap(({ label }, index) =>
      rows[0] && index + 1 >= rows[0].month
        ? { month: label, ...meanOf(rows.filter(({ month }) => month === index + 1)) }
        : [],
    ),
  };
}

/** A product's name and ratings. Throws `Forbidden` for an article that Otklik has not met in the shop. */
export const productOverview = shopQuery("see", async ({ db }, by, shop, sku: string) => {
  const [card] = await db
    .select({ title: products.title, brand: products.brand, category: products.category })
    .from(products)
    .where(and(eq(products.shopId, shop.id), eq(products.productId, sku)));
  const newest = async (which?: SQL) =>
    (
      await db
        .select({ title: replies.product })
        .from(replies)
        .where(and(ofProduct(shop, sku), which))
        .orderBy(desc(replies.writtenAt))
        .limit(1)
    )[0];
  // Only reviews are indexed by product, so questions are looked through last.
  const claimed = async () =>
    (
      await db
        .select({ title: cases.product })
        .from(cases)
        .where(and(eq(cases.shopId, shop.id), eq(cases.productId, sku), sql`${cases.kind} = 'claim'`))
        .limit(1)
    )[0];
  const latest = (await newest(standingReview)) ?? (card ? undefined : ((await claimed()) ?? (await newest())));
  const sold = by.may("analyse") ? await soldProduct(db, shop.id, sku) : undefined;
  if (!card && !latest && !sold) throw new Forbidden();
  return {
    shop: { id: shop.id, name: shop.name },
    title: card?.title || latest?.title || sold?.title || "",
    brand: card?.brand ?? "",
    category: card?.category || sold?.category || "",
    ratings: await ratingsOf(db, shop, sku),
    wholeHistory: (await db.$count(shops, and(eq(shops.id, shop.id), hasWholeHistory))) > 0,
  };
});

/** The causes that a product's recent reviews complain of, each with its newest quotes, and its return claims. */
export const productComplaints = shopQuery("see", async ({ db }, by, shop, sku: string, days: number) => {
  const recent = reviewsOfLast(days);
  const [counted] = await db
    .select(COMPLAINT_COUNTS)
    .from(replies)
    .where(and(ofProduct(shop, sku), recent));
  if (!counted) throw new TypeError("A count returned no row");
  const causes = (Object.keys(SECTIONS) as Section[])
    .filter((cause) => counted[cause] > 0)
    .map(async (cause) => {
      const { quotes } = await productWithQuotes(db, shop.id, sku, and(recent, SECTIONS[cause]), QUOTES);
      return { cause, complaints: counted[cause], quotes };
    });
  return {
    ...{ reviews: counted.reviews, complaints: counted.complaints, causes: await Promise.all(causes) },
    returned: await claimsOfProduct(db, by, shop.id, sku, { days, quotes: QUOTES }),
  };
});
