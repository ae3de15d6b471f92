import { writeXlsx } from "hucre/xlsx";
import { pastReviews } from "./buyers.ts";
import { PRODUCTS } from "./demo-shop.ts";

const titleOf = (productId: string) => PRODUCTS.find(({ id }) => id === productId)?.title;

/** The first row is the headers. */
const table = (rows: object[]) => [Object.keys(rows[0] ?? {}), ...rows.map(Object.values)];

async function wildberriesExport(): Promise<Buffer> {
  const rows = pastReviews().map((review, n) => ({
    "ID отзыва": `sample-${n + 1}`,
    Дата: review.createdAt,
    "Артикул продавца": `ART-${review.productId}`,
    "Артикул WB": Number(review.productId),
    "Количество звезд": review.rating,
    Бренд: "Тёплый дом",
    "Текст отзыва": review.text,
    Достоинства: "",
    Недостатки: "",
    Имя: review.buyerName,
    Ответ: "",
  }));
  return Buffer.from(await writeXlsx({ sheets: [{ name: "feedbacks", rows: table(rows) }] }));
}

async function ozonExport(): Promise<Buffer> {
  const rows = pastReviews().map((review, n) => ({
    Артикул: `ART-${review.productId}`,
    SKU: review.productId,
    "Название товара": titleOf(review.productId),
    "Номер заказа": `${40_000_001 + n}-0001`,
    "Статус получения": "Получен",
    "Текст отзыва": review.text,
    "Дата публикации": review.createdAt.toISOString().replace(/\.\d+/, ""),
    "Статус отзыва": "Новый",
    Оценка: review.rating,
    "Количество фото": review.photos,
    "Количество видео": 0,
    "Количество ответов на отзыв": 0,
  }));
  const lines = table(rows).map((cells) => cells.map((cell) => `"${String(cell).replaceAll('"', '""')}"`).join(";"));
  return Buffer.from(`\uFEFF${lines.join("\r\n")}\r\n`);
}

/** Made-up reviews in the shape of each cabinet's export, by file name. */
export const SAMPLE_EXPORTS = new Map([
  ["wildberries-reviews.xlsx", wildberriesExport],
  ["ozon-reviews.csv", ozonExport],
]);
