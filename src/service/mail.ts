import type { App } from "../app/app.ts";
import { deliverMail } from "../app/mail/deliver.ts";
import { noteTelegram } from "../app/mail/telegram-reach.ts";
import type { Heartbeat } from "../app/operations/monitoring/heartbeat.ts";
import { repeat } from "../app/operations/monitoring/repeat.ts";

const ROUND_SECONDS = 10;

/** Mails what people are owed until the app stops. `telegram` is absent where there is no bot. */
export async function runMail(app: App, telegram?: Heartbeat): Promise<void> {
  const { mailer, options } = app;
  if (!mailer) return;
  // The catalogues of texts are loaded only where mail is set up.
  const { newsMail } = await import("../wording/mail.ts");
  await repeat(app, "mail", Math.min(ROUND_SECONDS, options.pollIntervalSeconds), async () => {
    await noteTelegram(app, telegram?.serving ?? true);
    await deliverMail(app, mailer, newsMail);
  });
}
