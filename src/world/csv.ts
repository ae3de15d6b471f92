import { chunk } from "es-toolkit";
import { clockOf, HOUR } from "./calendar.ts";
import type { Chance } from "./chance.ts";
import type { LocalTime, Return, Sale, ShopEvents, ShopProfile } from "./types.ts";

const HEADER =
  "kind,line_id,order_id,sku,product,category,customer_id,quantity,amount,occurred_at,ordered_at,seller_price,payout,status\n";
const RATES = { exportedTwice: 0.02, noOrderTime: 0.25, noProduct: 0.25, otherCase: 0.1, russianAmounts: 0.15 };
const MOSCOW = 3;
const ROWS_AT_ONCE = 500;

const quoted = (cell: string) => (/[",]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell);

function timeText(at: LocalTime, offset: number, chance: Chance): string {
  const clockIn = (hours: number) =>
    clockOf(at + (hours - offset) * HOUR)
      .toISOString()
      .slice(0, 19);
  const style = chance.oneOf(["own", "own", "none", "utc", "moscow"]);
  if (style === "none") return clockIn(offset).replace("T", " ");
  if (style === "utc") return `${clockIn(0)}Z`;
  const hours = style === "own" ? offset : MOSCOW;
  return `${clockIn(hours)}+${String(hours).padStart(2, "0")}:00`;
}

/** With a space to group the digits by, it is written the Russian way. */
function amountText(kopecks: number, space: string | undefined): string {
  const text = (kopecks / 100).toFixed(2);
  return space === undefined ? text : text.replace(/\B(?=(\d{3})+\.)/g, space).replace(".", ",");
}

function rowOf(line: Sale | Return, number: number, { offset }: ShopProfile, chance: Chance): string {
  const isReturn = "sale" in line;
  const { order, customer, product, status, at: orderedAt } = isReturn ? line.sale : line;
  const nameless = isReturn && chance.happens(RATES.noProduct);
  const category = chance.happens(RATES.otherCase)
    ? chance.oneOf([product.category.toLowerCase(), product.category.toUpperCase()])
    : product.category;
  const space = chance.happens(RATES.russianAmounts) ? chance.oneOf([" ", "\u00a0", ""]) : undefined;
  const cells = [
    isReturn ? "return" : "sale",
    `L${number}`,
    `A${order}`,
    product.sku,
    nameless ? "" : product.title,
    nameless ? "" : category,
    customer === null ? "" : `C${customer}`,
    String(line.quantity),
    amountText(line.paid, space),
    timeText(line.at, offset, chance),
    isReturn && !chance.happens(RATES.noOrderTime) ? timeText(orderedAt, offset, chance) : "",
    amountText(line.price, space),
    amountText(line.payout, space),
    status,
  ];
  return `${cells.map(quoted).join(",")}\n`;
}

/** The events as a careless export would give them. Nothing is lost: careful reading recovers every one. */
export function* csvOf(shop: ShopProfile, { sales, returns }: ShopEvents, chance: Chance): Generator<string> {
  yield HEADER;
  const lines = [...sales, ...returns].sort((one, other) => one.at - other.at);
  const again: string[] = [];
  let number = 0;
  for (const batch of chunk(lines, ROWS_AT_ONCE)) {
    const rows = batch.map((line) => rowOf(line, ++number, shop, chance));
    again.push(...rows.filter(() => chance.happens(RATES.exportedTwice)));
    yield rows.join("");
  }
  // As if a second export were pasted below, so that a repeat is far from its original.
  for (const rows of chunk(again, ROWS_AT_ONCE)) yield rows.join("");
}
