import { FormattedString } from "@grammyjs/parse-mode";
import type { Backend } from "../../../app/app.ts";
import { lastReads, STALL } from "../../../app/operations/monitoring/stalls.ts";
import { alarmText } from "../../../wording/alarms.ts";
import type { Features } from "../../features.ts";
import { lines } from "../../screen.ts";

/** The alarm for shops that are not being read, and its all-clear. */
export function stallsFeature(app: Backend, features: Features): void {
  features.notice(STALL, async ({ t, member, actor }, { shopIds, over }) => {
    const shops = await lastReads(app, actor, shopIds);
    if (shops.length === 0) return undefined;
    const text = alarmText(t, { kind: "stall", shops, over }, member.timeZone);
    return { body: lines([over ? text.title : FormattedString.b(text.title), ...text.lines]) };
  });
}
