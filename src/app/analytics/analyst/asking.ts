import { and, desc, eq, isNotNull, lt, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { inSeconds } from "../../../db/database.ts";
import type { Ask } from "../../../db/schema/analyst.ts";
import { asks } from "../../../db/schema/analyst.ts";
import { shops } from "../../../db/schema/shops.ts";
import { LONGEST_QUESTION } from "../../../domain/analyst/outcome.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { DAY } from "../../../domain/time.ts";
import { Forbidden } from "../../access/actor.ts";
import type { Caller } from "../../access/caller.ts";
import { mutation, procedure, query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { workspaceRoute } from "../../models/workspace-route.ts";
import { answerAsk, answerQuestion, askedBy, askerDataOf, payerOf, shopIdsIn } from "./asks.ts";
import { savedDefinitions } from "./definitions.ts";

const KEPT_SECONDS = 30 * DAY;
/** Well above a person's pace. Each costs a model call or a scan of sales. */
const RATE = { asks: 60, seconds: 600 };

async function overRate({ counters }: App, { personId }: Caller): Promise<boolean> {
  return personId !== null && (await counters.add(`asks:${personId}`, RATE.seconds)).count > RATE.asks;
}

async function saveAsk(
  db: Db,
  { workspaceId, personId }: Caller,
  values: Pick<Ask, "question"> & Partial<Ask>,
): Promise<Ask> {
  await db.delete(asks).where(and(eq(asks.workspaceId, workspaceId), lt(asks.createdAt, inSeconds(-KEPT_SECONDS))));
  const [ask] = await db
    .insert(asks)
    .values({ workspaceId, personId, ...values })
    .returning();
  if (!ask) throw new TypeError("The insert returned no row");
  return ask;
}

/** A worker answers it, and the person then gets the notice `ANSWERED`. */
export const askAnalyst = mutation("analyse", async (app, by, question: string) => {
  if (question.length > LONGEST_QUESTION) return "too_long";
  if (await overRate(app, by)) return "too_many";
  app.wake("ask", (await saveAsk(app.db, by, { question })).id);
  return "asked";
});

/** Answers in this process. */
export const askAndWait = procedure("operate", async (app, by, question: string, options: { followUp: boolean }) =>
  answerAsk(app, await saveAsk(app.db, by, { question }), options),
);

/** The role is checked again, since it may have changed while the model answered. */
const saveAnswered = mutation("analyse", ({ db }, by, values: Parameters<typeof saveAsk>[2]) =>
  saveAsk(db, by, values),
);

/** Answers in this process, for a person who waits. It is stored only with its outcome, so no worker takes it or sends a notice. */
export const askNow = procedure("analyse", async (app, by, question: string, options: { followUp: boolean }) => {
  if (question.length > LONGEST_QUESTION) return "too_long";
  if (await overRate(app, by)) return "too_many";
  const { workspaceId, personId } = by;
  const route = await workspaceRoute(app, payerOf(by));
  const answered = await answerQuestion(app, route, { workspaceId, personId, question }, options.followUp);
  return saveAnswered(app, by, { question, ...answered });
});

/** A person's own, and only while every shop that it tells of is still theirs. */
function readableBy(by: Caller) {
  const theirs = sql`array(select ${shops.id} from ${shops} where ${by.shops("analyse")})`;
  return and(askedBy(by), sql`${asks.shopIds} <@ ${theirs}`);
}

export const findAsk = query("analyse", async ({ db }, by, id: number) => {
  const [ask] = await db
    .select()
    .from(asks)
    .where(and(eq(asks.id, id), readableBy(by)));
  return ask;
});

/** Those that have an outcome, the newest first. */
export const listAsks = query("analyse", ({ db }, by, limit: number, beforeId?: number) =>
  db
    .select()
    .from(asks)
    .where(and(readableBy(by), isNotNull(asks.outcome), beforeId === undefined ? undefined : lt(asks.id, beforeId)))
    .orderBy(desc(asks.id))
    .limit(limit),
);

/** Calculates a plan with no model, as a new ask or in place of an earlier one's outcome. */
export const calculateAsk = procedure("analyse", async (app, by, plan: MetricPlan, askId?: number) => {
  const { db } = app;
  if (askId !== undefined && !(await findAsk(app, by, askId))) throw new Forbidden();
  if (await overRate(app, by)) return "too_many";
  const askerData = await askerDataOf(db, by);
  const { calculate } = await import("./calculate.ts");
  const outcome = await calculate(askerData, plan, await savedDefinitions(db, by.workspaceId));
  const values = { meaning: { kind: "metric", plan } as const, outcome, shopIds: shopIdsIn(askerData) };
  if (askId === undefined) return saveAsk(db, by, { question: "", ...values });
  const [stored] = await db.update(asks).set(values).where(eq(asks.id, askId)).returning();
  if (!stored) throw new Forbidden();
  return stored;
});
