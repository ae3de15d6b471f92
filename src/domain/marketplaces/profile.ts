/** Stands in wherever a marketplace publishes no limit on a reply's length. */
export const CAUTIOUS_MAX = 1000;

/** What the rules need to know of a marketplace. Its client is in `src/marketplaces`. */
export interface Profile {
  title: string;
  /** The seller's cabinet. */
  cabinetUrl: string;
  /** How files spell it, in lower case. */
  spellings: string[];
  /** The words that each name it in a sentence, in the notation of `text/phrases.ts`. */
  words: string;
  /** An unambiguous name of the marketplace, for cases where one of `words` is not enough. */
  fullName?: string;
  /** Compare with `String.length`: no marketplace says what it counts, and UTF-16 units are never fewer than letters. */
  replyLength: Record<"review" | "question", { min: number; max: number }>;
  chat: {
    longestMessage: number;
    /** For how long after the buyer's latest message a reply is sure to be taken, where the marketplace says. */
    windowHours?: number;
  };
  /** What an article number looks like. */
  article: RegExp;
  /** Buyers can search by an article. Where it is the seller's own code, they can't. */
  articleIsPublic: boolean;
  token: {
    shape: RegExp;
    /** It works only with the account's Client-Id. */
    needsClientId: boolean;
    neverExpires: boolean;
  };
  /** An answer to a question may point to another product. */
  answersMayRecommend: boolean;
  /** A rating with no text can be answered. */
  answersBareRatings: boolean;
  /** A rating with no text goes to an archive, and not among the unanswered. */
  archivesBareRatings: boolean;
  /** A correction deletes the old reply and sends a new one. */
  correctsByDeleting: boolean;
  /** Its API for reviews takes a paid plan, so a shop may be connected with no token and fed by files. */
  needsPaidPlan: boolean;
  /** Its sales reports list cancelled orders too. */
  reportsCancellations: boolean;
  /** Where sales come twice: the feed with preliminary figures, and the one whose figures replace them. */
  twoStageSales?: { early: string; final: string };
}
