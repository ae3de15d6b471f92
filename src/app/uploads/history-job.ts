// A file of reviews that an owner takes for a shop's history goes from `ready` to `importing` and `reporting`.

import { and, eq, isNull, sql } from "drizzle-orm";
import { type FileJob, fileJobs, fileRows } from "../../db/schema/files.ts";
import type { Shop } from "../../db/schema/shops.ts";
import { FileProblem, namingFile } from "../../tables/file-problem.ts";
import { mutation, procedure } from "../access/use-case.ts";
import type { App } from "../app.ts";
import { storeFile } from "../replies/history/store-file.ts";
import { shopNamed } from "../shops/find-shop.ts";
import { dropContent } from "./content.ts";
import { asSeen, move, theirs } from "./file-jobs.ts";
import { readUpload } from "./read-upload.ts";

/** Undefined when the file has moved on, or is not this person's. */
export const startHistoryImport = mutation("manage", async (app, by, id: number, shopId: number) => {
  await by.shop(app.db, shopId, "manage");
  const offered = and(theirs(by.member.id, id, "ready"), isNull(fileJobs.sales), sql`${fileJobs.counts} ? 'dated'`);
  return move(app, offered, { state: "importing", shopId });
});

/** Safe to repeat, as after a restart. Throws `FileProblem`. */
export async function runHistoryImport(app: App, job: FileJob, shop: Shop, bytes: Buffer): Promise<void> {
  const { marketplace, timeZone } = shop;
  const reading = await readUpload({ name: job.name, bytes, historyOf: { marketplace, timeZone } }, app.stopping);
  if (reading.kind === "problem") throw new FileProblem(reading.problem, reading.place);
  if (reading.kind !== "history") throw new FileProblem(["file_changed"]);
  const outcome = await storeFile(app, shop, reading.file);
  await move(app, asSeen(job), { state: "reporting", history: { shop: shop.name, outcome } });
  await dropContent(app.db, job);
  await app.db.delete(fileRows).where(eq(fileRows.jobId, job.id));
}

export const importHistoryFile = procedure("operate", async (app, by, shopName: string, path: string) => {
  const shop = await shopNamed(app, by, shopName);
  // Loaded on demand, so that a worker starts without the libraries that read tables.
  const [{ readHistory }, { readBytes, toSource }] = await Promise.all([
    import("./history-file.ts"),
    import("../../tables/source.ts"),
  ]);
  const file = await namingFile(path, async () => readHistory(toSource(await readBytes(path)), path, shop));
  return storeFile(app, shop, file);
});
