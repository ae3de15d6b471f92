import { and, eq, gt, isNull, ne, or } from "drizzle-orm";
import { compact, partition, sumBy, uniq } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { type Case, cases } from "../../db/schema/cases.ts";
import { salesLines } from "../../db/schema/sales.ts";
import type { ChatOrder } from "../../domain/chats/thread.ts";
import { SOURCES } from "../../domain/sales/line.ts";

/** Only an end is told, since a line that is under way may be out of date. */
async function outcomeOf(db: Db, { shopId, productId }: Case, orderId: string): Promise<string | undefined> {
  const { kind, sku, status, quantity, source, twin, doubt } = salesLines;
  const lines = await db
    .select({ kind, sku, status, quantity })
    .from(salesLines)
    .where(
      and(
        eq(salesLines.shopId, shopId),
        eq(salesLines.orderId, orderId),
        productId === null ? undefined : eq(sku, productId),
        // A plain file's ids are the seller's own, and may match by chance.
        gt(source, SOURCES.indexOf("plain")),
        isNull(twin),
        isNull(doubt),
      ),
    );
  const [sales, returns] = partition(lines, (line) => line.kind === "sale");
  const [state, other] = uniq(sales.map((line) => line.status));
  if (other || uniq(lines.map((line) => line.sku)).length > 1) return undefined;
  if (state === "cancelled") return "заказ отменён или не выкуплен";
  if (state !== "sold") return undefined;
  if (returns.length === 0) return "товар был выкуплен";
  const units = (some: typeof lines) => sumBy(some, (line) => line.quantity);
  return units(returns) === units(sales) ? "покупатель вернул товар" : undefined;
}

async function isClaimed(db: Db, { shopId, productId }: Case, orderId: string): Promise<boolean> {
  const ofOrder = and(eq(cases.shopId, shopId), eq(cases.orderId, orderId), eq(cases.kind, "claim"));
  const ofProduct = productId === null ? undefined : or(eq(cases.productId, productId), isNull(cases.productId));
  return (await db.$count(cases, and(ofOrder, ofProduct, ne(cases.state, "withdrawn")))) > 0;
}

/** What is certain of a chat's order, in Russian. Each fact stays true, so no draft is voided over one. */
export async function orderFacts(db: Db, entry: Case, order: ChatOrder | null): Promise<string[]> {
  if (!order) return [];
  const { id, size, price } = order;
  return compact([
    size && `размер ${size}`,
    price && `цена ${price.amount / 100} ${price.currency === "RUB" ? "руб." : price.currency}`,
    await outcomeOf(db, entry, id),
    (await isClaimed(db, entry, id)) && "покупатель уже подал заявку на возврат по этому заказу",
  ]);
}
