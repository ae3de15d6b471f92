import { and, eq, gt, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { cases } from "../../../db/schema/cases.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { dayIn } from "../../../domain/days.ts";
import { DAY } from "../../../domain/time.ts";
import { query } from "../../access/use-case.ts";
import { ownCase } from "../../inbox/case-decisions.ts";
import { describeShops } from "../metrics/scope.ts";
import { soldProduct } from "./sales.ts";

const DAYS = 90;

/** As the analyst counts them. Undefined when the product's sales or the shop's returns are not known at all. */
async function unitsOf(db: Db, shop: Shop, sku: string) {
  if (!(await soldProduct(db, shop.id, sku))) return undefined;
  const now = new Date();
  const data = {
    db,
    workspaceId: shop.workspaceId,
    today: dayIn(shop.timeZone, now),
    shops: await describeShops(db, [shop], now),
  };
  const { calculateFor } = await import("../analyst/calculate.ts");
  const figure = (metric: "units" | "returns") =>
    calculateFor(
      data,
      { shopId: shop.id, sku, title: sku },
      { metric, period: `last_${DAYS}_days` },
      { basis: "net", returnsBy: "return_date" },
    );
  const [units, returns] = [await figure("units"), await figure("returns")];
  if (units.kind !== "answer" || returns.kind !== "answer") return undefined;
  const { components, notes } = units.result;
  const partly = notes.some(({ kind }) => kind === "uncovered");
  return { sold: components.units_sold ?? 0, returned: components.units_returned ?? 0, partly };
}

/** How often a product comes back. It holds no money, so whoever answers buyers may see it. */
export async function returnsRecordOf(db: Db, shop: Shop, productId: string) {
  const ofProduct = and(eq(cases.shopId, shop.id), sql`${cases.kind} = 'claim'`, eq(cases.productId, productId));
  const claims = await db.$count(cases, and(ofProduct, gt(cases.writtenAt, inSeconds(-DAYS * DAY))));
  return { days: DAYS, claims, units: await unitsOf(db, shop, productId) };
}
export type ReturnsRecord = Awaited<ReturnType<typeof returnsRecordOf>>;

/** For a claim's product. Undefined when the marketplace does not name it. */
export const returnsRecord = query("decide", async ({ db }, by, caseId: number) => {
  const { entry, shop } = await ownCase(db, by, caseId);
  return entry.productId ? returnsRecordOf(db, shop, entry.productId) : undefined;
});
