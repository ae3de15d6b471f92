import type { BacklogCosts } from "../app/onboarding/setup/trial-drafts.ts";
import { fromRoubles, toRoubles } from "../domain/models/cost.ts";
import { type Backlog, totalOf } from "../domain/setup/backlog.ts";
import type { Messages } from "./messages.ts";
import { roubles, whole } from "./numbers.ts";

type Part = "all" | "recent";

/** An estimate has no kopecks. */
const roundedUp = (nanoroubles: number) => fromRoubles(Math.ceil(toRoubles(nanoroubles)));

/** Which parts of a backlog are worth offering, with their sizes and costs. After a partial count both are lower bounds. */
export function backlogOffer(t: Messages, backlog: Backlog, costs: BacklogCosts) {
  const words = t.setup.backlog;
  const [all, recent] = [totalOf(backlog.all), totalOf(backlog.recent)];
  const partly = backlog.uncounted.length > 0;
  return {
    partly,
    empty: all === 0 && !partly,
    hasRecent: partly || (recent > 0 && recent < all),
    size: (part: Part) => whole(t, totalOf(backlog[part])) + (partly ? "+" : ""),
    cost(part: Part) {
      if (costs[part] === 0 && !partly) return words.free;
      return (partly ? words.atLeast : words.about)(roubles(t, roundedUp(costs[part])));
    },
  };
}
