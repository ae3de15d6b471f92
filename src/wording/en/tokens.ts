import type { tokens as ru } from "../ru/tokens.ts";

export const tokens: typeof ru = {
  where: {
    wildberries:
      "1. In the seller's cabinet, open «Профиль» → «Интеграции по API» and create a token.\n" +
      "2. Type: Personal. A Base token gives drafts only.\n" +
      "3. Categories: «Вопросы и отзывы» and «Контент», read and write.\n" +
      "4. Optional, for questions about sales: «Статистика» and «Финансы».\n" +
      "5. Optional, for chats and return claims: «Чат с покупателями» and «Возвраты покупателями».\n\n" +
      "Wildberries allows a Personal token only in your own software, so Otklik must run on your server.",
    ozon:
      "1. In the seller's cabinet, open «Настройки» → «Seller API» and create a key.\n" +
      "2. Roles: reviews and questions with write access, and products to read.\n" +
      "3. Optional, for questions about sales: FBO and FBS postings, returns and finance (accruals), to read.\n" +
      "4. Optional, for buyers' chats and return claims: chats and returns (FBO, FBS and rFBS), with write access.\n" +
      "5. Your Client-Id is on the same page.\n\n" +
      "Reviews need the plan «Управление отзывами» or Premium Pro, and questions need Premium Plus. " +
      "Replying in chats needs Premium Plus or Premium Pro.",
    yandex_market:
      "1. In the seller's cabinet, open «Настройки» → «API и модули» and create a token (Api-Key).\n" +
      "2. Scopes: «Общение с покупателями» and «Просмотр товаров и карточек».\n" +
      "3. Optional, for questions about sales: «Просмотр информации о заказах».\n" +
      "4. Optional, to decide return claims: «Обработка заказов и учёт товаров». Chats need nothing more.",
  },
  salesNeed: {
    wildberries: "Sales take the categories «Статистика» and «Финансы».",
    ozon: "Sales take roles that read FBO and FBS postings, returns and finance (accruals).",
    yandex_market: "Sales take the scope «Просмотр информации о заказах» (inventory-and-order-processing:read-only).",
  },
  needs: {
    wildberries: "It takes a Personal token with the categories «Вопросы и отзывы» and «Контент», read and write.",
    ozon: "It takes a key with roles for reviews and questions (with write access) and for products.",
    yandex_market: "It takes an Api-Key with the scopes «communication» and «offers-and-cards-management:read-only».",
  },
  askClientId: "Send the Client-Id: the number on the page with the keys.",
  askToken: "Send the token. I will delete the message at once, and keep the token encrypted.",
  hint: "Paste the token",
  deleted: "🔒 The message is deleted, so that no token stays in the chat.",
  notDeleted: "⚠️ I could not delete the message with the token. Please delete it yourself.",
  notToken: "That does not look like a token. Send the whole of it, as text. To cancel: /cancel",
  notClientId: "A Client-Id is all digits. Please send it again. To cancel: /cancel",
  pasteAgain: "Please send it once more.",
  pasteEither: "Send the right Client-Id, or another key.",
  otherMarketplace: (given, wanted) => `That looks like a token for ${given}, and I need one for ${wanted}.`,
  unasked:
    "I had not asked for it, and did not keep it. Enter it when you add a shop, or on the shop's screen: /shops.",
  unaskedOfOthers: "I did not keep it: shops are connected by an owner.",
  inGroup:
    "I take no tokens in a group. Others may have seen this one: revoke it in the seller's cabinet, issue a new one and enter it in a private chat with me.",
  tooOften: (minutes) => `Too many checks in a row. Try again in ${minutes} min.`,
  accepted: "The token is accepted",
  replaced: (shop) => `The token is replaced: ${shop}`,
  can: {
    review: "Read reviews",
    question: "Read questions",
    publish: "Publish replies",
    cards: "Read product cards",
    sales: "Read orders and returns",
  },
  until: (day) => `The token is valid until ${day}. I will remind you two weeks before.`,
  noExpiry: "The token does not expire.",
  unknownExpiry: "The token's expiry is unknown.",
  pasteAnother: "Send another token.",
  notes: {
    unreadable: "This does not look like a Wildberries token, so its rights could not be read.",
    unchecked: "The marketplace did not tell the token's rights. If one is missing, you will get an alert.",
    base_token:
      "A Base token allows 5 calls an hour, too few to publish safely. You will get drafts only, and new reviews are fetched once an hour.",
    test_token: "This is a test token: it sees only the Wildberries sandbox.",
    read_only: "The token is read-only, so you will get drafts only.",
    no_cards: "Without product cards, questions will go to you.",
    no_sales:
      "The token lacks rights to sales, so some or all of them will not load. Replies to buyers do not need them.",
    review_plan: "Ozon gives reviews only with the plan «Управление отзывами» or Premium Pro.",
    question_plan: "Ozon gives questions only with the plan Premium Plus.",
    review_role: "The key has no role for reviews.",
    question_role: "The key has no role for questions.",
    review_read_only: "The key may read reviews but not reply to them.",
    question_read_only: "The key may read questions but not reply to them.",
    review_unchecked: "Access to reviews could not be checked.",
    question_unchecked: "Access to questions could not be checked.",
    api_inactive: "Market has turned the API off: no goods have been on sale for 90 days.",
    api_no_contract: "Market has turned the API off: there is no active contract.",
    api_no_placement: "Market has turned the API off: no placement model is chosen.",
    api_off: "API access is off. Turn it on in the seller's cabinet.",
  },
  refusals: {
    malformed: "This does not look like this marketplace's token. Copy the whole of it from the cabinet.",
    client_id: "Ozon needs the Client-Id: the number on the page with the keys.",
    expired: "This token has expired. Create a new one.",
    no_rights: "This token gives no access to reviews or questions.",
    rejected: "The marketplace refuses this token. Check that it is copied whole and has not been revoked.",
    wrong_pair: "The key is wrong, or belongs to another Client-Id.",
    deactivated: "This key has been deactivated or has expired. Create a new one.",
    contract: "First accept the current contract in the Ozon cabinet.",
    address: "This key is not allowed from the server's IP address. Lift that limit, or create a key without it.",
    no_shops: "This seller account has no shops. Add one on the marketplace first.",
    several_businesses: "This token reaches several businesses. Create an Api-Key in the cabinet of the one you want.",
    unreachable: "The marketplace does not answer, so the token could not be checked. Try again later.",
    connected: "This seller account is already connected, and two shops would both answer its reviews.",
    other_account: "This token belongs to another seller account. Add it as a new shop.",
  },
};
