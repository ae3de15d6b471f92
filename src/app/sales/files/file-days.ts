import { addDays, type Day, type Days, earlier, gapsIn, lengthOf } from "../../../domain/days.ts";
import { daysCovered } from "../../../domain/sales/coverage.ts";
import type { LineKind, SalesLine } from "../../../domain/sales/line.ts";
import type { Clock } from "./times.ts";

/** Follows the days of a file's lines, to tell which days it is complete for. */
export class FileDays {
  readonly counts = { sale: 0, return: 0 };
  /** Lines dated after today. */
  future = 0;
  /** From its first line to its last. */
  extent?: Days;
  readonly #today: Day;
  readonly #byDay = { sale: new Map<Day, number>(), return: new Map<Day, number>() };
  /** The most days that a sale, or a return, came after its order. */
  readonly #lag = { sale: 0, return: 0 };

  constructor(
    private readonly clock: Clock,
    private readonly byOrderDate: boolean,
  ) {
    this.#today = clock.dayOf(new Date());
  }

  add({ kind, occurredAt, orderedAt }: SalesLine): void {
    this.counts[kind]++;
    const day = this.clock.dayOf(occurredAt);
    this.extent ??= { from: day, to: day };
    if (day < this.extent.from) this.extent.from = day;
    if (day > this.extent.to) this.extent.to = day;
    if (day > this.#today) {
      this.future++;
      return;
    }
    const listed = this.byOrderDate && orderedAt ? this.clock.dayOf(orderedAt) : day;
    if (listed < day) this.#lag[kind] = Math.max(this.#lag[kind], lengthOf({ from: listed, to: day }) - 1);
    this.#byDay[kind].set(listed, (this.#byDay[kind].get(listed) ?? 0) + 1);
  }

  /** `known` is what the shop covers already, and `stated` is the period that the seller vouches for. */
  covered(kind: LineKind, known: readonly Days[], stated?: Days): Days[] {
    const onlyReturns = this.counts.sale === 0 && this.counts.return > 0;
    if (onlyReturns && kind === "sale") return [];
    if (stated) return whole({ ...stated, to: earlier(stated.to, addDays(this.#today, -1)) });
    const lag = Math.max(this.#lag.sale, this.#lag[kind]);
    return daysCovered(this.#byDay[onlyReturns ? "return" : "sale"], this.#today).flatMap((span) => {
      // The first days of an export of orders lack what was ordered before it, unless that is loaded.
      const eve = addDays(span.from, -1);
      return gapsIn({ from: eve, to: eve }, known).length === 0
        ? span
        : whole({ ...span, from: addDays(span.from, lag) });
    });
  }
}

const whole = (span: Days) => (span.from <= span.to ? [span] : []);
