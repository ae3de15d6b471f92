import type { Messages } from "./ru.ts";

export const en: Messages = {
  welcome:
    "Hello! I answer your buyers' reviews and questions. Whatever needs your decision arrives here as a card.\n\n" +
    "• Publish sends exactly the text that you see.\n" +
    "• Edit: you write your own text.\n" +
    "• Rewrite: you give the model a wish, such as “shorter”.\n" +
    "• Skip leaves the buyer without a reply.\n\n" +
    "What you type is never published by itself: a card comes first, for you to check.\n\n" +
    "/status — shops and their queues\n/facts — what I remember from your answers\n/gaps — what product cards lack\n" +
    "/language — русский",
  stranger: (id) => `This bot is private. If you need access, give its admin your id: ${id}.`,
  commands: {
    status: "Shops and their queues",
    facts: "Remembered facts",
    gaps: "What product cards lack",
    language: "Language / Язык",
    cancel: "Cancel typing",
    help: "How it works",
  },
  chooseLanguage: "Choose a language / Выберите язык",
  languageSet: "Language: English. Replies to buyers stay in Russian.",
  failure: "Something went wrong. Look at the card and try again.",

  card: {
    review: "Review",
    question: "Question",
    noText: "A rating with no text",
    pros: "Pros",
    cons: "Cons",
    tags: "Tags",
    photos: (count) => `photos: ${count}`,
    cut: "Shortened. The whole text is in the seller's cabinet.",
    draft: "Draft",
    yourText: "Your text",
    reply: "Reply",
    whyHeld: "Why it was held",
    warnings: "Take note (you can still publish)",
    replaced: "↪️ This card is out of date. If your decision is needed, there is a new one below.",
    rewriting: "✍️ Rewriting…",
    inModeration: "⏳ The reply is in moderation",
  },
  states: {
    received: "🔄 Writing a new draft",
    drafting: "🔄 Writing a new draft",
    awaiting_approval: "🟠 Waiting for your decision",
    awaiting_facts: "❓ Your answer is needed",
    needs_attention: "⚠️ Publishing is not confirmed",
    approved: "📤 Approved, waiting to be sent",
    sending: "📤 Sending",
    submitted: "📤 Sent, waiting for the marketplace to show it",
    unknown: "⏳ The marketplace did not confirm receipt. Checking, and not sending again",
    published: "✅ Published",
    dismissed: "⏭ Skipped",
    answered_elsewhere: "☑️ Already has another reply",
    withdrawn: "🗑 No longer on the marketplace",
  },
  reasons: {
    legal: "A threat of court or a formal complaint",
    health: "Health or safety is involved",
    insult: "An insult",
    fraud_accusation: "An accusation of fraud",
    injection: "An attempt to instruct the model",
    invented_action: "Promises an action that may never happen",
    money_promise: "Promises money, a discount or a replacement",
    contacts: "Contacts, or a channel outside the marketplace",
    data_request: "Asks the buyer for data",
    defect_to_marketplace: "Sends a defect to marketplace support",
    delivery_promise: "A promise about delivery",
    rudeness: "Rudeness or blame",
    false_claim: "The product card does not say this",
    rating_request: "A request about the rating",
    missing_marker: "The answer does not follow from the product card",
    missing_referral: "Does not say how to return the item, or where to take a delivery complaint",
    format: "The text's form or length won't do",
    repetition: "Nearly repeats a recent reply",
    needs_person: "A person had better answer this",
    no_data: "The product card has no answer",
    no_model: "No model is configured",
    model_unavailable: "No model gave an answer",
    check_failed: "A check did not run, so read with care",
    shop_mode: "It passed the checks, but the shop's mode asks for approval",
    drafts_only: "The token cannot publish: copy the text into the cabinet",
    rewrite_failed: "The rewrite failed, and the text is unchanged",
    not_sent: "The reply could not be sent",
    refused: "The marketplace refused the reply",
    rejected: "Moderation rejected the reply",
    unconfirmed: "A reply was sent before and never appeared. Sending again may double it",
  },

  buttons: {
    publish: "Publish",
    resend: "Send again",
    edit: "Edit",
    answer: "Answer",
    rewrite: "Rewrite",
    skip: "Skip",
    reopen: "Reopen",
    keepForProduct: "Remember for this product",
    keepForShop: "Remember for the whole shop",
  },
  done: {
    publish: "Approved, sending",
    skip: "Skipped",
    reopen: "Reopened",
    keepForProduct: "Remembered",
    keepForShop: "Remembered",
  },
  refusals: {
    no_access: "You have no access to this shop.",
    stale: "This card is out of date: the reply has a newer version. Nothing has changed.",
    no_draft: "There is no draft. Tap Answer and write your own text.",
    drafts_only: "This shop's token cannot publish. Copy the text into the cabinet.",
    marker: "The text holds the internal no-data marker, which a buyer must not see.",
    remembered: "This answer is already remembered. Correct or remove it in /facts.",
    stale_fact: "The fact has changed meanwhile, so nothing was done. Look at it again.",
    movedOn: (state) => `Nothing has changed: the reply is not waiting for your decision.\n${state}`,
    length: (min, max) => `It must be ${min} to ${max} characters long. Please write it again.`,
  },

  prompts: {
    edit: (product) => `✏️ Type the reply (${product}). I will show it to you before publishing. To cancel: /cancel`,
    current: "The current text, tap to copy:",
    editHint: "Your reply to the buyer",
    rewrite: (product) => `🔁 How should the draft change (${product})? Say “shorter” or “warmer”. To cancel: /cancel`,
    rewriteHint: "For example: shorter",
    cancelled: "Cancelled, and nothing has changed.",
    nothingAsked: "This text went nowhere. First tap Edit, Answer or Rewrite on a card.",
    textOnly: "I only understand text.",
  },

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
      doubted: "⚠️ The product card has changed. Is this still true? It is out of use until you confirm.",
      removed: "🗑 Removed",
    },
    changes: {
      added: "added",
      corrected: "corrected",
      confirmed: "confirmed",
      removed: "removed",
      doubted: "the card changed",
    },
    proposed: "The new text, not saved yet:",
    correctPrompt: "✏️ Type what is true. I will show it to you before saving. To cancel: /cancel",
    correctHint: "The right answer",
    buttons: {
      confirm: "Confirm",
      save: "Save",
      discard: "Keep the old one",
      correct: "Correct",
      remove: "Remove",
      list: "All facts",
    },
  },
  gaps: {
    title: (days) => `What buyers asked in ${days} days that the cards don't say. It is worth adding to them:`,
    none: (days) => `In ${days} days the cards left no question unanswered.`,
  },

  status: {
    noShops: "There are no shops yet. The admin adds them with otklik shop add.",
    modes: { review: "you approve everything", praise: "praise is automatic", auto: "clean replies are automatic" },
    counts: (waiting, working, published) =>
      `Waiting for you: ${waiting} · in progress: ${working} · published: ${published}`,
    polled: (minutes) => `Checked ${minutes} min ago`,
    neverPolled: "Not checked yet",
  },
  alerts: {
    token:
      "The marketplace refuses the token, so the shop is paused. Create a new token and enter it with " +
      "otklik shop token. Approved replies will wait.",
    token_expiring: "The token expires soon. Create a new one and enter it with otklik shop token.",
    no_write:
      "The marketplace does not allow sending replies. Check the token's rights and your plan; enter a new token " +
      "with otklik shop token. Approved replies will wait.",
    no_cards: "The token cannot read product cards, so questions will come to you. Give it that right.",
    drafts_only:
      "This token gives drafts only. Publishing needs a token with write access; on Wildberries, a Personal token " +
      "with the categories «Вопросы и отзывы» and «Контент». Enter it with otklik shop token.",
    review_plan: "Reviews are unavailable: the marketplace asks for a plan or payment. I will resume once it is there.",
    question_plan:
      "Questions are unavailable: the marketplace asks for a plan or payment. I will resume once it is there.",
    retired: "The marketplace has switched off a method that I use. Update Otklik.",
    unavailable: "New reviews or questions could not be fetched for a long time. I keep trying; the log has the cause.",
  },
  resolved: {
    token: "The token works again.",
    token_expiring: "The token is renewed.",
    no_write: "Replies are being sent again.",
    no_cards: "Product cards are available again.",
    drafts_only: "Replies can be published now.",
    review_plan: "Reviews are available again.",
    question_plan: "Questions are available again.",
    retired: "The marketplace answers again.",
    unavailable: "The marketplace answers again.",
  },
};
