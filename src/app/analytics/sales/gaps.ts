import { eq } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { salesGaps } from "../../../db/schema/sales.ts";
import { type Days, gapsIn, oneDay } from "../../../domain/days.ts";
import type { LineKind, SalesLine } from "../../../domain/sales/line.ts";
import type { Dropped } from "./files/file-days.ts";
import type { Clock } from "./files/times.ts";

/** How many lines are sampled at each end of a file, to recognise it when it is imported again. */
const SAMPLED = 10;
/** With more bad orders than this, the gap closes only when the whole file is imported again. */
const MOST_ORDERS = 1000;

type Gap = typeof salesGaps.$inferSelect;

const markOf = ({ orderId, orderedAt, occurredAt }: SalesLine) => `${+(orderedAt ?? occurredAt)} ${orderId}`;
const orderOf = (kind: LineKind | undefined, orderId: string) => `${kind ?? "any"} ${orderId}`;

/**
 * Follows a file's rows, to record the gap that its bad ones leave and to close those of earlier files. A gap closes when
 * its file comes again, under any name, or when the orders of all its bad rows have come.
 */
export class Gaps {
  readonly #first: SalesLine[] = [];
  readonly #last: SalesLine[] = [];
  #badOrders: Set<string> | null = new Set();
  readonly #open: { gap: Gap; unseen: Set<string>; awaited: Set<string> | null }[];

  private constructor(
    private readonly shopId: number,
    private readonly clock: Clock,
    open: Gap[],
  ) {
    this.#open = open.map((gap) => ({ gap, unseen: new Set(gap.sample), awaited: gap.orders && new Set(gap.orders) }));
  }

  static async of(db: Db, shopId: number, clock: Clock): Promise<Gaps> {
    return new Gaps(shopId, clock, await db.select().from(salesGaps).where(eq(salesGaps.shopId, shopId)));
  }

  add(line: SalesLine): void {
    if (this.#first.length < SAMPLED) this.#first.push(line);
    else if (this.#last.push(line) > SAMPLED) this.#last.shift();
    for (const { gap, unseen, awaited } of this.#open) {
      unseen.delete(markOf(line));
      for (const order of [orderOf(line.kind, line.orderId), orderOf(undefined, line.orderId)]) {
        if (awaited?.has(order) && this.#fallsIn(gap, line)) awaited.delete(order);
      }
    }
  }

  /** A matching order id is not enough without the date: some sellers number each month's orders from 1. */
  #fallsIn({ days }: Gap, { kind, occurredAt, orderedAt }: SalesLine): boolean {
    const within = (moment: Date) => gapsIn(oneDay(this.clock.dayOf(moment)), days[kind]).length === 0;
    return within(occurredAt) || (orderedAt !== null && within(orderedAt));
  }

  drop({ kind, orderId }: Dropped): void {
    if (!orderId || this.#badOrders?.size === MOST_ORDERS) this.#badOrders = null;
    else this.#badOrders?.add(orderOf(kind, orderId));
  }

  /** `days` are those that the file's bad rows may belong to. */
  async save(db: Db, days: Record<LineKind, Days[]>): Promise<void> {
    await db.transaction(async (tx) => {
      for (const { gap, unseen, awaited } of this.#open) {
        const closed = unseen.size < gap.sample.length / 2 || awaited?.size === 0;
        const which = eq(salesGaps.id, gap.id);
        if (closed) await tx.delete(salesGaps).where(which);
        else if (awaited)
          await tx
            .update(salesGaps)
            .set({ orders: [...awaited] })
            .where(which);
      }
      if (days.sale.length + days.return.length === 0) return;
      const sample = [...new Set([...this.#first, ...this.#last].map(markOf))];
      await tx
        .insert(salesGaps)
        .values({ shopId: this.shopId, days, sample, orders: this.#badOrders && [...this.#badOrders] });
    });
  }
}
