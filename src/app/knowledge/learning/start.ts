// The price of learning from a shop's past answers, and the yes to it.

import { and, eq } from "drizzle-orm";
import { type Db, NOW } from "../../../db/database.ts";
import { learningRuns, proposals } from "../../../db/schema/learning.ts";
import { priceOf } from "../../../domain/learning/plan.ts";
import { fromRoubles } from "../../../domain/models/cost.ts";
import { shopMutation, shopQuery } from "../../access/use-case.ts";
import { loadChains } from "../../models/routes.ts";
import { budgetOf } from "../../models/spending.ts";
import { unreadGroups } from "./past-answers.ts";

/** Prices are stated in whole kopecks, rounded up. */
export const KOPECK = fromRoubles(0.01);
/** A quote reads all of a shop's answers. */
const MOST_QUOTES = { count: 10, seconds: 600 };

async function latestRun(db: Db, shopId: number) {
  const [run] = await db.select().from(learningRuns).where(eq(learningRuns.shopId, shopId));
  return run;
}

async function budgetLeft(db: Db, workspaceId: number): Promise<number> {
  const { spent, cap } = await budgetOf(db, workspaceId);
  return Math.max(cap - spent, 0);
}

/** The shop's latest run, and how many proposals wait. */
export const learningOf = shopQuery("decide", async ({ db }, by, shop) => ({
  shop: { id: shop.id, name: shop.name },
  run: await latestRun(db, shop.id),
  waiting: await db.$count(proposals, and(eq(proposals.shopId, shop.id), eq(proposals.state, "waiting"))),
  mayStart: by.may("manage"),
}));

export type LearningState = Awaited<ReturnType<typeof learningOf>>;

/** What a run would read and cost. It calls no model. */
export const quoteLearning = shopQuery("manage", async (app, _, shop) => {
  const run = await latestRun(app.db, shop.id);
  if (run?.dueAt) return { refused: "running" } as const;
  const [model] = (await loadChains(app)).question;
  if (!model) return { refused: "no_model" } as const;
  const { count } = await app.counters.add(`learning-quotes:${shop.id}`, MOST_QUOTES.seconds);
  if (count > MOST_QUOTES.count) return { refused: "too_often" } as const;
  const { groups, ...counts } = await unreadGroups(app.db, shop, app.stopping);
  return {
    ...counts,
    groups: groups.length,
    price: Math.ceil(priceOf(groups, model.price) / KOPECK) * KOPECK,
    budgetLeft: await budgetLeft(app.db, shop.workspaceId),
    round: run?.round ?? 0,
  };
});
export type Quote = Exclude<Awaited<ReturnType<typeof quoteLearning>>, { refused: string }>;

/** Says yes to a quote. */
export const startLearning = shopMutation(
  "manage",
  async ({ db, wake }, by, shop, { round, price }: { round: number; price: number }) => {
    const run = await latestRun(db, shop.id);
    if (run?.dueAt) return { refused: "running" } as const;
    if ((run?.round ?? 0) !== round) return { refused: "stale" } as const;
    if (price > (await budgetLeft(db, shop.workspaceId))) return { refused: "over_budget" } as const;
    await db.delete(learningRuns).where(eq(learningRuns.shopId, shop.id));
    await db
      .insert(learningRuns)
      .values({ shopId: shop.id, round: round + 1, personId: by.personId, price, dueAt: NOW });
    wake("learn", shop.id);
    return {};
  },
);
