import { and, eq, type Placeholder, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { placeholdersFor, prepared } from "../../db/prepared.ts";
import { budgets, defaultCeilings } from "../../db/schema/models.ts";
import { workspaces } from "../../db/schema/shops.ts";
import { PURPOSES, type Purpose } from "../../domain/models/budget.ts";
import { fromRoubles } from "../../domain/models/cost.ts";

const DEFAULT_SHARE: Record<Purpose, number> = { replies: 1, studies: 0.2, analyst: 0.2 };

export async function setDefaultCeilings(db: Db, roubles: number, { keep = false } = {}): Promise<void> {
  await db
    .insert(defaultCeilings)
    .values(PURPOSES.map((purpose) => ({ purpose, ceiling: fromRoubles(roubles * DEFAULT_SHARE[purpose]) })))
    .onConflictDoUpdate({
      target: defaultCeilings.purpose,
      set: { ceiling: sql`excluded.ceiling` },
      setWhere: sql`${!keep}`,
    });
}

export const sameMonth = sql`${budgets.monthEndsAt} > now()`;
const ceiling = sql`coalesce(${budgets.ceiling}, ${defaultCeilings.ceiling})`;

/** Columns of `budgets` joined with `default_ceilings`, in nanoroubles. */
export const standing = {
  spent: sql`case when ${sameMonth} then ${budgets.spent} else 0 end`.mapWith(Number),
  cap: sql`least(${budgets.ownCap}, ${ceiling})`.mapWith(Number),
  ceiling: ceiling.mapWith(Number),
};

export const budgetRow = (workspaceId: number | Placeholder, purpose: Purpose | Placeholder) =>
  and(eq(budgets.workspaceId, workspaceId), eq(budgets.purpose, purpose));

const standingOf = prepared((db) =>
  db
    .select(standing)
    .from(defaultCeilings)
    .leftJoin(budgets, budgetRow(sql.placeholder("workspaceId"), sql.placeholder("purpose")))
    .where(eq(defaultCeilings.purpose, sql.placeholder("purpose"))),
);

/** This month's spending, the cap in force and the admin's ceiling, in nanoroubles. */
export async function budgetOf(db: Db, workspaceId: number, purpose: Purpose = "replies") {
  const [found] = await standingOf(db, { workspaceId, purpose });
  if (!found) throw new TypeError("The default ceilings are stored when the service starts, and it never has");
  return found;
}

function endOfMonth(moment: SQL): SQL {
  return sql`(select (date_trunc('month', ${moment} at time zone time_zone) + interval '1 month') at time zone time_zone
    from ${workspaces} where id = ${sql.placeholder("workspaceId")})`;
}

/** Adds the placeholder `spent` to the month's total. The first call of a month starts the total, and its warnings, afresh. */
export function spending(db: Db) {
  // Two days into the new month, or after a move to a time zone further west the few hours between the two zones' month
  // ends would count as a whole month.
  const inNewMonth = sql`greatest(now(), ${budgets.monthEndsAt} + interval '2 days')`;
  return db
    .insert(budgets)
    .values({ ...placeholdersFor(budgets, ["workspaceId", "purpose", "spent"]), monthEndsAt: endOfMonth(sql`now()`) })
    .onConflictDoUpdate({
      target: [budgets.workspaceId, budgets.purpose],
      set: {
        spent: sql`${standing.spent} + excluded.spent`,
        warnedPercent: sql`case when ${sameMonth} then ${budgets.warnedPercent} else 0 end`,
        monthEndsAt: sql`case when ${sameMonth} then ${budgets.monthEndsAt} else ${endOfMonth(inNewMonth)} end`,
      },
    });
}

/** Makes sure that the budget has its row, for this month. */
export async function openBudget(db: Db, workspaceId: number, purpose: Purpose): Promise<void> {
  await spending(db).execute({ workspaceId, purpose, spent: 0 });
}
