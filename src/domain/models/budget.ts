/** What model calls are for. Each has a budget of its own, so that a study cannot stop replies. */
export const PURPOSES = ["replies", "studies", "analyst"] as const;
export type Purpose = (typeof PURPOSES)[number];

export const DEFAULT_BUDGET_ROUBLES = 5000;
/** In nanoroubles this still fits in the 53 bits of a number. */
export const LARGEST_BUDGET_ROUBLES = 1_000_000;
export const WARNING_PERCENT = 80;

export const LEVELS = ["within", "near", "reached"] as const;

export function levelOf({ spent, cap }: { spent: number; cap: number }): (typeof LEVELS)[number] {
  return spent >= cap ? "reached" : spent >= (cap * WARNING_PERCENT) / 100 ? "near" : "within";
}

/** An amount as people type it: «3000», «3 000 ₽», «99,50 руб.». «3,000» could be three or three thousand, so it is none. */
export function parseRoubles(text: string): number | undefined {
  const [, whole, kopecks = "0"] =
    /^(\d{1,3}(?:\s\d{3})+|\d{1,12})(?:[.,](\d{1,2}))?\s*(?:₽|р|руб[а-я]*|rub[a-z]*|roubles?)?\.?$/iu.exec(
      text.trim(),
    ) ?? [];
  return whole === undefined ? undefined : Number(`${whole.replace(/\s/g, "")}.${kopecks}`);
}
