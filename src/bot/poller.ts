import { type Api, GrammyError } from "grammy";
import type { Backend } from "../app/app.ts";
import { LONG_POLL_SECONDS } from "./connection.ts";
import { ALLOWED_UPDATES, asSignal, type Intake } from "./intake.ts";

const LAST_CALL_MS = 3000;

/** Receives updates by long polling until the app stops. Telegram keeps whatever was not taken. */
export async function pollTelegram({ stopping }: Backend, api: Api, intake: Intake): Promise<void> {
  const signal = asSignal(stopping);
  /** Confirms the updates taken since the last answer. */
  let offset: number | undefined;
  let mayHaveWebhook = true;

  await intake.repeat(async () => {
    if (mayHaveWebhook) {
      await api.deleteWebhook({ drop_pending_updates: false }, signal);
      mayHaveWebhook = false;
      return;
    }
    const updates = await api
      .getUpdates({ offset, timeout: LONG_POLL_SECONDS, allowed_updates: ALLOWED_UPDATES }, signal)
      .catch((error) => {
        mayHaveWebhook = error instanceof GrammyError && error.description.includes("webhook");
        throw error;
      });
    offset = undefined;
    for (const update of updates) {
      if (!intake.open) return;
      await intake.take(update);
      offset = update.update_id + 1;
      intake.heartbeat.served();
    }
  });

  if (offset === undefined) return;
  // Unconfirmed, they would come again, and a store that was restored from an earlier backup would not know them.
  const last = { offset, limit: 1, allowed_updates: ALLOWED_UPDATES };
  await api.getUpdates(last, asSignal(AbortSignal.timeout(LAST_CALL_MS))).catch(() => {});
}
