import type { MarketplaceName } from "../../domain/marketplace.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import { FileProblem, namingFile, shown } from "./file-problem.ts";
import { looksLikeJson, readJsonTable } from "./json-table.ts";
import { OZON_MARKS, REVIEW_COLUMNS, type ReviewField, reviewFields } from "./review-fields.ts";
import { readSource } from "./source.ts";
import { readTable, type Table } from "./table.ts";

export interface ReviewRow {
  /** As written in the file, or else the row's number among the data rows, from 1. Not necessarily unique. */
  id: string;
  message: BuyerMessage;
  /** The seller's existing reply: the field `reply` or `seller_reply`. */
  reply: string | null;
}

type ReviewTable = Table<ReviewField, unknown>;

/** Reads JSON Lines, CSV or xlsx. Anything wrong or ambiguous is a `UserError` that names the row and the fix. */
export function readReviewFile(path: string): Promise<ReviewRow[]> {
  return namingFile(path, async () => {
    const { fields, rows } = await readReviewTable(path);
    const marketplace = OZON_MARKS.some((mark) => fields.has(mark)) ? "ozon" : "wildberries";
    return rows.map((row, index) => toReviewRow(row, { id: String(index + 1), marketplace }));
  });
}

async function readReviewTable(path: string): Promise<ReviewTable> {
  const source = await readSource(path);
  if (source.kind === "text" && (/\.(jsonl?|ndjson)$/i.test(path) || looksLikeJson(source.text))) {
    return readJsonTable(source.text, REVIEW_COLUMNS);
  }
  const table = await readTable(source, REVIEW_COLUMNS);
  // Tables of orders and stock have these too, and would be read as so many empty reviews.
  if ([...table.fields].every((field) => field === "id" || field === "product")) {
    throw new FileProblem(`no column holds reviews. Expected a header row with ${REVIEW_COLUMNS.expected}.`);
  }
  return table;
}

function toReviewRow(
  { place, values }: ReviewTable["rows"][number],
  defaults: { id: string; marketplace: MarketplaceName },
): ReviewRow {
  const parsed = reviewFields.safeParse(values);
  if (!parsed.success) {
    const [issue] = parsed.error.issues;
    const field = issue?.path[0] as ReviewField;
    const value = values[field];
    const written = shown(typeof value === "string" ? value : JSON.stringify(value));
    throw new FileProblem(`${field} ${written} ${issue?.message}.`, place);
  }
  const row = parsed.data;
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
    },
    reply: row.reply || row.seller_reply || null,
  };
}
