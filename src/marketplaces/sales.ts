import type { z } from "zod";
import type { LineKind, SalesLine } from "../domain/sales/line.ts";

/** From one moment up to, but not including, another. */
export interface Span {
  from: Date;
  to: Date;
}

export interface UnreadableRow {
  key: string;
  field: string;
  /** The time in which its lines would lie. */
  span: Span;
}

export interface SalesPage<Cursor = unknown> {
  /** Stored before the cursor moves, so a page may come twice. Of two lines with one id, the first counts. */
  lines: SalesLine[];
  /** Plain JSON. */
  cursor: Cursor;
  /**
   * A span of `occurredAt` for which this feed has now given every line. The worker merges the spans of all steps and
   * keeps the shop's whole days. A feed also reports a span as covered if it has nothing to add to another feed's.
   */
  covered?: Span;
  /** Nothing more to read for now: the next step comes in about an hour. */
  caughtUp: boolean;
  /** The least time until the next step, for a slow rate limit. */
  waitSeconds?: number;
  /** Rows that may be lines and could not be read. The feed does not cover their times until it has read them. */
  unreadable?: UnreadableRow[];
  /** Requests that may yet become returns of these times. Each stands until its key is read and not listed here. */
  undecided?: Omit<UnreadableRow, "field">[];
  /** The keys of the rows that were read, whether or not they made lines. */
  readKeys?: string[];
  /** Orders that turned out to be another platform's, whose stored lines must go. */
  foreignOrders?: string[];
}

/** A list of orders, sales or returns that is read a page at a time, and can be taken up again from its cursor. */
export interface SalesFeed<Cursor = unknown> {
  /** Stored with the cursor, so it never changes. */
  name: string;
  /** A day is covered for a kind once every feed that is needed for the kind has covered it. */
  neededFor: readonly LineKind[];
  /** Where a marketplace has several ways to the same lines: the feeds of any one group are enough to cover a day. */
  group?: string;
  /** A stored cursor that no longer fits makes the feed start again. */
  cursor: z.ZodType<Cursor>;
  /** Nothing before `since` is wanted. Makes no call. */
  start(since: Date, now: Date): Cursor;
  /**
   * Reads one page, outside the replies' rate limit. Throws a `MarketplaceError`: `token` or `plan` is recorded as no
   * access, and `throttled` puts the step off by its `waitSeconds`. Of these, only `retired` raises an alert.
   */
  step(cursor: Cursor, now: Date): Promise<SalesPage<Cursor>>;
}
