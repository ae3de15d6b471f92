export const PERIODS = ["today", "yesterday", "week", "month"] as const;
export type Period = (typeof PERIODS)[number];

/** What a complaint is about, and so who can mend it. One review may name several. */
export const CAUSES = ["product", "packaging", "delivery"] as const;
export type Cause = (typeof CAUSES)[number];
