import { MODES, type Mode } from "../shops.ts";

/** The modes that bear on one reply. */
export interface Modes {
  shop: Mode;
  rating?: Mode;
  product?: Mode;
}

/** A rule for the product or the rating replaces the shop's mode. Of two rules, the stricter wins. */
export function modeFor({ shop, rating, product }: Modes): { mode: Mode; byRule: boolean } {
  const rule = MODES.find((mode) => mode === rating || mode === product);
  return { mode: rule ?? shop, byRule: rule !== undefined };
}
