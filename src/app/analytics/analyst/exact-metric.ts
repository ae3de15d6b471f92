import type { Definitions } from "../../../domain/metrics/choices.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { UserError } from "../../../domain/user-error.ts";
import { query } from "../../access/use-case.ts";
import { Measurement } from "../metrics/measure.ts";
import { askerDataOf } from "./asks.ts";

/**
 * A metric under the given definitions, for a script: no choice is left open, and a shop is named in full. Throws
 * `Refused`.
 */
export const measureExactly = query(
  "analyse",
  async ({ db }, by, plan: MetricPlan, definitions: Definitions, shopNames?: string[]) => {
    const all = await askerDataOf(db, by);
    const chosen = shopNames?.map((wanted) => {
      const found = all.shops.find((shop) => shop.name.toLowerCase() === wanted.trim().toLowerCase());
      if (!found) throw new UserError(`There is no shop called "${wanted}". \`otklik shop list\` shows them.`);
      return found;
    });
    const askerData = { ...all, shops: all.shops.filter((shop) => chosen?.includes(shop) ?? true) };
    return (await Measurement.of(askerData, plan)).result(definitions);
  },
);
