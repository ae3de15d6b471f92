import type { TelegramSettings } from "../../bot/connection.ts";
import { probeTelegram, type WebhookState } from "../../bot/probe.ts";
import { secondsSince } from "../../domain/time.ts";
import { about, attempt, broken, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import type { Usable } from "./settings.ts";

/** Telegram keeps a webhook's last error after deliveries have recovered. */
const RECENT_ERROR_SECONDS = 600;

function reachFix({ proxyUrl, apiRoot }: TelegramSettings): string {
  if (proxyUrl)
    return "Check the proxy at TELEGRAM_PROXY_URL: its address, its password, and that it reaches Telegram.";
  if (apiRoot) return "Check TELEGRAM_API_ROOT, and that this machine can reach it.";
  return "If Telegram is blocked here, set TELEGRAM_PROXY_URL or TELEGRAM_API_ROOT.";
}

/** A webhook's path is often a secret. */
const hostOf = (url: string) => (URL.canParse(url) ? new URL(url).host : "an unreadable address");

/** Compares where Telegram sends updates with where this installation expects them: nowhere, when it polls. */
export function webhookVerdict(wanted: string | undefined, state: WebhookState): Verdict {
  const { url, pending_update_count: waiting, last_error_date: failedAt = 0, last_error_message: failure } = state;
  const shared = "If another installation has this token, give one of them a bot of its own. Then restart Otklik";
  if (!wanted) {
    return url
      ? broken(`Otklik polls, but Telegram sends updates to ${hostOf(url)}.`, `${shared}, which removes the webhook.`)
      : ok("None is set, as polling needs.");
  }
  if (!url) {
    return warning(
      "TELEGRAM_WEBHOOK_URL is set, but Telegram has no webhook.",
      "The bot sets it when it starts. If it is running, look at its log, and for another process that polls.",
    );
  }
  if (url !== wanted) {
    return broken(`The webhook, on ${hostOf(url)}, is not TELEGRAM_WEBHOOK_URL.`, `${shared}, which sets it.`);
  }
  if (waiting > 0 && secondsSince(new Date(failedAt * 1000)) < RECENT_ERROR_SECONDS) {
    return broken(
      `Telegram cannot deliver, and has ${waiting} waiting: ${failure}`,
      "Check that the bot runs, and that TELEGRAM_WEBHOOK_URL leads over HTTPS to its HTTP_PORT.",
    );
  }
  return ok(`Updates go to ${hostOf(url)}.`);
}

export async function checkTelegram({ settings, spoilt }: Usable, seconds: number): Promise<Finding[]> {
  const { telegram, options } = settings;
  if (spoilt("telegram")) return about("telegram", [skipped("It has a bad setting.")]);
  if (!telegram && settings.http) return about("telegram", [ok("There is no bot. Held items wait in the browser.")]);
  if (!telegram) {
    return about("telegram", [
      warning("There is no bot, so held items wait unseen.", "Set TELEGRAM_BOT_TOKEN, or HTTP_PORT for the pages."),
    ]);
  }

  const webhook: Verdict[] = [];
  const verdicts = await attempt(seconds, reachFix(telegram), async () => {
    const probe = await probeTelegram(telegram);
    if (probe.outcome === "unreachable") {
      return [broken(`Telegram could not be reached${probe.code ? ` (${probe.code})` : ""}.`, reachFix(telegram))];
    }
    if (probe.outcome === "refused") {
      return probe.status === 401 || probe.status === 404
        ? [broken("Telegram refuses the token.", "Copy TELEGRAM_BOT_TOKEN again from @BotFather.")]
        : [broken(`Telegram answered with status ${probe.status}.`, `Try again later. ${reachFix(telegram)}`)];
    }
    webhook.push(webhookVerdict(telegram.webhook?.url, probe.webhook));
    return [ok(`The bot is @${probe.username}${telegram.proxyUrl ? ", reached through the proxy" : ""}.`)];
  });
  if (options.adminIds.length === 0) {
    verdicts.push(warning("There is no admin.", "Send /start to the bot, and put your id in TELEGRAM_ADMIN_IDS."));
  }
  return [...about("telegram", verdicts), ...about("webhook", webhook)];
}
