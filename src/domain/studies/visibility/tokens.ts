export interface Range {
  start: number;
  end: number;
}

interface Token extends Range {
  key: string;
}

/** A word, a run of spaces or one sign. A footnote's ¹ is no part of a word, and a soft hyphen doesn't end one. */
const TOKEN = /([\p{L}\p{Nd}](?:_?[\p{L}\p{Nd}\p{M}\u00ad])*)|(\s+)|\P{Default_Ignorable_Code_Point}/gu;
const SAME_SIGN: Record<string, string> = { "’": "'", "‐": "-", "‑": "-" };

/** Unlike `fold`, this leaves Latin letters Latin: BEKO is not «веко». */
const wordKey = (word: string) =>
  word
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("ё", "е")
    .replace(/[\u0301\u00ad]/g, "");

export function tokensOf(text: string): Token[] {
  return Array.from(text.matchAll(TOKEN), ({ 0: all, 1: word, 2: space, index }) => ({
    start: index,
    end: index + all.length,
    key: word ? wordKey(word) : space ? " " : (SAME_SIGN[all] ?? all),
  }));
}

/** The one spelling in which names and cues are compared. */
export const keyOf = (text: string) =>
  tokensOf(text)
    .map(({ key }) => key)
    .join("");
