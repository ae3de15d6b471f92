// An item as a `tsvector`, and a search as a `tsquery`. The shop and the filters are terms too, so that the index
// narrows by them: a small shop's search does not read a large shop's matches.
import type { MessageKind } from "../marketplace.ts";
import type { Query } from "./query.ts";
import { type SearchRequest, SIDES } from "./request.ts";
import type { SearchedTexts } from "./texts.ts";
import { type Stemmer, wordsIn } from "./words.ts";

/** A word has only letters or digits, so none can be taken for a term of another kind. */
const PREFIXES = { buyer: "", reply: ">", title: "@", shop: "#s", kind: "#k", stars: "#r", product: "#p" };
const LONGEST_TERM = 200;

function term(kind: keyof typeof PREFIXES, value: string | number): string {
  const cut = [...`${value}`].slice(0, LONGEST_TERM).join("");
  return `'${PREFIXES[kind]}${cut.replace(/['\\]/g, "$&$&")}'`;
}

export interface Indexed extends SearchedTexts {
  shopId: number;
  kind: MessageKind;
  rating: number | null;
  productId: string | null;
  product: string;
}

export const wordsToStem = ({ text, reply, draft, product }: SearchedTexts & { product?: string }) =>
  [text, reply, draft, product ?? ""].flatMap(wordsIn).map((word) => word.text);

export function termsOf(item: Indexed, stem: Stemmer): string {
  const terms = [term("shop", item.shopId), term("kind", item.kind)];
  if (item.rating !== null) terms.push(term("stars", item.rating));
  if (item.productId !== null) terms.push(term("product", item.productId.toLowerCase()));
  for (const word of wordsIn(item.product)) terms.push(term("title", stem(word.text)));
  let place = 0;
  for (const [side, text] of [
    ["buyer", item.text],
    ["reply", item.reply],
    ["reply", item.draft],
  ] as const) {
    let end = 0;
    for (const word of wordsIn(text)) {
      // A place is left out at a sentence's end, which no phrase may cross: «Брать или не? Работает».
      place += end === 0 || /[\n!?…]|\.\s/.test(text.slice(end, word.start)) ? 2 : 1;
      end = word.end;
      terms.push(`${term(side, stem(word.text))}:${place}`);
    }
  }
  return terms.join(" ");
}

const anyOf = (parts: string[]) => `(${parts.join(" | ")})`;
const allOf = (parts: string[]) => `(${parts.join(" & ")})`;

function phrasesIn(query: Query, kinds: readonly (keyof typeof PREFIXES)[]): string {
  const phraseIn = (phrase: string[][], kind: keyof typeof PREFIXES) =>
    phrase.map((stems) => anyOf(stems.map((stem) => term(kind, stem)))).join(" <-> ");
  return allOf(query.map((phrase) => anyOf(kinds.map((kind) => phraseIn(phrase, kind)))));
}

export const shopTerm = (shopId: number) => term("shop", shopId);

/** Items with one of these articles, or with all these words in their product's name. */
export function productTerms(productIds: string[], title: Query): string {
  const words = title.flat().map((stems) => [stems]);
  const named = words.length > 0 ? [phrasesIn(words, ["title"])] : [];
  return anyOf([...productIds.map((id) => term("product", id.toLowerCase())), ...named]);
}

/** `query` is stemmed. */
export function wordTerms(query: Query, { kind, stars = [], side }: SearchRequest): string {
  return allOf([
    phrasesIn(query, side ? [side] : SIDES),
    ...(kind ? [term("kind", kind)] : []),
    ...(stars.length > 0 ? [anyOf(stars.map((count) => term("stars", count)))] : []),
  ]);
}
