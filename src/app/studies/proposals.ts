import { setImmediate as yieldTurn } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { studyReadings } from "../../db/schema/study-decisions.ts";
import { isHeldOut } from "../../domain/studies/decisions.ts";
import { proposeOutcome } from "../../domain/studies/order/outcome.ts";
import { orderRuns } from "../../domain/studies/order/plan.ts";
import type { Protocol } from "../../domain/studies/protocol.ts";
import { propose } from "../../domain/studies/visibility/propose.ts";
import type { App } from "../app.ts";
import { answersOf, type StudyAnswer } from "./answers.ts";
import type { Study } from "./studies.ts";

/** The order of the cards in each of an order test's shifts. */
export function ordersOf(protocol: Protocol): Map<string, string[]> {
  return new Map(
    protocol.kind === "order"
      ? orderRuns({ ...protocol, rounds: 1 }, protocol.seed).map(({ subject, order }) => [subject, order])
      : [],
  );
}

function read(protocol: Protocol, answer: StudyAnswer, orders: Map<string, string[]>) {
  if (protocol.kind === "order") {
    const outcome = proposeOutcome(protocol, answer.text, orders.get(answer.subject));
    const offer = outcome.outcome === "choice" || outcome.outcome === "violation" ? outcome.offer : null;
    return { spans: [], outcome, proposals: [{ item: "", verdict: outcome.outcome, rank: null, offer }] };
  }
  const { spans, units } = propose({ ...answer, query: answer.subject }, protocol.brands);
  return {
    spans,
    proposals: units.map(({ brand, role, rank }) => ({ item: brand, verdict: role, rank, offer: null })),
  };
}

/** Reads each valid answer that has not been read. Called whenever a collection ends or stops, and again after a crash. */
export async function proposeFor({ db }: Pick<App, "db">, study: Study): Promise<void> {
  const stored = await db
    .select({ run: studyReadings.run })
    .from(studyReadings)
    .where(eq(studyReadings.studyId, study.id));
  const done = new Set(stored.map(({ run }) => run));
  const orders = ordersOf(study.protocol);
  const unread = (await answersOf(db, study)).filter(({ key, status }) => status === "valid" && !done.has(key));
  for (const batch of chunk(unread, 20)) {
    const rows = batch.map((answer) => ({
      studyId: study.id,
      run: answer.key,
      heldOut: isHeldOut(answer.key),
      ...read(study.protocol, answer, orders),
    }));
    await db.insert(studyReadings).values(rows).onConflictDoNothing();
    await yieldTurn();
  }
}
