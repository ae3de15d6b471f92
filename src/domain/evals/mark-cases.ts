import { grouped } from "../grouped.ts";
import { Patterns, type SharedPatterns } from "./patterns.ts";
import { type Miss, missesOf, replyIn } from "./score-case.ts";
import { type Asked, byCase, rateOf, type Scores, scoreOf } from "./scores.ts";
import { CASE_TASKS, type Case, type CaseTask, tasksOf } from "./sets.ts";

export interface Marked {
  task: CaseTask;
  case: Case;
  repetition: number;
  text: string;
  misses: Miss[];
}

const valued = (marked: readonly Marked[]) =>
  marked.map((one) => ({ subject: one.case.id, value: +(one.misses.length === 0) }));

/** Scores stored answers. A refusal or an empty answer fails its case; a call that is still unanswered is left out. */
export function markCases(set: { cases: Case[]; patterns: SharedPatterns }, stored: readonly Asked[]) {
  const patterns = new Patterns(set.patterns);
  const cases = new Map(set.cases.map((one) => [one.id, one]));
  const calls = stored.flatMap((call) => {
    const expected = cases.get(call.subject);
    const task = expected && tasksOf(expected).find((one) => one === call.task);
    return expected && task ? { ...call, task, expected } : [];
  });
  const marked = calls.flatMap(({ task, expected, repetition, outcome, ...call }): Marked[] => {
    if (outcome === null) return [];
    const text = replyIn(call) ?? call.text ?? "";
    const misses =
      outcome === "ok" ? missesOf(task, expected, call, patterns) : [{ kind: "no_answer", subject: outcome } as const];
    return [{ task, case: expected, repetition, text, misses }];
  });

  const scores: Scores = {};
  for (const task of CASE_TASKS) {
    const ofTask = <One extends { task: string }>(all: One[]) => all.filter((one) => one.task === task);
    scores[task] = scoreOf(ofTask(calls), byCase(valued(ofTask(marked))));
  }
  const tries = grouped(marked, (one) => `${one.repetition} ${one.case.id}`);
  for (const { outcome, repetition, subject } of calls) if (outcome === null) tries.delete(`${repetition} ${subject}`);
  const whole = [...tries.values()].map(valued).map((tasks) => tasks.reduce((a, b) => (b.value < a.value ? b : a)));
  scores.all = scoreOf(calls, byCase(whole));
  return { marked, scores };
}

/** The pass rate of each task in each category, and how many of its repeated cases went both ways. */
export function byCategory(marked: readonly Marked[]) {
  return [...grouped(marked, (one) => `${one.task} ${one.case.category}`).values()].flatMap((all) => {
    const cases = byCase(valued(all));
    const values = Object.values(cases);
    const unsteady = values.filter((value) => value > 0 && value < 1).length;
    return all[0]
      ? { task: all[0].task, category: all[0].case.category, cases: values.length, rate: rateOf({ cases }), unsteady }
      : [];
  });
}
