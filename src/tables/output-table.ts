/** A date is shown as its UTC fields read, since a sheet knows no zones. */
export type Value = string | number | Date | null;

/** A table for a person to open in a spreadsheet. */
export interface OutputTable<Row> {
  name: string;
  columns: OutputColumn<Row>[];
  rows: Iterable<Row> | AsyncIterable<Row>;
}

export interface OutputColumn<Row> {
  title: string;
  /** In characters. */
  width: number;
  /** A spreadsheet's number format. */
  format?: string;
  value(row: Row): Value | undefined;
}

const FORMULA_START = /^[=+\-@\t\r]/;

export const looksLikeFormula = (value: Value | undefined) => typeof value === "string" && FORMULA_START.test(value);
