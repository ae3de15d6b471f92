import { and, asc, eq, gt, inArray, isNull, not, or, sql } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../../db/database.ts";
import { applyToAll } from "../../../db/queries/apply-to-all.ts";
import { withPerson } from "../../../db/queries/queue.ts";
import { currentRevision } from "../../../db/queries/replies.ts";
import { budgets, defaultCeilings } from "../../../db/schema/models.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { shops, workspaces } from "../../../db/schema/shops.ts";
import { PURPOSES, type Purpose, WARNING_PERCENT } from "../../../domain/models/budget.ts";
import { peopleWho } from "../../access/rights.ts";
import { mutation, query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { withColleague } from "../../inbox/queue.ts";
import { budgetOf, budgetRow, openBudget, sameMonth, standing } from "../../models/spending.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import { OUTDATED } from "../../seen.ts";

export const CAP_NEAR = defineNotice("cap", z.object({ purpose: z.enum(PURPOSES), spent: z.int(), cap: z.int() }));
export const CAP_REOPENED = defineNotice("capReopened", z.object({}));

/** The condition on `replies` for those that wait because of the cap, and that no person has worded. */
function heldByCap(db: Db, workspaceId: number) {
  const ownShops = db
    .select({ id: shops.id })
    .from(shops)
    .where(and(eq(shops.workspaceId, workspaceId), isNull(shops.deletedBy)));
  const unwritten = sql`exists (select from ${revisions} where ${currentRevision}
    and ${revisions.flags} @> '[{"kind": "over_budget"}]' and not ${revisions.fromPerson})`;
  return and(inArray(replies.shopId, ownShops), withPerson, unwritten);
}

async function budgetsIn({ db }: App, workspaceId: number) {
  const of = (purpose: Purpose) => budgetOf(db, workspaceId, purpose);
  const [forReplies, studies, analyst] = await Promise.all([of("replies"), of("studies"), of("analyst")]);
  const held = await db.$count(replies, heldByCap(db, workspaceId));
  return { byPurpose: { replies: forReplies, studies, analyst }, held, mayDraft: forReplies.spent < forReplies.cap };
}
export type Budgets = Awaited<ReturnType<typeof budgetsIn>>;

export const ownBudgets = query("manage", (app, by) => budgetsIn(app, by.workspaceId));

export const workspaceBudgets = query(
  "admin",
  async (app, _, workspaceId: number) => (await budgetsIn(app, workspaceId)).byPurpose,
);

/** The installation's ceilings, and the budgets of the workspaces that follow the one with this id. In nanoroubles. */
export const listCeilings = query("admin", async ({ db }, _, after: number, most: number) => {
  const { id, name, isDefault } = workspaces;
  const { purpose } = defaultCeilings;
  const listed = await db
    .select({ id, name, isDefault })
    .from(workspaces)
    .where(gt(id, after))
    .orderBy(asc(id))
    .limit(most);
  const rows = await db
    .select({ id, purpose, ...standing })
    .from(workspaces)
    .crossJoin(defaultCeilings)
    .leftJoin(budgets, and(eq(budgets.workspaceId, id), eq(budgets.purpose, purpose)))
    .where(
      inArray(
        id,
        listed.map((one) => one.id),
      ),
    );
  const inOrder = <Row extends { purpose: Purpose }>(some: Row[]) =>
    some.toSorted((a, b) => PURPOSES.indexOf(a.purpose) - PURPOSES.indexOf(b.purpose));
  return {
    defaults: inOrder(await db.select().from(defaultCeilings)),
    workspaces: listed.map((one) => ({ ...one, budgets: inOrder(rows.filter((row) => row.id === one.id)) })),
  };
});

/** In nanoroubles. Returns false, and changes nothing, for a cap above the admin's ceiling. */
export const setCap = mutation("manage", async ({ db }, { workspaceId }, purpose: Purpose, ownCap: number) => {
  await openBudget(db, workspaceId, purpose);
  if (ownCap > (await budgetOf(db, workspaceId, purpose)).ceiling) return false;
  // The owner is about to see the offer to draft, and needs no notice of it too.
  const stopped = sql`${budgets.stopped} and ${budgets.spent} >= ${ownCap}`;
  await db.update(budgets).set({ ownCap, stopped }).where(budgetRow(workspaceId, purpose));
  return true;
});

/** In nanoroubles. An owner's higher cap is kept, and counts again if the ceiling goes back up. */
export const setCeiling = mutation(
  "admin",
  async ({ db }, _, workspaceId: number, purpose: Purpose, ceiling: number) => {
    await openBudget(db, workspaceId, purpose);
    await db.update(budgets).set({ ceiling }).where(budgetRow(workspaceId, purpose));
  },
);

/**
 * Sends what the cap held back through drafting again. Returns how many, or undefined while the cap is still reached.
 * `offered` is the number that was shown, and no more than that are paid for.
 */
export const draftHeld = mutation("manage", async ({ db }, { member: owner }, offered: number) => {
  const { spent, cap } = await budgetOf(db, owner.workspaceId);
  if (spent >= cap) return undefined;
  if ((await db.$count(replies, heldByCap(db, owner.workspaceId))) > offered) return OUTDATED;
  const free = and(heldByCap(db, owner.workspaceId), not(withColleague(db, owner.id)));
  return applyToAll(db, free, "settings_changed", owner);
});

/** Tells owners that a cap is near or reached, each once for a month and a cap, and that there is room again. */
export function checkCaps({ db }: App): Promise<void> {
  const { spent, cap } = standing;
  const reached = sql<boolean>`(${spent} >= ${cap})`;
  const percent = sql<number>`case when not ${sameMonth} then 0 when ${reached} then 100
    when ${spent} * 100 >= ${cap} * ${WARNING_PERCENT} then ${WARNING_PERCENT}::int else 0 end`;
  const untold = sql<boolean>`(${percent} > case when ${budgets.warnedCap} = ${cap} then ${budgets.warnedPercent} else 0 end)`;
  return db.transaction(async (tx) => {
    const changed = await tx
      .select({ budget: budgets, spent, cap, reached, percent, untold })
      .from(budgets)
      .innerJoin(defaultCeilings, eq(defaultCeilings.purpose, budgets.purpose))
      .where(or(untold, sql`${budgets.stopped} <> ${reached}`))
      .for("no key update", { of: budgets });

    for (const { budget, ...now } of changed) {
      const { workspaceId, purpose } = budget;
      const owners = await peopleWho(tx, "manage", { workspaceId });
      if (budget.stopped && !now.reached && purpose === "replies") await notify(tx, owners, CAP_REOPENED, {});
      if (now.untold) {
        // The key keeps a cap that is changed and changed back from being announced twice.
        const key = [purpose, budget.monthEndsAt.toISOString(), now.cap, now.percent].join(" ");
        await notify(tx, owners, CAP_NEAR, { purpose, spent: now.spent, cap: now.cap }, key);
      }
      await tx
        .update(budgets)
        .set({ stopped: now.reached, ...(now.untold && { warnedPercent: now.percent, warnedCap: now.cap }) })
        .where(budgetRow(workspaceId, purpose));
    }
  });
}
