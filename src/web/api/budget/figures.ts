import { z } from "@hono/zod-openapi";
import type { Costs, CostView } from "../../../app/models/costs.ts";
import { LARGEST_BUDGET_ROUBLES } from "../../../domain/models/budget.ts";
import { toRoubles } from "../../../domain/models/cost.ts";
import type { Messages } from "../../../wording/messages.ts";
import { costDoubts, costName } from "../../../wording/models.ts";
import { roubles, smallRoubles } from "../../../wording/numbers.ts";

export const moneySchema = z
  .object({ roubles: z.number(), text: z.string().describe("As people read it, in the request's language") })
  .openapi("Money");
export type Money = z.infer<typeof moneySchema>;

export const money = (t: Messages, nanoroubles: number): Money => ({
  roubles: toRoubles(nanoroubles),
  text: roubles(t, nanoroubles),
});

/** For a price that kopecks would hide. */
export const smallMoney = (t: Messages, amount: number): Money => ({ roubles: amount, text: smallRoubles(t, amount) });

export const roublesField = z.number().min(0).max(LARGEST_BUDGET_ROUBLES);

const costRowSchema = z
  .object({
    name: z.string(),
    cost: moneySchema,
    calls: z.int(),
    per_call: moneySchema,
    estimated: z.boolean().describe("Some calls were costed by the length of their texts"),
  })
  .openapi("CostRow");
export type CostRow = z.infer<typeof costRowSchema>;

export const costRowsSchema = z.array(costRowSchema).describe("The dearest first");

export const spendingSchema = z.object({
  cost: moneySchema,
  calls: z.int(),
  simulated: z.boolean().describe("A stand-in answered some of the calls"),
  doubts: z.array(z.string()).describe("Why the true cost may differ"),
  by_task: costRowsSchema,
  by_shop: costRowsSchema,
});
export type Spending = z.infer<typeof spendingSchema>;

export function costRows(t: Messages, costs: Costs, view: CostView): CostRow[] {
  return costs[view].map(({ name, cost, calls, estimatedCalls }) => ({
    name: costName(t, view, name),
    cost: money(t, cost),
    calls,
    per_call: smallMoney(t, toRoubles(cost / calls)),
    estimated: estimatedCalls > 0,
  }));
}

export function asSpending(t: Messages, costs: Costs): Spending {
  return {
    cost: money(t, costs.cost),
    calls: costs.calls,
    simulated: costs.simulated,
    doubts: costDoubts(t, costs),
    by_task: costRows(t, costs, "task"),
    by_shop: costRows(t, costs, "shop"),
  };
}
