import { FormattedString } from "@grammyjs/parse-mode";
import type { Messages } from "../../wording/messages.ts";
import { lines, type Screen } from "../screen.ts";

const PAGES = {
  inbox: "/",
  search: "/search",
  knowledge: "/knowledge",
  doubt: "/knowledge",
  proposals: "/knowledge/proposals",
  gaps: "/reports/gaps",
  complaints: "/reports/complaints",
  spike: "/reports/complaints",
  analyst: "/analyst",
  files: "/files",
  trial: "/shops",
  tone: "/shops",
  evaluation: "/models",
};
export type Topic = keyof typeof PAGES;

/** Stands in for a screen with buyers' words. The link is text, since Telegram refuses a button that leads to localhost. */
export function topicLink(t: Messages, url: string, topic: Topic): Screen {
  const { topics, why } = t.notices.linksOnly;
  return { body: lines([FormattedString.b(topics[topic]), why, `${url}${PAGES[topic]}`]) };
}
