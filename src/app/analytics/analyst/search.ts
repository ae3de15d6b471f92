import type { Outcome, SearchPlan } from "../../../domain/analyst/outcome.ts";
import { periodName, periodOf } from "../../../domain/metrics/periods.ts";
import { countItems } from "../../replies/search/search.ts";
import type { AskerData } from "../metrics/measure.ts";
import { shopsNamed } from "../metrics/scope.ts";
import { refusedOutcome } from "./calculate.ts";

export async function answerBySearch(askerData: AskerData, plan: SearchPlan): Promise<Outcome> {
  const { shops: names, partial = false, ...filters } = plan;
  try {
    const shops = shopsNamed(askerData.shops, names);
    // As dates, which the answer shows and which its later pages keep to.
    const days = periodOf(plan.period ?? "", askerData.today);
    const request = {
      ...filters,
      period: days ? periodName(days) : plan.period,
      shopIds: names && shops.map(({ id }) => id),
    };
    const counted = await countItems(askerData.db, shops, request);
    if ("refused" in counted) return { kind: "not_searched", ...counted };
    return { kind: "found", request, shops: shops.map(({ name }) => name), partial, ...counted };
  } catch (error) {
    return refusedOutcome(error);
  }
}
