// What the routes of reports, products and the analyst have in common.

import { z } from "@hono/zod-openapi";
import type { QuotedProduct } from "../../../app/analytics/reports/complaints.ts";
import { CAUSES, REPORT_DAYS } from "../../../domain/reports/terms.ts";
import { storable } from "../../../domain/text/storable.ts";
import { idInUrl } from "../context.ts";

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
