import { compile } from "html-to-text";
import { z } from "zod";
import { storable } from "../domain/text/storable.ts";

/** Ids come as strings or numbers, sometimes both within one API. */
export const id = z.union([z.string().min(1).max(200), z.number().int()]).transform((value) => storable(`${value}`));

export const text = z
  .string()
  .nullish()
  .transform((value) => storable(value ?? "").trim());

/** For words whose absence would change a row's meaning: a renamed field must not pass for an empty one. */
export const requiredText = z
  .string()
  .nullable()
  .transform((value) => text.parse(value));

/** The key is required, so that a body of some other shape is never taken for an empty list. */
export const listOf = <Row>(row: z.ZodType<Row>) =>
  z
    .array(row)
    .nullable()
    .transform((rows) => rows ?? []);

/** A short optional value, such as a size, which may come as a number. Anything else is empty, and fails nothing. */
export const label = z.union([text, z.number().transform(String)]).catch("");

/** An optional list, without the rows that can't be read. */
export function readableRows<Row>(row: z.ZodType<Row>) {
  return z
    .array(z.unknown())
    .catch([])
    .transform((rows) => rows.map((one) => row.safeParse(one).data).filter((one) => one !== undefined));
}

export const time = z.iso.datetime({ offset: true }).transform((value) => new Date(value));

export const stars = z.number().int().min(1).max(5);

/** A description followed by one «name: value» line for each characteristic. */
export function cardText(description: string, characteristics: readonly (readonly [string, string])[]): string {
  const lines = characteristics.filter(([name, value]) => name && value).map(([name, value]) => `${name}: ${value}`);
  return storable([description, ...lines].filter(Boolean).join("\n"));
}

const toText = compile({
  wordwrap: false,
  preserveNewlines: true,
  selectors: [
    { selector: "a", format: "inline" },
    { selector: "img", format: "skip" },
    { selector: "table", format: "dataTable", options: { uppercaseHeaderCells: false, maxColumnWidth: 1000 } },
    // Bullets and numbers of the list's own would pass for the card's figures.
    ...["ul", "ol", "li", "h1", "h2", "h3", "h4", "h5", "h6"].map((selector) => ({ selector, format: "block" })),
  ],
});

/** A description that may hold HTML as plain text, with a line for each paragraph or list entry. */
export function plainText(html: string): string {
  const lines = toText(html)
    .split("\n")
    .map((line) => line.replace(/\s+/g, " ").trim());
  return storable(lines.filter(Boolean).join("\n"));
}
