import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { MarketplaceName, MessageKind } from "../../domain/marketplace.ts";
import { Columns, spelling } from "./columns.ts";

/** Our own field names, then the titles in the Wildberries and Ozon cabinets' exports and in sellers' own tables. */
const TITLES = {
  id: ["id", "ID отзыва"],
  kind: ["kind"],
  marketplace: ["marketplace", "Маркетплейс"],
  product: ["product", "Название товара", "Товар"],
  card: ["card", "Карточка товара"],
  rating: ["rating", "Количество звезд", "Оценка"],
  buyer_name: ["buyer_name", "Имя", "Имя покупателя"],
  text: ["text", "Текст отзыва", "Отзыв", "Текст"],
  pros: ["pros", "Достоинства"],
  cons: ["cons", "Недостатки"],
  tags: ["tags", "Теги"],
  reply: ["reply", "Ответ"],
  seller_reply: ["seller_reply", "Ответ продавца"],
  ozon_receipt_status: ["Статус получения"],
  ozon_reply_count: ["Количество ответов на отзыв"],
};

export type ReviewField = keyof typeof TITLES;

/** Columns whose only use is to tell that a file is Ozon's export. */
export const OZON_MARKS: ReviewField[] = ["ozon_receipt_status", "ozon_reply_count"];

export const REVIEW_COLUMNS = new Columns(
  TITLES,
  "text, rating, pros, cons, buyer_name or reply, or a Wildberries or Ozon export of reviews",
);

const KINDS: Record<MessageKind, string[]> = {
  review: ["review", "feedback", "отзыв"],
  question: ["question", "вопрос"],
};

const MARKETPLACES: Record<MarketplaceName, string[]> = {
  wildberries: ["wildberries", "wildberries.ru", "wb", "вб", "вайлдберриз", "вайлдберрис"],
  ozon: ["ozon", "ozon.ru", "озон"],
  yandex_market: ["yandex_market", "yandex", "ym", "market.yandex.ru", "яндекс маркет", "яндекс", "ям"],
};

/** «5», «5,0», «5/5», «5 из 5», «5 звёзд», «5★». */
const RATING = /^([1-5])(?:[.,]0+)?(?:e\+00)?(?:\s*(?:\/|из)\s*5)?\s*(?:★|⭐\uFE0F?|зв[её]зд[аы]?|stars?)?$/iu;
/** How tables and database dumps say "nothing". Not applied to free text, where a buyer may have typed it. */
const NO_VALUE = /^(?:[-–—]|null|none|nan|n\/a|na|\\N)$/i;
/** What Excel makes of a long number, losing its last digits. */
const ROUNDED_NUMBER = /^\d[.,]\d+E\+\d+$/i;

const text = z.string("must be text").transform(plainText).default("");

/** Drops control characters other than line breaks and tabs: no buyer typed them, and Postgres can't store NUL. */
function plainText(value: string): string {
  return stripVTControlCharacters(value)
    .replace(/\r\n?|[\v\f]/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .normalize("NFC")
    .trim();
}

/** A field with few possible values, which `read` recognises. */
function choice<Value>(read: (written: string) => Value | undefined, expected: string) {
  return z
    .string(expected)
    .transform((written, context) => {
      if (NO_VALUE.test(written)) return undefined;
      const value = read(written);
      if (value === undefined) context.addIssue(expected);
      return value;
    })
    .optional();
}

function bySpelling<Value extends string>(spellings: Record<Value, string[]>): (written: string) => Value | undefined {
  const values = new Map<string, Value>();
  for (const value in spellings) for (const written of spellings[value]) values.set(spelling(written), value);
  return (written) => values.get(spelling(written));
}

function readRating(written: string): number | undefined {
  const digit = RATING.exec(written)?.[1];
  return digit === undefined ? undefined : Number(digit);
}

/** In a table, tags share a cell: `a, b`, or a printed list such as `["a", "b"]`. */
function splitTags(tags: string | string[]): string[] {
  const parts = Array.isArray(tags) ? tags : tags.split(/[,;|\n]/).map((tag) => tag.replace(/[[\]"']/g, ""));
  return parts.map(plainText).filter((tag) => tag !== "");
}

/** Each message completes a sentence that begins with the field and its value. */
export const reviewFields = z
  .object({
    id: z
      .string("must be text or a number")
      .refine((id) => !ROUNDED_NUMBER.test(id), "was rounded by a spreadsheet. Export again with this column as text")
      .optional(),
    kind: choice(bySpelling(KINDS), "must be review or question"),
    marketplace: choice(bySpelling(MARKETPLACES), "must be wildberries (or wb), ozon or yandex_market"),
    rating: choice(readRating, "must be a whole number from 1 to 5, or empty"),
    product: text,
    card: text,
    buyer_name: text,
    text,
    pros: text,
    cons: text,
    tags: z
      .union([z.string(), z.array(z.string())], "must be text or a list of texts")
      .transform(splitTags)
      .optional(),
    reply: text,
    seller_reply: text,
  })
  .refine((row) => !row.reply || !row.seller_reply || row.reply === row.seller_reply, {
    path: ["seller_reply"],
    error: "differs from reply. Keep one of the two",
  });
