import type { LineKind } from "../../../../domain/sales/line.ts";
import { type Problem, shown } from "../../../../tables/file-problem.ts";
import { NO_VALUE, plainText, ROUNDED_NUMBER } from "../../../replies/files/review-fields.ts";
import { Convention } from "./convention.ts";
import { type DecimalMark, readHundredths } from "./numbers.ts";
import { Clock, type DateOrder, readTime } from "./times.ts";

/** Of an id or a name. An index takes no more than about 2,700 bytes. */
const LONGEST_TEXT = 500;
const MOST_UNITS = 1_000_000;
const NEEDS_CLEANING = /[^ -~А-яЁё]/;

/** Ends the reading of one row. It is no `Error`, whose stack would be the main cost of a file of bad rows. */
export class BadCell {
  constructor(readonly problem: Problem) {}
}

/** How one file writes its values: the decimal mark, the order of a date's parts and the time zone. */
export class Notation {
  readonly mark = new Convention<DecimalMark>();
  readonly order = new Convention<DateOrder>();
  readonly clock: Clock;

  constructor(timeZone: string) {
    this.clock = new Clock(timeZone);
  }
}

/** One row's values, each read as what it should be. A method throws `BadCell`, and gives null for an empty cell. */
export class Cells<Field extends string> {
  constructor(
    private readonly values: Partial<Record<Field, string>>,
    private readonly titles: Partial<Record<Field, string>>,
    private readonly notation: Notation,
  ) {}

  #written(field: Field): string | null {
    const written = this.values[field];
    return written === undefined || NO_VALUE.test(written) ? null : written;
  }

  #title(field: Field): string {
    return shown(this.titles[field] ?? field);
  }

  /** The column and the value, as a problem names them. */
  about(field: Field): [column: string, value: string] {
    return [this.#title(field), shown(this.values[field] ?? "")];
  }

  missing(field: Field): never {
    throw new BadCell(["missing", this.#title(field)]);
  }

  text(field: Field): string {
    const written = this.#written(field) ?? "";
    if (written.length > LONGEST_TEXT) throw new BadCell(["too_long", LONGEST_TEXT]);
    return NEEDS_CLEANING.test(written) ? plainText(written).replace(/\s+/g, " ") : written;
  }

  id(field: Field): string | null {
    const id = this.text(field);
    if (ROUNDED_NUMBER.test(id)) throw new BadCell(["rounded_cell", ...this.about(field)]);
    return id || null;
  }

  neededId(field: Field): string {
    return this.id(field) ?? this.missing(field);
  }

  /** An id that is often a whole number, which some programs save as `12.0`. */
  numberId(field: Field): string | null {
    return this.id(field)?.replace(/^(\d+)[.,]0$/, "$1") ?? null;
  }

  neededNumberId(field: Field): string {
    return this.numberId(field) ?? this.missing(field);
  }

  /** In kopecks, with its sign. */
  signedMoney(field: Field): number | null {
    const written = this.#written(field);
    const read = written === null ? null : readHundredths(written, this.notation.mark);
    if (typeof read !== "string") return read;
    const codes = {
      bad: "bad_money",
      unclear: "unclear_number",
      finer: "split_kopeck",
      rounded: "rounded_cell",
    } as const;
    throw new BadCell([codes[read], ...this.about(field)]);
  }

  /** In kopecks, for `units` when the column is a price of one. Many tables give a return a minus. */
  money(field: Field, kind: LineKind, units = 1): number | null {
    const read = this.signedMoney(field);
    if (read === null) return null;
    if (!Number.isSafeInteger(read * units)) throw new BadCell(["bad_money", ...this.about(field)]);
    return this.#unsigned(field, kind, read) * units;
  }

  /** It may be zero, which no sale can have. */
  count(field: Field, kind: LineKind): number | null {
    const written = this.#written(field);
    if (written === null) return null;
    const read = readHundredths(written.replace(/\s*(?:шт|pcs)\.?$/i, ""), this.notation.mark);
    if (read === "unclear") throw new BadCell(["unclear_number", ...this.about(field)]);
    if (typeof read === "string" || read % 100 !== 0 || Math.abs(read) > MOST_UNITS * 100) {
      throw new BadCell(["bad_quantity", ...this.about(field)]);
    }
    return this.#unsigned(field, kind, read / 100);
  }

  /** A return of no units is a refund of money alone. */
  quantity(field: Field, kind: LineKind): number {
    const count = this.count(field, kind) ?? this.missing(field);
    if (count === 0 && kind === "sale") throw new BadCell(["bad_quantity", ...this.about(field)]);
    return count;
  }

  #unsigned(field: Field, kind: LineKind, value: number): number {
    if (value < 0 && kind === "sale") throw new BadCell(["negative_sale", ...this.about(field)]);
    return Math.abs(value);
  }

  time(field: Field): Date | null {
    const written = this.#written(field);
    const read = written === null ? null : readTime(written, this.notation.clock, this.notation.order);
    if (typeof read !== "string") return read;
    throw new BadCell([read === "bad" ? "bad_time" : "unclear_date", ...this.about(field)]);
  }

  neededTime(field: Field): Date {
    return this.time(field) ?? this.missing(field);
  }

  /** The first of the meanings whose pattern fits the cell. */
  meaning<Meaning extends string>(field: Field, patterns: Record<Meaning, RegExp>): Meaning | undefined {
    const written = this.text(field);
    for (const meaning in patterns) if (patterns[meaning].test(written)) return meaning;
    return undefined;
  }
}
