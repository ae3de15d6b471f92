import { compact } from "es-toolkit";
import type { AlertDetail, AlertTopic } from "../domain/shops.ts";
import type { Messages } from "./messages.ts";

export function alertLines(t: Messages, topic: AlertTopic, detail: AlertDetail | null): string[] {
  if (!detail) return [t.alerts[topic]];
  if ("lacks" in detail) return [t.alerts[topic], t.rightsToAdd[detail.lacks][detail.marketplace]];
  const { count, atLeast = false, fields } = detail;
  // Only the seller can switch a campaign's API back on. Unlike the other causes, upgrading Otklik won't fix it.
  const closed = fields.includes("apiAvailability") && t.unread.closedCampaign;
  return compact([t.alerts[topic], count && t.unread.count(count, atLeast), t.unread.fields(fields), closed]);
}
