import { mapValues, maxBy, uniqBy } from "es-toolkit";
import type { SalesFormat } from "../../../../domain/sales/import.ts";
import { Columns, spelling } from "../../../../tables/columns.ts";
import { FileProblem, shown } from "../../../../tables/file-problem.ts";
import { type Cell, isFilled, type Sheet, type SheetRow } from "../../../../tables/sheet.ts";
import type { Source } from "../../../../tables/source.ts";
import { locateFields, noHeader, openTable, type TableRow } from "../../../../tables/table.ts";
import type { Format } from "./format.ts";
import { ozon } from "./ozon.ts";
import { plain } from "./plain.ts";
import { wildberries } from "./wildberries.ts";
import { yandexMarket } from "./yandex-market.ts";

export const FORMATS: Record<SalesFormat, Format> = { plain, wildberries, ozon, yandex_market: yandexMarket };

const COLUMNS = mapValues(
  FORMATS,
  ({ titles }) => new Columns(titles, { fallbacks: mapValues(titles, (all) => all.slice(1)) }),
);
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
  /** The format's columns that it has, with its own titles for them. */
  titles: Partial<Record<string, string>>;
  workbook: boolean;
  /** Each call starts from the first. */
  rows(): AsyncIterable<TableRow<string>> | Iterable<TableRow<string>>;
}

/** How well a header fits a format. */
function fitOf(format: SalesFormat, cells: readonly Cell[]) {
  const found = new Set(cells.flatMap((title) => COLUMNS[format].fieldOf(title) ?? []));
  const { marks, needed } = FORMATS[format];
  const lacking = needed.map((fields) => [fields].flat()).filter((fields) => !fields.some((one) => found.has(one)));
  const marked = marks.filter((mark) => found.has(mark)).length;
  const sure = marked >= 2 || (marked === 1 && lacking.length < needed.length / 2);
  return { format, lacking, sure, known: found.size };
}

/** The other sheets of Yandex Market's workbook repeat its orders, with fees and totals. */
function withoutMarketsOtherSheets(source: Source): Source {
  if (source.kind !== "workbook") return source;
  const isMarkets = ({ top }: Sheet) => fitOf("yandex_market", top[ANY_FORMAT.findHeader(top).index]?.cells ?? []).sure;
  return {
    ...source,
    async sheets() {
      const all = await source.sheets();
      return all.some(isMarkets) ? all.filter(isMarkets) : all;
    },
  };
}

/** The header, less the titles that are under another heading than the format's. */
function chosenIn(format: SalesFormat, header: SheetRow, above: readonly Cell[] = []): SheetRow {
  const { headings } = FORMATS[format];
  if (!headings || above.filter(isFilled).length <= 1) return header;
  const cells = header.cells.map((title, at) => {
    const wanted = headings[COLUMNS[format].fieldOf(title) ?? ""];
    const heading = String(above.slice(0, at + 1).findLast(isFilled));
    return !wanted || spelling(heading) === spelling(wanted) ? title : "";
  });
  return { ...header, cells };
}

/**
 * Tells a sales file's format by its header. Throws `FileProblem`: `no_header` if it is of some other kind. A file that
 * is `meant` to be of sales is taken for the nearest format, so that its missing columns can be named.
 */
export async function openSalesFile(source: Source, meant = false): Promise<SalesFile> {
  const table = await openTable(withoutMarketsOtherSheets(source), ANY_FORMAT);
  const { header } = table;
  const fits = (Object.keys(FORMATS) as SalesFormat[]).map((name) => fitOf(name, header.cells));
  const best = maxBy(fits, ({ sure, known }) => (sure ? header.cells.length : 0) + known);
  if (!best || !(best.sure || (meant && best.known >= 2))) throw noHeader(header, ANY_FORMAT);
  const { format, lacking } = best;
  if (lacking.length > 0) {
    const named = lacking.map((fields) => fields.flatMap((one) => FORMATS[format].titles[one] ?? []).map(shown));
    throw new FileProblem(["no_columns", named.map((titles) => titles.join(" / ")).join(", ")], header.place);
  }
  const chosen = chosenIn(format, header, table.above?.cells);
  const located = [...locateFields(chosen, COLUMNS[format])];
  return {
    format,
    titles: Object.fromEntries(located.map(([field, at]) => [field, String(header.cells[at])])),
    workbook: source.kind === "workbook",
    rows: () => table.rows(COLUMNS[format], chosen),
  };
}
