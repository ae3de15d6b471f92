// A table of knowledge goes from `reading` to `ready`, where it waits for a shop to be chosen, then to `importing` and
// `reporting`.

import { and, sql } from "drizzle-orm";
import { type FileJob, fileJobs } from "../../db/schema/files.ts";
import { FileProblem } from "../../tables/file-problem.ts";
import { Forbidden } from "../access/actor.ts";
import { shopFor } from "../access/rights.ts";
import { mutation } from "../access/use-case.ts";
import type { App } from "../app.ts";
import { type BadEntries, type ImportedEntries, importEntries } from "../knowledge/facts/import-entries.ts";
import { dropContent, loadContent } from "./content.ts";
import { asSeen, closeFile, move, theirs } from "./file-jobs.ts";
import { readUpload } from "./read-upload.ts";

interface KnowledgeImport {
  format: "knowledge";
  rows: number;
  done?: { shop: string; outcome: { bad: BadEntries } | ImportedEntries };
}

/** Undefined for a file of any other kind. */
export const knowledgeImportOf = ({ sales }: FileJob) =>
  sales?.format === "knowledge" ? (sales as KnowledgeImport) : undefined;

export function offerKnowledgeImport(app: App, job: FileJob, rows: number) {
  const sales: KnowledgeImport = { format: "knowledge", rows };
  return move(app, asSeen(job), { state: "ready", sales });
}

/** Undefined when the file has moved on, or is not this person's. */
export const startKnowledgeImport = mutation("manage", async (app, by, id: number, shopId: number) => {
  await by.shop(app.db, shopId, "manage");
  const ready = and(theirs(by.member.id, id, "ready"), sql`${fileJobs.sales} ->> 'format' = 'knowledge'`);
  return move(app, ready, { state: "importing", shopId });
});

/** Safe to repeat, as after a restart. Throws `FileProblem`. */
export async function runKnowledgeImport(app: App, job: FileJob): Promise<void> {
  const shop = await shopFor(app.db, job.personId, job.shopId ?? 0, "manage");
  if (!shop) return closeFile(app, job, { why: "no_access" });
  const reading = await readUpload({ name: job.name, bytes: await loadContent(app.db, job) }, app.stopping);
  if (reading.kind === "problem") throw new FileProblem(reading.problem, reading.place);
  if (reading.kind !== "knowledge") throw new FileProblem(["file_changed"]);
  try {
    const outcome = await importEntries(app, job, shop.id, reading.rows);
    const sales: KnowledgeImport = {
      format: "knowledge",
      rows: reading.rows.length,
      done: { shop: shop.name, outcome },
    };
    await move(app, asSeen(job), { state: "reporting", sales });
    await dropContent(app.db, job);
  } catch (error) {
    if (!(error instanceof Forbidden)) throw error;
    await closeFile(app, job, { why: "no_access" });
  }
}
