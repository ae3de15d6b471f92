import type { Owed } from "../../app/inbox/outbox.ts";
import type { Messages } from "../messages/index.ts";
import { day, type Screen } from "../screen.ts";

export function alertScreen(t: Messages, alert: Extract<Owed, { type: "alert" }>): Screen {
  const { shop, topic, tokenExpiresAt } = alert;
  if (alert.resolved) return { body: `✅ ${shop}\n${t.resolved[topic]}` };
  const date = topic === "token_expiring" && tokenExpiresAt ? ` (${day(tokenExpiresAt, alert.timeZone)})` : "";
  return { body: `⚠️ ${shop}${date}\n${t.alerts[topic]}` };
}
