import { z } from "@hono/zod-openapi";
import type { Actor } from "../../../app/access/actor.ts";
import { quietDays } from "../../../app/analytics/sales/file-coverage.ts";
import type { Backend } from "../../../app/app.ts";
import { ownShops } from "../../../app/shops/find-shop.ts";
import { closingOf, type FileJob } from "../../../app/uploads/file-jobs.ts";
import { importOf, suits } from "../../../app/uploads/import-job.ts";
import { knowledgeImportOf } from "../../../app/uploads/knowledge-job.ts";
import { draftingQuote, fileDrafts, fileProgress } from "../../../app/uploads/manage-files.ts";
import { toRoubles } from "../../../domain/models/cost.ts";
import { type FileCounts, hasWork } from "../../../domain/review-files.ts";
import { badEntryLines, importedLines } from "../../../wording/knowledge.ts";
import type { Messages } from "../../../wording/messages.ts";
import { whole } from "../../../wording/numbers.ts";
import { badRowLines, formatName, outcomeLines, warningLines } from "../../../wording/sales-imports.ts";
import { importLines } from "../../../wording/shop-history.ts";
import { closingText, offerLines, progressLines, resultLines } from "../../../wording/uploads.ts";
import { notesOf, notesSchema } from "./notes.ts";

export const daysSchema = z.object({ from: z.iso.date(), to: z.iso.date() });

export const fileSchema = z
  .object({
    id: z.int(),
    name: z.string(),
    state: z
      .enum(["reading", "ready", "drafting", "importing", "drafted", "imported", "failed"])
      .describe("A file that is `ready` waits a day for a choice. A result is kept for a week"),
    kind: z.enum(["reviews", "sales", "knowledge"]).nullable().describe("Null until it has been read"),
    shop: z.int().nullable().describe("The shop that was chosen, or the likeliest voice"),
    notes: notesSchema,
    estimate_rub: z.number().optional().describe("What drafting would cost. Absent if there is nothing to draft"),
    import_into: z.array(z.int()).optional().describe("The shops that it can be imported into"),
    asks: z.enum(["all_schemes", "skip_bad"]).optional().describe("What its import must be told"),
    progress: z.object({ written: z.int(), of: z.int(), cost_rub: z.number() }).optional(),
    without_returns: daysSchema.optional().describe("Days of sales whose returns are unknown"),
    held: z.int().optional().describe("How many lines of sales may count twice, and wait to be settled"),
    conflicting: z.int().optional().describe("How many of the imported entries contradict something"),
  })
  .openapi("File");
export type UploadedFile = z.infer<typeof fileSchema>;

type Details = Omit<UploadedFile, "id" | "name" | "kind" | "shop">;

interface Viewer {
  app: Backend;
  actor: Actor;
  t: Messages;
}

const idsOf = (shops: { id: number }[]) => shops.map(({ id }) => id);

async function reviewsOffer({ app, actor, t }: Viewer, counts: FileCounts): Promise<Details> {
  const asHistory = counts.dated && idsOf(await ownShops(app, actor, "manage"));
  const offer = { state: "ready", import_into: asHistory } as const;
  if (!hasWork(counts)) return { ...offer, notes: notesOf(t.files.nothingToAnswer) };
  const quote = await draftingQuote(app, actor, counts.model);
  return { ...offer, notes: notesOf(...offerLines(t, counts, quote)), estimate_rub: toRoubles(quote.estimate) };
}

async function salesOffer({ app, actor, t }: Viewer, job: FileJob): Promise<Details> {
  const { format, bad } = importOf(job);
  const shops = idsOf((await ownShops(app, actor, "analyse")).filter((shop) => suits(format, shop)));
  if (bad && job.shopId !== null) {
    const notes = notesOf(`⚠️ ${t.salesFiles.hasBadRows(bad.count)}`, ...badRowLines(t, bad));
    return { state: "ready", notes, import_into: [job.shopId], asks: "skip_bad" };
  }
  const notes = notesOf(formatName(t, format), shops.length === 0 && `⚠️ ${t.salesFiles.noShop}`);
  return { state: "ready", notes, import_into: shops, asks: format === "ozon" ? "all_schemes" : undefined };
}

async function offerOf(viewer: Viewer, job: FileJob): Promise<Details> {
  const { app, actor, t } = viewer;
  if (job.counts) return reviewsOffer(viewer, job.counts);
  const table = knowledgeImportOf(job);
  if (!table) return salesOffer(viewer, job);
  const notes = notesOf(t.knowledge.table.offer(whole(t, table.rows)));
  return { state: "ready", notes, import_into: idsOf(await ownShops(app, actor, "manage")) };
}

function reportOf(t: Messages, job: FileJob): Details {
  const state = "imported";
  if (job.history) {
    const counts = importLines(t, job.history.outcome).map((line) => `• ${line}`);
    return { state, notes: notesOf(t.shopHistory.file.done(job.history.shop), ...counts) };
  }
  const table = knowledgeImportOf(job)?.done;
  if (table) {
    const { shop, outcome } = table;
    if ("bad" in outcome) return { state: "failed", notes: notesOf(...badEntryLines(t, outcome.bad)) };
    return { state, notes: notesOf(...importedLines(t, shop, outcome)), conflicting: outcome.conflicting };
  }
  const { done } = importOf(job);
  if (!done) return { state, notes: [] };
  const { shop, outcome } = done;
  const notes = notesOf(t.salesFiles.shop(shop), ...outcomeLines(t, outcome), ...warningLines(t, outcome));
  return { state, notes, without_returns: quietDays(outcome), held: outcome.held?.lines };
}

async function detailsOf(viewer: Viewer, job: FileJob): Promise<Details> {
  const { app, actor, t } = viewer;
  switch (job.state) {
    case "reading":
      return { state: "reading", notes: notesOf(t.files.reading) };
    case "ready":
      return offerOf(viewer, job);
    case "importing":
      return { state: "importing", notes: notesOf((job.sales ? t.salesFiles : t.shopHistory.file).importing) };
    case "drafting": {
      const done = await fileProgress(app, actor);
      const progress = { written: done.written, of: job.counts?.model ?? 0, cost_rub: toRoubles(done.cost) };
      return { state: "drafting", notes: notesOf(...progressLines(t, job, done)), progress };
    }
    case "delivering": {
      const [rows, { cost }] = await Promise.all([fileDrafts(app, actor), fileProgress(app, actor)]);
      return { state: "drafted", notes: notesOf(...resultLines(t, job, rows, cost)) };
    }
    case "reporting":
      return reportOf(t, job);
    case "closed":
      return { state: "failed", notes: notesOf(closingText(t, job, closingOf(job))) };
  }
}

export function kindOf(job: FileJob): UploadedFile["kind"] {
  if (job.sales) return knowledgeImportOf(job) ? "knowledge" : "sales";
  return job.counts ? "reviews" : null;
}

export async function asFile(viewer: Viewer, job: FileJob): Promise<UploadedFile> {
  return { id: job.id, name: job.name, kind: kindOf(job), shop: job.shopId, ...(await detailsOf(viewer, job)) };
}
