import { Counter, collectDefaultMetrics, Gauge, Registry } from "prom-client";
import type { App } from "../../app/app.ts";
import {
  caseFeedStanding,
  feedStanding,
  openAlerts,
  unfinishedCases,
  unfinishedItems,
} from "../../app/operations/monitoring/standing.ts";
import { type followTotals, OUTCOMES, SEND_OUTCOMES, type TotalName } from "../../app/operations/monitoring/totals.ts";
import { CASE_KINDS } from "../../domain/cases/case.ts";
import { TASKS } from "../../domain/models/routing.ts";
import { BEFORE_SENDING, IN_FLIGHT } from "../../domain/replies/lifecycle.ts";
import { TRIAGE_REASONS, VIOLATIONS } from "../../domain/replies/reasons.ts";
import { inTime } from "./in-time.ts";

/** Under Prometheus's default timeout of 10 seconds. */
const READ_MS = 8000;

export interface MetricSources {
  totals: Awaited<ReturnType<typeof followTotals>>;
  checks(): Promise<Record<string, boolean>>;
}

/** Returns a function that answers a scrape. Labels hold only names from the code, and models' ids. */
export function prometheus({ db, log, options }: App, { totals, checks }: MetricSources): () => Promise<Response> {
  const own = new Registry();
  collectDefaultMetrics({ register: own });
  const stored = new Registry();
  const gauge = (name: string, help: string, labelNames: string[] = [], registry = stored) =>
    new Gauge({ name: `otklik_${name}`, help, labelNames, registers: [registry] });
  const counter = (name: string, help: string, ...labelNames: string[]) =>
    new Counter({ name: `otklik_${name}_total`, help, labelNames, registers: [stored] });

  const check = gauge("check", "1 while this check of the process passes.", ["check"], own);
  const items = gauge("unfinished_items", "Reviews and questions whose reply is not settled.", ["state"]);
  const oldest = gauge("oldest_unfinished_seconds", "Since the oldest unfinished item was fetched.", ["state"]);
  const longest = gauge("longest_in_state_seconds", "The longest that an item has been in its state.", ["state"]);
  const feeds = gauge("feeds", "Feeds of reviews or questions, by the result of their last poll.", ["status"]);
  const overdue = gauge("poll_overdue_seconds", "How late the most overdue poll is.");
  const cases = {
    items: gauge("unfinished_cases", "Chats and return claims that are not settled.", ["kind", "state"]),
    longest: gauge("case_longest_in_state_seconds", "The longest that a case has been in its state.", [
      "kind",
      "state",
    ]),
    late: gauge("case_work_overdue_seconds", "How late the most overdue draft, send or read-back is.", [
      "kind",
      "state",
    ]),
    feeds: gauge("case_feeds", "Feeds of chats or claims, by the result of their last poll.", ["kind", "status"]),
    overdue: gauge("case_poll_overdue_seconds", "How late the most overdue poll of chats or claims is.", ["kind"]),
  };
  const alerts = gauge("open_alerts", "Shops with an open alert.", ["topic"]);
  const counters: Record<TotalName, Counter> = {
    outcomes: counter("outcomes", "How replies ended.", "outcome"),
    drafts: counter("drafts", "Drafts, by where they went next.", "next"),
    sends: counter("sends", "Sends to marketplaces.", "outcome"),
    caseSends: counter("case_sends", "Chat messages and decisions on claims that were sent.", "kind", "outcome"),
    gateHits: counter("gate_hits", "Drafts held, by reason.", "reason"),
    calls: counter("model_calls", "Finished model calls.", "task", "model", "outcome"),
    fallbacks: counter("model_fallbacks", "Calls to a model other than the task's primary.", "task"),
    cost: counter("model_cost_roubles", "What model calls cost.", "purpose", "model"),
  };

  /** `increase()` misses the first hit of a series that did not exist before it. */
  function startAtZero(): void {
    stored.resetMetrics();
    for (const state of [...BEFORE_SENDING, ...IN_FLIGHT])
      for (const one of [items, oldest, longest]) one.set({ state }, 0);
    for (const kind of CASE_KINDS) {
      for (const state of [...BEFORE_SENDING, ...IN_FLIGHT])
        for (const one of [cases.items, cases.longest, cases.late]) one.set({ kind, state }, 0);
      for (const outcome of SEND_OUTCOMES) counters.caseSends.inc({ kind, outcome }, 0);
    }
    for (const outcome of OUTCOMES) counters.outcomes.inc({ outcome }, 0);
    for (const outcome of SEND_OUTCOMES) counters.sends.inc({ outcome }, 0);
    for (const reason of [...TRIAGE_REASONS, ...VIOLATIONS]) counters.gateHits.inc({ reason }, 0);
    for (const task of TASKS) counters.fallbacks.inc({ task }, 0);
  }

  async function readStore(): Promise<string> {
    // One query at a time, so that a scrape takes one connection from the workers.
    const [unfinished, standing, openCases, caseStanding, open, sums] = [
      await unfinishedItems(db),
      await feedStanding(db),
      await unfinishedCases(db),
      // Feeds that nobody is meant to poll would look overdue.
      options.pollsCases ? await caseFeedStanding(db) : [],
      await openAlerts(db),
      await totals(),
    ];
    startAtZero();
    for (const { state, ...found } of unfinished) {
      items.set({ state }, found.items);
      oldest.set({ state }, found.oldestSeconds);
      longest.set({ state }, found.longestInStateSeconds);
    }
    feeds.set({ status: "ok" }, standing.all - standing.failing);
    feeds.set({ status: "failing" }, standing.failing);
    overdue.set(standing.overdueSeconds);
    for (const { kind, state, ...found } of openCases) {
      cases.items.set({ kind, state }, found.items);
      cases.longest.set({ kind, state }, found.longestInStateSeconds);
      cases.late.set({ kind, state }, found.overdueSeconds);
    }
    for (const { kind, all, failing, overdueSeconds } of caseStanding) {
      cases.feeds.set({ kind, status: "ok" }, all - failing);
      cases.feeds.set({ kind, status: "failing" }, failing);
      cases.overdue.set({ kind }, overdueSeconds);
    }
    for (const { topic, shops } of open) alerts.set({ topic }, shops);
    for (const { name, labels, value } of sums) counters[name].inc(labels, value);
    return stored.metrics();
  }
  const read = inTime(READ_MS, () =>
    readStore().catch((err) => void log.warn({ err }, "the metrics could not be read")),
  );

  return async () => {
    // While the store is down its metrics are left out, since stale values would look current.
    const [figures, passing] = await Promise.all([read(), checks()]);
    for (const [name, ok] of Object.entries({ ...passing, metrics: figures !== undefined }))
      check.set({ check: name }, Number(ok));
    return new Response(`${await own.metrics()}\n${figures ?? ""}`, { headers: { "content-type": own.contentType } });
  };
}
