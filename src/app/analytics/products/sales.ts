import { and, eq } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { salesProducts } from "../../../db/schema/sales.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { shopQuery } from "../../access/use-case.ts";
import { askerDataOf } from "../analyst/asks.ts";
import { savedDefinitions } from "../analyst/definitions.ts";

export async function soldProduct(db: Db, shopId: number, sku: string) {
  const [sold] = await db
    .select()
    .from(salesProducts)
    .where(and(eq(salesProducts.shopId, shopId), eq(salesProducts.sku, sku)));
  return sold;
}

/**
 * A product's sales and returns over the last whole days, as the analyst counts them. An article that no line names
 * gets no figures, since the sales may know the product by another.
 */
export const productSales = shopQuery("analyse", async ({ db }, by, shop, sku: string, days: number) => {
  const all = await askerDataOf(db, by);
  const askerData = { ...all, shops: all.shops.filter(({ id }) => id === shop.id) };
  const sold = await soldProduct(db, shop.id, sku);
  if (!sold) return askerData.shops[0]?.spans.sales ? "not_sold" : "no_sales";

  const { calculateFor } = await import("../analyst/calculate.ts");
  const saved = await savedDefinitions(db, by.workspaceId);
  const [period, step] = days < 365 ? [`last_${days}_days`, "day" as const] : ["last_12_months", "month" as const];
  async function figure(metric: MetricPlan["metric"], by?: MetricPlan["by"]) {
    const plan = { metric, period, by };
    return { plan, outcome: await calculateFor(askerData, { shopId: shop.id, sku, title: sku }, plan, saved) };
  }
  const figures = [await figure("revenue", step), await figure("units"), await figure("returns", step)];
  // With no data on returns their rate would read as 0%.
  return figures.at(-1)?.outcome.kind === "answer" ? [...figures, await figure("return_rate")] : figures;
});
