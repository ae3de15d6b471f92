import { type BuyerMessage, isBareRating } from "../replies/buyer-message.ts";
import { type Draft, decide, flag } from "../replies/draft.ts";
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

/**
 * Where a finished draft goes under a shop's settings. Modes and stop words only require that a person reads the text,
 * so an approved template satisfies both. Its approval clears no other flag.
 */
export function decideInShop(modes: Modes, message: BuyerMessage, draft: Draft, templateApproved: boolean) {
  if (templateApproved && isBareRating(message) && draft.model === null) {
    return decide("auto", message, { ...draft, flags: draft.flags.filter(({ kind }) => kind !== "stop_word") });
  }
  const { mode, byRule } = modeFor(modes);
  const { next, flags } = decide(mode, message, draft);
  return { next, flags: flags.map((found) => (byRule && found.kind === "shop_mode" ? flag("mode_rule") : found)) };
}
