import { costOf } from "../../domain/models/cost.ts";
import type { App } from "../app.ts";
import { loadChains } from "./routes.ts";

/** The tokens of a typical review's calls. Some drafts are written twice. */
const TYPICAL_CALLS = [
  { task: "classify", inputTokens: 320, outputTokens: 40 },
  { task: "reply", inputTokens: 300, outputTokens: 80 },
  { task: "verify", inputTokens: 430, outputTokens: 80 },
] as const;

/** About what drafting this many reviews with text costs on the first model of each route, in nanoroubles. */
export async function estimateCost(app: App, texts: number): Promise<number> {
  const chains = await loadChains(app);
  let each = 0;
  for (const { task, ...tokens } of TYPICAL_CALLS) {
    const [model] = chains[task];
    if (model) each += costOf({ ...tokens, cachedTokens: 0 }, model.price);
  }
  return each * texts;
}
