import { CAUTIOUS_MAX, type Profile } from "./profile.ts";

export const ozon: Profile = {
  title: "Ozon",
  cabinetUrl: "https://seller.ozon.ru",
  spellings: ["ozon", "ozon.ru", "озон"],
  words: "ozon|озон",
  replyLength: { review: { min: 2, max: CAUTIOUS_MAX }, question: { min: 2, max: 3000 } },
  chat: { longestMessage: 1000, windowHours: 48 },
  article: /^[1-9]\d{4,18}$/,
  token: {
    shape: /(?<![\w/=-])[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}(?![\w-])/i,
    needsClientId: true,
    neverExpires: false,
  },
  articleIsPublic: true,
  answersMayRecommend: false,
  answersBareRatings: false,
  archivesBareRatings: false,
  correctsByDeleting: true,
  needsPaidPlan: true,
  reportsCancellations: true,
};

/** The same in the API and in the cabinet's export. */
export const saleId = (postingNumber: string, sku: string) => `${postingNumber}/${sku}`;
