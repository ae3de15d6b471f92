import { compact } from "es-toolkit";
import type { Owed } from "../../app/inbox/outbox.ts";
import type { AlertDetail, AlertTopic } from "../../domain/shops.ts";
import type { Messages } from "../messages/index.ts";
import { day, keyboard, type Screen } from "../screen.ts";
import { SHOP_TOKEN } from "./shop-buttons.ts";

const MENDED_BY_TOKEN: readonly AlertTopic[] = ["token", "token_expiring", "no_write", "no_cards", "drafts_only"];

export function alertLines(t: Messages, topic: AlertTopic, detail: AlertDetail | null): string[] {
  if (!detail) return [t.alerts[topic]];
  const { count, atLeast = false, fields } = detail;
  // This one cause is the seller's to mend, and no upgrade would.
  const closed = fields.includes("apiAvailability") && t.unread.closedCampaign;
  return compact([t.alerts[topic], count && t.unread.count(count, atLeast), t.unread.fields(fields), closed]);
}

export function alertScreen(t: Messages, alert: Extract<Owed, { type: "alert" }>): Screen {
  const { shop, topic, tokenExpiresAt } = alert;
  if (alert.resolved) return { body: `✅ ${shop}\n${t.resolved[topic]}` };
  const date = topic === "token_expiring" && tokenExpiresAt ? ` (${day(tokenExpiresAt, alert.timeZone)})` : "";
  const mend = MENDED_BY_TOKEN.includes(topic) && SHOP_TOKEN.labelled(t.shops.replaceToken, alert.shopId);
  return {
    body: `⚠️ ${shop}${date}\n${alertLines(t, topic, alert.detail).join("\n")}`,
    buttons: mend ? keyboard([mend]) : undefined,
  };
}
