import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { type ByCase, type Comparison, compare } from "../../domain/evals/compare.ts";
import { byCase } from "../../domain/evals/scores.ts";
import type { ScoredTask } from "../../domain/evals/sets.ts";
import { UserError } from "../../domain/user-error.ts";
import { Columns } from "../../tables/columns.ts";
import { namingFile, RowProblem, shown } from "../../tables/file-problem.ts";
import { readBytes } from "../../tables/source.ts";
import { query } from "../access/use-case.ts";
import { checkUnique, parseRow, readRows, yesOrNo } from "../replies/files/rows.ts";
import { checkSameSet, findRuns, type Run } from "./runs.ts";
import { judgementsOf } from "./style.ts";

export interface Comparing {
  task?: ScoredTask;
  seed?: number;
  detect?: number;
  /** False leaves the judges out. */
  style?: boolean;
}

export interface Compared extends Comparison {
  /** A's and B's. Files have none. */
  models?: [string, string];
  simulated: boolean;
  /** Cases that only one run has answered. */
  unpaired: number;
  /** A warning at most: it never changes the verdict. */
  style: ({ judge: string } & Pick<Comparison, "n" | "a" | "b" | "difference" | "low" | "high" | "verdict">)[];
}

const label = z.string("must be text or a number");
const resultRow = z.object({
  id: label,
  passed: yesOrNo.pipe(z.boolean("must be true or false")),
  repetition: label.default(""),
  set: label.optional(),
  judge: label.optional(),
  simulated: yesOrNo,
});
const RESULT_COLUMNS = new Columns(Object.fromEntries(Object.keys(resultRow.shape).map((field) => [field, [field]])), {
  expected: "id and passed",
});

function readResults(path: string) {
  return namingFile(path, async () => {
    const { rows } = await readRows(await readBytes(path), path, RESULT_COLUMNS);
    const results = rows.map((row) => ({ ...parseRow(resultRow, row), place: row.place }));
    if (results.length === 0) throw new RowProblem("there are no rows to compare.");
    checkUnique(
      results.map(({ id, repetition, place }) => ({ id: repetition ? `${id} (repetition ${repetition})` : id, place })),
    );
    const stated = (field: "set" | "judge") =>
      [...new Set(results.flatMap((row) => row[field] ?? []))].sort().join(", ");
    const cases = byCase(results.map(({ id, passed }) => ({ subject: id, value: +passed })));
    return {
      path,
      cases,
      set: stated("set"),
      judge: stated("judge"),
      simulated: results.some(({ simulated }) => simulated),
    };
  });
}

const onlyIn = (one: ByCase, other: ByCase) => Object.keys(one).filter((id) => !Object.hasOwn(other, id));

export async function compareFiles(pathA: string, pathB: string, options: Comparing): Promise<Compared> {
  if (options.task) throw new UserError("--task applies to runs, not to files.");
  const [a, b] = [await readResults(pathA), await readResults(pathB)];
  for (const field of ["set", "judge"] as const) {
    if (a[field] && b[field] && a[field] !== b[field]) {
      throw new UserError(
        `The ${field}s differ: ${a.path} has ${shown(a[field])}, and ${b.path} has ${shown(b[field])}.`,
      );
    }
  }
  for (const [one, other] of [
    [a, b],
    [b, a],
  ] as const) {
    const lone = onlyIn(one.cases, other.cases);
    if (lone.length === 0) continue;
    throw new UserError(
      `The sets differ: ${other.path} lacks ${lone.length} of the ids in ${one.path}, such as ${lone.slice(0, 3).map(shown).join(", ")}.`,
    );
  }
  const compared = compare(a.cases, b.cases, options);
  if (!compared) throw new TypeError("Files with the same ids share no case");
  return { ...compared, simulated: a.simulated || b.simulated, unpaired: 0, style: [] };
}

async function compareStyle(db: Db, a: Run, b: Run, seed?: number): Promise<Compared["style"]> {
  const [ours, theirs] = [await judgementsOf(db, a), await judgementsOf(db, b)];
  const shared = ours.flatMap(({ judge, model, score }) => {
    const other = theirs.find((one) => one.judge === judge);
    const compared = other && compare(score.cases, other.score.cases, { seed });
    if (!compared) return [];
    const { worse: _worse, better: _better, needed: _needed, ...figures } = compared;
    return { judge: model, ...figures };
  });
  if (shared.length > 0 || ours.length === 0 || theirs.length === 0) return shared;
  const named = (all: typeof ours) => all.map(({ judge }) => judge).join(", ");
  throw new UserError(
    `The judges differ: run ${a.id} has ${named(ours)}, and run ${b.id} has ${named(theirs)}. Have one judge score both, or pass --no-style.`,
  );
}

export const compareRuns = query(
  "admin",
  async ({ db }, _, idA: number, idB: number, options: Comparing): Promise<Compared> => {
    const [a, b = a] = await findRuns(db, [idA, idB]);
    if (!a || !b) throw new TypeError("Runs were found, and are missing");
    if (a.kind === "judge" || b.kind === "judge")
      throw new UserError("That is a judge's run. Compare the runs that it judged.");
    if (a.kind !== b.kind) throw new UserError(`Run ${a.id} is a run of ${a.kind}, and run ${b.id} one of ${b.kind}.`);
    checkSameSet([a, b]);
    const tasksOf = ({ prompts }: Run) => Object.keys(prompts).sort().join(", ");
    if (!options.task && tasksOf(a) !== tasksOf(b)) {
      throw new UserError(
        `Run ${a.id} covers ${tasksOf(a)}, and run ${b.id} covers ${tasksOf(b)}. Name one with --task.`,
      );
    }
    const task = options.task ?? (a.kind === "checks" ? "verify" : "all");
    const [ours, theirs] = [a.scores[task], b.scores[task]];
    const compared = ours && theirs && compare(ours.cases, theirs.cases, options);
    if (!compared)
      throw new UserError(
        `Runs ${a.id} and ${b.id} have no scored case in common${options.task ? ` for ${task}` : ""}.`,
      );
    return {
      ...compared,
      models: [a.model, b.model],
      simulated: ours.simulated || theirs.simulated,
      unpaired: onlyIn(ours.cases, theirs.cases).length + onlyIn(theirs.cases, ours.cases).length,
      style:
        options.style !== false && (task === "all" || task === "reply")
          ? await compareStyle(db, a, b, options.seed)
          : [],
    };
  },
);
