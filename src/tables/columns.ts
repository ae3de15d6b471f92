import { fold } from "../domain/text/fold.ts";
import { HEADER_SEARCH_ROWS } from "./limits.ts";
import type { Cell, SheetRow } from "./sheet.ts";

const LONGEST_TITLE = 200;

/** Which row of a sheet is most like a header, and how many known columns it names. */
export interface Header {
  index: number;
  known: number;
}

/** A text in a column that no field is read from. */
export interface OtherCell {
  column: string;
  text: string;
}

interface Options<Field extends string> {
  /** Titles that may also mean something else. One is read only where no other title gives its field. */
  fallbacks?: Partial<Record<Field, readonly string[]>>;
  /** Which of the columns that are neither read nor copied are passed on, for a look at their cells. By default none. */
  others?(title: string): boolean;
  /** Passed on as written. They neither mark a header nor make a file wrong. */
  copied?: Record<string, readonly string[]>;
  /** The titles to name to somebody whose file has none of them. By default, those of reviews. */
  expected?: string;
  /** Fields whose JSON text keeps the spaces around it. */
  verbatim?: readonly string[];
}

/** The columns that a reader wants, recognised in any letter case and spacing. */
export class Columns<Field extends string> {
  readonly #fields = new Map<string, Field>();
  /** By spelling, the likeliest first. */
  readonly #fallbacks: string[] = [];
  private readonly copied: Record<string, readonly string[]>;
  readonly expected?: string;
  readonly verbatim: readonly string[];
  readonly keepsOther: (title: string) => boolean;

  constructor(titles: Record<Field, readonly string[]>, options: Options<NoInfer<Field>> = {}) {
    const { copied = {}, expected, verbatim = [], fallbacks, others = () => false } = options;
    this.copied = copied;
    this.expected = expected;
    this.verbatim = verbatim;
    const copiedTitles = new Set(Object.values(copied).flat().map(spelling));
    this.keepsOther = (title) => others(title) && !copiedTitles.has(spelling(title));
    for (const field in titles) {
      const lesser = fallbacks?.[field] ?? [];
      for (const title of [...titles[field], ...lesser]) this.#fields.set(spelling(title), field);
      this.#fallbacks.push(...lesser.map(spelling));
    }
  }

  fieldOf(title: Cell): Field | undefined {
    return typeof title === "string" && title.length <= LONGEST_TITLE ? this.#fields.get(spelling(title)) : undefined;
  }

  /** The field that each title of a header is read as. */
  fieldsOf(header: Cell[]): (Field | undefined)[] {
    const fields = header.map((title) => this.fieldOf(title));
    const ranks = header.map((title, at) => (fields[at] ? this.#rank(String(title)) : 0));
    const best = new Map<Field | undefined, number>();
    for (const [at, rank] of ranks.entries()) best.set(fields[at], Math.min(rank, best.get(fields[at]) ?? rank));
    return fields.map((field, at) => (ranks[at] === best.get(field) ? field : undefined));
  }

  isFallback(title: string): boolean {
    return this.#rank(title) > 0;
  }

  #rank(title: string): number {
    return this.#fallbacks.indexOf(spelling(title)) + 1;
  }

  /** Each copied column that a header has, with its position. */
  findCopied(header: Cell[]): [name: string, position: number][] {
    const spelt = header.map((title) => typeof title === "string" && spelling(title.slice(0, LONGEST_TITLE)));
    return Object.entries(this.copied).flatMap(([name, titles]) => {
      const position = titles.map((title) => spelt.indexOf(spelling(title))).find((at) => at >= 0);
      return position === undefined ? [] : [[name, position]];
    });
  }

  findHeader(rows: Pick<SheetRow, "cells">[]): Header {
    let best = { index: 0, known: 0 };
    for (const [index, { cells }] of rows.slice(0, HEADER_SEARCH_ROWS).entries()) {
      const known = new Set(cells.flatMap((cell) => this.fieldOf(cell) ?? [])).size;
      if (known > best.known) best = { index, known };
    }
    return best;
  }
}

/** A row's texts in the columns that `findCopied` gave. */
export function copiedCells(copies: [string, number][], cells: unknown[]): Record<string, string> | undefined {
  const copied = copies.flatMap(([name, at]) => (typeof cells[at] === "string" ? [[name, cells[at]]] : []));
  return copied.length > 0 ? Object.fromEntries(copied) : undefined;
}

/** «Buyer Name», `buyer_name` and `buyerName` are one title; a database's own `_id` is not `id`. */
export function spelling(title: string): string {
  return fold(title.replace(/(?<=.)[_-]|[\s.:*]/g, "")).text;
}
