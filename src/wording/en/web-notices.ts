import type { webNotices as ru } from "../ru/web-notices.ts";

export const webNotices: typeof ru = {
  alarms: {
    title: "Alarms",
    none: "All is quiet. Your shops’ troubles and the past week’s alarms will show here.",
    since: (time) => `since ${time}`,
    open: "Open",
  },
  mail: {
    title: "E-mail",
    about: "Urgent reviews and questions, alarms and the digest. Mails carry links, and none of a buyer’s words.",
    noSmtp: "The server is not set up to send mail. To get mails, ask your admin to set SMTP_URL and SMTP_FROM.",
    address: "E-mail address",
    newAddress: "New e-mail address",
    getCode: "Get a code",
    codeSent: (address, minutes) => `A code has gone to ${address}. It works for ${minutes} minutes.`,
    code: "The code from the mail",
    confirm: "Confirm",
    again: "Send it again",
    sentAgain: "A new code has been sent.",
    change: "Change",
    remove: "Remove the address",
    removeQuestion: (address) => `Nothing more will be mailed to ${address}, even when Telegram can’t be reached.`,
    failing: (time) =>
      `Mails have been failing since ${time}. Otklik keeps trying. Check the address, or tell your admin.`,
    always: "Always mail me",
    otherwise: (minutes) => `The rest is mailed only when Telegram has been out of reach for ${minutes} minutes.`,
    everything: {
      unreachable: "Messages in Telegram are not reaching you now, so everything is mailed.",
      no_account: "You work without Telegram, so everything is mailed.",
      no_bot: "There is no bot, so everything is mailed.",
    },
    topics: {
      urgent: "What is urgent: health, a legal threat, a question near its deadline",
      alarms: "Alarms about troubles, caps and low ratings",
      digest: "The daily digest",
    },
    language: "Language of mails",
    quiet: "Quiet hours for mail",
    aboutQuiet: "Only what is urgent comes then.",
    from: "From",
    until: "Until",
  },
  digest: {
    title: "Daily digest",
    about: "It comes every day, even when nothing has happened: no digest means that Otklik is down.",
    wanted: "Send me the digest, and tell me of spikes of low ratings",
    nowhere: "The digest has nowhere to go yet: it needs an e-mail address.",
    hour: "Time",
    zone: "The whole team’s time zone",
  },
  words: {
    title: "Buyers’ words in Telegram",
    shown: "Reviews, questions and drafts now go to Telegram in full, and its servers are outside Russia.",
    hidden: "Hidden. Telegram gets only links and figures, and people read and answer in the browser.",
    hide: "Hide from Telegram",
    hideQuestion:
      "All your people will get only links in Telegram, and will publish, search and export only in the browser.\n\nThe cards already sent will turn into links, one by one. Lists, photos and files that the bot sent earlier stay in the chats: delete those yourself.",
    show: "Show in Telegram",
    showQuestion: "Buyers’ words will go to Telegram again, starting with the cards that wait for a decision.",
  },
};
