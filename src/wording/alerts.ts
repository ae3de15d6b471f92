import { compact } from "es-toolkit";
import type { AlertDetail, AlertTopic } from "../domain/shops.ts";
import type { Messages } from "./messages.ts";

export function alertLines(t: Messages, topic: AlertTopic, detail: AlertDetail | null): string[] {
  if (!detail) return [t.alerts[topic]];
  const { count, atLeast = false, fields } = detail;
  // This one cause is the seller's to mend, and no upgrade would.
  const closed = fields.includes("apiAvailability") && t.unread.closedCampaign;
  return compact([t.alerts[topic], count && t.unread.count(count, atLeast), t.unread.fields(fields), closed]);
}
