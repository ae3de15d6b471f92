export const PERIODS = ["today", "yesterday", "week", "month"] as const;
export type Period = (typeof PERIODS)[number];

/** How many days back a list of products, complaints or gaps may look. */
export const REPORT_DAYS = [7, 30, 90, 365] as const;

/** What a complaint is about, and so who can mend it. One review may name several. */
export const CAUSES = ["product", "packaging", "delivery"] as const;
export type Cause = (typeof CAUSES)[number];
