import type { salesFiles as ru } from "../ru/sales-files.ts";

const count = (number: number) => number.toLocaleString("en");

export const salesFiles: typeof ru = {
  howTo: (megabytes, rows) =>
    [
      "Send me a file of sales, and I will count them in the shop's metrics.",
      "• Wildberries: the weekly detailed report\n• Ozon: the report of postings\n• Yandex Market: the report on orders\n• Your own table, with the columns kind, line_id, order_id, sku, quantity, amount, occurred_at",
      `I take .xlsx or CSV, up to ${megabytes} MB and ${count(rows)} rows. Sending it twice doubles nothing.`,
    ].join("\n\n"),
  seeHowTo: "The files of sales that I read: /files",
  ownersAndAnalysts: "This is a file of sales. Owners and analysts import those.",
  plain: "A table of sales",
  export: (marketplace) => `An export of sales from ${marketplace}`,
  chooseShop: "Into which shop?",
  noShop: "You have no shop that this file suits: /shops",
  shop: (name) => `Shop: ${name}`,
  importing: "Importing…",
  busy: (name) => `I am still importing “${name}”. Wait for the outcome, then send this file again.`,
  cutOff:
    "The import could not be finished. Send the file again under the same name, or the shop's sales may stay unavailable.",
  hasBadRows: (rows) => `Nothing was imported. Bad rows: ${count(rows)}. Mend them and send the file again.`,
  skipBad: "Import without these rows",
  more: (rest) => `… and ${count(rest)} more`,
  lines: (sales, returns) => `Sales: ${count(sales)}, returns: ${count(returns)}.`,
  notSold: (underWay, cancelled) =>
    `Orders under way: ${count(underWay)}, cancelled: ${count(cancelled)}. They are not sales.`,
  stored: (added, changed, same) =>
    `New lines: ${count(added)}, changed: ${count(changed)}, already known: ${count(same)}.`,
  repeats: (rows) => `Repeats, counted once: ${count(rows)}.`,
  skipped: (list) => `Skipped rows that are neither a sale nor a return (${list}).`,
  day: (day) => day,
  covered: { sale: "Sales covered", return: "Returns covered" },
  noDays: "no days",
  cannotCover: {
    sale: "The file lacks the status or the quantity, so it covers no day's sales.",
    return: "This kind of export has no returns, so it covers none.",
  },
  nothingSold: "No order in the file is delivered, so it covers no day's sales. Import a later one.",
  returnsUnlisted: "The file has no returns and may never have listed them, so they stay unknown.",
  noReturns: "There were no returns",
  lacking: (days) => `Not covered, since a bad row may belong there: ${days}. Import the mended file to cover them.`,
  differing: (rows, numbers) =>
    `Repeats that differ from the first row with their id and order: ${count(rows)} (rows ${numbers}). The first counts.`,
  unpaid: (lines) => `Lines that don't say what the buyer paid: ${count(lines)}. That is not taken for zero.`,
  unpriced: (lines) => `Lines that don't give the seller's price: ${count(lines)}. That is not taken for zero.`,
  future: (lines) => `Lines dated in the future: ${count(lines)}.`,
  askSchemes:
    "Ozon gives separate reports for FBO and FBS. Will I have all of the shop's orders for these days once this one is in?",
  allSchemes: "Yes, that is all of them",
  moreSchemes: "No, another report will follow",
  schemesUnknown: "Ozon gives separate reports for FBO and FBS, so this one alone covers no day's sales.",
  held: {
    renumbered: (lines) => `Lines that differ from an earlier file's only in line_id: ${count(lines)}.`,
    unmatched: (lines) =>
      `Lines of your own table that match none of the marketplace's for the same day by order and sku: ${count(lines)}.`,
    meanwhile: (days) =>
      `They are not counted, and their days (${days}) are not covered, until you say whether they are the same sales or other ones.`,
  },
  settle: { same: "The same sales: leave them out", other: "Other sales: count them" },
  settled: {
    same: (lines) => `Lines left out as already counted: ${count(lines)}.`,
    other: (lines) => `Lines that now count: ${count(lines)}.`,
  },
  heldChanged: "Those lines have changed since. See /files",
  alike: (lines) =>
    `Sales on these days with the order, product, quantity and amount of another within 10 minutes: ${count(lines)}. They have ids of their own, so they count.`,
  leftOut: (rows) => `Bad rows, left out of every total: ${count(rows)}.`,
};
