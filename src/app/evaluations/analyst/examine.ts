import { range } from "es-toolkit";
import type { Meaning, Outcome } from "../../../domain/analyst/outcome.ts";
import { type Mark, markOutcome, summarise } from "../../../domain/evals/mark-analyst.ts";
import { type Definitions, definitionOf } from "../../../domain/metrics/choices.ts";
import type { Route } from "../../../models/gateway.ts";
import type { Question } from "../../../world/questions/question.ts";
import { QUESTIONS } from "../../../world/questions/questions.ts";
import { USUAL } from "../../../world/questions/usual.ts";
import { truthsOf } from "../../../world/truth/truth.ts";
import type { World } from "../../../world/types.ts";
import { procedure } from "../../access/use-case.ts";
import { answer } from "../../analytics/analyst/answer.ts";
import { askerDataOf, earlierOf } from "../../analytics/analyst/asks.ts";
import { calculate } from "../../analytics/analyst/calculate.ts";
import type { Earlier } from "../../analytics/analyst/understand.ts";
import type { AskerData } from "../../analytics/metrics/measure.ts";
import { askedAt, loadWorld } from "./load-world.ts";

/** Presses the buttons that the asker would, and returns where that leads. */
async function clarified(askerData: AskerData, question: Question, first: { meaning?: Meaning; outcome: Outcome }) {
  let { meaning, outcome } = first;
  if (question.kind !== "catalogue") return first;
  const saved: Partial<Definitions> = {};
  if (outcome.kind === "clarify") {
    const { about, offers } = outcome;
    const plan = offers.find((offer) => offer[about] === question.plan[about]);
    if (!plan) return first;
    meaning = { kind: "metric", plan };
    outcome = await calculate(askerData, plan, saved);
  }
  while (outcome.kind === "choices" && meaning?.kind === "metric") {
    for (const { choice } of outcome.open) Object.assign(saved, definitionOf(choice, question.means[choice]));
    outcome = await calculate(askerData, meaning.plan, saved);
  }
  return { meaning, outcome };
}

interface Examining {
  route: Route;
  repeats: number;
  onProgress?(done: number, of: number): void;
}

/** Asks each question in a workspace with no saved definitions, and marks the answer before and after clarification. */
export async function examine(
  askerData: AskerData,
  world: World,
  questions: readonly Question[],
  { route, repeats, onProgress }: Examining,
) {
  const answerable = questions.filter((question) => question.kind !== "unanswerable");
  const truths = truthsOf(
    world,
    answerable.map((question) => ({ question, definitions: question.kind === "catalogue" ? question.means : USUAL })),
  );
  const expected = new Map(answerable.map(({ id }, at) => [id, truths[at]]));

  const asked: {
    id: string;
    kind: Question["kind"];
    text: string;
    repetition: number;
    meaning?: Meaning;
    before: Mark;
    after: Mark;
  }[] = [];
  for (const repetition of range(1, repeats + 1)) {
    let earlier: Earlier | undefined;
    for (const question of questions) {
      const { id, kind, text, after: follows } = question;
      const first = await answer(route, askerData, text, {}, follows ? earlier : undefined);
      const { meaning, outcome } = await clarified(askerData, question, first);
      earlier = earlierOf(text, meaning);
      asked.push({
        id,
        kind,
        text,
        repetition,
        meaning,
        before: markOutcome(first.outcome, expected.get(id)),
        after: markOutcome(outcome, expected.get(id)),
      });
      onProgress?.(asked.length, repeats * questions.length);
    }
  }
  const summary = (phase: "before" | "after") =>
    summarise(asked.map((one) => ({ ...one[phase], answerable: one.kind !== "unanswerable" })));
  const unsteady = questions.filter(
    ({ id }) => new Set(asked.flatMap((one) => (one.id === id ? one.after.verdict : []))).size > 1,
  );
  return { before: summary("before"), after: summary("after"), unsteady: unsteady.map(({ id }) => id), asked };
}
export type Examined = Awaited<ReturnType<typeof examine>>;

/** Fills the default workspace with a world, and asks its questions there. It is for a scratch store. */
export const examineInWorld = procedure("operate", async (scratch, by, world: World, examining: Examining) => {
  await loadWorld(scratch, by.workspaceId, world);
  return examine(await askerDataOf(scratch.db, by, askedAt(world)), world, QUESTIONS, examining);
});
