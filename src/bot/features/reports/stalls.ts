import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import { lastReads, STALL } from "../../../app/operations/monitoring/stalls.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { dayAndTime } from "../../../wording/dates.ts";
import type { Features } from "../../features.ts";
import { lines } from "../../screen.ts";

const MOST_SHOPS = 20;

/** The alarm for shops that are not being read, and its all-clear. */
export function stallsFeature(app: Backend, features: Features): void {
  features.notice(STALL, async ({ t, member, actor }, { shopIds, over }) => {
    const shops = await lastReads(app, actor, shopIds);
    if (shops.length === 0) return undefined;
    if (over) return { body: `✅ ${oneLine(shops.map(({ name }) => name).join(", "), 1000)}\n${t.resolved.stalled}` };
    return {
      body: lines([
        FormattedString.b(t.reports.stall.title),
        ...shops
          .slice(0, MOST_SHOPS)
          .map(({ name, readAt }) =>
            t.reports.stall.since(name, readAt ? dayAndTime(readAt, member.timeZone) : undefined),
          ),
        shops.length > MOST_SHOPS && t.reports.andMore(shops.length - MOST_SHOPS),
        t.alerts.stalled,
      ]),
    };
  });
}
