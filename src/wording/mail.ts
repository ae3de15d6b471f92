import { compact } from "es-toolkit";
import type { News } from "../app/mail/deliver.ts";
import { itemPath } from "../domain/item-path.ts";
import { MAIL_CODE, type MailText } from "../domain/mail.ts";
import { isUrgent } from "../domain/replies/risk.ts";
import type { Language } from "../domain/shops.ts";
import { oneLine } from "../domain/text/shorten.ts";
import { alarmText } from "./alarms.ts";
import { dayAndTime } from "./dates.ts";
import { digestParagraphs } from "./digest.ts";
import { MESSAGES, type Messages } from "./messages.ts";

const MOST_LISTED = 20;

const lines = (...parts: (string | false | undefined)[]) => compact(parts).join("\n");

function itemText(t: Messages, { url, timeZone }: News, item: News["items"][number]): string {
  const what = [item.shop, t.draftCard[item.kind], item.rating && `${item.rating}★`, oneLine(item.product, 80)];
  // A flag's quote is the buyer's words, so only its kind is named.
  const dangers = new Set(item.flags.filter((flag) => isUrgent([flag])).map(({ kind }) => t.reasons[kind]));
  const why = [...dangers].join("; ") || t.notices.mail.answerBy(dayAndTime(item.answerBy, timeZone));
  return lines(compact(what).join(" · "), why, `${url}${itemPath(item.replyId)}`);
}

/** The subject holds only our own words and counts. */
export function newsMail(news: News): MailText {
  const { url, timeZone, items, alarms, digest } = news;
  const t = MESSAGES[news.language];
  const words = t.notices.mail;
  function listed<Entry>(title: string, all: Entry[], text: (entry: Entry) => string, path: string): string[] {
    const more = all.length > MOST_LISTED && lines(t.reports.andMore(all.length - MOST_LISTED), `${url}${path}`);
    return all.length === 0 ? [] : compact([title, ...all.slice(0, MOST_LISTED).map(text), more]);
  }
  function alarmLines(alarm: News["alarms"][number]): string {
    const { title, lines: rest, path } = alarmText(t, alarm, timeZone);
    return lines(title, ...rest, path && `${url}${path}`);
  }

  const topics = compact([
    items.length > 0 && words.subject.urgent(items.length),
    alarms.length > 0 && words.subject.alarms(alarms.length),
    digest && words.subject.digest,
  ]);
  const paragraphs = [
    ...listed(words.urgent, items, (item) => itemText(t, news, item), "/"),
    ...listed(words.alarms, alarms, alarmLines, "/notices"),
    ...(digest ? [words.digest, ...digestParagraphs(t, digest, timeZone, words.capReached), `${url}/reports`] : []),
    lines("-- ", words.settings, `${url}/notices`),
  ];
  return { subject: `Otklik: ${topics.join(", ")}`, text: `${paragraphs.join("\n\n")}\n` };
}

/** It holds nothing that a person typed, since it can be sent to any address. */
export function codeMail(language: Language, code: string): MailText {
  const { subject, text } = MESSAGES[language].notices.code;
  return { subject, text: text(code, MAIL_CODE.minutes) };
}
