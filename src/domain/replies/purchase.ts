import { pickBy } from "es-toolkit";
import { fold } from "../text/fold.ts";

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

/** How marketplaces and tables say that a product has no size or no colour. */
const PLACEHOLDER = /^(?:0(?:[.,]0+)?|[-–—]|colorless|без размера|null|none|nan|n\/a|na|\\N)$/i;
/** Anything longer is not the name of a size or a colour. */
const LONGEST_VARIANT = 100;

/** A size or a colour, unless it is a placeholder. */
export function namedVariant(written = ""): string | undefined {
  const name = written.replace(/\s+/g, " ").trim();
  return name === "" || name.length > LONGEST_VARIANT || PLACEHOLDER.test(name) ? undefined : name;
}

const folded = (written = "") => fold(written.trim()).text;

function bySpelling<Value extends string>(spellings: Record<Value, string[]>): Map<string, Value> {
  const values = new Map<string, Value>();
  for (const value in spellings) for (const written of spellings[value]) values.set(folded(written), value);
  return values;
}

/** Wildberries' documents spell "ok" in both alphabets, which `fold` makes one. */
const FIT_SPELLINGS = bySpelling({
  runs_small: ["smaller", "runs_small", "маломерит"],
  true_to_size: ["ok", "true_to_size", "в размер", "соответствует", "соответствует размеру"],
  runs_large: ["bigger", "runs_large", "большемерит"],
});
const OUTCOME_SPELLINGS = bySpelling({
  refused: ["rejected", "refused", "cancelled", "canceled", "отказались", "отказ", "отменён"],
  returned: ["returned", "вернули", "возврат", "возвращён"],
});

/** From the words of a marketplace or a file. Unknown ones are left out, and with nothing left there is no purchase. */
export function readPurchase(written: Partial<Record<keyof Purchase, string>>): Purchase | undefined {
  const purchase: Purchase = {
    size: namedVariant(written.size),
    colour: namedVariant(written.colour),
    fit: FIT_SPELLINGS.get(folded(written.fit)),
    outcome: OUTCOME_SPELLINGS.get(folded(written.outcome)),
  };
  const known = pickBy(purchase, (value) => value !== undefined);
  return Object.keys(known).length > 0 ? known : undefined;
}
