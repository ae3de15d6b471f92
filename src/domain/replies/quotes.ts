import { fold } from "../text/fold.ts";

/** Words and whole numbers, so that «1,5 л» is not found in «11,5 л», nor «5 л» in «1,5 л». */
export function wording(text: string): string {
  const tokens = fold(text).text.match(/\d+(?:[.,]\d+)*|\p{L}+/gu) ?? [];
  return tokens.join(" ").replaceAll(",", ".");
}

/** Whether a model's quote really stands in the source, apart from case, spacing and punctuation. */
export function isQuotedFrom(quote: string, source: string): boolean {
  const haystack = ` ${wording(source)} `;
  // Models join separate passages with a line break or an ellipsis.
  const passages = quote
    .split(/\n|…|\.{3}/)
    .map(wording)
    .filter(Boolean);
  return passages.length > 0 && passages.every((passage) => haystack.includes(` ${passage} `));
}

/** Marketplaces may tidy a reply's spacing or drop its emoji before they show it. */
export function isSameWording(one: string, other: string): boolean {
  return wording(one) === wording(other);
}
