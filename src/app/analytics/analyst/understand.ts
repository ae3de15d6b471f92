import { meaningOf, objectionTo } from "../../../domain/analyst/meaning.ts";
import type { Meaning } from "../../../domain/analyst/outcome.ts";
import { type Overview, type Planned, planningPrompt } from "../../../domain/prompts/analyst.ts";
import type { Route } from "../../../models/gateway.ts";
import type { AskerData } from "../metrics/measure.ts";
import { categoriesOf } from "../metrics/scope.ts";

export interface Earlier {
  question: string;
  planned: Planned;
}

export async function overviewOf({ db, shops, today }: AskerData): Promise<Overview> {
  const categories = await categoriesOf(db, shops);
  const has = {
    sales: shops.some(({ spans }) => spans.sales),
    returns: shops.some(({ spans }) => spans.returns),
    reviews: shops.some(({ spans }) => spans.messages),
    customers: shops.some(({ hasCustomerIds }) => hasCustomerIds),
    categories: categories.length > 0,
  };
  return { today, shops: shops.map(({ name }) => name), categories, has };
}

/** Asks a model what a question means, and once more if code finds fault with its plan. */
export async function understand(
  route: Route,
  overview: Overview,
  question: string,
  earlier?: Earlier,
): Promise<Meaning> {
  const first = await route(planningPrompt(question, overview, earlier));
  if (!first.ok) return { kind: "failed", cause: first.cause };
  const objection = objectionTo(first.answer, question, overview);
  const mended = objection ? await route(planningPrompt(question, overview, earlier, objection.remark)) : first;
  if (!mended.ok) return { kind: "failed", cause: mended.cause };
  const standing = objection && objectionTo(mended.answer, question, overview);
  if (standing && !standing.doubt) return { kind: "failed", cause: "unusable" };
  const meaning = meaningOf(mended.answer, question);
  // Custom SQL is written from the question's text alone, so a follow-up needs the earlier question too.
  if (meaning.kind === "custom" && earlier) meaning.plan.after = earlier.question;
  return meaning;
}
