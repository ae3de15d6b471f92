import type { Profile } from "./profile.ts";

export const yandexMarket: Profile = {
  title: "Яндекс Маркет",
  cabinetUrl: "https://partner.market.yandex.ru",
  spellings: ["yandex_market", "yandex", "ym", "market.yandex.ru", "яндекс маркет", "яндекс", "ям"],
  words: "маркет|яндекс",
  fullName: "яндекс|yandex маркет|market",
  replyLength: { review: { min: 1, max: 4096 }, question: { min: 1, max: 5000 } },
  // The seller's own code. One with no digit cannot be told from a word of a name.
  chat: { longestMessage: 4096 },
  article: /^(?=.*\d)\S{1,255}$/,
  // An Api-Key, or the outdated OAuth token.
  token: { shape: /ACMA:[\w:-]{16,}|\by0_[\w-]{30,}/, needsClientId: false, neverExpires: true },
  articleIsPublic: false,
  answersMayRecommend: true,
  answersBareRatings: true,
  archivesBareRatings: false,
  correctsByDeleting: false,
  needsPaidPlan: false,
  reportsCancellations: true,
};

/** The same in the API and in the cabinet's export. */
export const saleId = (orderId: string, shopSku: string) => `${orderId}/${shopSku}`;
