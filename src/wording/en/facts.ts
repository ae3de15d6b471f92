import type { facts as ru } from "../ru/facts.ts";

export const facts: typeof ru = {
  facts: {
    offer: "📌 Remember this answer? I will then answer similar questions myself.",
    keptForProduct: "📌 Remembered for this product: /facts",
    keptForShop: "📌 Remembered for the whole shop: /facts",
    none: "There are no facts yet. Answer a buyer's question, and I will offer to remember the answer.",
    title: (total) => `Facts: ${total}. Tap a number to correct or remove one.`,
    wholeShop: "the whole shop",
    until: (date) => `⏳ It is about stock, price or dates, so it holds until ${date}`,
    standings: {
      expired: "⌛ Expired, and out of use. Confirm it if it is still true.",
      doubted:
        "⚠️ The product card has changed, or you corrected a reply that had this fact. Is this still true? It is out of use until you confirm.",
      removed: "🗑 Removed",
    },
    changes: {
      added: "added",
      corrected: "corrected",
      confirmed: "confirmed",
      removed: "removed",
      restored: "restored",
      doubted: "awaits confirmation",
    },
    confirmRemoval: "Remove this fact? I will stop using it, and unsent drafts that rest on it will be written again.",
    proposed: "The new text, not saved yet:",
    askForCorrection: "✏️ Type what is true. I will show it to you before saving. To cancel: /cancel",
    correctHint: "The right answer",
    buttons: {
      confirm: "Confirm",
      save: "Save",
      discard: "Keep the old one",
      correct: "Correct",
      askRemove: "Remove",
      remove: "Yes, remove",
      restore: "↩️ Restore",
      list: "All facts",
    },
  },
  gaps: {
    title: (days) => `What buyers asked in ${days} days that the product cards don't say. It is worth adding to them:`,
    none: (days) => `In ${days} days the product cards left no question unanswered.`,
  },
};
