/** What the marketplace shows the seller beside a review: which variant was bought, and what became of the order. */
export interface Purchase {
  size?: string;
  colour?: string;
  /** The buyer's own choice among the marketplace's options. */
  fit?: "runs_small" | "true_to_size" | "runs_large";
  /** The buyer did not keep the item. */
  outcome?: "refused" | "returned";
}

const FITS = { runs_small: "маломерит", true_to_size: "в размер", runs_large: "большемерит" };
const OUTCOMES = { refused: "покупатель отказался от товара", returned: "покупатель вернул товар" };

/** In Russian, for a model and for the gates. Empty when the marketplace says nothing. */
export function purchaseWords(purchase?: Purchase | null): string {
  const { size, colour, fit, outcome } = purchase ?? {};
  return [size && `размер ${size}`, colour && `цвет ${colour}`, fit && FITS[fit], outcome && OUTCOMES[outcome]]
    .filter(Boolean)
    .join(", ");
}
