import { createHash } from "node:crypto";
import { uniqBy } from "es-toolkit";
import type { Shop } from "../../db/schema/shops.ts";
import { FROM_FILE, UNNAMED } from "../../domain/history.ts";
import { MARKETPLACE_TITLES, type MarketplaceName, PROFILES } from "../../domain/marketplace.ts";
import { buyerWords } from "../../domain/replies/buyer-message.ts";
import { isAnswered } from "../../domain/review-files.ts";
import { DAY, secondsSince } from "../../domain/time.ts";
import { FileProblem, shown } from "../../tables/file-problem.ts";
import type { WholeSource } from "../../tables/source.ts";
import { Convention } from "../analytics/sales/files/convention.ts";
import { Clock, type DateOrder, readTime } from "../analytics/sales/files/times.ts";
import { HISTORY_COLUMNS, NO_VALUE, OZON_MARKS, plainText, ROUNDED_NUMBER } from "../replies/files/review-fields.ts";
import { toReviewRow } from "../replies/files/review-file.ts";
import { type Row, readRows } from "../replies/files/rows.ts";
import type { HistoryFile } from "../replies/history/store-file.ts";
import type { Closed } from "../replies/history/store-past.ts";

export type HistoryTarget = Pick<Shop, "marketplace" | "timeZone">;

const DATE_TITLE = "«Дата»";
/** A shorter id is a table's own numbering, which another file would use again. A longer one fits no index. */
const ID_LENGTH = { least: 7, most: 200 };

function refuseOther(file: MarketplaceName, { marketplace }: HistoryTarget, row?: Row<string>): void {
  if (file === marketplace) return;
  throw new FileProblem(["other_marketplace", MARKETPLACE_TITLES[file], MARKETPLACE_TITLES[marketplace]], row?.place);
}

/** Each row's time. The whole file is looked at first, since a later date may tell whether days or months lead. */
function timeReader(rows: readonly Row<string>[], timeZone: string) {
  const [clock, order] = [new Clock(timeZone), new Convention<DateOrder>()];
  for (const { copied } of rows) if (copied?.date?.includes("/")) readTime(copied.date, clock, order);
  order.settle();
  return ({ copied, place }: Row<string>): Date => {
    const written = copied?.date?.trim();
    if (!written) throw new FileProblem(["missing", DATE_TITLE], place);
    const time = readTime(written, clock, order);
    if (typeof time === "string")
      throw new FileProblem([time === "bad" ? "bad_time" : "unclear_date", DATE_TITLE, shown(written)], place);
    if (secondsSince(time) < -DAY) throw new FileProblem(["future_date", DATE_TITLE, shown(written)], place);
    return time;
  };
}

/** The marketplace's own article. Only Yandex Market knows a product by the seller's. */
function productIdOf({ copied = {}, place }: Row<string>, { marketplace }: HistoryTarget): string | null {
  const own = copied.wildberriesArticle ?? copied.sku;
  const written = plainText(own ?? (marketplace === "yandex_market" ? (copied.article ?? "") : ""));
  if (ROUNDED_NUMBER.test(written)) throw new FileProblem(["rounded_cell", "«Артикул»", shown(written)], place);
  if (written === "" || NO_VALUE.test(written)) return null;
  if (marketplace === "yandex_market") return written;
  // A spreadsheet may group a number's digits, or give it a fraction.
  const digits = written.normalize("NFKC").replace(/[.,]0{1,2}$|[\s.,](?=\d{3}(?!\d))/g, "");
  if (!PROFILES[marketplace].article.test(digits)) throw new FileProblem(["bad_article", shown(written)], place);
  return digits;
}

/** Reads a file of reviews as one shop's past. Throws `FileProblem` for the first row that is wrong. */
export async function readHistory(source: WholeSource, name: string, shop: HistoryTarget): Promise<HistoryFile> {
  const { fields, rows } = await readRows(source, name, HISTORY_COLUMNS);
  if (rows.length === 0) throw new FileProblem(["empty"]);
  if (!(["rating", "text", "pros", "cons"] as const).some((field) => fields.has(field)))
    throw new FileProblem(["no_reviews"]);
  if (!rows.some(({ copied }) => copied?.date)) throw new FileProblem(["no_columns", DATE_TITLE]);
  if (OZON_MARKS.some((mark) => fields.has(mark))) refuseOther("ozon", shop);
  if (rows.some(({ copied }) => copied?.wildberriesArticle)) refuseOther("wildberries", shop);

  const timeOf = timeReader(rows, shop.timeZone);
  const occurrences = new Map<string, number>();
  const read = rows.flatMap((row): Closed[] => {
    const review = toReviewRow(row, { id: "", marketplace: shop.marketplace });
    const { marketplace, card: _, purchase, ...message } = review.message;
    refuseOther(marketplace, shop, row);
    if (message.rating === null && buyerWords(message) === "") return [];
    const where = { productId: productIdOf(row, shop), writtenAt: timeOf(row) };

    const { kind, rating, text, pros, cons } = message;
    const digest = createHash("sha256")
      .update(JSON.stringify([kind, where, rating, text, pros, cons]))
      .digest("base64url");
    // Two bare ratings of one product on one day are alike, and are still two.
    const occurrence = (occurrences.get(digest) ?? 0) + 1;
    occurrences.set(digest, occurrence);
    const named = review.id.length >= ID_LENGTH.least && review.id.length <= ID_LENGTH.most;
    const externalId = named ? `${FROM_FILE}${review.id}` : `${UNNAMED}${digest.slice(0, 22)}:${occurrence}`;

    const answered = isAnswered(review);
    const item = { ...message, ...where, externalId, photos: [], purchase: purchase ?? undefined };
    return [{ item, answered, reply: answered ? review.reply : null }];
  });
  const distinct = uniqBy(read, ({ item }) => `${item.kind}:${item.externalId}`);
  return { rows: distinct, empty: rows.length - read.length, repeated: read.length - distinct.length };
}
