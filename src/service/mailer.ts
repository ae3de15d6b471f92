import type { Logger } from "pino";
import type { Mailer } from "../domain/mail.ts";

export interface MailSettings {
  url: string;
  from: string;
}

const LOOPBACK = ["localhost", "127.0.0.1", "::1"];
const TIMEOUTS = { dnsTimeout: 10_000, connectionTimeout: 10_000, greetingTimeout: 10_000, socketTimeout: 20_000 };

/** A password never crosses a network unencrypted. A relay on this machine seldom has a certificate that would pass. */
export function smtpOptions(url: string) {
  const { protocol, hostname, port, username, password } = new URL(url);
  const host = hostname.replace(/^\[|\]$/g, "");
  const secure = protocol === "smtps:";
  const isLocal = LOOPBACK.includes(host);
  return {
    host,
    port: Number(port) || (secure ? 465 : 587),
    secure,
    ignoreTLS: isLocal,
    requireTLS: !isLocal && username !== "",
    auth: username ? { user: decodeURIComponent(username), pass: decodeURIComponent(password) } : undefined,
    ...TIMEOUTS,
  };
}

/** The library is loaded on the first use, so that it adds nothing to a start. */
export async function openSmtp({ url }: MailSettings) {
  const { createTransport } = await import("nodemailer");
  return createTransport(smtpOptions(url));
}

function isRejectedAddress(error: unknown): boolean {
  const { command, responseCode = 0 } = error as { command?: string; responseCode?: number };
  return command === "RCPT TO" && responseCode >= 500;
}

export function createMailer(settings: MailSettings, log: Logger): Mailer {
  const domain = settings.from.split("@")[1];
  return {
    async send(address, { subject, text }, id) {
      try {
        await (await openSmtp(settings)).sendMail({
          from: { name: "Otklik", address: settings.from },
          to: { name: "", address },
          subject,
          text,
          messageId: id && `<${id}@${domain}>`,
          // Keeps out-of-office answers away.
          headers: { "Auto-Submitted": "auto-generated" },
        });
        return "sent";
      } catch (err) {
        log.warn({ err }, "a mail was not sent");
        return isRejectedAddress(err) ? "rejected" : "unavailable";
      }
    },
  };
}
