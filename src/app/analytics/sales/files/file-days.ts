import {
  addDays,
  type Day,
  type Days,
  earlier,
  gapsIn,
  joined,
  lengthOf,
  oneDay,
  overlap,
  without,
} from "../../../../domain/days.ts";
import { daysCovered } from "../../../../domain/sales/coverage.ts";
import type { LineKind, SalesLine } from "../../../../domain/sales/line.ts";
import type { Clock } from "./times.ts";

/** How long after its sale a return is allowed for, in an export that has none to go by. */
const RETURN_DAYS = 14;
/** An order that has been under way for longer is taken to be stuck, and no longer keeps its own day open. */
const STUCK_DAYS = 30;
const FIRST_DAY = "1970-01-01";

/** What can be told of a row that could not be read. */
export interface Dropped {
  kind?: LineKind;
  orderId?: string;
  /** The time that the file lists it by. */
  listedAt?: Date;
  /** It may belong to any day from this time to that one. */
  since?: Date;
  /** Its other times, with undefined for each that could not be read. */
  others: (Date | undefined)[];
}

/** What the shop has from before a file. */
export interface Known {
  covered: readonly Days[];
  /** The days of its orders that are still under way. */
  underWay: readonly Day[];
}

class DroppedDays {
  readonly days = new Set<Day>();
  /** A row may belong to any day from this one on. */
  from?: Day;

  anyDayFrom(day: Day): void {
    this.from = earlier(this.from ?? day, day);
  }
}

const widened = (span: Days | undefined, day: Day): Days =>
  span ? { from: day < span.from ? day : span.from, to: day > span.to ? day : span.to } : oneDay(day);

/** Follows the days of a file's rows, to tell which days it is complete for. */
export class FileDays {
  /** From its first line to its last. */
  extent?: Days;
  readonly #today: Day;
  readonly #byDay = { sale: new Map<Day, number>(), return: new Map<Day, number>() };
  /** The most days that a sale, or a return, came after its order. */
  readonly #lag = { sale: 0, return: 0 };
  readonly #sold: { lines: number; last?: Day } = { lines: 0 };
  readonly #underWay = { lines: 0, days: new Set<Day>() };
  readonly #dropped = { sale: new DroppedDays(), return: new DroppedDays() };

  constructor(
    private readonly clock: Clock,
    private readonly byOrderDate: boolean,
  ) {
    this.#today = clock.dayOf(new Date());
  }

  add({ kind, status, occurredAt, orderedAt }: SalesLine, backDated = false): void {
    const day = this.clock.dayOf(occurredAt);
    if (day > this.#today) return;
    this.extent = widened(this.extent, day);
    // Such a line says nothing of its day's other rows.
    if (backDated) return;
    const listed = this.byOrderDate && orderedAt ? this.clock.dayOf(orderedAt) : day;
    if (listed < day) this.#lag[kind] = Math.max(this.#lag[kind], lengthOf({ from: listed, to: day }) - 1);
    this.#byDay[kind].set(listed, (this.#byDay[kind].get(listed) ?? 0) + 1);
    if (kind === "sale" && status === "sold") {
      this.#sold.lines++;
      if (day > (this.#sold.last ?? "")) this.#sold.last = day;
    } else if (status === "ordered") {
      this.#underWay.lines++;
      this.#underWay.days.add(day);
    }
  }

  drop({ kind, listedAt, since, others }: Dropped): void {
    const listed = listedAt && this.clock.dayOf(listedAt);
    for (const each of kind ? [kind] : (["sale", "return"] as const)) {
      const dropped = this.#dropped[each];
      // A future date is a typo, so the row, like an undated one, could belong to any day.
      if (!listed || listed > this.#today) {
        dropped.anyDayFrom(FIRST_DAY);
        continue;
      }
      dropped.days.add(listed);
      for (let day = since ? this.clock.dayOf(since) : listed; day < listed; day = addDays(day, 1))
        dropped.days.add(day);
      for (const other of others) {
        if (other) dropped.days.add(this.clock.dayOf(other));
        else if (this.byOrderDate) dropped.anyDayFrom(listed);
      }
    }
  }

  isToCome(moment: Date): boolean {
    return this.clock.dayOf(moment) > this.#today;
  }

  get hasReturns(): boolean {
    return this.#byDay.return.size > 0;
  }

  /** It has orders, and not one is delivered. */
  get nothingSold(): boolean {
    return this.#byDay.sale.size > 0 && this.#sold.lines === 0;
  }

  /** The days that lack a row which could not be read. `stated` is the period that the seller vouches for. */
  lacking(kind: LineKind, stated?: Days): Days[] {
    const { days, from } = this.#dropped[kind];
    const own = [...this.#listed(), ...(stated ? [stated] : [])];
    const open = from ? own.flatMap((span) => overlap(span, { from, to: this.#today }) ?? []) : [];
    return joined([...[...days].map(oneDay), ...open]);
  }

  /** The days that it would be complete for with no bad row. */
  covered(kind: LineKind, known: Known, stated?: Days): Days[] {
    if (this.nothingSold && !(kind === "return" && this.hasReturns)) return [];
    if (kind === "sale" && this.#byDay.sale.size === 0) return [];
    const spans = stated
      ? [stated]
      : this.#settled(this.#listed().map((span) => this.#withoutIncompleteStart(kind, span, known)));
    return spans.flatMap((span) => overlap(span, { from: FIRST_DAY, to: addDays(this.#today, -1) }) ?? []);
  }

  /** The days that the file lists rows for. */
  #listed(): Days[] {
    return daysCovered(this.#byDay.sale.size > 0 ? this.#byDay.sale : this.#byDay.return, this.#today);
  }

  /** Trims an order export's first days, which lack earlier orders, unless those are already loaded and delivered. */
  #withoutIncompleteStart(kind: LineKind, span: Days, { covered, underWay }: Known): Days {
    const wait = this.#longestWait(kind);
    const before = { from: addDays(span.from, -wait), to: addDays(span.from, -1) };
    const loaded = gapsIn(before, covered).length === 0 && !underWay.some((day) => overlap(before, oneDay(day)));
    return loaded ? span : { ...span, from: addDays(span.from, wait) };
  }

  #longestWait(kind: LineKind): number {
    if (!this.byOrderDate || !this.extent) return 0;
    const [oldest] = [...this.#underWay.days].sort();
    // While most orders are under way, the few that were delivered are the quick ones.
    const waiting = oldest && this.#underWay.lines > this.#sold.lines;
    const sale = Math.max(this.#lag.sale, waiting ? lengthOf({ from: oldest, to: this.extent.to }) - 1 : 0);
    if (kind === "sale") return sale;
    return this.hasReturns ? Math.max(sale, this.#lag.return) : sale + RETURN_DAYS;
  }

  /** Leaves out the days on which an order that is under way may yet turn out to be sold. */
  #settled(spans: Days[]): Days[] {
    const [{ days }, { last }] = [this.#underWay, this.#sold];
    if (days.size === 0 || !last || !this.extent) return spans;
    // The file may have been saved part of the way through its last day.
    const open = { from: earlier(addDays(last, 1), this.extent.to), to: this.#today };
    // If the file dates every sale on its order's day, pending orders will be too, so their days stay open.
    const since = addDays(this.extent.to, -STUCK_DAYS);
    const own = this.#lag.sale === 0 ? [...days].filter((day) => day >= since) : [];
    return without(spans, [open, ...own.map(oneDay)]);
  }
}
