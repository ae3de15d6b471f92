export type LineKind = "sale" | "return";

/** `ordered` is not yet delivered. A return is always `sold`: one that is only requested is no line. */
export type LineStatus = "ordered" | "sold" | "cancelled";

/**
 * Where a line came from, the least trusted first. A line gives way to the same line from an equal or better source.
 * `plain` is the plain CSV, whose ids are the seller's own.
 */
export const SOURCES = ["plain", "orders", "statistics", "export", "api", "finance"] as const;
type Source = (typeof SOURCES)[number];

/** Some units of one product in one order, sold or returned. */
export interface SalesLine {
  kind: LineKind;
  /** Unique among the order's lines of its kind. The same in a marketplace's API and export: see `saleId`. */
  lineId: string;
  orderId: string;
  /** The id that the marketplace's reviews name the product by. */
  sku: string;
  /** Empty when the source doesn't say. */
  product: string;
  category: string;
  /** Null for a guest, and where the marketplace gives none. */
  customerId: string | null;
  quantity: number;
  /** The line's totals in kopecks, positive for both kinds. Null when the source doesn't say, which is not zero. */
  paid: number | null;
  price: number | null;
  payout: number | null;
  status: LineStatus;
  /** Of the sale or the return. For what is not sold, of the order. */
  occurredAt: Date;
  /** Null when unknown. */
  orderedAt: Date | null;
  source: Source;
}

/** Two lines with one key are the same line. No id holds a line break. */
export const keyOf = ({ kind, orderId, lineId }: SalesLine) => `${kind}\n${orderId}\n${lineId}`;

export const noLines = () => ({ sales: 0, returns: 0, underWay: 0, cancelled: 0 });
export type LineCounts = ReturnType<typeof noLines>;

const COUNTED_AS = { sold: "sales", ordered: "underWay", cancelled: "cancelled" } as const;
export const countedAs = ({ kind, status }: Pick<SalesLine, "kind" | "status">): keyof LineCounts =>
  kind === "return" ? "returns" : COUNTED_AS[status];

export const totalLines = ({ sales, returns, underWay, cancelled }: LineCounts) =>
  sales + returns + underWay + cancelled;
