import { randomInt } from "node:crypto";
import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { shuffle, uniq, uniqBy } from "es-toolkit";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { blindScores, evalRuns } from "../../db/schema/evals.ts";
import { type Judged, judgeFigures } from "../../domain/evals/judges.ts";
import { rateOf } from "../../domain/evals/scores.ts";
import { requestOf } from "../../domain/models/calls.ts";
import type { Model } from "../../domain/models/catalogue.ts";
import { judgePrompt } from "../../domain/prompts/judge.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { UserError } from "../../domain/user-error.ts";
import { Columns } from "../files/columns.ts";
import { namingFile, RowProblem, shown } from "../files/file-problem.ts";
import { choice } from "../files/review-fields.ts";
import { checkUnique, parseRow, readRows } from "../files/rows.ts";
import { readBytes } from "../files/source.ts";
import { crossed, type Plan } from "./plans.ts";
import { answersOf, checkSameSet, judgedSubject, listRuns, type Run } from "./runs.ts";
import { storedSet } from "./sets.ts";

/** Style belongs to the answers, which a run shares with its later scorings. */
const writtenIn = ({ id, basedOn }: Run) => basedOn ?? id;

/** Each run's replies to the same reviews. The sample is always the same, so that judges and people score the same replies. */
async function sampled(db: Db, given: readonly Run[], size: number) {
  checkSameSet(given);
  const runs = uniqBy(given, writtenIn);
  const set = await storedSet(db, runs[0]?.setId ?? 0);
  const cases = new Map(set.content.kind === "cases" ? set.content.cases.map((one) => [one.id, one.message]) : []);
  const replies = [];
  for (const run of runs) {
    // A trial's calls are already in an order that mixes the categories.
    const written = (await answersOf(db, run))
      .flatMap(({ task, repetition, subject, outcome, text }) => {
        const message = cases.get(subject);
        const wanted = task === "reply" && repetition === 1 && message && buyerWords(message) !== "";
        return wanted
          ? { runId: writtenIn(run), caseId: subject, message, reply: outcome === "ok" ? (text ?? "") : "" }
          : [];
      })
      .slice(0, size)
      .filter(({ reply }) => reply);
    if (written.length === 0) throw new UserError(`Run ${run.id} has no replies to reviews.`);
    replies.push(...written);
  }
  return { set, runs, replies };
}

export async function planJudging(db: Db, given: readonly Run[], judges: Model[], size: number): Promise<Plan> {
  const { set, runs, replies } = await sampled(db, given, size);
  const questions = replies.map(({ runId, caseId, message, reply }) => ({
    subject: judgedSubject(runId, caseId),
    repetition: 1,
    request: requestOf(judgePrompt(message, reply)),
  }));
  const pairs = judges.flatMap((model) => runs.map((run) => ({ model, set, basedOn: writtenIn(run) })));
  return { kind: "judge", runs: pairs, calls: crossed(questions, judges) };
}

/** Consonants only, so that no spreadsheet takes a code for a number, a date or a word. */
const newCode = () => Array.from({ length: 10 }, () => "bcdfghjkmnpqrstvwxz"[randomInt(19)]).join("");

/** Replies in a random order, under codes that say nothing of who wrote them. A reply keeps its code. */
export async function blindSheet(db: Db, runs: readonly Run[], size: number) {
  const { replies } = await sampled(db, runs, size);
  const sheet = [];
  for (const { runId, caseId, message, reply } of replies) {
    const [row] = await db
      .insert(blindScores)
      .values({ code: newCode(), runId, caseId })
      .onConflictDoUpdate({ target: [blindScores.runId, blindScores.caseId], set: { caseId } })
      .returning({ code: blindScores.code });
    sheet.push({
      code: row?.code ?? "",
      product: message.product,
      rating: message.rating,
      review: buyerWords(message),
      reply,
    });
  }
  return shuffle(sheet);
}
export type BlindRow = Awaited<ReturnType<typeof blindSheet>>[number];

const SHEET_COLUMNS = new Columns({ code: ["code", "код"], score: ["score", "балл"] }, { expected: "code and score" });

function readScore(written: string): number | undefined {
  const score = /^\d(?:[.,]\d+)?$/.test(written) ? Number(written.replace(",", ".")) : 0;
  return score >= 1 && score <= 5 ? score : undefined;
}

const sheetRow = z.object({
  code: z.string("must be text").toLowerCase(),
  score: choice(readScore, "must be a number from 1 to 5"),
});

/** Stores every score of a filled-in sheet, or none. A row with no score changes nothing. */
export function importBlindScores(db: Db, path: string) {
  return namingFile(path, async () => {
    const { rows, fields } = await readRows(await readBytes(path), path, SHEET_COLUMNS);
    if (!fields.has("score") || !fields.has("code"))
      throw new RowProblem("the table needs the columns code and score.");
    const filled = rows.flatMap((row) => {
      if (Object.keys(row.values).length === 0) return [];
      const { code, score } = parseRow(sheetRow, row);
      return { id: code, score, place: row.place };
    });
    checkUnique(filled, "code");
    const scored = filled.filter(({ score }) => score !== undefined);
    if (scored.length === 0) throw new RowProblem("no row has a score yet.");
    const runIds = await db.transaction(async (tx) => {
      const touched = [];
      for (const { id, score, place } of scored) {
        const [row] = await tx.update(blindScores).set({ score }).where(eq(blindScores.code, id)).returning();
        if (!row) throw new RowProblem(`code ${shown(id)} was not exported from this installation.`, place);
        touched.push(row.runId);
      }
      return uniq(touched).sort((a, b) => a - b);
    });
    return { scored: scored.length, blank: filled.length - scored.length, runIds };
  });
}

/** Each judge's latest scores of a run. A judge is a model with one version of the judge's prompt. */
export async function judgementsOf(db: Db, run: Run) {
  const all = await listRuns(db, and(eq(evalRuns.kind, "judge"), eq(evalRuns.basedOn, writtenIn(run))));
  const scored = all.flatMap(({ model, prompts, scores: { judge: score } }) =>
    score ? { model, judge: `${model} ${prompts.judge}`, score } : [],
  );
  return uniqBy(scored, ({ judge }) => judge);
}

export async function styleReport(db: Db, given: readonly Run[]) {
  const runs = uniqBy(given, writtenIn);
  const blind = await db
    .select()
    .from(blindScores)
    .where(and(inArray(blindScores.runId, runs.map(writtenIn)), isNotNull(blindScores.score)));
  const writers = await Promise.all(
    runs.map(async (run) => ({
      run,
      judgements: await judgementsOf(db, run),
      blind: Object.fromEntries(
        blind.flatMap(({ runId, caseId, score }) => (runId === writtenIn(run) && score ? [[caseId, score]] : [])),
      ),
    })),
  );
  const all = writers.flatMap(({ judgements }) => judgements);
  const judges = uniqBy(all, ({ judge }) => judge).map(({ judge, model }) => {
    const rows = writers.flatMap(({ run, judgements, blind: people }): Judged[] => {
      const scores = Object.entries(judgements.find((one) => one.judge === judge)?.score.cases ?? {});
      return scores.flatMap(([caseId, judged]) =>
        typeof people[caseId] === "number" ? { caseId, writer: run.model, judged, blind: people[caseId] } : [],
      );
    });
    return { model, ...judgeFigures(model, rows) };
  });
  return {
    kind: "judge" as const,
    simulated: all.some(({ score }) => score.simulated) || runs.some(({ scores }) => scores.all?.simulated),
    runs: writers.map(({ run, judgements, blind: cases }) => ({
      id: run.id,
      model: run.model,
      blind: Object.keys(cases).length > 0 ? rateOf({ cases }) : null,
      judged: judgements.map(({ model, score }) => ({
        judge: model,
        mean: rateOf(score),
        scored: Object.keys(score.cases).length,
        of: score.planned,
      })),
    })),
    judges: judges.sort((a, b) => (b.correlation?.value ?? -1) - (a.correlation?.value ?? -1)),
  };
}
export type StyleReport = Awaited<ReturnType<typeof styleReport>>;
