import type { Meaning, Outcome } from "../../../domain/analyst/outcome.ts";
import type { Definitions } from "../../../domain/metrics/choices.ts";
import type { Route } from "../../../models/gateway.ts";
import { latestSummary } from "../../studies/results.ts";
import type { AskerData } from "../metrics/measure.ts";
import { calculate } from "./calculate.ts";
import { answerBySql } from "./custom.ts";
import { answerBySearch } from "./search.ts";
import { type Earlier, overviewOf, understand } from "./understand.ts";

/** Answers a question from start to finish: the model chooses a plan, and code calculates the result. */
export async function answer(
  route: Route,
  askerData: AskerData,
  question: string,
  saved: Partial<Definitions>,
  earlier?: Earlier,
): Promise<{ meaning?: Meaning; outcome: Outcome }> {
  if (askerData.shops.length === 0) return { outcome: { kind: "refused", refusal: { kind: "no_shops" }, offers: [] } };
  const overview = await overviewOf(askerData);
  const meaning = await understand(route, overview, question, earlier);
  if (meaning.kind === "metric") return { meaning, outcome: await calculate(askerData, meaning.plan, saved) };
  if (meaning.kind === "custom")
    return { meaning, outcome: await answerBySql(route, askerData, overview, meaning.plan, saved) };
  if (meaning.kind === "search") return { meaning, outcome: await answerBySearch(askerData, meaning.plan) };
  if (meaning.kind === "study")
    return {
      meaning,
      outcome: { kind: "studied", summary: await latestSummary(askerData.db, askerData.workspaceId, meaning.of) },
    };
  return { meaning, outcome: meaning };
}
