import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import type { basics as ru } from "../ru/basics.ts";

export const basics: typeof ru = {
  language: "English",
  marketplaces: { ...MARKETPLACE_TITLES, yandex_market: "Yandex Market" },
  welcome: {
    owner: "I answer your buyers' reviews and questions. Whatever needs a decision waits in the queue: /queue.",
    manager: "You are a manager: you decide what buyers are told. Whatever needs a decision is in the queue: /queue.",
    analyst: "You are an analyst: you see the shops' figures and reports. Your colleagues approve the replies.",
  },
  aboutDrafts:
    "• Publish sends exactly the text that you see. You have a few seconds to undo it.\n" +
    "• Edit: you write your own text.\n" +
    "• Rewrite: you give the model a wish, such as “shorter”.\n" +
    "• Skip leaves the buyer without a reply.\n" +
    "What you type is never published by itself: a card comes first, for you to check.",
  allCommands: "All commands: /help",
  helpSections: { replies: "Replies", reports: "Reports", settings: "Settings" },
  commands: {
    start: "Start",
    queue: "What needs a decision",
    pause: "Stop publishing",
    resume: "Resume publishing",
    status: "How the shops are doing",
    knowledge: "Knowledge: facts, advice, actions",
    recent: "Published replies",
    gaps: "What product cards lack",
    people: "People and invitations",
    here: "Send cards to a group",
    notifications: "Notifications",
    workspaces: "Other sellers",
    language: "Language / Язык",
    help: "How it works",
  },
  stranger: (id) => `This bot is private. To get in, ask its owner for an invitation link. Your Telegram id: ${id}.`,
  chooseLanguage: "Choose a language / Выберите язык",
  languageSet: "Language: English. Replies to buyers stay in Russian.",
  cutOff: "⚠️ I was restarted while working on this, and may not have finished. If no result follows, please repeat it.",
  dropped: (at, what) =>
    `⚠️ I did not carry out ${what ? `“${what}”` : "what you sent"} (${at}): I was restarted several times before I could finish. Check whether any of it took effect, and repeat it.`,
  failure: "Something went wrong. Please try again.",
  groups: {
    howTo:
      "To get a shop's cards in a group, add me to it and send /here there. If the group has topics, send it in the one you want.",
    anonymous: "You are writing as the group, so I can't tell who you are. Turn anonymity off and send /here again.",
    taken: "This group already gets another seller's cards.",
    choose: "Which shops' cards should come here? Every member will see them, and only owners and managers can decide.",
  },
  status: {
    noShops: "There are no shops yet. An owner connects them in /shops.",
    paused: "⏸ Publishing is paused: /resume",
    counts: (waiting, working, published) =>
      `Waiting for a decision: ${waiting}\nIn progress: ${working} · published: ${published}`,
    polled: (minutes) => (minutes < 1 ? "Checked just now" : `Checked ${minutes} min ago`),
    neverPolled: "Not checked yet",
  },
};
