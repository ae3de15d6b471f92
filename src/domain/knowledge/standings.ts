export const STANDINGS = ["in_use", "doubted", "expired", "removed"] as const;
export type Standing = (typeof STANDINGS)[number];
