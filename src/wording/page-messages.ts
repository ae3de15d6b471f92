import { mapValues, toMerged } from "es-toolkit";
import { reportPages as enPages } from "./en/web-reports.ts";
import { withoutChat as en } from "./en/without-chat.ts";
import { MESSAGES, type Messages } from "./messages.ts";
import { reportPages as ruPages } from "./ru/web-reports.ts";
import { withoutChat as ru } from "./ru/without-chat.ts";

export type PageMessages = Messages & { pages: typeof ruPages };

const OWN = { ru: { ...ru, pages: ruPages }, en: { ...en, pages: enPages } };

/** The bot's texts as the API and the pages use them, in words that make sense with no bot. */
export const PAGE_MESSAGES = mapValues(MESSAGES, (t, language): PageMessages => toMerged(t, OWN[language]));
