import { get } from "es-toolkit/compat";
import type { z } from "zod";
import { time } from "./fields.ts";
import type { Span, UnreadableRow } from "./sales.ts";
import { unreadableRow } from "./unreadable.ts";

/** What can still be told of a row that does not fit its schema. */
export interface RowTraits {
  id(row: unknown, index: number): string | undefined;
  /** The moments between which its lines lie. Undefined for one that can't be read. */
  times(row: unknown): (Date | undefined)[];
}

export interface ParsedRows<Row> {
  rows: Row[];
  unreadable: UnreadableRow[];
  readKeys: string[];
}

export const timeAt = (row: unknown, path: string, schema: z.ZodType<Date> = time) =>
  schema.safeParse(get(row, path)).data;

/** `listed` is the time that the list was asked about, which stands in for a moment that can't be read. */
export function spanOf(times: readonly (Date | undefined)[], listed: Span): Span {
  const moments = times.flatMap((moment) => (moment ? +moment : [+listed.from, +listed.to - 1]));
  return { from: new Date(Math.min(...moments)), to: new Date(Math.max(...moments) + 1) };
}

/** The rows that fit, and the keys and times of those that don't. */
export function parseRows<Row>(schema: z.ZodType<Row>, given: readonly unknown[], traits: RowTraits, listed: Span) {
  const result: ParsedRows<Row> = { rows: [], unreadable: [], readKeys: [] };
  for (const [index, row] of given.entries()) {
    const parsed = schema.safeParse(row);
    const id = traits.id(row, index);
    if (parsed.success) {
      result.rows.push(parsed.data);
      if (id !== undefined) result.readKeys.push(id);
    } else {
      const { key, field } = unreadableRow(row, id, parsed.error);
      result.unreadable.push({ key, field, span: spanOf(traits.times(row), listed) });
    }
  }
  return result;
}

/** The keys and times of the rows that fit `undecided`. */
export function undecidedIn(undecided: z.ZodType, given: readonly unknown[], traits: RowTraits, listed: Span) {
  return given.flatMap((row, index) => {
    if (!undecided.safeParse(row).success) return [];
    const span = spanOf(traits.times(row), listed);
    return { key: traits.id(row, index) ?? span.from.toISOString(), span };
  });
}
