import { fold } from "../../domain/text/fold.ts";
import { HEADER_SEARCH_ROWS } from "./limits.ts";
import type { Cell, SheetRow } from "./sheet.ts";

const LONGEST_TITLE = 200;

/** Which row of a sheet is most like a header, and how many known columns it names. */
export interface Header {
  index: number;
  known: number;
}

interface Options {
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
  private readonly copied: Record<string, readonly string[]>;
  readonly expected?: string;
  readonly verbatim: readonly string[];

  constructor(titles: Record<Field, readonly string[]>, { copied = {}, expected, verbatim = [] }: Options = {}) {
    this.copied = copied;
    this.expected = expected;
    this.verbatim = verbatim;
    for (const field in titles) {
      for (const title of titles[field]) this.#fields.set(spelling(title), field);
    }
  }

  fieldOf(title: Cell): Field | undefined {
    return typeof title === "string" && title.length <= LONGEST_TITLE ? this.#fields.get(spelling(title)) : undefined;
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
