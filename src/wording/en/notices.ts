import type { notices as ru } from "../ru/notices.ts";

export const notices: typeof ru = {
  server: "⚠️ The server",
  models: "⚠️ Models",
  alerts: {
    group_lost: "The bot can no longer write to the group, so cards go to private chats again.",
    restored:
      "The data was restored from a backup, and I do not know what I sent after it. For two weeks I will ask before answering anything written earlier.",
  },
  restored: {
    title: (takenAt) => `⏸ The data was restored from the backup of ${takenAt}`,
    check:
      "Publishing was paused, and every sign-in revoked. People, shops and knowledge that were removed since are back, and so are earlier roles and modes. Check them before you resume.",
  },
  mail: {
    subject: {
      urgent: (count) => `urgent (${count})`,
      claims: (count) => `return claims (${count})`,
      alarms: (count) => `alarms (${count})`,
      digest: "daily digest",
    },
    urgent: "URGENT, AND WAITING FOR A REPLY",
    claims: "RETURN CLAIMS THAT WAIT FOR A DECISION",
    alarms: "ALARMS",
    digest: "DAILY DIGEST",
    answerBy: (time) => `The answer is due by ${time}`,
    capReached: "⛔ The cap is reached, so no drafts are written.",
    settings: "Choose what is mailed to you, or stop these mails:",
  },
  code: {
    subject: "Otklik: your confirmation code",
    text: (code, minutes) =>
      `Your code: ${code}\n\nEnter it on Otklik’s Notices page within ${minutes} minutes.\n` +
      "If you did not ask for it, do nothing: without the code, no notices will come here.\n",
  },
  refusals: {
    no_smtp: "The server is not set up to send mail.",
    too_often: "Too many codes have been asked for. Try again in an hour.",
    rejected: "The mail server does not accept this address. Check it.",
    unavailable: "The mail could not be sent. Try again later, or tell your admin.",
    wrong_code: "That is not the code. Check it against the newest mail.",
    dead_code: "The code no longer works. Ask for a new one.",
    no_address: "Confirm an e-mail address first.",
    no_pages: "Links would lead nowhere: an admin needs to set HTTP_PORT and WEB_URL.",
  },
  linksOnly: {
    toggle: "Hide buyers’ words",
    about:
      "With buyers’ words hidden, all your people get only links in Telegram, and read and answer in the browser. I turn the cards already sent into links too.",
    why: "Buyers’ words are kept out of Telegram. Open it in the browser:",
    topics: {
      inbox: "The queue",
      search: "Search and published replies",
      knowledge: "Knowledge",
      doubt: "An entry is in doubt",
      proposals: "Proposals for knowledge",
      gaps: "What the cards fail to say",
      complaints: "The week’s complaints",
      spike: "📈 A spike of low ratings",
      analyst: "The analyst",
      files: "Files and exports",
      trial: "The trial drafts are ready",
      tone: "The tone of replies",
      evaluation: "The evaluation’s report",
    },
  },
};
