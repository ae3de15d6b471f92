// What the routes of reports, products and the analyst have in common.

import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { QuotedProduct } from "../../../app/analytics/reports/complaints.ts";
import { CAUSES, REPORT_DAYS } from "../../../domain/reports/terms.ts";
import { storable } from "../../../domain/text/storable.ts";
import type { MESSAGES } from "../../../wording/messages.ts";
import { PAGE_MESSAGES } from "../../../wording/report-pages.ts";
import { idInUrl, languageOf } from "../context.ts";

export const pageTextsFor = (context: Context, language?: keyof typeof MESSAGES) =>
  PAGE_MESSAGES[language ?? languageOf(context)];

export const shopFilter = idInUrl.optional().describe("A shop's id. By default, all of the person's");
export const skuParam = z.string().min(1).max(500).transform(storable);

export const lastDays = (usual: (typeof REPORT_DAYS)[number]) =>
  z.enum(REPORT_DAYS.map(String)).default(`${usual}`).transform(Number).describe("How many days to look back");

export const shopSchema = z.object({ id: z.int(), name: z.string() });
export const causeSchema = z.enum([...CAUSES, "unclassified", "unexplained"]);

export const quoteSchema = z
  .object({
    rating: z.int().nullable(),
    written_at: z.iso.datetime(),
    text: z.string().describe("Contacts are hidden"),
  })
  .openapi("ComplaintQuote");
export type Quote = z.infer<typeof quoteSchema>;

export const asQuote = ({ rating, writtenAt, words }: QuotedProduct["quotes"][number]): Quote => ({
  rating,
  written_at: writtenAt.toISOString(),
  text: words,
});

export const chartSchema = z.object({
  kind: z.enum(["lines", "bars", "stackedBars", "ranking"]),
  title: z.string(),
  unit: z.enum(["money", "count", "share", "stars", "minutes"]),
  labels: z.array(z.string()),
  series: z.array(
    z.object({
      name: z.string(),
      colour: z.string().optional(),
      values: z.array(z.number().nullable()).describe("One for each label. Null where there is no data"),
    }),
  ),
});
export type ChartData = z.infer<typeof chartSchema>;

const FILE_TYPES = {
  xlsx: "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
  csv: "text/csv",
  sql: "application/sql",
};

export const fileQuery = z.object({
  format: z.enum(["xlsx", "csv"]).default("xlsx"),
  language: z.enum(["ru", "en"]).optional().describe("In place of Accept-Language, which a link can't set"),
});

export const fileOf = (...formats: (keyof typeof FILE_TYPES)[]) => ({
  description: "The file",
  content: Object.fromEntries(
    formats.map((format) => [FILE_TYPES[format], { schema: z.string().openapi({ format: "binary" }) }]),
  ),
});

export function sendFile(name: string, format: keyof typeof FILE_TYPES, content: Uint8Array | string) {
  const disposition = `attachment; filename="${name}.${format}"`;
  return new Response(Buffer.from(content), {
    headers: { "content-type": FILE_TYPES[format], "content-disposition": disposition },
  });
}
