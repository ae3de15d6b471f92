import type { ShopEvents } from "../types.ts";
import type { Figure } from "./figures.ts";

/** In roubles, fractions and minutes. */
export interface Truth extends Figure {
  /** Every row in which anything was counted: times in their order, and the rest from the largest or the lowest. */
  rows?: { label: string; value: number | null }[];
  earlier?: number | null;
  growth?: number | null;
}

/** Accumulates an expected answer, one shop's events at a time. */
export interface Reckoning {
  shops: readonly string[];
  add(shop: string, events: ShopEvents): void;
  result(): Truth;
}
