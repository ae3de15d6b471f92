import { z } from "zod";
import type { Answer, Brand } from "../../domain/studies/terms.ts";
import { brandsSchema } from "../../domain/studies/visibility/brands.ts";
import { answerKey } from "../../domain/studies/visibility/decided.ts";
import { parseJson } from "../../domain/text/json.ts";
import { Columns } from "../../tables/columns.ts";
import { namingFile, RowProblem, shown } from "../../tables/file-problem.ts";
import { readBytes, toSource } from "../../tables/source.ts";
import { parseRow, readRows } from "../replies/files/rows.ts";

const MOST_ANSWERS = 20_000;
/** Stability compares every two repeats. */
const LAST_REPETITION = 1000;
const MOST_CITATIONS = 500;

const COLUMNS = new Columns(
  { system: ["system"], query: ["query"], repetition: ["repetition"], text: ["text"], citations: ["citations"] },
  // Citations' positions count from the text's very first character.
  { expected: "system, query, repetition, text and citations", verbatim: ["text"] },
);

/** The readers give numbers as their digits. */
const whole = (most: number, message: string) =>
  z.preprocess(
    (value) => (typeof value === "string" && /^\d+(\.0+)?$/.test(value) ? Number(value) : value),
    z.int(message).min(0, message).max(most, message),
  );

const offset = whole(Number.MAX_SAFE_INTEGER, "must have whole numbers from 0, or null, as start and end")
  .nullish()
  .transform((value) => value ?? null);

const NO_URL = 'must have a url in each item, as in {"url": "…"}';
const citation = z
  .object({ url: z.string(NO_URL).trim().min(1, NO_URL), start: offset, end: offset }, NO_URL)
  .refine(({ start, end }) => start === null || end === null || start <= end, "has a start after its end");

const answerSchema = z.object({
  system: z.string("must be text"),
  query: z.string("must be text"),
  repetition: whole(LAST_REPETITION, `must be a whole number up to ${LAST_REPETITION}`),
  text: z.string("must be text").default(""),
  citations: z.preprocess(
    (value) => (typeof value === "string" ? (parseJson(z.unknown(), value) ?? value) : value),
    z.array(citation, "must be a list").max(MOST_CITATIONS, `must have at most ${MOST_CITATIONS} items`).default([]),
  ),
});

/** The answers that have words, and how many have none. */
export function readAnswers(path: string): Promise<{ answers: Answer[]; empty: number }> {
  return namingFile(path, async () => {
    const { rows, fields } = await readRows(await readBytes(path), path, COLUMNS);
    if (rows.length === 0) throw new RowProblem("there are no answers to read.");
    if (rows.length > MOST_ANSWERS) throw new RowProblem(`a file holds at most ${MOST_ANSWERS} answers.`);
    if (!fields.has("text")) throw new RowProblem("no answer has the field text.");
    const seen = new Map<string, number>();
    const all = rows.map((row) => {
      const answer = parseRow(answerSchema, row);
      const first = seen.get(answerKey(answer));
      if (first !== undefined) {
        const which = `system ${shown(answer.system)}, query ${shown(answer.query)} and repetition ${answer.repetition}`;
        throw new RowProblem(`${which} are also in ${row.place.unit} ${first}. Keep one, or renumber it.`, row.place);
      }
      seen.set(answerKey(answer), row.place.number);
      return answer;
    });
    const answers = all.filter(({ text }) => text.trim() !== "");
    return { answers, empty: all.length - answers.length };
  });
}

const BRANDS_EXAMPLE = '[{"name": "Заря", "aliases": ["Зарю"], "domains": ["zarya.ru"], "ambiguous": true}]';

export function readBrands(path: string): Promise<Brand[]> {
  return namingFile(path, async () => {
    const source = toSource(await readBytes(path));
    const json = source.kind === "text" ? parseJson(z.unknown(), source.text) : undefined;
    if (json === undefined) throw new RowProblem(`this is not valid JSON. Expected ${BRANDS_EXAMPLE}.`);
    const parsed = brandsSchema.safeParse(json);
    if (parsed.success) return parsed.data;
    const [issue] = parsed.error.issues;
    const [index, field, item] = issue?.path ?? [];
    if (typeof index !== "number") throw new RowProblem(`the file ${issue?.message}, as in ${BRANDS_EXAMPLE}.`);
    const what = typeof item === "number" ? `entry ${item + 1} of ${String(field)}` : String(field ?? "a brand");
    throw new RowProblem(`${what} ${issue?.message}.`, { unit: "item", number: index + 1 });
  });
}
