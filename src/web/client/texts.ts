import { drafts as enDrafts } from "../../wording/en/drafts.ts";
import { web as en } from "../../wording/en/web.ts";
import { drafts as ruDrafts } from "../../wording/ru/drafts.ts";
import { web as ru } from "../../wording/ru/web.ts";

const KEY = "otklik.language";

export const language = (localStorage.getItem(KEY) ?? navigator.language).startsWith("en") ? "en" : "ru";
document.documentElement.lang = language;

/** A page takes its own texts with this, so that they load with it. */
export const inLanguage = <Texts>(russian: Texts, english: Texts) => (language === "en" ? english : russian);

export const t = inLanguage({ ...ruDrafts, ...ru }, { ...enDrafts, ...en });

export function chooseLanguage(chosen: string): void {
  localStorage.setItem(KEY, chosen);
  location.reload();
}

export const whole = (count: number) => count.toLocaleString(language);

export const locale = language === "en" ? "en-GB" : "ru";
const formatsIn = (timeZone?: string) => ({
  timeZone,
  times: new Intl.DateTimeFormat(locale, {
    timeZone,
    day: "numeric",
    month: "short",
    hour: "2-digit",
    minute: "2-digit",
  }),
  days: new Intl.DateTimeFormat(locale, { timeZone, dateStyle: "medium" }),
});
let formats = formatsIn();

/** Times are shown in the workspace's zone, as the bot and the reports show them. */
export function showTimesIn(timeZone: string): void {
  if (timeZone !== formats.timeZone) formats = formatsIn(timeZone);
}

export function timeOf(iso: string): string {
  const moment = new Date(iso);
  return (moment.getFullYear() === new Date().getFullYear() ? formats.times : formats.days).format(moment);
}

/** The text for a code from the server, or the code itself if this page is older than it. */
export const named = (texts: Record<string, string>, code: string) => texts[code] ?? code;
