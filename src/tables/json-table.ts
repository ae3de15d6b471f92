import { memoize } from "es-toolkit";
import { parse } from "lossless-json";
import { type Columns, copiedCells, type OtherCell } from "./columns.ts";
import { FileProblem, type Place, shown } from "./file-problem.ts";
import { jsonItems } from "./json-items.ts";
import { MAX_CELL_LENGTH, MAX_COLUMNS, MAX_JSON_DEPTH, MAX_ROW_LENGTH, MAX_ROWS } from "./limits.ts";
import type { Table } from "./table.ts";

export function looksLikeJson(text: string): boolean {
  return /^\s*(\{|\[\s*[{\]])/.test(text);
}

/** Reads JSON Lines, or one array of objects. Numbers become their exact text, as in a CSV file. */
export function readJsonTable<Field extends string>(text: string, columns: Columns<Field>): Table<Field, unknown> {
  const items: { place: Place; json: string }[] = [];
  for (const item of jsonItems(text)) {
    if (items.push(item) > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
  }
  const fields = new Set<Field>();
  let someKeys: string[] = [];
  // Most rows have the same keys, and matching them is slow.
  const layoutOf = memoize((keys: string[]) => ({ read: columns.fieldsOf(keys), copies: columns.findCopied(keys) }), {
    getCacheKey: (keys) => keys.join("\n"),
  });
  const keeps = memoize(columns.keepsOther);
  const rows = items.map(({ place, json }) => {
    const item = parseObject(json, place);
    const keys = Object.keys(item);
    if (keys.length > MAX_COLUMNS) throw new FileProblem(["too_many_columns", MAX_COLUMNS], place);
    if (someKeys.length === 0) someKeys = keys;
    const { read, copies } = layoutOf(keys);
    const values: Partial<Record<Field, unknown>> = {};
    const others: OtherCell[] = [];
    for (const [at, key] of keys.entries()) {
      const raw = item[key];
      const texts = textsIn(raw, key, place);
      const field = read[at];
      if (!field || (typeof raw !== "string" && raw !== null && columns.isFallback(key))) {
        for (const cell of texts) if (cell.text !== "" && keeps(cell.column)) others.push(cell);
        continue;
      }
      fields.add(field);
      const value = typeof raw === "string" && !columns.verbatim.includes(field) ? raw.trim() : raw;
      if (value === null || value === "") continue;
      if (field in values) throw new FileProblem(["two_fields", shown(key)], place);
      if (texts.some(({ text }) => text.length > MAX_CELL_LENGTH)) {
        throw new FileProblem(["too_long", MAX_CELL_LENGTH], place);
      }
      values[field] = value;
    }
    return { place, values, copied: copiedCells(copies, Object.values(item)), ...(others.length > 0 && { others }) };
  });
  if (fields.size === 0 && someKeys.length > 0) {
    throw new FileProblem(["no_fields", shown(someKeys.join(", ")), columns.expected], rows[0]?.place);
  }
  return { fields, rows };
}

/** Each text at any depth of a value, under a path such as `review.body`. */
function textsIn(value: unknown, column: string, place: Place, depth = 1): OtherCell[] {
  if (typeof value === "string") return [{ column, text: value.trim() }];
  if (typeof value !== "object" || value === null) return [];
  if (depth >= MAX_JSON_DEPTH) throw new FileProblem(["too_deep", MAX_JSON_DEPTH], place);
  return Object.entries(value).flatMap(([key, part]) =>
    textsIn(part, Array.isArray(value) ? column : `${column}.${key}`, place, depth + 1),
  );
}

function parseObject(json: string, place: Place): Record<string, unknown> {
  // The parser takes tens of bytes for each character of a text.
  if (json.length > MAX_ROW_LENGTH) throw new FileProblem(["row_too_long", MAX_ROW_LENGTH], place);
  let item: unknown;
  try {
    item = parse(json, null, (digits) => digits);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw new FileProblem(["too_deep", MAX_JSON_DEPTH], place);
    throw new FileProblem(["bad_json", shown(json), error.message.slice(0, 120).replace(/\p{Cc}/gu, " ")], place);
  }
  if (!json.startsWith("{")) throw new FileProblem(["not_object", shown(json)], place);
  return item as Record<string, unknown>;
}
