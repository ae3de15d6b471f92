import { mapValues, uniqBy } from "es-toolkit";
import type { SalesFormat } from "../../../domain/sales/import.ts";
import { Columns, spelling } from "../../files/columns.ts";
import { FileProblem, shown } from "../../files/file-problem.ts";
import type { Source } from "../../files/source.ts";
import { locateFields, noHeader, openTable, type TableRow } from "../../files/table.ts";
import type { Format } from "./format.ts";
import { ozon } from "./ozon.ts";
import { plain } from "./plain.ts";
import { wildberries } from "./wildberries.ts";
import { yandexMarket } from "./yandex-market.ts";

export const FORMATS: Record<SalesFormat, Format> = { plain, wildberries, ozon, yandex_market: yandexMarket };

const COLUMNS = mapValues(FORMATS, ({ titles }) => new Columns(titles));
const ALL_TITLES = uniqBy(
  Object.values(FORMATS).flatMap(({ titles }) => Object.values(titles).flat()),
  spelling,
);
const ANY_FORMAT = new Columns(Object.fromEntries(ALL_TITLES.map((title) => [title, [title]])), {
  expected:
    "kind, line_id, order_id, sku, quantity, amount and occurred_at, or a Wildberries, Ozon or Yandex Market export of sales",
});

export interface SalesFile {
  format: SalesFormat;
  /** The format's columns that it has. */
  fields: string[];
  workbook: boolean;
  /** Each call starts from the first. */
  rows(): AsyncIterable<TableRow<string>> | Iterable<TableRow<string>>;
}

/** Tells a sales file's format by its header. Throws `FileProblem`: `no_header` if it is of some other kind. */
export async function openSalesFile(source: Source): Promise<SalesFile> {
  const table = await openTable(source, ANY_FORMAT);
  const { header } = table;
  const format = (Object.keys(FORMATS) as SalesFormat[]).find((name) => {
    const found = header.cells.map((title) => COLUMNS[name].fieldOf(title));
    return FORMATS[name].marks.filter((mark) => found.includes(mark)).length >= 2;
  });
  if (!format) throw noHeader(header, ANY_FORMAT);
  const { needed, titles } = FORMATS[format];
  const fields = [...locateFields(header, COLUMNS[format]).keys()];
  const lacking = needed.filter((field) => !fields.includes(field)).map((field) => shown(titles[field]?.[0] ?? field));
  if (lacking.length > 0) throw new FileProblem(["no_columns", lacking.join(", ")], header.place);
  return { format, fields, workbook: source.kind === "workbook", rows: () => table.rows(COLUMNS[format]) };
}
