import {
  type EntryField,
  FIELD_TITLES,
  type Fields,
  MOST_TABLE_ROWS,
  readKind,
} from "../../domain/knowledge/fields.ts";
import { Columns } from "../../tables/columns.ts";
import { FileProblem, shown } from "../../tables/file-problem.ts";
import { jsonItems } from "../../tables/json-items.ts";
import { looksLikeJson, readJsonTable } from "../../tables/json-table.ts";
import { HEADER_SEARCH_ROWS } from "../../tables/limits.ts";
import { looksLikeFormula } from "../../tables/output-table.ts";
import type { WholeSource } from "../../tables/source.ts";
import { openTable } from "../../tables/table.ts";
import type { EntryRow } from "../knowledge/facts/import-entries.ts";
import { plainText } from "../replies/files/review-fields.ts";
import { type Row, readRows } from "../replies/files/rows.ts";

const OTHER_TITLES: Partial<Record<EntryField, string[]>> = {
  kind: ["Тип", "Вид записи", "Тип записи"],
  sku: ["Артикул WB", "Код товара"],
  topic: ["Тема жалобы"],
  text: ["Текст записи"],
  article: ["Артикул рекомендации", "Рекомендуемый товар"],
};

const titles = Object.entries(FIELD_TITLES).map(([field, title]) => [
  field,
  [field, title, ...(OTHER_TITLES[field as EntryField] ?? [])],
]);

const COLUMNS = new Columns<EntryField>(Object.fromEntries(titles), {
  fallbacks: { sku: ["Артикул"], text: ["Ответ", "answer"] },
  others: () => true,
  expected: "kind, sku, topic, text and article",
});

const named = (field: EntryField) => `${field} («${FIELD_TITLES[field]}»)`;

async function firstRows(source: WholeSource): Promise<Row<EntryField>[]> {
  if (source.kind === "text" && looksLikeJson(source.text)) {
    const [first] = jsonItems(source.text);
    return first ? readJsonTable(first.json, COLUMNS).rows : [];
  }
  const rows: Row<EntryField>[] = [];
  for await (const row of (await openTable(source, COLUMNS)).rows(COLUMNS)) {
    if (rows.push(row) === HEADER_SEARCH_ROWS) break;
  }
  return rows;
}

/** Tables of reviews and of sales have a column of kinds too, so what stands in it decides. */
export async function isKnowledge(source: WholeSource): Promise<boolean> {
  try {
    return (await firstRows(source)).some(({ values }) => readKind(`${values.kind}`));
  } catch (error) {
    if (error instanceof FileProblem) return false;
    throw error;
  }
}

/** A CSV export guards a text that looks like a formula with an apostrophe. */
const unguarded = (cell: string) => (cell.startsWith("'") && looksLikeFormula(cell.slice(1)) ? cell.slice(1) : cell);

/** Reads CSV, xlsx or JSON Lines. Throws `FileProblem`. */
export async function readKnowledge(source: WholeSource, name: string): Promise<EntryRow[]> {
  const tooMany = new FileProblem(["too_many_rows", MOST_TABLE_ROWS]);
  const { fields, rows, json } = await readRows(source, name, COLUMNS).catch((error) => {
    throw error instanceof FileProblem && error.problem[0] === "too_many_rows" ? tooMany : error;
  });
  if (rows.length > MOST_TABLE_ROWS) throw tooMany;
  // A column of articles under an unknown title would be skipped, and its rows would apply to the whole shop.
  const needed: EntryField[] = rows.some(({ others }) => others) ? ["kind", "text", "sku"] : ["kind", "text"];
  const lacking = needed.filter((field) => !fields.has(field));
  if (lacking.length > 0)
    throw new FileProblem(rows.length > 0 ? ["no_columns", lacking.map(named).join(", ")] : ["empty"]);

  const isCsv = source.kind === "text" && !json;
  return rows.map(({ place, values }) => {
    const cells: Fields = {};
    for (const field of fields) {
      const value = values[field] ?? "";
      if (typeof value !== "string") throw new FileProblem(["bad_text", shown(JSON.stringify(value)), field], place);
      cells[field] = plainText(isCsv ? unguarded(value) : value);
    }
    return { place, fields: cells };
  });
}
