const LATIN_TWINS = "abcehkmoptxy";
const CYRILLIC_TWINS = "авсенкмортху";
const INVISIBLE = /\p{Default_Ignorable_Code_Point}/u;
/** A run of characters that need no normalising, which is most of any text, or else one letter with its marks. */
const PIECE = /([ -~А-я]+)(?!\p{M})|\P{M}\p{M}*/gu;
const WORD_WITH_LATIN = /(?<!\p{L})(?=\p{L}*?[a-z])\p{L}+/gu;
const ONLY_TWINS = new RegExp(`^[${LATIN_TWINS}]+$`);
const TWIN = new RegExp(`[${LATIN_TWINS}]`, "g");

/** Text in the one spelling that rules are written for. */
export interface Folded {
  text: string;
  /** The original wording of a range of `text`. */
  quote(start: number, end: number): string;
}

function unmasked(word: string): string {
  const isRussian = /[а-я]/.test(word) || ONLY_TWINS.test(word);
  return isRussian ? word.replace(TWIN, (letter) => CYRILLIC_TWINS.charAt(LATIN_TWINS.indexOf(letter))) : word;
}

/**
 * Lower case, ё as е, no invisible characters or stress marks, and Latin look-alikes as the Cyrillic letters they
 * imitate. Words with other Latin letters and no Cyrillic, such as `telegram`, stay Latin.
 */
export function fold(original: string): Folded {
  let plain = "";
  const starts: number[] = [];
  for (const { 0: cluster, 1: run, index } of original.matchAll(PIECE)) {
    if (run) {
      plain += run.toLowerCase();
      for (let offset = 0; offset < run.length; offset += 1) starts.push(index + offset);
      continue;
    }
    for (const letter of cluster.normalize("NFKC").toLowerCase()) {
      if (INVISIBLE.test(letter) || /\p{M}/u.test(letter)) continue;
      plain += letter === "ё" || letter === "ë" ? "е" : letter;
      while (starts.length < plain.length) starts.push(index);
    }
  }
  const text = /[a-z]/.test(plain) ? plain.replace(WORD_WITH_LATIN, unmasked) : plain;
  return { text, quote: (start, end) => original.slice(starts[start] ?? 0, starts[end] ?? original.length).trim() };
}
