// A file of sales goes from `reading` to `ready`, where it waits for a shop to be chosen, then
// to `importing` and `reporting`. With bad rows it goes back to `ready`.

import { type FileJob, fileJobs } from "../../db/schema/files.ts";
import type { Shop } from "../../db/schema/shops.ts";
import type { SalesFormat } from "../../domain/sales/import.ts";
import { FileProblem } from "../../tables/file-problem.ts";
import { shopFor } from "../access/rights.ts";
import { mutation } from "../access/use-case.ts";
import type { BadRows, Imported } from "../analytics/sales/import.ts";
import type { App } from "../app.ts";
import { dropContent } from "./content.ts";
import { asSeen, move, theirs } from "./file-jobs.ts";
import { readUpload } from "./read-upload.ts";

interface Import {
  format: SalesFormat;
  bad?: BadRows;
  skipBad?: boolean;
  allSchemes?: boolean;
  done?: { shop: string; outcome: Imported };
}

export type Choices = Pick<Import, "skipBad" | "allSchemes">;

/** Only this module writes the column. */
export const importOf = ({ sales }: FileJob) => sales as Import;

export const suits = (format: SalesFormat, { marketplace }: Shop) => format === "plain" || format === marketplace;

export function offerImport(app: App, job: FileJob, format: SalesFormat) {
  return move(app, asSeen(job), { state: "ready", sales: { format } });
}

/** Undefined when the file has moved on, or it or the shop is not this person's. */
export const startImport = mutation("analyse", async (app, by, id: number, shopId: number, choices: Choices) => {
  const ready = theirs(by.member.id, id, "ready");
  const [job] = await app.db.select().from(fileJobs).where(ready);
  const shop = await shopFor(app.db, by.member.id, shopId, "analyse");
  if (!job?.sales || job.sales.format === "knowledge" || !shop || !suits(job.sales.format, shop)) return undefined;
  const sales: Import = { format: job.sales.format, allSchemes: importOf(job).allSchemes, ...choices };
  return move(app, ready, { state: "importing", shopId, sales });
});

/** Safe to repeat, as after a restart. Throws `FileProblem`. */
export async function runImport(app: App, job: FileJob, shop: Shop, bytes: Buffer): Promise<void> {
  // Loaded on demand, so that a worker starts without the libraries that read tables.
  const { HasBadRows, importFile } = await import("../analytics/sales/import.ts");
  const { format, skipBad, allSchemes } = importOf(job);
  const reading = await readUpload({ name: job.name, bytes, salesRows: true }, app.stopping);
  if (reading.kind === "problem") throw new FileProblem(reading.problem, reading.place);
  if (reading.kind !== "sales") throw new FileProblem(["file_changed"]);
  const moveTo = (state: FileJob["state"], sales: Import) => move(app, asSeen(job), { state, sales });
  try {
    const outcome = await importFile(
      app,
      shop,
      job.name,
      { ...reading, rows: () => reading.rows },
      { skipBad, allSchemes },
    );
    await moveTo("reporting", { format, done: { shop: shop.name, outcome } });
    await dropContent(app.db, job);
  } catch (error) {
    if (!(error instanceof HasBadRows)) throw error;
    // No row is good, so there is no rest to offer.
    const [first] = error.bad.first;
    if (skipBad && first) throw new FileProblem(first.problem, first.place);
    await moveTo("ready", { format, allSchemes, bad: error.bad });
  }
}
