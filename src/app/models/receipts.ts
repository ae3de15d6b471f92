import type { Receipts } from "../../domain/review-files.ts";
import type { Route } from "../../models/gateway.ts";
import type { App } from "../app.ts";
import { withReceipts } from "./with-receipts.ts";
import { workspaceRoute } from "./workspace-route.ts";

/**
 * `workspaceRoute` for one row of some work. Each paid answer is added to the row's receipts and saved, so that a row
 * that was cut off pays only for the steps that are left.
 */
export function receiptedRoute(
  app: App,
  payer: Parameters<typeof workspaceRoute>[1],
  earlier: Receipts | null,
  save: (row: { receipts: Receipts }) => PromiseLike<unknown>,
): Promise<Route> {
  const receipts = earlier ?? { answers: {}, cost: 0 };
  return workspaceRoute(app, payer, (ledger) => withReceipts(ledger, receipts, save));
}
