import type { MarketplaceName } from "../../../../domain/marketplace.ts";
import type { LineKind, SalesLine } from "../../../../domain/sales/line.ts";
import type { TableRow } from "../../../../tables/table.ts";
import type { Cells } from "./cells.ts";

/** A row that is neither a sale nor a return, with the file's own word for what it is. */
export interface Skipped {
  skipped: string;
}

/** The lines whose reversal is settled within the file: by a correction, or by the very row that it takes back. */
export type Reversed = ReadonlyMap<string, "corrected" | "undone">;

/** One kind of sales file. */
export interface Format<Field extends string = string> {
  /** Null for a file that suits any shop. */
  marketplace: MarketplaceName | null;
  /** Of a column's titles, the first that the file has is read. */
  titles: Record<Field, readonly string[]>;
  /** For a title that the file has several times, the heading above the one that is meant. */
  headings?: Partial<Record<NoInfer<Field>, string>>;
  /** Any two of these columns tell the format. */
  marks: NoInfer<Field>[];
  /** Columns without which no row can be read. Of those in a list, one is enough. */
  needed: (NoInfer<Field> | NoInfer<Field>[])[];
  /** The zone of its times, where that is not the shop's. */
  zone?: string;
  /** The column that dates a row, which a total leaves empty. */
  dated: NoInfer<Field>;
  /** The other columns by which a figure may date it. */
  alsoDated(kind?: LineKind): NoInfer<Field>[];
  orderOf(cells: Cells<Field>): string;
  /** For a format whose row is either a sale or a return. */
  kindOf?(cells: Cells<Field>): LineKind | undefined;
  /** Its rows are chosen by the day of the order, and not of the sale or the return. */
  byOrderDate?: true;
  /** The cabinet gives a separate report for each scheme of delivery, and none says whether there is another. */
  oneScheme?: true;
  /** Which kinds of line a file with these columns lists. `perhaps`: it lists returns only if it contains one. */
  shows(has: (field: Field) => boolean): { sale: boolean; return: boolean | "perhaps" };
  read(cells: Cells<Field>, has: (field: Field) => boolean, reversed?: Reversed): SalesLine[] | Skipped;
  /** For a format whose rows may reverse others. It looks through the file before any row is read. */
  findReversed?(rows: () => AsyncIterable<TableRow<Field>> | Iterable<TableRow<Field>>): Promise<Reversed>;
  /** For a reversal: the earliest time that the line which it takes back may have. */
  reversesSince?(cells: Cells<Field>): Date | undefined;
  /** Whether a row takes the place of an earlier one with its id. */
  corrects?(values: Partial<Record<Field, string>>): boolean;
  /** Whether a line may bear a date from before the days that its file is about. */
  isBackDated?(line: SalesLine): boolean;
  /** For a format that spreads one line over several rows. */
  join?(one: SalesLine, other: SalesLine): SalesLine;
}

export const defineFormat = <Field extends string>(format: Format<Field>) => format as unknown as Format;
