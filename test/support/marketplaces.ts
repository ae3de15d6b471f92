import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { startMarketplaces } from "../../src/sandbox/marketplaces/all.ts";
import { specCheck } from "../sandbox/spec-check.ts";

/** The three stand-ins, with all their traffic checked against the OpenAPI documents when those are at hand. */
export async function startCheckedMarketplaces(checked = MARKETPLACES) {
  const checks = await Promise.all(checked.map((name) => specCheck(name)));
  const servers = await startMarketplaces(Object.fromEntries(checked.map((name, n) => [name, checks[n].onExchange])));
  return { ...servers, takeSpecProblems: () => checks.flatMap(({ problems }) => problems.splice(0)) };
}
