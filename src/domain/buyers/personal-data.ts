import { matchesOf } from "../gates/rule.ts";
import { mergeOverlaps, type Span } from "../text/sentences.ts";
import { addressesIn } from "./addresses.ts";
import { HIDDEN, replaceContacts } from "./contacts.ts";
import { namesIn } from "./names-in-text.ts";

/** Stand-ins of the same length, so that every finder's positions are those of the original. */
const [FOUND, KEPT] = ["\uE000", "\uE001"];
const filled = (filler: string) => (found: string) => filler.repeat(found.length);

/** An order's or an article's number can have the digits of a card or a phone. One with a mobile's still goes. */
const LABELLED_NUMBER =
  /(?=\d)(?<=(?<!\p{L})(?:заказ|артикул|арт|отправлени|трек|штрих-?код|заявк|sku)\p{L}{0,2}(?:[ -]номер)?[ .:№#]{1,4})(?![78]9\d{9}(?!\d))\d{6,24}(?:-\d{1,4}){0,2}/giu;

const NUMBERS = [
  // A passport's series and number.
  /(?<![\d-])(?:серия:? )?\d\d ?\d\d(?:[ -]|,? ?(?:№|номер):? ?)\d{6}(?![\d-])/giu,
  /(?=\d)(?<=(?<!\p{L})(?:паспорт|снилс|инн|сч[её]т|р\/с|карт[аеуы])[^\d\n]{0,20})\d(?:[ -]?\d){9,19}(?!\d)/giu,
  /(?<![\d-])\d{3}-\d{3}-\d{3}[ -]\d\d(?![\d-])/g,
  // Digits spaced out, to get a phone past the marketplace's own filter.
  /(?<!\d)\d(?:[ .,-]\d){9,10}(?!\d)/g,
  // A mobile number without its country.
  /(?<![\p{L}\d.-])9\d{9}(?![\p{L}\d-])/gu,
  /(?<![\w.-])[\w.-]{2,40} ?(?:собака|\(at\)) ?\p{L}{2,20}(?: точка |\. ?)\p{L}{2,3}(?!\p{L})/giu,
];

/** Where a text has names, contacts, postal addresses, and the numbers of documents and cards. In order, and apart. */
export function personalDataIn(text: string, buyerName = ""): Span[] {
  const rest = replaceContacts(text.replace(LABELLED_NUMBER, filled(KEPT)), filled(FOUND));
  return mergeOverlaps([
    ...[new RegExp(`${FOUND}+`, "g"), ...NUMBERS].flatMap((pattern) => matchesOf(pattern, rest)),
    ...addressesIn(rest),
    ...namesIn(rest, buyerName),
  ]);
}

/** A chat's or a claim's text as it is stored. Products' names, articles, orders' numbers, prices and dates stay. */
export function hidePersonalData(text: string, buyerName = ""): string {
  const spans = personalDataIn(text, buyerName);
  return [...spans, { start: text.length }]
    .map(({ start }, at) => text.slice(spans[at - 1]?.end ?? 0, start))
    .join(HIDDEN);
}
