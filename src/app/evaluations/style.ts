import { and, eq, inArray, isNotNull } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { blindScores, evalRuns } from "../../db/schema/evals.ts";
import { type Judged, judgeFigures } from "../../domain/evals/judges.ts";
import { replyIn } from "../../domain/evals/score-case.ts";
import { rateOf } from "../../domain/evals/scores.ts";
import { requestOf } from "../../domain/models/calls.ts";
import type { Model } from "../../domain/models/catalogue.ts";
import { judgePrompt } from "../../domain/prompts/judge.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { UserError } from "../../domain/user-error.ts";
import { crossed, type Plan } from "./plans.ts";
import { answersOf, checkSameSet, judgedSubject, listRuns, type Run } from "./runs.ts";
import { storedSet } from "./sets.ts";

/** Style belongs to the answers, which a run shares with its later scorings. */
const writtenIn = ({ id, basedOn }: Run) => basedOn ?? id;

/** Each run's replies to the same reviews. The sample is always the same, so that judges and people score the same replies. */
export async function sampled(db: Db, given: readonly Run[], size: number) {
  checkSameSet(given);
  const runs = uniqBy(given, writtenIn);
  const set = await storedSet(db, runs[0]?.setId ?? 0);
  const cases = new Map(set.content.kind === "cases" ? set.content.cases.map((one) => [one.id, one.message]) : []);
  const replies = [];
  for (const run of runs) {
    // A trial's calls are already in an order that mixes the categories.
    const written = (await answersOf(db, run))
      .flatMap(({ task, repetition, subject, outcome, ...raw }) => {
        const message = cases.get(subject);
        const wanted = task === "reply" && repetition === 1 && message && buyerWords(message) !== "";
        return wanted
          ? { runId: writtenIn(run), caseId: subject, message, reply: outcome === "ok" ? (replyIn(raw) ?? "") : "" }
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
