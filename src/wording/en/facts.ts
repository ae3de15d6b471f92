import type { facts as ru } from "../ru/facts.ts";

export const facts: typeof ru = {
  facts: {
    offer: "📌 Remember this answer? I will then answer similar questions myself.",
    keptForProduct: "📌 Remembered for this product: /knowledge",
    keptForShop: "📌 Remembered for the whole shop: /knowledge",
    none: "There is no knowledge yet, so I can only apologise for a complaint. Add facts about products, advice for faults, and what you are ready to do for a buyer.",
    title: (total) => `Entries: ${total}. Tap a number to correct or remove one.`,
    wholeShop: "the whole shop",
    until: (date) => `⏳ It is about stock, price or dates, so it holds until ${date}`,
    standings: {
      expired: "⌛ Expired, and out of use. Confirm it if it is still true.",
      doubted:
        "⚠️ The product card has changed, or you corrected a reply that had this entry. Is this still true? It is out of use until you confirm.",
      removed: "🗑 Removed",
    },
    changes: {
      added: "added",
      corrected: "corrected",
      confirmed: "confirmed",
      removed: "removed",
      restored: "restored",
      doubted: "awaits confirmation",
      contradicted: "contradiction found",
      released: "contradiction ended",
    },
    confirmRemoval: "Remove this entry? I will stop using it, and unsent drafts that rest on it will be written again.",
    proposed: "The new text, not saved yet:",
    askForCorrection: "✏️ Type the new text. I will show it to you before saving. To cancel: /cancel",
    correctHint: "The new text",
    buttons: {
      confirm: "Confirm",
      save: "Save",
      discard: "Keep the old one",
      correct: "Correct",
      askRemove: "Remove",
      remove: "Yes, remove",
      restore: "↩️ Restore",
      list: "All entries",
    },
  },
  gaps: {
    title: (days) => `What buyers asked in ${days} days that the product cards don't say. It is worth adding to them:`,
    none: (days) => `In ${days} days the product cards left no question unanswered.`,
  },
};
