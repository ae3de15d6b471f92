import type { Meaning, Outcome } from "../../domain/analyst/outcome.ts";
import type { Definitions } from "../../domain/metrics/choices.ts";
import type { Route } from "../../models/gateway.ts";
import type { Ground } from "../metrics/measure.ts";
import { latestSummary } from "../studies/results.ts";
import { calculate } from "./calculate.ts";
import { answerBySql } from "./custom.ts";
import { type Earlier, overviewOf, understand } from "./understand.ts";

/** A question's whole way. The model chooses, and code calculates. */
export async function answer(
  route: Route,
  ground: Ground,
  question: string,
  saved: Partial<Definitions>,
  earlier?: Earlier,
): Promise<{ meaning?: Meaning; outcome: Outcome }> {
  if (ground.shops.length === 0) return { outcome: { kind: "refused", refusal: { kind: "no_shops" }, offers: [] } };
  const overview = await overviewOf(ground);
  const meaning = await understand(route, overview, question, earlier);
  if (meaning.kind === "metric") return { meaning, outcome: await calculate(ground, meaning.plan, saved) };
  if (meaning.kind === "custom")
    return { meaning, outcome: await answerBySql(route, ground, overview, meaning.plan, saved) };
  if (meaning.kind === "study")
    return {
      meaning,
      outcome: { kind: "studied", summary: await latestSummary(ground.db, ground.workspaceId, meaning.of) },
    };
  return { meaning, outcome: meaning };
}
