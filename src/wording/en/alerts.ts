import type { alerts as ru } from "../ru/alerts.ts";

export const alerts: typeof ru = {
  alerts: {
    token:
      "The marketplace refuses the token, or it lacks a right, and work is paused. It takes a new token. Approved replies will wait.",
    token_expiring: "The token expires soon. Create a new one and replace it.",
    no_write:
      "The marketplace does not allow sending replies. Check the token's rights and your plan. Approved replies will wait.",
    no_cards: "The token cannot read product cards, so questions will come to you. It takes a token with that right.",
    drafts_only:
      "This token gives drafts only. Publishing needs a token with write access; on Wildberries, a Personal token " +
      "with the categories «Вопросы и отзывы» and «Контент».",
    review_plan: "Reviews are unavailable: the marketplace asks for a plan or payment. I will resume once it is there.",
    question_plan:
      "Questions are unavailable: the marketplace asks for a plan or payment. I will resume once it is there.",
    group_lost: "I can no longer write to the group, so cards come here again. To move them back, send /here there.",
    restored:
      "The data was restored from a backup, and I do not know what I sent after it. For two weeks I will ask before answering anything written earlier. Use /queue, not the old cards.",
    retired: "The marketplace has switched off a method that I use. Update Otklik.",
    stalled:
      "New reviews and questions are not coming in. None will be lost: I will fetch them later. Tell whoever runs the Otklik server.",
    unavailable: "New reviews or questions could not be fetched for a long time. I keep trying; the log has the cause.",
    review_unreadable:
      "The marketplace sent reviews in a form that I cannot read, and they wait unanswered. Update Otklik, and I will read them again. Meanwhile you can answer them in the cabinet.",
    question_unreadable:
      "The marketplace sent questions in a form that I cannot read, and they wait unanswered. Update Otklik, and I will read them again. Meanwhile you can answer them in the cabinet.",
    list_unreadable:
      "The list of reviews or questions comes in a form that I cannot read, so I see no new ones. Update Otklik, and I will fetch all that has come.",
    cards_unreadable:
      "Product cards come in a form that I cannot read, so I answer reviews from their earlier text or without it, and questions about those products will come to you. Update Otklik.",
    chat_access: "The token can't read or answer buyers' chats. Reviews and questions go on as before.",
    claim_access: "The token can't read or decide some or all return claims. Reviews and questions go on as before.",
    cases_unavailable:
      "Some or all chats or return claims can't be read. Their deadlines are short, so watch them in the cabinet meanwhile.",
    sales_unreadable:
      "Some orders or returns came in a form that I cannot read. Answers name their days as incomplete. Update Otklik, and I will read them again.",
  },
  resolved: {
    token: "The token works again.",
    token_expiring: "The token is renewed.",
    no_write: "Replies are being sent again.",
    no_cards: "Product cards are available again.",
    drafts_only: "Replies can be published now.",
    review_plan: "Reviews are available again.",
    question_plan: "Questions are available again.",
    group_lost: "Cards go to the group again.",
    restored: "Two weeks have passed since the restore, and replies go out as usual.",
    retired: "The marketplace answers again.",
    stalled: "Reviews and questions are coming in again.",
    unavailable: "The marketplace answers again.",
    review_unreadable: "No review waits unread any more.",
    question_unreadable: "No question waits unread any more.",
    list_unreadable: "The lists of reviews and questions can be read again.",
    cards_unreadable: "Product cards can be read again.",
    chat_access: "Buyers' chats are available.",
    claim_access: "Return claims are available.",
    cases_unavailable: "Chats and return claims can be read again.",
    sales_unreadable: "All orders and returns have been read.",
  },
  rightsToAdd: {
    chat: {
      wildberries: "It takes a Personal read-and-write token with the category Buyers chat.",
      ozon: "It takes Premium Plus or Premium Pro, and a key with access to chats.",
      yandex_market: "Give the token the scope for communication with buyers.",
    },
    claim: {
      wildberries: "It takes a Personal read-and-write token with the category Buyer returns.",
      ozon: "It takes a key that can read and write FBO, FBS and rFBS returns.",
      yandex_market: "Give the token the scope for order processing and inventory, and not its read-only form.",
    },
  },
  unread: {
    count: (count, atLeast) => `Not read: ${atLeast ? "at least " : ""}${count}.`,
    closedCampaign:
      "One of the shops on Market has its API access off, which hides its returns. Turn it on in the cabinet.",
    fields: (fields) => `${fields.length > 1 ? "Fields" : "Field"}: ${fields.join(", ")}`,
  },
};
