import { costOf } from "../../domain/models/cost.ts";
import { chainFor } from "../../domain/models/routing.ts";
import type { App } from "../app.ts";
import { loadRoutes } from "./routes.ts";

/** The tokens of a typical review's calls. Praise is spared the fact check, but some drafts are written twice. */
const TYPICAL_CALLS = [
  { task: "classify", inputTokens: 350, outputTokens: 40 },
  { task: "reply", inputTokens: 450, outputTokens: 100 },
  { task: "verify", inputTokens: 450, outputTokens: 20 },
] as const;

/** About what drafting this many reviews with text costs on the first model of each route, in nanoroubles. */
export async function estimateCost({ db, gateway }: App, texts: number): Promise<number> {
  const routes = await loadRoutes(db);
  let each = 0;
  for (const { task, ...tokens } of TYPICAL_CALLS) {
    const [model] = chainFor(routes[task], gateway.models);
    if (model) each += costOf({ ...tokens, cachedTokens: 0 }, model.price);
  }
  return each * texts;
}
