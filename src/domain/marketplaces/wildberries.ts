import { CAUTIOUS_MAX, type Profile } from "./profile.ts";

export const wildberries: Profile = {
  title: "Wildberries",
  cabinetUrl: "https://seller.wildberries.ru",
  spellings: ["wildberries", "wildberries.ru", "wb", "вб", "вайлдберриз", "вайлдберрис"],
  words: "wildberries|wb|вб|вайлдберри*|валдберри*|вайлдбери*",
  replyLength: { review: { min: 2, max: 5000 }, question: { min: 2, max: CAUTIOUS_MAX } },
  chat: { longestMessage: 1000 },
  article: /^[1-9]\d{4,18}$/,
  token: { shape: /(?<![\w-])eyJ[\w-]{8,}\.[\w-]{8,}(?:\.[\w-]*)?/, needsClientId: false, neverExpires: false },
  articleIsPublic: true,
  answersMayRecommend: true,
  answersBareRatings: true,
  archivesBareRatings: true,
  correctsByDeleting: false,
  needsPaidPlan: false,
  reportsCancellations: false,
  twoStageSales: { early: "sales", final: "finance" },
};

/** The `srid` is also the sale's order, and the id of its return. */
export const saleId = (srid: string) => srid;
