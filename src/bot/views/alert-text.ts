import type { AlertTopic } from "../../domain/shops.ts";
import { alertLines } from "../../wording/alerts.ts";
import { day } from "../../wording/dates.ts";
import type { Messages } from "../../wording/messages.ts";
import { keyboard, type Screen } from "../screen.ts";
import type { Owed } from "../store/outbox.ts";
import { SHOP_TOKEN } from "./shop-buttons.ts";

const MENDED_BY_TOKEN: readonly AlertTopic[] = ["token", "token_expiring", "no_write", "no_cards", "drafts_only"];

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
