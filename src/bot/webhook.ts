import type { Api } from "grammy";
import type { Update } from "grammy/types";
import { z } from "zod";
import type { Backend } from "../app/app.ts";
import { parseJson } from "../domain/text/json.ts";
import type { WebhookSettings } from "./connection.ts";
import { ALLOWED_UPDATES, asSignal, type Intake } from "./intake.ts";

const CHECK_SECONDS = 30;

/** Only the id is validated. The rest is trusted, as it is with long polling. */
const updateSchema = z.looseObject({ update_id: z.int() });

export function createWebhook({ log, stopping }: Backend, api: Api, intake: Intake, { url, secret }: WebhookSettings) {
  const signal = asSignal(stopping);
  let registered = false;

  async function keepRegistered(): Promise<void> {
    if (registered) {
      const {
        url: current,
        pending_update_count: waiting,
        last_error_message: cause,
        last_error_date: failedAt = 0,
      } = await api.getWebhookInfo(signal);
      if (current === url) {
        const failing = waiting > 0 && Date.now() / 1000 - failedAt < 4 * CHECK_SECONDS;
        if (failing) log.warn({ waiting, cause }, "Telegram cannot deliver to TELEGRAM_WEBHOOK_URL");
        return;
      }
      log.error("the Telegram webhook was changed or deleted; is a second bot running?");
    }
    // Over one connection updates come one after another, which is what keeps a chat's in order.
    const options = { secret_token: secret, max_connections: 1, allowed_updates: ALLOWED_UPDATES };
    await api.setWebhook(url, { ...options, drop_pending_updates: false }, signal);
    registered = true;
  }

  return {
    url,
    secret,
    /** Keeps the webhook set until the app stops, and leaves it set, so that Telegram holds updates for the restart. */
    listen: () => intake.repeat(keepRegistered, CHECK_SECONDS),
    /** For the body of a request that carried the secret. Telegram delivers again whatever was not taken. */
    async receive(body: string): Promise<"taken" | "malformed" | "not_now"> {
      const update = parseJson(updateSchema, body);
      if (!update) return "malformed";
      if (!intake.open) return "not_now";
      return intake.take(update as Update).then(
        () => "taken",
        () => "not_now",
      );
    },
  };
}
export type Webhook = ReturnType<typeof createWebhook>;
