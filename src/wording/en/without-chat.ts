import type { withoutChat as ru } from "../ru/without-chat.ts";

export const withoutChat: typeof ru = {
  refusals: {
    not_your_role: "Your role does not allow this.",
    remembered: "Another entry already remembers this answer. Correct or remove that one.",
    stale_button: "This has changed meanwhile, so nothing was done. Look at it again.",
  },
  learning: {
    quote: { noAnswers: "There are no past answers yet. Load the shop's history, and come back." },
    endings: { over_budget: "⚠️ The month's budget ran out, so it stopped. Raise it, and start again." },
    refusals: { over_budget: "This month's budget has less than that left. Raise it in the settings." },
  },
  files: {
    busy: (name) => `You already have “${name}” open. Finish with it and put it away, then upload this one.`,
    shortOfMoney: (left) =>
      `⚠️ Files have ${left} left of the monthly cap. When that runs out, you can download what is done.`,
    failed: "The file could not be received or read. Please upload it again.",
  },
  salesFiles: {
    noShop: "You have no shop that this file suits.",
    heldChanged: "Those lines have changed since. Look at them again.",
  },
};
