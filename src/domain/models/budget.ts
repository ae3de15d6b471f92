/** What model calls are for. Each has a budget of its own, so that a study cannot stop replies. */
export const PURPOSES = ["replies", "studies", "analyst"] as const;
export type Purpose = (typeof PURPOSES)[number];

export const DEFAULT_BUDGET_ROUBLES = 5000;
/** In nanoroubles this still fits in the 53 bits of a number. */
export const LARGEST_BUDGET_ROUBLES = 1_000_000;
export const WARNING_PERCENT = 80;
