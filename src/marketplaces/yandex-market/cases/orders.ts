import type { SalesLine } from "../../../domain/sales/line.ts";
import { MarketplaceError } from "../../marketplace.ts";
import type { Api } from "../api.ts";
import { findOrders, linesOf } from "../sales/orders.ts";

/** A line for each product of each order. They only add detail, so a key that can't read orders gets none. */
export async function orderLines(api: Api, orderIds: readonly string[]): Promise<Map<string, SalesLine[]>> {
  try {
    return new Map([...(await findOrders(api, orderIds))].map(([id, order]) => [id, linesOf(order)]));
  } catch (error) {
    if (error instanceof MarketplaceError) return new Map();
    throw error;
  }
}
