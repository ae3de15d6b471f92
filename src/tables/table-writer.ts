import { looksLikeFormula, type OutputTable, type Value } from "./output-table.ts";

export type { OutputColumn, OutputTable } from "./output-table.ts";

export async function toWorkbook<Row>(table: OutputTable<Row>): Promise<Buffer> {
  // Its libraries are slow to load, and most commands write no table.
  return (await import("./xlsx-writer.ts")).writeWorkbook(table);
}

/** As Excel with Russian settings expects it: a byte-order mark, semicolons and decimal commas. */
export async function toCsv<Row>({ columns, rows }: OutputTable<Row>): Promise<Buffer> {
  const { writeCsv } = await import("hucre/csv");
  const lines: Value[][] = [columns.map(({ title }) => title)];
  for await (const row of rows) lines.push(columns.map((column) => csvValue(column.value(row))));
  return Buffer.from(`${writeCsv(lines, { delimiter: ";", bom: true })}\r\n`);
}

function csvValue(value: Value | undefined): Value {
  if (typeof value === "number") return String(value).replace(".", ",");
  return looksLikeFormula(value) ? `'${value}` : (value ?? "");
}

/** By the file's extension; undefined for one that is no table's. */
export function writerFor(name: string): typeof toCsv | undefined {
  return /\.xlsx$/i.test(name) ? toWorkbook : /\.csv$/i.test(name) ? toCsv : undefined;
}
