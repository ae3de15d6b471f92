import { openSmtp, smtpOptions } from "../mailer.ts";
import { about, attempt, broken, codeOf, type Finding, ok, skipped, warning } from "./finding.ts";
import type { Usable } from "./settings.ts";

const REACH_FIX = "Check the host and the port in SMTP_URL. Use smtps:// for port 465, and smtp:// for 587 or 25.";
const LOGIN_FIX = "Check the user and the percent-encoded password in SMTP_URL. Many providers need an app password.";

/** Connects and signs in, and sends nothing. */
export async function checkMail({ settings, spoilt }: Usable, seconds: number): Promise<Finding[]> {
  const { mail, options } = settings;
  if (spoilt("mail")) return about("mail", [skipped("It has a bad setting.")]);
  if (!mail) return [];

  const { host, port, auth } = smtpOptions(mail.url);
  const verdicts = await attempt(seconds, REACH_FIX, async () => {
    try {
      await (await openSmtp(mail)).verify();
    } catch (error) {
      if (codeOf(error) !== "EAUTH") throw error;
      return [broken("The mail server refuses the user or the password.", LOGIN_FIX)];
    }
    return [ok(`${host}:${port} answers${auth ? ", and takes the password" : ""}.`)];
  });
  if (!options.webUrl) verdicts.push(warning("Links in mails open only on this machine.", "Set WEB_URL."));
  return about("mail", verdicts);
}
