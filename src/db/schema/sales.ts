import { sql } from "drizzle-orm";
import {
  boolean,
  customType,
  date,
  index,
  integer,
  jsonb,
  pgTable,
  primaryKey,
  smallint,
  text,
} from "drizzle-orm/pg-core";
import type { Days } from "../../domain/days.ts";
import type { LineKind, LineStatus } from "../../domain/sales/line.ts";
import { lowered } from "../text-search.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { shopId } from "./shops.ts";

/** Compared byte by byte, which is several times faster than by a language's rules. */
const outsideId = customType<{ data: string }>({ dataType: () => 'text COLLATE "C"' });

/** Of a line that waits for the seller to say whether it is already counted. */
export const IS_HELD = sql`doubt in ('renumbered', 'unmatched')`;

/** Money is in kopecks. Names and categories are in `sales_products`, so a sale and its return always share them. */
export const salesLines = pgTable(
  "sales_lines",
  {
    shopId: shopId(),
    kind: text().$type<LineKind>().notNull(),
    lineId: outsideId().notNull(),
    orderId: outsideId().notNull(),
    sku: outsideId().notNull(),
    customerId: outsideId(),
    quantity: integer().notNull(),
    paid: wholeNumber(),
    price: wholeNumber(),
    payout: wholeNumber(),
    status: text().$type<LineStatus>().notNull(),
    occurredAt: moment().notNull(),
    /** Never null for a sale. */
    orderedAt: moment(),
    /** Its place in `SOURCES`. */
    source: smallint().notNull(),
    /** A plain line that looks like a second payment (`repeat`), or a file's line that the marketplace reports under another id (`shadow`). */
    twin: text().$type<"repeat" | "shadow">(),
    /** Why a plain line may be a sale that is already counted, or the seller's word on that. Only `other` lets it count. */
    doubt: text().$type<"renumbered" | "unmatched" | "same" | "other">(),
    /** The import that last wrote it, or 0. */
    importId: wholeNumber().notNull().default(0),
  },
  (table) => [
    // Sellers number each file from 1, so an id tells a line only within its order.
    primaryKey({ columns: [table.shopId, table.orderId, table.kind, table.lineId] }),
    index("sales_lines_occurred").on(table.shopId, table.kind, table.occurredAt),
    index("sales_lines_ordered").on(table.shopId, table.kind, table.orderedAt),
    index("sales_lines_customer")
      .on(table.shopId, table.customerId, table.occurredAt)
      .where(sql`customer_id is not null`),
    index("sales_lines_held").on(table.shopId, table.kind, table.occurredAt).where(IS_HELD),
  ],
);

const folded = (column: string) => outsideId().generatedAlwaysAs(lowered(sql.raw(column)));

export const salesProducts = pgTable(
  "sales_products",
  {
    shopId: shopId(),
    sku: outsideId().notNull(),
    title: text().notNull(),
    category: text().notNull(),
    /** Names that differ only in letter case make one row of a breakdown. */
    titleKey: folded("title"),
    categoryKey: folded("category"),
  },
  (table) => [primaryKey({ columns: [table.shopId, table.sku] })],
);

/** The days, in the shop's zone, for which every sale or every return is known. */
export const salesCoverage = pgTable(
  "sales_coverage",
  {
    shopId: shopId(),
    kind: text().$type<LineKind>().notNull(),
    from: date("first_day").notNull(),
    to: date("last_day").notNull(),
    loadedAt: createdAt(),
    /** Such days count only outside `sales_gaps`. The feeds' are kept apart, and may overlap them. */
    fromFile: boolean().notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.shopId, table.kind, table.fromFile, table.from] })],
);

/** The days that a file's skipped rows may belong to. No file covers them until those rows come. */
export const salesGaps = pgTable(
  "sales_gaps",
  {
    id: serialId(),
    shopId: shopId(),
    days: jsonb().$type<Record<LineKind, Days[]>>().notNull(),
    /** Some of the file's good lines, which tell it when it comes again. */
    sample: jsonb().$type<string[]>().notNull(),
    /** The orders of the skipped rows that have not come since. Null if they are not all known. */
    orders: jsonb().$type<string[]>(),
  },
  (table) => [index("sales_gaps_shop").on(table.shopId)],
);

/** A file that is being stored, or whose storing was cut off. While there is one, the shop's totals can't be trusted. */
export const salesImports = pgTable("sales_imports", {
  id: serialId(),
  shopId: shopId(),
  name: text().notNull(),
  createdAt: createdAt(),
});
