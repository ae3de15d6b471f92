import { range, uniqBy } from "es-toolkit";
import type { ModelRequest, Outcome } from "../models/calls.ts";
import { chanceFrom, shuffled } from "./order/chance.ts";
import { orderRuns } from "./order/plan.ts";
import type { Protocol, System } from "./protocol.ts";

export interface PlannedRun {
  system: string;
  /** The query's id, or the order run's subject. */
  subject: string;
  /** From 1. In an order test, the round. */
  repetition: number;
  request: ModelRequest;
}

function requestFor(protocol: Protocol, { provider, web_search: web }: System, prompt: string): ModelRequest {
  const search = web && {
    engine: web.engine,
    maxSearches: web.max_searches,
    maxResults: web.max_results,
    country: web.country,
  };
  return {
    task: protocol.kind,
    messages: [{ role: "user", content: prompt }],
    maxTokens: protocol.max_output_tokens,
    pin: { provider, search },
  };
}

/** Every run, in the order to send. */
export function plannedRuns(protocol: Protocol): PlannedRun[] {
  const ofEach = (subject: string, repetition: number, prompt: string) =>
    protocol.systems.map((system) => ({
      system: system.name,
      subject,
      repetition,
      request: requestFor(protocol, system, prompt),
    }));
  if (protocol.kind === "order")
    return orderRuns(protocol, protocol.seed).flatMap(({ subject, round, prompt }) => ofEach(subject, round, prompt));
  const runs = protocol.queries.flatMap(({ id, text, repetitions }) =>
    range(1, repetitions + 1).flatMap((repetition) => ofEach(id, repetition, text)),
  );
  return shuffled(runs, chanceFrom(protocol.seed));
}

/** A canary repeats each system's first request, so its cost is typical. Repetition 0 is reserved for canaries. */
export function canariesOf(runs: readonly PlannedRun[]): PlannedRun[] {
  return uniqBy(runs, ({ system }) => system).map((run) => ({ ...run, repetition: 0 }));
}

/** Only `valid` answers count. `refused` is a safety filter's doing, and `rejected` a request turned down as faulty. */
const RUN_STATUSES = ["valid", "pending", "cut_off", "empty", "wrong_model", "refused", "rejected"] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

const STATUS_OF: Partial<Record<Outcome, RunStatus>> = {
  ok: "valid",
  cut_off: "cut_off",
  empty: "empty",
  wrong_model: "wrong_model",
  refusal: "refused",
};

export function statusOf(outcome: Outcome | null): RunStatus {
  return outcome === null ? "pending" : (STATUS_OF[outcome] ?? "rejected");
}
