import { z } from "zod";
import type { Columns } from "../../../tables/columns.ts";
import { RowProblem, shown } from "../../../tables/file-problem.ts";
import { looksLikeJson, readJsonTable } from "../../../tables/json-table.ts";
import { toSource, type WholeSource } from "../../../tables/source.ts";
import { readTable, type Table } from "../../../tables/table.ts";
import { bySpelling, choice } from "./review-fields.ts";

export type Row<Field extends string> = Table<Field, unknown>["rows"][number];

/** The rows of a JSON Lines, CSV or xlsx file. Throws `FileProblem`. */
export async function readRows<Field extends string>(
  file: Buffer | WholeSource,
  name: string,
  columns: Columns<Field>,
) {
  const source = Buffer.isBuffer(file) ? toSource(file) : file;
  const json = source.kind === "text" && (/\.(jsonl?|ndjson)$/i.test(name) || looksLikeJson(source.text));
  const table: Table<Field, unknown> = json ? readJsonTable(source.text, columns) : await readTable(source, columns);
  return { ...table, json };
}

/** Parses a row's values. Each issue's message must complete a sentence that starts with the field and its value. */
export function parseRow<Parsed>(schema: z.ZodType<Parsed>, { place, values }: Row<string>): Parsed {
  const parsed = schema.safeParse(values);
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  const field = String(issue?.path[0]);
  const value = values[field];
  if (value === undefined) throw new RowProblem(`${field} is missing.`, place);
  throw new RowProblem(
    `${field} ${shown(typeof value === "string" ? value : JSON.stringify(value))} ${issue?.message}.`,
    place,
  );
}

export function checkUnique(rows: readonly (Pick<Row<string>, "place"> & { id: string })[], field = "id"): void {
  const seen = new Map<string, number>();
  for (const { id, place } of rows) {
    const first = seen.get(id);
    if (first !== undefined) throw new RowProblem(`${field} ${shown(id)} is also in ${place.unit} ${first}.`, place);
    seen.set(id, place.number);
  }
}

const readAnswer = bySpelling({ yes: ["true", "yes", "1", "да", "истина"], no: ["false", "no", "0", "нет", "ложь"] });

export const yesOrNo = z.preprocess(
  (value) => (typeof value === "boolean" ? `${value}` : value),
  choice(readAnswer, "must be true or false").transform((answer) => answer && answer === "yes"),
);
