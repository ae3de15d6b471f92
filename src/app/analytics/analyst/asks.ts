import { and, desc, eq, gt, isNotNull, isNull, lt } from "drizzle-orm";
import { z } from "zod";
import { type Db, inSeconds } from "../../../db/database.ts";
import { type Ask, asks } from "../../../db/schema/analyst.ts";
import { shops, workspaces } from "../../../db/schema/shops.ts";
import { asPlanned } from "../../../domain/analyst/meaning.ts";
import type { Meaning, Outcome } from "../../../domain/analyst/outcome.ts";
import { dayIn } from "../../../domain/days.ts";
import { HOUR } from "../../../domain/time.ts";
import type { Route } from "../../../models/gateway.ts";
import { shopsOf } from "../../access/rights.ts";
import type { App } from "../../app.ts";
import { receiptedRoute } from "../../models/receipts.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import type { Work } from "../../work.ts";
import type { AskerData } from "../metrics/measure.ts";
import { describeShops } from "../metrics/scope.ts";
import { savedDefinitions } from "./definitions.ts";
import type { Earlier } from "./understand.ts";

export type { Ask };

export const ANSWERED = defineNotice("answer", z.object({ askId: z.int() }), { urgent: true });

const FOLLOW_UP_SECONDS = 2 * HOUR;

/** With no person, it is the command line, which sees the whole workspace. */
type Asker = Pick<Ask, "workspaceId" | "personId">;

export const askedBy = ({ workspaceId, personId }: Asker) =>
  and(eq(asks.workspaceId, workspaceId), personId === null ? isNull(asks.personId) : eq(asks.personId, personId));

/** Read for every answer, so that losing access to a shop takes effect at once. */
export async function askerDataOf(db: Db, { workspaceId, personId }: Asker, now = new Date()): Promise<AskerData> {
  const rows = await db
    .select()
    .from(shops)
    .innerJoin(workspaces, eq(workspaces.id, shops.workspaceId))
    .where(
      and(
        eq(shops.workspaceId, workspaceId),
        personId === null ? isNull(shops.deletedBy) : shopsOf(personId, "analyse"),
      ),
    )
    .orderBy(shops.id);
  const today = dayIn(rows[0]?.workspaces.timeZone ?? "UTC", now);
  return {
    db,
    workspaceId,
    today,
    shops: await describeShops(
      db,
      rows.map((row) => row.shops),
      now,
    ),
  };
}

/** What a follow-up starts from. */
export function earlierOf(question: string, meaning: Meaning | null | undefined): Earlier | undefined {
  if (meaning?.kind === "metric") return { question, planned: asPlanned(meaning.plan) };
  if (meaning?.kind === "custom") return { question, planned: asPlanned(meaning.plan, "sql") };
  if (meaning?.kind === "search") return { question, planned: asPlanned(meaning.plan, "search") };
  const [offer] = meaning?.kind === "clarify" ? meaning.offers : [];
  return offer && { question, planned: asPlanned({ ...offer, period: undefined }) };
}

/** A question that is not stored yet has no id, and comes after all the others. */
type Question = Asker & Pick<Ask, "question"> & { id?: number };

async function lastOf(db: Db, ask: Question): Promise<Earlier | undefined> {
  const recent = and(
    askedBy(ask),
    ask.id === undefined ? undefined : lt(asks.id, ask.id),
    gt(asks.createdAt, inSeconds(-FOLLOW_UP_SECONDS)),
    isNotNull(asks.meaning),
  );
  const [last] = await db.select().from(asks).where(recent).orderBy(desc(asks.id)).limit(1);
  return last && earlierOf(last.question, last.meaning);
}

export const shopIdsIn = (askerData: AskerData) => askerData.shops.map(({ id }) => id);

export const payerOf = ({ workspaceId }: Asker) => ({ workspaceId, purpose: "analyst" }) as const;

/** Answers a question, and stores nothing. */
export async function answerQuestion(app: App, route: Route, ask: Question, followUp: boolean) {
  // Imported lazily: every worker polls for asks, but most never get one.
  const { answer } = await import("./answer.ts");
  const { db } = app;
  const [askerData, saved, earlier] = await Promise.all([
    askerDataOf(db, ask),
    savedDefinitions(db, ask.workspaceId),
    followUp ? lastOf(db, ask) : undefined,
  ]);
  const { meaning = null, outcome } = await answer(route, askerData, ask.question, saved, earlier).catch((err) => {
    if (app.stopping.aborted) throw err;
    // A fault must reach the asker, and not be tried at every sweep.
    app.log.error({ askId: ask.id, err }, "a question could not be answered");
    return { meaning: undefined, outcome: { kind: "failed", cause: "error" } as const };
  });
  return { meaning, outcome, shopIds: shopIdsIn(askerData) };
}

export async function answerAsk(app: App, ask: Ask, { followUp = true } = {}): Promise<Ask & { outcome: Outcome }> {
  const { db } = app;
  const row = eq(asks.id, ask.id);
  const route = await receiptedRoute(app, payerOf(ask), ask.receipts, (paid) => db.update(asks).set(paid).where(row));
  const ending = { ...(await answerQuestion(app, route, ask, followUp)), receipts: null };
  await db.transaction(async (tx) => {
    const [ended] = await tx
      .update(asks)
      .set(ending)
      .where(and(row, isNull(asks.outcome)))
      .returning();
    if (ended?.personId) await notify(tx, [ended.personId], ANSWERED, { askId: ask.id });
  });
  return { ...ask, ...ending };
}

const due = and(isNull(asks.outcome), isNotNull(asks.personId));

export function askWork(app: App): Work {
  return {
    queue: "ask",
    concurrency: 2,
    everySeconds: 5,
    due: () => app.db.select({ id: asks.id }).from(asks).where(due),
    async run(id) {
      const [ask] = await app.db
        .select()
        .from(asks)
        .where(and(eq(asks.id, id), due));
      if (ask) await answerAsk(app, ask);
    },
  };
}
