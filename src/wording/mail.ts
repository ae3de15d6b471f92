import { compact, partition } from "es-toolkit";
import type { News } from "../app/mail/deliver.ts";
import { casePath, itemPath } from "../domain/item-path.ts";
import { MAIL_CODE, type MailText } from "../domain/mail.ts";
import type { Flag } from "../domain/replies/reasons.ts";
import { isUrgent } from "../domain/replies/risk.ts";
import type { Language } from "../domain/shops.ts";
import { oneLine } from "../domain/text/shorten.ts";
import { alarmText } from "./alarms.ts";
import { deadlineText } from "./cases.ts";
import { dayAndTime } from "./dates.ts";
import { digestParagraphs } from "./digest.ts";
import { MESSAGES, type Messages } from "./messages.ts";

const MOST_LISTED = 20;

const lines = (...parts: (string | false | undefined)[]) => compact(parts).join("\n");

/** A flag's quote is the buyer's words, so only its kind is named. */
const dangersOf = (t: Messages, flags: Flag[]) =>
  [...new Set(flags.filter((flag) => isUrgent([flag])).map(({ kind }) => t.reasons[kind]))].join("; ");

function caseText(t: Messages, { url, timeZone }: News, item: News["cases"][number]): string {
  const time = (moment: Date) => dayAndTime(moment, timeZone);
  const deadline = item.deadline && item.deadlineSource && { at: item.deadline, source: item.deadlineSource };
  return lines(
    compact([item.shop, t.draftCard[item.kind], oneLine(item.product, 80)]).join(" · "),
    dangersOf(t, item.flags),
    item.flags.some(({ kind }) => kind === "cabinet_only") && t.reasons.cabinet_only,
    deadlineText(t, { ...item, deadline }, time) ?? t.notices.mail.answerBy(time(item.answerBy)),
    `${url}${casePath(item.caseId)}`,
  );
}

function itemText(t: Messages, { url, timeZone }: News, item: News["items"][number]): string {
  const what = [item.shop, t.draftCard[item.kind], item.rating && `${item.rating}★`, oneLine(item.product, 80)];
  const why = dangersOf(t, item.flags) || t.notices.mail.answerBy(dayAndTime(item.answerBy, timeZone));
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

  const [claims, chats] = partition(news.cases, ({ kind }) => kind === "claim");
  const urgent = [...chats.map((chat) => caseText(t, news, chat)), ...items.map((item) => itemText(t, news, item))];
  const topics = compact([
    claims.length > 0 && words.subject.claims(claims.length),
    urgent.length > 0 && words.subject.urgent(urgent.length),
    alarms.length > 0 && words.subject.alarms(alarms.length),
    digest && words.subject.digest,
  ]);
  const paragraphs = [
    ...listed(words.claims, claims, (claim) => caseText(t, news, claim), "/"),
    ...listed(words.urgent, urgent, (text) => text, "/"),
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
