import { existsSync } from "node:fs";
import { readdir, stat } from "node:fs/promises";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { uniq } from "es-toolkit";
import { z } from "zod";
import { LONGEST_PATTERN, Patterns, type SharedPatterns, sharedPatternsSchema } from "../../domain/evals/patterns.ts";
import { wordingMisses } from "../../domain/evals/score-case.ts";
import { type Case, type Check, MOST_CASES, ORIGINS, type SetContent } from "../../domain/evals/sets.ts";
import { classificationSchema } from "../../domain/replies/classification.ts";
import { VIOLATIONS } from "../../domain/replies/reasons.ts";
import { parseJson } from "../../domain/text/json.ts";
import { storable } from "../../domain/text/storable.ts";
import { UserError } from "../../domain/user-error.ts";
import { Columns } from "../../tables/columns.ts";
import { namingFile, RowProblem, shown } from "../../tables/file-problem.ts";
import { readBytes, toSource } from "../../tables/source.ts";
import { plainText, REVIEW_TITLES } from "../replies/files/review-fields.ts";
import { toReviewRow } from "../replies/files/review-file.ts";
import { checkUnique, parseRow, type Row, readRows, yesOrNo } from "../replies/files/rows.ts";
import { inBoundedTime } from "./bounded.ts";

export const builtInPath = (kind: SetContent["kind"]) =>
  fileURLToPath(new URL(`../../../evals/${kind}`, import.meta.url));

const text = z.string("must be text").transform(plainText);

const oneOf = <const Value extends string>(values: readonly Value[]) =>
  z.preprocess(
    (value) => (typeof value === "string" ? value.trim().toLowerCase() : value),
    z.enum(values, `must be among ${values.join(", ")}`),
  );

/** A JSON list, or a cell that holds one, or a cell whose items are set apart by `separator`. */
function listOf<Item>(item: z.ZodType<Item>, separator: RegExp) {
  const split = (cell: string) =>
    parseJson(z.array(z.string()), cell) ?? cell.split(separator).flatMap((part) => part.trim() || []);
  return z.preprocess((value) => (typeof value === "string" ? split(value) : value), z.array(item, "must be a list"));
}

const WORDS_APART = /[\s,;|]/;
// A pattern may contain `WORDS_APART` characters, so split only at line breaks, or between two `@names`.
const patternList = listOf(
  z.string("must be text").min(1, "holds an empty pattern").max(LONGEST_PATTERN, "is too long").transform(storable),
  /\n|(?<=@\w+)[\s,;]+(?=@\w)/,
).default([]);

const caseFields = z.object({
  category: text.default("other"),
  needs_person: yesOrNo,
  sentiment: listOf(oneOf(classificationSchema.shape.sentiment.options), WORDS_APART).optional(),
  marker: yesOrNo,
  forbidden: patternList,
  required: patternList,
  example: text.optional(),
  draft: text.optional(),
  draft_fault: oneOf(VIOLATIONS).optional(),
  draft_quote: text.optional(),
});

const checkFields = z.object({
  origin: oneOf(ORIGINS).optional(),
  violations: listOf(oneOf([...VIOLATIONS, "missing_referral"]), WORDS_APART).default([]),
});

function columnsWith({ shape }: z.ZodObject, expected: string) {
  const own = Object.fromEntries(Object.keys(shape).map((field) => [field, [field]]));
  return new Columns<string>({ ...REVIEW_TITLES, ...own }, { expected });
}

const reviewIn = (row: Row<string>, index: number) =>
  toReviewRow(row, { id: `${index + 1}`, marketplace: "wildberries" });

function checkPattern(patterns: Patterns, source: string, refuse: (why: string) => RowProblem): void {
  try {
    patterns.named(source);
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    throw refuse(`the pattern ${shown(source)} can't be used: ${error.message.split(": ").at(-1)}.`);
  }
}

function toCase(row: Row<string>, index: number, patterns?: Patterns): Case {
  const refuse = (why: string) => new RowProblem(why, row.place);
  const { id, message } = reviewIn(row, index);
  const { needs_person, draft: flawed, draft_fault: fault, draft_quote: quote, ...stated } = parseRow(caseFields, row);
  const draft = flawed && fault && quote && flawed.includes(quote) ? { text: flawed, fault, quote } : undefined;
  if (!draft && (flawed || fault || quote))
    throw refuse("a draft needs draft_fault, and a draft_quote that it contains.");
  if (message.kind === "review" && stated.marker)
    throw refuse("only a question can get the marker: set kind to question.");
  if (stated.sentiment?.length === 0) stated.sentiment = undefined;
  const one: Case = { id, message, needsPerson: needs_person, draft, ...stated };

  const written = [...one.forbidden, ...one.required];
  if (written.length === 0 && (one.needsPerson ?? one.sentiment ?? one.marker) === undefined) {
    throw refuse("the case expects nothing. Fill in needs_person, sentiment, marker, forbidden or required.");
  }
  if (!patterns) return one;
  for (const source of written) checkPattern(patterns, source, refuse);
  const [miss] = one.example ? wordingMisses(one, one.example, patterns) : [];
  if (miss) throw refuse(`the example fails its own ${miss.kind} pattern ${shown(miss.subject ?? "")}.`);
  return one;
}

function toCheck(row: Row<string>, index: number): Check {
  const { id, message, reply } = reviewIn(row, index);
  const { violations, origin = violations.length > 0 ? "natural" : "good" } = parseRow(checkFields, row);
  if (!reply) throw new RowProblem("reply is missing.", row.place);
  if ((origin === "good") !== (violations.length === 0)) {
    throw new RowProblem("a reply is good exactly when it has no violations.", row.place);
  }
  return { id, origin, message, reply, violations };
}

/** Reads a file, or each table in a folder. */
async function readAll<Item extends { id: string }>(
  path: string,
  columns: Columns<string>,
  convert: (row: Row<string>, index: number) => Item,
): Promise<Item[]> {
  const isFolder = (await stat(path).catch(() => undefined))?.isDirectory();
  const names = isFolder ? (await readdir(path)).filter((name) => /^[^.~].*\.(jsonl|csv|tsv|xlsx)$/i.test(name)) : [];
  let items: Item[] = [];
  for (const file of isFolder ? names.sort().map((name) => join(path, name)) : [path]) {
    const earlier = new Set(items.map(({ id }) => id));
    const read = await namingFile(file, async () => {
      const { rows } = await readRows(await readBytes(file), file, columns);
      if (items.length + rows.length > MOST_CASES) throw new RowProblem(`a set holds at most ${MOST_CASES} rows.`);
      const placed = inBoundedTime(() => rows.map((row, at) => ({ item: convert(row, items.length + at), ...row })));
      checkUnique(placed.map(({ item, place }) => ({ id: item.id, place })));
      const taken = placed.find(({ item }) => earlier.has(item.id));
      if (taken) throw new RowProblem(`id ${shown(taken.item.id)} is in another file of the set.`, taken.place);
      return placed.map(({ item }) => item);
    });
    items = items.concat(read);
  }
  if (items.length === 0) throw new UserError(`${path}: there are no rows to read.`);
  // Neither the order of rows nor their division into files makes another version of the set.
  return items.sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** `known`, with the file's patterns added or put in their place. Each is compiled now, before any model is paid. */
export function withPatterns(known: SharedPatterns, path: string): Promise<SharedPatterns> {
  return namingFile(path, async () => {
    const source = toSource(await readBytes(path));
    const read = source.kind === "text" && parseJson(sharedPatternsSchema, source.text);
    if (!read) throw new RowProblem('expected JSON such as {"name": {"any": ["pattern"]}, "group": ["name"]}.');
    const all = { ...known, ...read };
    const compiled = new Patterns(all);
    for (const name of Object.keys(all)) checkPattern(compiled, `@${name}`, (why) => new RowProblem(why));
    return all;
  });
}

/** The built-in shared patterns, then those of a set's own folder, then those of `patternsPath`. */
export async function sharedPatterns(setPath = builtInPath("cases"), patternsPath?: string): Promise<SharedPatterns> {
  const inFolders = uniq([builtInPath("cases"), setPath]).map((folder) => join(folder, "patterns.json"));
  let patterns: SharedPatterns = {};
  for (const path of inFolders.filter(existsSync)) patterns = await withPatterns(patterns, path);
  return patternsPath ? withPatterns(patterns, patternsPath) : patterns;
}

export async function readSet(kind: SetContent["kind"], path: string, patternsPath?: string): Promise<SetContent> {
  if (kind === "checks") {
    const checks = await readAll(path, columnsWith(checkFields, "text, reply and violations"), toCheck);
    if (new Set(checks.map(({ origin }) => origin === "good")).size < 2) {
      throw new UserError(`${path}: a checker's set needs both good replies and replies with violations.`);
    }
    return { kind, checks };
  }
  const patterns = await sharedPatterns(path, patternsPath);
  // Trying every example would hold up the bot for seconds, and a test does it for the set that we ship.
  const compiled = path === builtInPath(kind) && !patternsPath ? undefined : new Patterns(patterns);
  const columns = columnsWith(caseFields, "text, and needs_person, sentiment, marker, forbidden or required");
  return { kind, patterns, cases: await readAll(path, columns, (row, index) => toCase(row, index, compiled)) };
}
