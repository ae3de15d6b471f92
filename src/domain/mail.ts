/** What a person can have mailed to them. */
export const MAIL_TOPICS = ["urgent", "alarms", "digest"] as const;
export type MailTopic = (typeof MAIL_TOPICS)[number];

export const MAIL_CODE = { digits: 6, minutes: 15, tries: 5, perHour: 5 };

/** After Telegram has failed for this long, mail takes over from it. */
export const TELEGRAM_PATIENCE_MINUTES = 10;

/** The least time between two mails to one person. */
export const MAIL_REST_MINUTES = 10;

export interface MailText {
  subject: string;
  text: string;
}

/** `rejected` means that the server will not take mail for that address. */
type MailOutcome = "sent" | "rejected" | "unavailable";

export interface Mailer {
  /** Two tries of one mail share an `id`, by which a receiver can drop the second. */
  send(address: string, mail: MailText, id?: string): Promise<MailOutcome>;
}
