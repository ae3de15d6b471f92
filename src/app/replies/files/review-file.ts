import { mapValues, pick } from "es-toolkit";
import type { MarketplaceName } from "../../../domain/marketplace.ts";
import { readPurchase } from "../../../domain/replies/purchase.ts";
import { type ReviewRow, wordsAlone } from "../../../domain/review-files.ts";
import { shorten } from "../../../domain/text/shorten.ts";
import { FileProblem, namingFile, shown } from "../../../tables/file-problem.ts";
import { MAX_CELL_LENGTH, MAX_ROWS } from "../../../tables/limits.ts";
import { readBytes, toSource, type WholeSource } from "../../../tables/source.ts";
import type { Table } from "../../../tables/table.ts";
import {
  NO_VALUE,
  OZON_MARKS,
  plainText,
  REVIEW_COLUMNS,
  type ReviewField,
  reviewFields,
  valueProblem,
} from "./review-fields.ts";
import { readRows } from "./rows.ts";

const LONGEST_POINTER = 200;
/** What Excel makes of a size such as «2-3» or «10/12»: a date, from which the size can't be told. */
const DATE = /^(?:\d{4}-\d\d-\d\d(?:[T ].*)?|\d\d\.\d\d\.\d{4}|\d\d\.[а-я]{3})$/;

/** How a table says that a review still waits. */
const NO_REPLY = /^(?:|нет ответа|без ответа|не отвечено?|ожидает ответа|0|false|ложь)$/i;

const tooMany = (most: number) => new FileProblem(["too_many_rows", most]);

type ReviewTable = Table<ReviewField, unknown>;

/** Reads JSON Lines, CSV or xlsx. Anything wrong or ambiguous is a `UserError` that names the row and the fix. */
export function readReviewFile(path: string, marketplace?: MarketplaceName): Promise<ReviewRow[]> {
  return namingFile(path, async () => readReviews(toSource(await readBytes(path)), path, MAX_ROWS, marketplace));
}

/** The same for a file's content. `usual` is the marketplace of a row that names none. Throws `FileProblem`. */
export async function readReviews(
  source: WholeSource,
  name: string,
  mostRows = MAX_ROWS,
  usual: MarketplaceName = "wildberries",
): Promise<ReviewRow[]> {
  const { fields, rows, json } = await readRows(source, name, REVIEW_COLUMNS).catch((error) => {
    // The readers stop at their own limit, which is not the one to tell a caller who has a lower one.
    throw error instanceof FileProblem && error.problem[0] === "too_many_rows" ? tooMany(mostRows) : error;
  });
  // Tables of orders or stock have these columns too, and every row would be read as an empty review.
  if (!json && [...fields].every((field) => ["id", "product", "buyer_name"].includes(field)))
    throw new FileProblem(["no_reviews"]);
  if (rows.length > mostRows) throw tooMany(mostRows);
  const marketplace = OZON_MARKS.some((mark) => fields.has(mark)) ? "ozon" : usual;
  const reviews = rows.map((row, index) => toReviewRow(row, { id: String(index + 1), marketplace }));
  const unread = await unreadProse(rows);
  return reviews.map((review, index) => (unread[index]?.length ? { ...review, unread: unread[index] } : review));
}

/** Each row's prose in unknown columns. */
async function unreadProse(rows: ReviewTable["rows"]): Promise<ReviewRow["unread"][]> {
  if (!rows.some(({ others }) => others)) return [];
  // Imported lazily: these modules load a dictionary, which most files do not need.
  const [{ proseAmong }, { triage }] = await Promise.all([
    import("./prose.ts"),
    import("../../../domain/triage/triage.ts"),
  ]);
  const cells = rows.map(({ others = [] }) => others);
  return proseAmong(cells, (text) => triage(wordsAlone(text)).length > 0).map((prose) =>
    prose.map(({ column, text }) => ({
      column: shorten(plainText(column), LONGEST_POINTER),
      text: plainText(shorten(text, MAX_CELL_LENGTH)),
    })),
  );
}

export function toReviewRow(
  { place, values, copied }: ReviewTable["rows"][number],
  defaults: { id: string; marketplace: MarketplaceName },
): ReviewRow {
  const parsed = reviewFields.safeParse(values);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const field = issue?.path[0] as ReviewField;
    const value = values[field];
    const written = shown(typeof value === "string" ? value : JSON.stringify(value));
    const code = valueProblem.parse(issue?.message);
    throw new FileProblem(code === "bad_text" ? [code, written, field] : [code, written], place);
  }
  const row = parsed.data;
  const reply = row.reply || row.seller_reply;
  const written = mapValues(copied ?? {}, (cell) => shorten(plainText(cell), LONGEST_POINTER));
  const pointers = pick(written, ["date", "article", "order"]);
  const about = pick(written, ["sku", "brand", "category"]);
  return {
    id: row.id ?? defaults.id,
    message: {
      kind: row.kind ?? "review",
      marketplace: row.marketplace ?? defaults.marketplace,
      product: row.product,
      card: row.card,
      rating: row.rating ?? null,
      buyerName: row.buyer_name,
      text: row.text,
      pros: row.pros,
      cons: row.cons,
      tags: row.tags ?? [],
      purchase: readPurchase({ ...written, size: written.size?.replace(DATE, "") }),
    },
    reply: NO_VALUE.test(reply) || NO_REPLY.test(reply) ? null : reply,
    hasUnseenReply: Number.parseInt(row.ozon_reply_count, 10) > 0 || undefined,
    pointers: Object.keys(pointers).length > 0 ? pointers : undefined,
    about: Object.keys(about).length > 0 ? about : undefined,
  };
}
