// What the routes of reports, products and the analyst have in common.

import { z } from "@hono/zod-openapi";
import type { ClaimReason } from "../../../app/analytics/reports/claim-reasons.ts";
import type { QuotedProduct } from "../../../app/analytics/reports/complaints.ts";
import { TOPICS } from "../../../domain/replies/classification.ts";
import { CAUSES, REPORT_DAYS } from "../../../domain/reports/terms.ts";
import { storable } from "../../../domain/text/storable.ts";
import { reasonName } from "../../../wording/case-reports.ts";
import type { Messages } from "../../../wording/messages.ts";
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

export const returnedSchema = z.object({
  claims: z.int().describe("Return claims, which are in no count of reviews or complaints"),
  reasons: z
    .array(z.object({ topic: z.enum(TOPICS).nullable(), name: z.string(), claims: z.int() }))
    .describe(
      "One claim can have several. With no topic, `name` is the marketplace's reason or says that there is none",
    ),
});
export type Returned = z.infer<typeof returnedSchema>;
export const claimQuotes = z.array(quoteSchema).describe("Empty for analysts");

export const asReturned = (t: Messages, { claims, reasons }: { claims: number; reasons: ClaimReason[] }): Returned => ({
  claims,
  reasons: reasons.map((reason) => ({ topic: reason.topic, name: reasonName(t, reason), claims: reason.claims })),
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
