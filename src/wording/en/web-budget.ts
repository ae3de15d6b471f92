import type { webBudget as ru } from "../ru/web-budget.ts";

export const webBudget: typeof ru = {
  month: "Spent on models this month",
  levels: { near: "Nearly spent", reached: "Reached" },
  change: "Change",
  amount: "Roubles a month",
  save: "Save",
  badAmount: (most) => `Give an amount in roubles from 0 to ${most}, such as 3000.`,
  held: "Waiting with no draft",
  raiseFirst: "Raise the cap on replies, and I will offer to draft them. You can answer them yourself now.",
  spending: "Where the money went",
  notEvaluations: "Evaluations of models are not paid from this budget, and are not here.",
  nothingSpent: "No model has been called.",
  simulated: "A stand-in gave some of the answers, so these sums are not real.",
  columns: { task: "Task", model: "Model", shop: "Shop", cost: "Cost", calls: "Calls", each: "A call" },
  ceilings: {
    about: "Owners choose their own caps, up to a ceiling. Only admins see this.",
    defaults: (ceilings) => `By default: ${ceilings}. These come from the server's setting MONTHLY_BUDGET_ROUBLES.`,
    spent: (spent) => `spent ${spent}`,
    cap: (cap) => `cap ${cap}`,
  },
};
