const LATIN_TWINS = "abcehkmoptxy";
const CYRILLIC_TWINS = "авсенкмортху";
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
/** Nearly every character is one of these, and normalising them would be most of the cost. */
const PLAIN_CHARACTER = /^[ -~А-я]$/;
const ONLY_TWINS = new RegExp(`^[${LATIN_TWINS}]+$`);
const TWIN = new RegExp(`[${LATIN_TWINS}]`, "g");

/** Text in the one spelling that rules are written for. */
export interface Folded {
  text: string;
  /** The original wording of a range of `text`. */
  quote(start: number, end: number): string;
}

/**
 * Lower case, ё as е, no invisible characters or stress marks, and Latin look-alikes as the Cyrillic letters they
 * imitate. Words with other Latin letters and no Cyrillic, such as `telegram`, stay Latin.
 */
export function fold(original: string): Folded {
  let plain = "";
  const starts: number[] = [];
  for (const { 0: cluster, index } of original.matchAll(/\P{M}\p{M}*/gu)) {
    if (PLAIN_CHARACTER.test(cluster)) {
      plain += cluster.toLowerCase();
      starts.push(index);
      continue;
    }
    for (const letter of cluster.normalize("NFKC").toLowerCase()) {
      if (INVISIBLE.test(letter) || /\p{M}/u.test(letter)) continue;
      plain += letter === "ё" || letter === "ë" ? "е" : letter;
      while (starts.length < plain.length) starts.push(index);
    }
  }
  const text = plain.replace(/\p{L}+/gu, (word) =>
    /[а-я]/.test(word) || ONLY_TWINS.test(word)
      ? word.replace(TWIN, (letter) => CYRILLIC_TWINS.charAt(LATIN_TWINS.indexOf(letter)))
      : word,
  );
  return { text, quote: (start, end) => original.slice(starts[start] ?? 0, starts[end] ?? original.length).trim() };
}
