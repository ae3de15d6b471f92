import { z } from "zod";
import { phrases } from "../../text/phrases.ts";
import { is, parse } from "../../text/sentences.ts";
import { shorten } from "../../text/shorten.ts";
import { epithetsIn } from "./epithets.ts";
import { fieldsOf, keyOf, knownValue, type Offer, ORDER_LIMITS, oneLine } from "./offers.ts";

/** An offer as it was read. The caller says whose it is, and supplies a source and a date where there are none. */
export type OfferDraft = Pick<Offer, "name" | "fields"> & Partial<Pick<Offer, "source" | "date">>;

export type OfferTextError =
  | { code: "empty" }
  | { code: "too_many_offers" | "too_many_fields"; limit: number }
  | { code: "no_name" | "no_fields" | "not_a_field" | "repeated_field" | "repeated_name" | "bad_date"; line: string }
  | { code: "too_long"; line: string; limit: number }
  | { code: "epithet"; line: string; word: string };

const FIELD_LINE = /^(?:[-–—•*] )?([^:]*[\p{L}\d][^:]*?) ?:(?!\/\/) ?(.*)$/u;
const LONGEST_LINE = ORDER_LIMITS.field + ORDER_LIMITS.value + 5;
const SOURCE = /^(?:источник|source)$/i;
const DATE = /^(?:дата|date)$/i;
const QUOTED_LENGTH = 100;

function splitLine(line: string): [field: string, value: string] | undefined {
  const [, field, value = ""] = (line.length <= LONGEST_LINE && FIELD_LINE.exec(line)) || [];
  return field ? [field, value] : undefined;
}

/** Blocks parted by an empty line: a name, then «Поле: значение» lines, with «Источник» and «Дата» if known. */
export function offersFromText(text: string): { offers: OfferDraft[] } | { error: OfferTextError } {
  const lines = text.split(/\r\n?|\n/).map(oneLine);
  const blocks = lines
    .join("\n")
    .trim()
    .split(/\n{2,}/)
    .filter(Boolean);
  if (blocks.length === 0) return { error: { code: "empty" } };
  if (blocks.length > ORDER_LIMITS.offers) return { error: { code: "too_many_offers", limit: ORDER_LIMITS.offers } };

  const offers: OfferDraft[] = [];
  for (const block of blocks) {
    const read = readBlock(block);
    if ("code" in read) return { error: "line" in read ? { ...read, line: shorten(read.line, QUOTED_LENGTH) } : read };
    if (offers.some(({ name }) => keyOf(name) === keyOf(read.name))) {
      return { error: { code: "repeated_name", line: read.name } };
    }
    offers.push(read);
  }
  const fits = fieldsOf(offers).length <= ORDER_LIMITS.fields;
  return fits ? { offers } : { error: { code: "too_many_fields", limit: ORDER_LIMITS.fields } };
}

function readBlock(block: string): OfferDraft | OfferTextError {
  const [first = "", ...lines] = block.split("\n");
  const name = first.replace(/^(?:название|name) ?: ?|:$/gi, "");
  // A field in the name's place is most often a stray empty line inside an offer.
  if (name.includes(": ") || !/[\p{L}\d]/u.test(name)) return { code: "no_name", line: first };
  const badName = tooLong(first, name, ORDER_LIMITS.name) ?? advertises(name);
  if (badName) return badName;

  const origin: Pick<OfferDraft, "source" | "date"> = {};
  const fields: [string, string | null][] = [];
  const seen = new Set<string>();
  for (const line of lines) {
    const [field, value = ""] = splitLine(line) ?? [];
    if (!field) return tooLong(line, line, ORDER_LIMITS.value) ?? { code: "not_a_field", line };
    if (seen.has(keyOf(field))) return { code: "repeated_field", line };
    seen.add(keyOf(field));
    const error =
      tooLong(line, field, ORDER_LIMITS.field) ??
      tooLong(line, value, SOURCE.test(field) ? ORDER_LIMITS.source : ORDER_LIMITS.value) ??
      (SOURCE.test(field) ? undefined : advertises(line));
    if (error) return error;
    if (DATE.test(field)) {
      origin.date = isoDate(value);
      if (!origin.date) return { code: "bad_date", line };
    } else if (!SOURCE.test(field)) fields.push([field, knownValue(value)]);
    else if (value) origin.source = value;
  }
  if (fields.every(([, value]) => value === null)) return { code: "no_fields", line: first };
  return { name, fields: Object.fromEntries(fields), ...origin };
}

function tooLong(line: string, part: string, limit: number): OfferTextError | undefined {
  return part.length > limit ? { code: "too_long", line, limit } : undefined;
}

function advertises(line: string): OfferTextError | undefined {
  const [word] = epithetsIn(line);
  return word ? { code: "epithet", line, word } : undefined;
}

function isoDate(text: string): string | undefined {
  const turned = text.replace(
    /^(\d\d?)\.(\d\d?)\.(\d{4})$/,
    (_, day: string, month: string, year: string) => `${year}-${month.padStart(2, "0")}-${day.padStart(2, "0")}`,
  );
  return z.iso.date().safeParse(turned).data;
}

/** Leaves room in the template for fields that only rivals have. */
const MOST_CARD_FIELDS = 60;
const LEAD_IN = phrases("внимание|важно|совет|преимущество|достоинство|описание|почему|мы|вы|наш|ваш|этот");
const LONGEST_PHRASE = 6;

/** A description has colons too: «Обратите внимание: чайник нельзя мыть в машине». */
function isProse(field: string, value: string): boolean {
  const [label = [], said = []] = [field, value].map((text) => parse(text).sentences.flatMap(({ words }) => words));
  const isSentence = said.length + label.length > LONGEST_PHRASE && said.some((word) => is(word, "VERB"));
  return isSentence || LEAD_IN.occursIn(label) || /!|\p{Ll}{4}[.?] \p{Lu}/u.test(`${field} ${value}`);
}

/** A product card's characteristics, without its prose or any line that advertises. The title loses its epithets. */
export function offerFromCard(title: string, cardText: string): Pick<Offer, "name" | "fields"> {
  const fields = new Map<string, [string, string | null]>();
  for (const line of cardText.split("\n").map(oneLine)) {
    const [field, value] = splitLine(line) ?? [];
    if (!field || !value || field.length > ORDER_LIMITS.field || value.length > ORDER_LIMITS.value) continue;
    // The characteristics follow the description, so the later line wins.
    if (!isProse(field, value) && !advertises(line)) fields.set(keyOf(field), [field, knownValue(value)]);
  }
  return {
    name: plainTitle(title) || "Товар",
    fields: Object.fromEntries([...fields.values()].slice(-MOST_CARD_FIELDS)),
  };
}

function plainTitle(title: string): string {
  const name = shorten(oneLine(title), ORDER_LIMITS.name);
  const epithets = epithetsIn(name);
  if (epithets.length === 0) return name;
  const rest = epithets.reduce((text, word) => text.replace(word, " "), name);
  return plainTitle(rest.replace(/\s+(?=[,!])/g, "").replace(/^[\s,!.-]+|[\s,!-]+$/g, ""));
}
