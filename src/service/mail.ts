import type { App } from "../app/app.ts";
import { deliverMail } from "../app/mail/deliver.ts";
import { noteTelegram } from "../app/mail/telegram-reach.ts";
import type { Heartbeat } from "../app/operations/monitoring/heartbeat.ts";
import { repeat } from "../app/operations/monitoring/repeat.ts";

const ROUND_SECONDS = 10;

/** Watches Telegram and mails what people are owed, until the app stops. `telegram` is absent where there is no bot. */
export function runMail(app: App, telegram?: Heartbeat): Promise<void> {
  const { mailer, options } = app;
  return repeat(app, "mail", Math.min(ROUND_SECONDS, options.pollIntervalSeconds), async () => {
    if (telegram) await noteTelegram(app, telegram.serving);
    // A worker imports this file too, and does without the catalogues of texts.
    if (mailer) await deliverMail(app, mailer, (await import("../wording/mail.ts")).newsMail);
  });
}
