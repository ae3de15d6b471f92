import { z } from "zod";
import type { Item, PostedReply, Product } from "../items.ts";
import type { SandboxShop } from "../shop.ts";

export const DAY_MS = 86_400_000;
const MOSCOW_OFFSET_MS = 3 * 3_600_000;
const EDIT_WINDOW_MS = 60 * DAY_MS;

export const wholeNumber = (max = Number.MAX_SAFE_INTEGER) =>
  z.string().regex(/^\d+$/, "expected a whole number").transform(Number).pipe(z.number().max(max));

// Twelve digits at most, so that milliseconds sent in place of seconds are refused.
const unixSeconds = wholeNumber(999_999_999_999).optional();

export const countQuery = z.object({
  isAnswered: z.enum(["true", "false"]).transform((value) => value === "true"),
  dateFrom: unixSeconds,
  dateTo: unixSeconds,
});

export const pageQuery = (maxTake: number, maxSkip?: number) =>
  z.object({
    take: wholeNumber(maxTake),
    skip: wholeNumber(maxSkip),
    order: z.enum(["dateAsc", "dateDesc"]).default("dateDesc"),
    nmId: wholeNumber().optional(),
  });

export function inPeriod(item: Item, { dateFrom = 0, dateTo = Infinity }: { dateFrom?: number; dateTo?: number }) {
  const seconds = Math.floor(item.createdAt.getTime() / 1000);
  return dateFrom <= seconds && seconds <= dateTo;
}

/** Offsets count over the list as it is now, so they shift as items get answered. */
export function page<T extends Item>(items: T[], query: z.output<ReturnType<typeof pageQuery>>): T[] {
  const rows = items
    .filter((item) => query.nmId === undefined || item.productId === String(query.nmId))
    .sort((a, b) => a.createdAt.getTime() - b.createdAt.getTime());
  if (query.order === "dateDesc") rows.reverse();
  return rows.slice(query.skip, query.skip + query.take);
}

export function openCounts(open: Item[]) {
  const moscowDay = (ms: number) => Math.floor((ms + MOSCOW_OFFSET_MS) / DAY_MS);
  const today = open.filter((item) => moscowDay(item.createdAt.getTime()) === moscowDay(Date.now()));
  return { countUnanswered: open.length, countUnansweredToday: today.length };
}

export function isEditable(reply: PostedReply): boolean {
  return reply.edits === 0 && Date.now() - reply.createdAt.getTime() < EDIT_WINDOW_MS;
}

// Wildberries mixes these two ways of writing a time.
export const moscowTime = (date: Date) =>
  new Date(date.getTime() + MOSCOW_OFFSET_MS).toISOString().replace(/\.\d+Z$/, "+03:00");
export const nanosecondTime = (date: Date) => date.toISOString().replace("Z", "000000Z");

export function productDetails(shop: SandboxShop, product: Product) {
  return {
    nmId: Number(product.id),
    imtId: Number(product.id) + 1_000_000,
    productName: product.title,
    supplierArticle: product.vendorCode,
    supplierName: shop.name,
    brandName: product.brand ?? shop.name,
  };
}
