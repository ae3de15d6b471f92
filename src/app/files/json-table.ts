import { memoize } from "es-toolkit";
import { parse } from "lossless-json";
import { type Columns, copiedCells } from "./columns.ts";
import { FileProblem, type Place, shown } from "./file-problem.ts";
import { MAX_CELL_LENGTH, MAX_ROWS } from "./limits.ts";
import type { Table } from "./table.ts";

export function looksLikeJson(text: string): boolean {
  return /^\s*(\{|\[\s*[{\]])/.test(text);
}

/** Reads JSON Lines, or one array of objects. Numbers become their exact text, as in a CSV file. */
export function readJsonTable<Field extends string>(text: string, columns: Columns<Field>): Table<Field, unknown> {
  const fieldsByKey = new Map<string, Field | undefined>();
  const fields = new Set<Field>();
  // Most rows have the same keys, and matching them is slow.
  const copiesAmong = memoize((keys: string[]) => columns.findCopied(keys), { getCacheKey: (keys) => keys.join("\n") });
  const rows = splitItems(text).map(({ place, item }) => {
    if (typeof item !== "object" || item === null || Array.isArray(item)) {
      throw new FileProblem(["not_object", shown(JSON.stringify(item))], place);
    }
    const values: Partial<Record<Field, unknown>> = {};
    for (const [key, raw] of Object.entries(item)) {
      if (!fieldsByKey.has(key)) fieldsByKey.set(key, columns.fieldOf(key));
      const field = fieldsByKey.get(key);
      if (!field) continue;
      fields.add(field);
      const value = typeof raw === "string" && !columns.verbatim.includes(field) ? raw.trim() : raw;
      if (value === null || value === "") continue;
      if (field in values) throw new FileProblem(["two_fields", shown(key)], place);
      if ([value].flat().some((part) => typeof part === "string" && part.length > MAX_CELL_LENGTH)) {
        throw new FileProblem(["too_long", MAX_CELL_LENGTH], place);
      }
      values[field] = value;
    }
    return { place, values, copied: copiedCells(copiesAmong(Object.keys(item)), Object.values(item)) };
  });
  if (fields.size === 0 && fieldsByKey.size > 0) {
    const found = shown([...fieldsByKey.keys()].join(", "));
    throw new FileProblem(["no_fields", found, columns.expected], rows[0]?.place);
  }
  return { fields, rows };
}

function splitItems(text: string): { place: Place; item: unknown }[] {
  if (text.trimStart().startsWith("[")) {
    const items = [parseJson(text, undefined)].flat();
    if (items.length > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
    return items.map((item, index) => ({ place: { unit: "item", number: index + 1 }, item }));
  }
  const lines = text
    .split("\n")
    .flatMap((line, index) => (line.trim() ? [{ line, place: { unit: "line", number: index + 1 } as const }] : []));
  if (lines.length > MAX_ROWS) throw new FileProblem(["too_many_rows", MAX_ROWS]);
  return lines.map(({ line, place }) => ({ place, item: parseJson(line.trim(), place) }));
}

function parseJson(json: string, place: Place | undefined): unknown {
  try {
    return parse(json, null, (digits) => digits);
  } catch (error) {
    const reason = error instanceof SyntaxError ? error.message.slice(0, 120).replace(/\p{Cc}/gu, " ") : "too deep";
    throw new FileProblem(["bad_json", shown(json), reason], place);
  }
}
