import { mapValues, toMerged } from "es-toolkit";
import { withoutCommands as enWithoutCommands } from "./en/web-analyst.ts";
import { reportPages as en } from "./en/web-reports.ts";
import { MESSAGES, type Messages } from "./messages.ts";
import { withoutCommands as ruWithoutCommands } from "./ru/web-analyst.ts";
import { reportPages as ru } from "./ru/web-reports.ts";

export type PageMessages = Messages & { pages: typeof ru };

const OWN = { ru: { ...ruWithoutCommands, pages: ru }, en: { ...enWithoutCommands, pages: en } };

/** The bot's texts as the browser's reports and analyst use them: those that name a command are reworded. */
export const PAGE_MESSAGES = mapValues(MESSAGES, (t, language): PageMessages => toMerged(t, OWN[language]));
