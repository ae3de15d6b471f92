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
  analyst: {
    refusals: { howToLoad: "Upload an export of sales in Files, or give the token access to statistics." },
    limits: {
      review_texts:
        "I don't retell reviews here. The report on complaints has quotes, and I can look for words: “find reviews that say линяет”.",
      sales: "No sales are loaded yet. Upload an export in Files, or give the token access to statistics.",
      off_topic: "I answer questions about sales, returns and reviews.",
    },
    failures: {
      no_model: "The server has no model. The Metrics tab needs none.",
      outage: "The models are not answering. The Metrics tab needs none.",
      unusable: "I didn't understand the question. Put it another way, or open the Metrics tab.",
      over_budget: "The analyst's monthly cap is used up. The Metrics tab is free.",
    },
    choose:
      "The answer depends on how it is counted. I will remember your choice for the whole team; the Definitions tab changes it.",
    unverified: "Unverified: no metric fits, so a model wrote the query.",
  },
  studies: { none: "There are no studies yet." },
};
