import pLimit from "p-limit";
import type { FileJob } from "../../db/schema/files.ts";
import { fileJobs } from "../../db/schema/files.ts";
import { may } from "../../domain/people.ts";
import { countRows, hasWork } from "../../domain/review-files.ts";
import { secondsSince } from "../../domain/time.ts";
import { FileProblem } from "../../tables/file-problem.ts";
import { findMember, shopFor, shopsFor } from "../access/rights.ts";
import type { App } from "../app.ts";
import type { Work } from "../work.ts";
import { loadContent } from "./content.ts";
import { draftSlice } from "./draft-job.ts";
import { asSeen, closeFile, dueFile, dueFiles, endFile, giveUp, goOn, putOff, storeRows } from "./file-jobs.ts";
import { runHistoryImport } from "./history-job.ts";
import { offerImport, runImport } from "./import-job.ts";
import { knowledgeImportOf, offerKnowledgeImport, runKnowledgeImport } from "./knowledge-job.ts";
import { knownAmong } from "./known-rows.ts";
import { readUpload } from "./read-upload.ts";

const TIMEOUT_SECONDS = { reading: 120, importing: 600 };
/** Of all files together. A provider allows four calls at once by default, and the rest are left to live replies. */
const ROWS_WITH_MODELS = 2;

/** Finds out what a file is, and has it wait for its sender's choice. */
async function read(app: App, job: FileJob): Promise<unknown> {
  const reading = await readUpload({ name: job.name, bytes: await loadContent(app.db, job) }, app.stopping);
  if (reading.kind === "problem") throw new FileProblem(reading.problem, reading.place);
  const member = await findMember(app.db, job.personId);
  if (!member) return;
  if (reading.kind === "knowledge")
    return may(member, "manage")
      ? offerKnowledgeImport(app, job, reading.rows.length)
      : closeFile(app, job, { why: "not_for_knowledge" });
  if (reading.kind === "sales")
    return may(member, "analyse")
      ? offerImport(app, job, reading.format)
      : closeFile(app, job, { why: "not_for_sales" });
  if (reading.kind !== "reviews") throw new FileProblem(["file_changed"]);
  if (!may(member, "decide")) return closeFile(app, job, { why: "not_for_reviews" });

  const numbered = reading.rows.map((review, index) => ({ number: index + 1, review }));
  for (const { review } of await knownAmong(app.db, member.workspaceId, numbered)) review.known = true;
  const counts = countRows(reading.rows);
  const dated = may(member, "manage") && reading.rows.some(({ pointers }) => pointers?.date);
  if (!hasWork(counts) && !dated) return closeFile(app, job, { why: "nothing_to_answer" });
  const theirs = await shopsFor(app.db, member.id, "decide");
  const likeliest = theirs.find(({ marketplace }) => counts.marketplaces.includes(marketplace));
  return storeRows(app, job, reading.rows, { shopId: likeliest?.id ?? null, dated });
}

async function importRows(app: App, job: FileJob): Promise<void> {
  if (knowledgeImportOf(job)) return runKnowledgeImport(app, job);
  const [permission, run] = job.sales ? (["analyse", runImport] as const) : (["manage", runHistoryImport] as const);
  const shop = job.shopId !== null && (await shopFor(app.db, job.personId, job.shopId, permission));
  await (shop ? run(app, job, shop, await loadContent(app.db, job)) : closeFile(app, job, { why: "no_access" }));
}

/** A step is tried again for a time. Drafts that were paid for are delivered, however the drafting ended. */
function failed(app: App, job: FileJob): Promise<unknown> {
  const failing = secondsSince(job.failingSince ?? new Date());
  if (job.state === "drafting")
    return failing < app.options.modelWaitMinutes * 60 ? putOff(app, job) : endFile(app, job, "outage");
  return failing < TIMEOUT_SECONDS[job.state === "importing" ? "importing" : "reading"]
    ? putOff(app, job)
    : giveUp(app, job);
}

/** Takes each uploaded file one step further, and drops those that have waited too long for their sender. */
export function fileWork(app: App): Work {
  const modelCalls = pLimit(ROWS_WITH_MODELS);
  // A whole file is in memory while it is read. Imports wait apart, since one can take minutes.
  const [oneReading, oneImport] = [pLimit(1), pLimit(1)];

  async function step(job: FileJob): Promise<unknown> {
    switch (job.state) {
      case "reading":
        // It may have been replaced while it waited for its turn.
        return job.received ? oneReading(async () => (await dueFile(app, job.id)) && read(app, job)) : giveUp(app, job);
      case "importing":
        return job.received ? oneImport(() => importRows(app, job)) : giveUp(app, job);
      case "ready":
        return closeFile(app, job, { why: "lapsed" });
      case "drafting": {
        const outcome = await draftSlice(app, job, modelCalls);
        if (outcome === "more") return goOn(app, job);
        return outcome === "outage" ? failed(app, job) : endFile(app, job, outcome);
      }
      default:
        return app.db.delete(fileJobs).where(asSeen(job));
    }
  }

  return {
    queue: "file",
    concurrency: 16,
    due: () => dueFiles(app),
    async run(id) {
      const job = await dueFile(app, id);
      if (!job) return;
      await step(job).catch((err) => {
        if (app.stopping.aborted) return undefined;
        if (err instanceof FileProblem)
          return closeFile(app, job, { why: "problem", problem: err.problem, place: err.place });
        app.log.warn({ fileId: id, state: job.state, err }, "a file's step failed");
        return failed(app, job);
      });
    },
  };
}
