import type { Brand, Span } from "../terms.ts";
import { ADVICE_BEFORE, BRAND_WORD, LIST_OF, WARNING } from "./cues.ts";
import { dictionaryOf, type Match } from "./dictionary.ts";
import { type Line, type List, outlineOf } from "./outline.ts";
import { keyOf } from "./tokens.ts";

/** A match, and the brand that its context settles on. */
export interface Mention extends Match {
  line: Line;
  brand: string | null;
}

/** How many characters around a match are its context. */
const NEAR = 40;

const AFTER_BRAND_WORD = new RegExp(`${BRAND_WORD}:? [«"“„]?$`, "u");
const BEFORE_BRAND_WORD = new RegExp(String.raw`^ (?:brand|(?:[—–-]|is an?) (?:\p{L}+ ){0,2}${BRAND_WORD})`, "u");
const AFTER_ADVICE = new RegExp(`(?:${ADVICE_BEFORE.source}|${WARNING.source})(?: на| к)? $`, "u");
const ABOUT_BRANDS = new RegExp(`${BRAND_WORD}|${LIST_OF.advice.source}`, "u");
const MODEL = /^ (?:\p{Lu}[\p{L}-]{0,8}\d|(?:Pro|Max|Mini|Plus|Ultra|Lite)(?!\p{L}))|^[®™]/u;
/** The quotes may hold a model's name too: «Заря Люкс». */
const CLOSES_QUOTE = /^(?: \p{Lu}[^«»"“”]{0,30})?[»"”“]/u;
const JOINED = /^[»"”]?(?:, | ?\/ ?|,? (?:и|или|and|or) )[«"“]?$/;
const ENDS_NAME = /^\s*(?:$|[:(|]|[—–-]\s)/;

const before = ({ line, start }: Mention) => line.text.slice(Math.max(line.from, start - NEAR), start);
const after = ({ line, end }: Mention) => line.text.slice(end, end + NEAR);
const opensSentence = (mention: Mention) => /(?:^|[.!?:|])[^\p{L}\d]*$/u.test(before(mention));
const opensItem = (mention: Mention) => mention.line.list !== null && !/[\p{L}\d]/u.test(before(mention));
/** «Заря-Плюс» may be another brand. */
const isCompound = (mention: Mention) => /\p{L}[-‐‑]$/u.test(before(mention)) || /^[-‐‑]\p{L}/u.test(after(mention));

function isOrdinaryUse(mention: Mention): boolean {
  if (!mention.ordinary || AFTER_BRAND_WORD.test(keyOf(before(mention)))) return false;
  const lowered = mention.capital && !/\p{Lu}/u.test(mention.line.text.slice(mention.start, mention.end));
  return lowered || /\d\s$/.test(before(mention));
}

/** Whether a capitalised English word is a brand: it is amid Russian text, or a model name follows it. */
function isForeignName(mention: Mention): boolean {
  const { line, start, end } = mention;
  if (!/^[A-Z][a-z]{3,}$/.test(line.text.slice(start, end))) return false;
  if (/\p{Script=Cyrillic}/u.test(before(mention) + after(mention))) return true;
  return line.kind !== "heading" && /^ [A-Z][a-z]+(?: \d|[:.,]| [a-z—–(-]|$)/.test(after(mention));
}

function hasOwnEvidence(mention: Mention): boolean {
  const lead = keyOf(before(mention));
  return (
    AFTER_BRAND_WORD.test(lead) ||
    BEFORE_BRAND_WORD.test(keyOf(after(mention))) ||
    (/[«"“„]$/.test(lead) && CLOSES_QUOTE.test(after(mention))) ||
    MODEL.test(after(mention)) ||
    isForeignName(mention) ||
    (mention.capital && AFTER_ADVICE.test(lead))
  );
}

const soleOf = (names: string[]) => (names.length === 1 ? (names[0] ?? null) : null);

/** Resolves ambiguous mentions by the unambiguous brands around them. */
function resolveByNearbyBrands(mentions: Mention[], linked: Map<Line, Set<string>>): void {
  const sure = new Set(mentions.filter(({ brand }) => brand !== null));
  const inAnswer = new Set([...sure].map(({ brand }) => brand));
  const brandLists = new Map<List | null, boolean>();
  for (const mention of sure) {
    if (mention.brand) linked.get(mention.line)?.add(mention.brand);
    if (opensItem(mention)) brandLists.set(mention.line.list, true);
  }
  const listsBrands = ({ list, parent }: Line) => {
    const known = brandLists.get(list) ?? ABOUT_BRANDS.test(keyOf((list?.header ?? list?.intro ?? parent)?.text ?? ""));
    brandLists.set(list, known);
    return known;
  };
  const joined = (left?: Mention, right?: Mention) =>
    left !== undefined &&
    left.line === right?.line &&
    (sure.has(left) || sure.has(right)) &&
    JOINED.test(left.line.text.slice(left.end, right.start));

  for (const [index, mention] of mentions.entries()) {
    if (sure.has(mention) || isCompound(mention)) continue;
    const { candidates, line } = mention;
    const inLine = candidates.filter((name) => linked.get(line)?.has(name));
    const named = inLine.length > 0 ? inLine : candidates.filter((name) => inAnswer.has(name));
    const isName =
      !mention.ordinary ||
      inLine.length > 0 ||
      hasOwnEvidence(mention) ||
      (named.length > 0 && !opensSentence(mention)) ||
      (opensItem(mention) && ENDS_NAME.test(after(mention)) && listsBrands(line)) ||
      joined(mentions[index - 1], mention) ||
      joined(mention, mentions[index + 1]);
    if (isName) mention.brand = soleOf(candidates) ?? soleOf(named);
  }
}

/** An answer's lines, and the mentions in them in order. */
export function readMentions(text: string, brands: Brand[]): { lines: Line[]; mentions: Mention[] } {
  const dictionary = dictionaryOf(brands);
  const lines = outlineOf(text);
  const linked = new Map<Line, Set<string>>();
  const mentions = lines.flatMap((line) => {
    const found = dictionary.search(line);
    linked.set(line, new Set(found.linked));
    return found.matches
      .map((match): Mention => ({ ...match, line, brand: null }))
      .filter((one) => !isOrdinaryUse(one));
  });
  for (const mention of mentions) {
    if (!isCompound(mention) && (!mention.ordinary || hasOwnEvidence(mention)))
      mention.brand = soleOf(mention.candidates);
  }
  resolveByNearbyBrands(mentions, linked);
  return { lines, mentions };
}

export function spanOf({ line, candidates, brand, ...range }: Mention, text: string): Span {
  const start = line.offsets[range.start] ?? 0;
  const end = (line.offsets[range.end - 1] ?? start) + 1;
  return { start, end, text: text.slice(start, end), candidates: [...candidates], brand };
}
