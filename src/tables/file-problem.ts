import { MARKETPLACES } from "../domain/marketplace.ts";
import { shorten } from "../domain/text/shorten.ts";
import { UserError } from "../domain/user-error.ts";

/** Where a person finds a row: a text file's line, a JSON array's item or a sheet's row. */
export interface Place {
  unit: "line" | "item" | "row";
  number: number;
  sheet?: string;
}

const count = (number: number) => number.toLocaleString("en");

const REVIEW_COLUMNS = "text, rating, pros, cons, buyer_name or reply, or a Wildberries or Ozon export of reviews";
const QUOTE_IT = "Put text that contains the separator in double quotes.";

/** Each thing that can be wrong with a file and how to mend it, by code. Values from the file come through `shown`. */
export const PROBLEMS = {
  empty: () => "the file has no rows of data. Export or save it again.",
  old_office: () => "this is an old .xls or a password-protected workbook. Save it as .xlsx with no password.",
  binary_workbook: () => "this is a binary .xlsb workbook. Save it as .xlsx or CSV.",
  not_text: () => "this is not a table. Save it as .xlsx or CSV.",
  not_workbook: () => "this is not a readable .xlsx workbook. Open it in a spreadsheet and save it as .xlsx or CSV.",
  archive: () => "this is an archive or another kind of document. Unpack it, or save the table as .xlsx or CSV.",

  too_large: (megabytes: number) => `the file is larger than ${megabytes} MB. Split it into parts.`,
  unpacks_too_large: (megabytes: number) =>
    `the workbook unpacks to more than ${megabytes} MB. Split it, or save it as CSV.`,
  too_heavy: () => "reading the file takes too much time or memory. Split it, or save it as CSV.",
  too_many_sheets: (most: number) => `the workbook has more than ${most} sheets. Keep only the one with the table.`,
  too_many_cells: (most: number, sheet: string, last: string) =>
    `the workbook spans more than ${count(most)} cells: sheet ${sheet} reaches ${last}. Clear what lies outside the table, or save it as CSV.`,
  too_many_formulas: (most: number) =>
    `the workbook has more than ${count(most)} formulas or formatted cells. Split it, or save it as CSV.`,
  too_many_texts: (most: number) =>
    `the workbook holds more than ${count(most)} different texts. Split it, or save it as CSV.`,
  too_many_rows: (most: number) => `there are more than ${count(most)} rows. Split the file into parts.`,
  too_many_empty: (most: number) => `more than ${count(most)} rows one after another are empty. Remove them.`,
  too_many_columns: (most: number) => `there are more than ${count(most)} columns. Keep only those that are needed.`,
  row_too_long: (most: number) => `the row is longer than ${count(most)} characters. Shorten it.`,
  too_deep: (most: number) => `a value is nested more than ${most} levels deep. Remove it.`,
  too_long: (most: number) => `a value is longer than ${count(most)} characters. Shorten it.`,

  no_header: (found: string, expected?: string) =>
    `no known column in ${found}. Expected a header row with ${expected ?? REVIEW_COLUMNS}.`,
  no_reviews: () => `no column holds reviews. Expected a header row with ${REVIEW_COLUMNS}.`,
  two_sheets: (one: string, other: string) => `sheets ${one} and ${other} both hold data. Keep one in each file.`,
  two_columns: (one: string, other: string) => `columns ${one} and ${other} mean the same. Remove or rename one.`,
  bad_quotes: () =>
    'a quotation mark is misplaced or never closed. Put the whole cell in quotes and double those inside ("").',
  stray_quotes: () =>
    'a quotation mark opens a cell here, and another closes it only past other cells or rows. Remove the first, or put its cell in quotes and double those inside ("").',
  lone_cell: (value: string, columns: number) =>
    `${value} stands alone in a table of ${columns} columns. Remove the line or, if it continues the cell above, put that cell in double quotes.`,
  extra_cell: (columns: number, value: string, delimited: boolean) =>
    `the row has more cells than the header's ${columns}${value && ` (${value} has no column)`}. ${delimited ? QUOTE_IT : "Clear it or add a title."}`,

  rounded_cell: (column: string, value: string) =>
    `the column ${column} holds ${value}, which the spreadsheet has rounded. Export again with this column as text.`,
  bad_date: (column: string) => `the column ${column} holds an invalid date. Retype it.`,
  error_cell: (column: string, error: string) =>
    `the column ${column} holds the error ${error}. Type the value in, or clear the cell.`,
  bare_formula: (column: string) =>
    `the column ${column} holds a formula with no saved result. Copy the column and paste it back as values.`,

  bad_json: (json: string, cause: string) =>
    `${json} is not valid JSON (${cause}). Write one whole object on each line.`,
  not_object: (json: string) => `${json} is not an object. Write each row as {"text": "…"}.`,
  two_fields: (key: string) => `${key} repeats another field. Remove one.`,
  no_fields: (found: string, expected?: string) =>
    `no known field among ${found}. Expected ${expected ?? REVIEW_COLUMNS}.`,

  bad_id: (value: string) => `id ${value} must be text or a number.`,
  rounded_id: (value: string) => `id ${value} was rounded by a spreadsheet. Export again with this column as text.`,
  bad_kind: (value: string) => `kind ${value} must be review or question.`,
  bad_marketplace: (value: string) =>
    `marketplace ${value} must be ${new Intl.ListFormat("en-GB", { type: "disjunction" }).format(MARKETPLACES)}.`,
  bad_rating: (value: string) => `rating ${value} must be a whole number from 1 to 5, or empty.`,
  bad_tags: (value: string) => `tags ${value} must be text or a list of texts.`,
  bad_text: (value: string, field: string) => `${field} ${value} must be text.`,
  two_replies: (value: string) => `seller_reply ${value} differs from reply. Keep one of the two.`,

  no_columns: (titles: string) => `the header lacks ${titles}.`,
  other_marketplace: (file: string, shop: string) =>
    `this is an export from ${file}, and the shop sells on ${shop}. Choose another shop.`,
  file_changed: () => "the file changed while it was read. Import it again.",
  missing: (column: string) => `${column} is empty.`,
  bad_word: (column: string, value: string, words: string) => `${column} ${value} is unknown. Write one of: ${words}.`,
  bad_status: (column: string, value: string) => `${column} ${value} does not tell whether the goods were sold.`,
  lone_reversal: (column: string, value: string) =>
    `${column} ${value} reverses a row, and the file doesn't show what is left of it. Add the sale or the correction with this Srid from its own report.`,
  bad_money: (column: string, value: string) => `${column} ${value} is not a sum in roubles, such as 1234.56.`,
  split_kopeck: (column: string, value: string) => `${column} ${value} has a fraction of a kopeck. Round it.`,
  bad_quantity: (column: string, value: string) => `${column} ${value} must be a whole number from 1 to 1,000,000.`,
  unclear_number: (column: string, value: string) =>
    `${column} ${value} could be thousands or a fraction, and the rest of the file does not settle it. Write it as 1234 or 1234.00.`,
  negative_sale: (column: string, value: string) =>
    `${column} ${value} is negative in a sale. If it is a return, mark it as one; if not, remove the minus.`,
  bad_time: (column: string, value: string) =>
    `${column} ${value} is not a date of this century, such as 2026-08-24 10:30 or 24.08.2026.`,
  bad_article: (value: string) => `${value} is not the marketplace's article number. Correct it, or clear the cell.`,
  future_date: (column: string, value: string) => `${column} ${value} is in the future. Correct it.`,
  unclear_date: (column: string, value: string) =>
    `${column} ${value} could have the day or the month first, and the rest of the file does not settle it. Write it as 2026-08-24 or 24.08.2026.`,
};

/** The problems in some language. */
export type ProblemWording = typeof PROBLEMS;

/** A code, then the values that its wording takes. */
export type Problem = {
  [Code in keyof ProblemWording]: [Code, ...Parameters<ProblemWording[Code]>];
}[keyof ProblemWording];

export function wordProblem(wording: ProblemWording, [code, ...values]: Problem): string {
  return (wording[code] as (...values: unknown[]) => string)(...values);
}

function wordPlace({ unit, number, sheet }: Place): string {
  return `${sheet === undefined ? "" : `sheet ${shown(sheet)}, `}${unit} ${number}`;
}

/** Something wrong with a file, in English. */
export class RowProblem extends UserError {
  constructor(
    message: string,
    readonly place?: Place,
  ) {
    super(`${place ? `${wordPlace(place)}: ` : ""}${message}`);
  }
}

/** One that has a code, so that the bot can word it in any language. */
export class FileProblem extends RowProblem {
  constructor(
    readonly problem: Problem,
    place?: Place,
  ) {
    super(wordProblem(PROBLEMS, problem), place);
  }
}

/** Runs a reader, and puts the file's name before any problem that it finds. */
export async function namingFile<T>(name: string, read: () => Promise<T>): Promise<T> {
  try {
    return await read();
  } catch (error) {
    if (!(error instanceof RowProblem)) throw error;
    throw new UserError(`${name}${error.place ? "," : ":"} ${error.message}`);
  }
}

/** A value from a file, short and safe to print on a terminal. */
export function shown(value: string): string {
  return `"${shorten(value, 61).replace(/\p{Cc}+/gu, " ")}"`;
}
