import type { MarketplaceName } from "../../../domain/marketplace.ts";
import type { SalesLine } from "../../../domain/sales/line.ts";
import type { Cells } from "./cells.ts";

/** A row that is neither a sale nor a return, with the file's own word for what it is. */
export interface Skipped {
  skipped: string;
}

/** One kind of sales file. */
export interface Format<Field extends string = string> {
  /** Null for a file that suits any shop. */
  marketplace: MarketplaceName | null;
  titles: Record<Field, readonly string[]>;
  /** Any two of these columns tell the format. */
  marks: NoInfer<Field>[];
  /** Columns without which no row can be read. */
  needed: NoInfer<Field>[];
  /** The column that dates a row, which a total leaves empty. */
  dated: NoInfer<Field>;
  /** Its rows are chosen by the day of the order, and not of the sale or the return. */
  byOrderDate?: true;
  /** Which lines a file with these columns is complete for. */
  shows(has: (field: Field) => boolean): { sale: boolean; return: boolean };
  read(cells: Cells<Field>, has: (field: Field) => boolean): SalesLine[] | Skipped;
  /** Whether a row takes the place of an earlier one with its id. */
  corrects?(values: Partial<Record<Field, string>>): boolean;
  /** For a format that spreads one line over several rows. */
  join?(one: SalesLine, other: SalesLine): SalesLine;
}

export const defineFormat = <Field extends string>(format: Format<Field>) => format as unknown as Format;
