import { and, count, eq, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { caseEvents, cases } from "../../../db/schema/cases.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { auditEvents, revisions } from "../../../db/schema/replies.ts";
import type { State } from "../../../domain/replies/lifecycle.ts";
import { MODE_REASONS, type Reason } from "../../../domain/replies/reasons.ts";
import { follow, type Share } from "./follow.ts";

/** Ids are not committed in order, but no transaction lasts this long. */
const EVENTS_SETTLE_SECONDS = 60;
/** Longer than a call may take, so one that is still open by then has lost its worker. */
const CALLS_SETTLE_SECONDS = 20 * 60;

export const OUTCOMES: readonly State[] = [
  "published",
  "dismissed",
  "answered_elsewhere",
  "withdrawn",
  "needs_attention",
];
export const SEND_OUTCOMES = ["accepted", "refused", "not_sent", "unknown"] as const;

export type TotalName = "outcomes" | "drafts" | "sends" | "caseSends" | "gateHits" | "calls" | "fallbacks" | "cost";
type Total = Share<TotalName>;

async function readEvents(db: Db, rows: SQL | undefined): Promise<Total[]> {
  const { event, state } = auditEvents;
  const events = await db.select({ event, state, value: count() }).from(auditEvents).where(rows).groupBy(event, state);
  const totals: Total[] = [];
  for (const { event, state, value } of events) {
    const send = SEND_OUTCOMES.find((outcome) => event === `send_${outcome}`);
    if (send) totals.push({ name: "sends", labels: { outcome: send }, value });
    if (event === "drafted") totals.push({ name: "drafts", labels: { next: state }, value });
    // A snooze leaves the state as it was, and a dropped correction returns to an outcome that was counted.
    if (OUTCOMES.includes(state) && event !== "snoozed" && event !== "correction_dropped")
      totals.push({ name: "outcomes", labels: { outcome: state }, value });
  }
  return [...totals, ...(await readGateHits(db, rows))];
}

/** Only a flag's kind leaves the store: its quote holds a buyer's words. */
async function readGateHits(db: Db, rows: SQL | undefined): Promise<Total[]> {
  const flags = db
    .selectDistinct({ reason: sql<Reason>`jsonb_array_elements(${revisions.flags}) ->> 'kind'`.as("reason") })
    .from(revisions)
    .where(and(eq(revisions.replyId, auditEvents.replyId), eq(revisions.number, auditEvents.revision)))
    .as("found");
  const hits = await db
    .select({ reason: flags.reason, value: count() })
    .from(auditEvents)
    .crossJoinLateral(flags)
    .where(and(rows, eq(auditEvents.event, "drafted")))
    .groupBy(flags.reason);
  return hits
    .filter(({ reason }) => !MODE_REASONS.includes(reason))
    .map(({ reason, value }) => ({ name: "gateHits", labels: { reason }, value }));
}

async function readCaseSends(db: Db, rows: SQL | undefined): Promise<Total[]> {
  const events = await db
    .select({ kind: cases.kind, event: caseEvents.event, value: count() })
    .from(caseEvents)
    .innerJoin(cases, eq(cases.id, caseEvents.caseId))
    .where(rows)
    .groupBy(cases.kind, caseEvents.event);
  return events.flatMap(({ kind, event, value }): Total[] => {
    const outcome = SEND_OUTCOMES.find((one) => event === `send_${one}`);
    return outcome ? [{ name: "caseSends", labels: { kind, outcome }, value }] : [];
  });
}

async function readCalls(db: Db, rows: SQL | undefined, settled: boolean): Promise<Total[]> {
  const { purpose, task, model, outcome, fallback, costNanoroubles } = modelCalls;
  const calls = await db
    .select({
      purpose,
      task,
      model,
      outcome,
      fallback,
      value: count(),
      cost: sql`sum(${costNanoroubles})`.mapWith(Number),
    })
    .from(modelCalls)
    .where(rows)
    .groupBy(purpose, task, model, outcome, fallback);
  return calls
    .filter(({ outcome }) => settled || outcome !== "started")
    .flatMap(({ purpose, task, model, outcome, fallback, value, cost }): Total[] => [
      { name: "calls", labels: { task, model, outcome: outcome === "started" ? "abandoned" : outcome }, value },
      { name: "fallbacks", labels: { task }, value: fallback ? value : 0 },
      { name: "cost", labels: { purpose, model }, value: cost / 1e9 },
    ]);
}

/** What the whole installation does from now on, read from the audit trail and the ledger. */
export async function followTotals(db: Db): Promise<() => Promise<Total[]>> {
  const events = await follow(db, auditEvents, EVENTS_SETTLE_SECONDS, readEvents);
  const calls = await follow(db, modelCalls, CALLS_SETTLE_SECONDS, readCalls);
  const caseSends = await follow(db, caseEvents, EVENTS_SETTLE_SECONDS, readCaseSends);
  return async () => [...(await events()), ...(await caseSends()), ...(await calls())];
}
