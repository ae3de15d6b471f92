import type { shops as ru } from "../ru/shops.ts";
import { setup } from "./setup.ts";
import { tokens } from "./tokens.ts";

export const shops: typeof ru = {
  tokens,
  setup,
  shops: {
    command: "Your shops",
    list: "Your shops:",
    none: "There are no shops yet.",
    add: "＋ Connect a shop",
    finish: (marketplace) => `⏳ Continue: ${marketplace}`,
    toList: "← Shops",
    settings: "Shop settings",
    byFiles:
      "This shop has no token. Export the reviews in the seller's cabinet and send the file here: I return a workbook of drafts, for you to copy into the cabinet.",
    mode: (name) => `Mode: ${name}`,
    expired: "The token has expired.",
    deadlineIs: (hours) => `Deadline for questions and chats: ${hours} h`,
    ratingsAre: (answered) => `Archived ratings: ${answered ? "answered" : "not answered"}`,
    voice: "Voice",
    modeButton: "Mode",
    rename: "Rename",
    deadline: "Deadline",
    ratings: "Archived ratings",
    replaceToken: "Replace the token",
    addToken: "Connect with a token",
    delete: "Delete the shop",
    askName: (name) => `What should “${name}” be called? Buyers never see this name. To cancel: /cancel`,
    nameHint: "The shop's name",
    nameTaken: "Another shop has that name. Write a different one.",
    badName: (most) => `It must be one line of at most ${most} characters. Please write it again.`,
    zone: (time) => `Time zone: ${time} now`,
    zoneTitle: "The shop's time zone",
    aboutZone: (zone) =>
      `Days of sales, and times with no zone in your files, go by ${zone}. After a change, send your files of sales again: until then their days count as incomplete.\n\nWhat time is it at the shop?`,
    deadlineTitle: "The deadline for questions and chats",
    aboutDeadline: "As this time runs out, a question or a chat turns urgent, and I send it ahead of the queue.",
    hours: (hours) => `${hours} h`,
    aboutRatings:
      "Wildberries archives ratings with no text at once, and does not promise that a reply to one will show. " +
      "I can answer them with a template, for free: one at first and, if that is published, the rest.",
    ratingsOn: "Answer",
    ratingsOff: "Leave them",
    confirmDelete: (name) =>
      `Delete “${name}” for good? I will erase its token, queue, history, facts and settings. ` +
      "Published replies stay on the marketplace. To save the history first: /export\n\n" +
      "To delete it, write the shop's name. To cancel: /cancel",
    notDeleted: "The name did not match, and the shop is still there.",
    disconnected: (name) => `“${name}” is disconnected. Erasing its data.`,
    deleted: (name, by) =>
      `🗑 “${name}” is deleted with all its data (${by}). If you no longer need its token, revoke it in the seller's cabinet.`,
  },
};
