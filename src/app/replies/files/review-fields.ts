import { stripVTControlCharacters } from "node:util";
import { mapValues } from "es-toolkit";
import { z } from "zod";
import type { MessageKind } from "../../../domain/marketplace.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import type { Purchase } from "../../../domain/replies/purchase.ts";
import { storable } from "../../../domain/text/storable.ts";
import { Columns, spelling } from "../../../tables/columns.ts";
import { titleKind } from "./other-titles.ts";

/** Our own field names, then the titles in the Wildberries and Ozon cabinets' exports and in sellers' own tables. */
export const REVIEW_TITLES = {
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

export type ReviewField = keyof typeof REVIEW_TITLES;

/** What the marketplaces' pages, their APIs and other programs call the same things, the likeliest first. */
const USUAL_TITLES = {
  product: ["Наименование товара", "Наименование", "product_name"],
  rating: [
    "Оценка товара",
    "Оценка покупателя",
    "Рейтинг отзыва",
    "Рейтинг",
    "Звезды",
    "Кол-во звезд",
    "stars",
    "productValuation",
  ],
  buyer_name: ["Имя автора", "Автор отзыва", "Автор", "Покупатель", "user_name", "author"],
  text: [
    "Отзыв покупателя",
    "Комментарий покупателя",
    "Текст комментария",
    "Комментарий",
    "Комментарии",
    "review_text",
    "review",
    "comment",
  ],
  pros: ["Плюсы", "Преимущества", "Что понравилось", "advantages"],
  cons: ["Минусы", "Что не понравилось", "disadvantages"],
  reply: ["Ответ на отзыв", "Текст ответа", "Ответ магазина", "Наш ответ"],
};

/** Columns whose only use is to tell that a file is Ozon's export. */
export const OZON_MARKS: ReviewField[] = ["ozon_receipt_status", "ozon_reply_count"];

/** What a seller finds a review by in the cabinet: Ozon's export has no ids, and Wildberries' has no product names. */
const POINTERS = {
  date: ["Дата публикации", "Дата отзыва", "Дата"],
  article: ["Артикул продавца", "Артикул", "Артикул WB", "SKU"],
  order: ["Номер заказа"],
};

/** What a shop's knowledge is found by. */
const PRODUCT = {
  sku: ["sku", "Артикул WB", "nmId", "Ваш SKU", "offerId"],
  brand: ["brand", "Бренд"],
  category: ["category", "Категория", "Предмет"],
};

/** Tables of stock and orders have these too, so they must not mark a file as reviews. */
const PURCHASE: Record<keyof Purchase, string[]> = {
  size: ["size", "Размер", "Размер товара"],
  colour: ["color", "colour", "Цвет", "Цвет товара"],
  fit: ["size_fit", "fit", "matchingSize", "Соответствие размеру"],
  outcome: ["purchase_state", "order_status", "Статус получения", "Статус заказа"],
};

export const REVIEW_COLUMNS = new Columns(REVIEW_TITLES, {
  fallbacks: USUAL_TITLES,
  copied: { ...POINTERS, ...PRODUCT, ...PURCHASE },
  others: (title) => titleKind(title) !== "names",
});

/** The same for a shop's history, which needs each row's time and the marketplace's own article. */
export const HISTORY_COLUMNS = new Columns(REVIEW_TITLES, {
  fallbacks: USUAL_TITLES,
  copied: {
    ...PURCHASE,
    date: [...POINTERS.date, "Дата создания", "date", "created_at"],
    article: POINTERS.article,
    wildberriesArticle: ["Артикул WB", "nmId"],
    sku: ["SKU", "product_id"],
  },
});

/** The code of each way in which a value can be wrong. It is the message of the schema's issue. */
export const valueProblem = z.enum([
  "bad_id",
  "rounded_id",
  "bad_kind",
  "bad_marketplace",
  "bad_rating",
  "bad_tags",
  "bad_text",
  "two_replies",
]);
const WRONG = valueProblem.enum;

const KINDS: Record<MessageKind, string[]> = {
  review: ["review", "feedback", "отзыв"],
  question: ["question", "вопрос"],
};

const MARKETPLACES = mapValues(PROFILES, ({ spellings }) => spellings);

/** «5», «5,0», «5/5», «5 из 5», «5 звёзд», «5★». */
const RATING = /^([1-5])(?:[.,]0+)?(?:e\+00)?(?:\s*(?:\/|из)\s*5)?\s*(?:★|⭐\uFE0F?|зв[её]зд[аы]?|stars?)?$/iu;
/** How tables and database dumps say "nothing". Not applied to free text, where a buyer may have typed it. */
export const NO_VALUE = /^(?:[-–—]|null|none|nan|n\/a|na|\\N)$/i;
/** What Excel makes of a long number, losing its last digits. */
export const ROUNDED_NUMBER = /^\d[.,]\d+E\+\d+$/i;

const text = z.string(WRONG.bad_text).transform(plainText).default("");

/** Drops control characters other than line breaks and tabs: no buyer typed them, and Postgres can't store NUL. */
export function plainText(value: string): string {
  return storable(stripVTControlCharacters(value))
    .replace(/\r\n?|[\v\f]/g, "\n")
    .replace(/[^\P{Cc}\n\t]/gu, "")
    .normalize("NFC")
    .trim();
}

/** A field with few possible values, which `read` recognises. */
export function choice<Value>(read: (written: string) => Value | undefined, expected: string) {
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

export function bySpelling<Value extends string>(
  spellings: Record<Value, string[]>,
): (written: string) => Value | undefined {
  const values = new Map<string, Value>();
  for (const value in spellings) for (const written of spellings[value]) values.set(spelling(written), value);
  return (written) => values.get(spelling(written));
}

function readRating(written: string): number | undefined {
  const digit = RATING.exec(written.normalize("NFKC"))?.[1];
  return digit === undefined ? undefined : Number(digit);
}

/** In a table, tags share a cell: `a, b`, or a printed list such as `["a", "b"]`. */
function splitTags(tags: string | string[]): string[] {
  const parts = Array.isArray(tags) ? tags : tags.split(/[,;|\n]/).map((tag) => tag.replace(/[[\]"']/g, ""));
  return parts.map(plainText).filter((tag) => tag !== "");
}

export const reviewFields = z
  .object({
    id: z
      .string(WRONG.bad_id)
      .refine((id) => !ROUNDED_NUMBER.test(id), WRONG.rounded_id)
      .transform(storable)
      .optional(),
    kind: choice(bySpelling(KINDS), WRONG.bad_kind),
    marketplace: choice(bySpelling(MARKETPLACES), WRONG.bad_marketplace),
    rating: choice(readRating, WRONG.bad_rating),
    product: text,
    card: text,
    buyer_name: text,
    text,
    pros: text,
    cons: text,
    tags: z
      .union([z.string(), z.array(z.string())], WRONG.bad_tags)
      .transform(splitTags)
      .optional(),
    reply: text,
    seller_reply: text,
    ozon_reply_count: z.string().catch(""),
  })
  .refine((row) => !row.reply || !row.seller_reply || row.reply === row.seller_reply, {
    path: ["seller_reply"],
    error: WRONG.two_replies,
  });
