import { writeFile } from "node:fs/promises";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { importSales } from "../../src/app/analytics/sales/import.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { scratchPath } from "../app/files/scratch.ts";

let opened = 0;

/** A shop with no token. */
export async function fileShop({ db }, fields = {}) {
  const workspaceId = await defaultWorkspaceId(db);
  const shop = { workspaceId, name: `Склад ${++opened}`, marketplace: "wildberries", mode: "review", ...fields };
  return (await db.insert(shops).values(shop).returning())[0];
}

export async function importContent(app, shop, content, options, name = "sales.csv") {
  const path = await scratchPath(name);
  await writeFile(path, content);
  return importSales(app, shop, path, options);
}

export const sale = (lineId, fields = {}) => ({
  kind: "sale",
  lineId,
  orderId: lineId,
  sku: "1",
  product: "",
  category: "",
  customerId: null,
  quantity: 1,
  paid: 10_000,
  price: null,
  payout: null,
  status: "sold",
  occurredAt: new Date("2026-03-10T09:00Z"),
  orderedAt: null,
  source: "plain",
  ...fields,
});
