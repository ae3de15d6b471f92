import { uniqBy } from "es-toolkit";
import { shareVendor } from "../models/catalogue.ts";
import type { Routes, Task } from "../models/routing.ts";
import { type Comparison, compare } from "./compare.ts";
import { type Candidate, recommend } from "./recommend.ts";

/** A model's score for a task, with today's prompt. */
export interface Tested extends Candidate {
  task: Task;
  runId: number;
  set: { name: string; version: string };
  at: Date;
}

export type Warning =
  | { kind: "no_fallback" }
  | { kind: "same_vendor" | "untested"; model: string }
  | { kind: "worse"; model: string; comparison: Comparison & { simulated: boolean } }
  | { kind: "checks_itself"; model: string };

/** Worth knowing, but not counted among a task's warnings. */
export const isNote = ({ kind }: Warning) => kind === "checks_itself";

/** What the evaluations so far say. Scores are compared only within one version of one set. */
export class Evidence {
  /** The newest first. */
  constructor(private readonly tested: readonly Tested[]) {}

  latest(task: Task, model: string): Tested | undefined {
    return this.tested.find((one) => one.task === task && one.model === model);
  }

  /** On the newest set that both were scored on. */
  compare(task: Task, model: string, against: string) {
    const ofModel = (id: string) => this.tested.filter((one) => one.task === task && one.model === id);
    for (const ours of ofModel(model)) {
      const theirs = ofModel(against).find(({ set }) => set.version === ours.set.version);
      const comparison = theirs && compare(ours.score.cases, theirs.score.cases);
      if (comparison) return { ...comparison, simulated: ours.score.simulated || theirs.score.simulated };
    }
    return undefined;
  }

  /** Uses the newest set on which at least two models were scored, since a single model has no comparison. */
  recommend(task: Task, choosable: (model: string) => boolean) {
    const all = this.tested.filter((one) => one.task === task && choosable(one.model));
    const set = all.find((one) =>
      all.some((other) => other.set.version === one.set.version && other.model !== one.model),
    )?.set;
    const candidates = uniqBy(
      all.filter((one) => one.set.version === set?.version),
      ({ model }) => model,
    );
    const chain = recommend(candidates);
    const simulated = candidates.some(({ score }) => score.simulated);
    return set && chain.length > 0 ? { chain, set, among: candidates.length, simulated } : undefined;
  }

  warnings(task: Task, routes: Routes): Warning[] {
    const [primary, ...fallbacks] = routes[task];
    if (!primary || task === "judge" || task === "analyst") return [];
    const warnings: Warning[] = fallbacks.length === 0 ? [{ kind: "no_fallback" }] : [];
    for (const model of routes[task]) if (!this.latest(task, model)) warnings.push({ kind: "untested", model });
    for (const model of fallbacks) {
      if (shareVendor(model, primary)) warnings.push({ kind: "same_vendor", model });
      const comparison = this.compare(task, model, primary);
      if (comparison?.verdict === "worse") warnings.push({ kind: "worse", model, comparison });
    }
    const writes = task === "verify" ? [routes.reply[0], routes.question[0], routes.rewrite[0]] : [primary];
    const checker = routes.verify[0];
    if (task !== "classify" && checker && writes.includes(checker))
      warnings.push({ kind: "checks_itself", model: checker });
    return warnings;
  }
}
