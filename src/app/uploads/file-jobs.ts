import { and, asc, count, eq, gt, inArray, lte, type SQL, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { inSeconds, NOW } from "../../db/database.ts";
import { type FileJob, fileJobs, fileParts, fileRows } from "../../db/schema/files.ts";
import { countRows, type DraftedRow, type FileEnding, type ReviewRow, rowNeed } from "../../domain/review-files.ts";
import { backoff, DAY } from "../../domain/time.ts";
import type { Place, Problem } from "../../tables/file-problem.ts";
import type { App, Wakeup } from "../app.ts";
import { dropContent } from "./content.ts";

export type { FileJob };

// A file of reviews goes from `reading` to `ready`, where it waits for its sender, then to `drafting`, and to `delivering`,
// where its drafts wait to be fetched. A file that fails at any step is `closed`.

const ROWS_PER_STATEMENT = 500;
const LONGEST_RETRY_SECONDS = 60;
const WAITS_SECONDS: Partial<Record<FileJob["state"], number>> = {
  ready: DAY,
  delivering: 7 * DAY,
  reporting: 7 * DAY,
  closed: DAY,
};

export const asSeen = ({ id, state }: FileJob) => and(eq(fileJobs.id, id), eq(fileJobs.state, state));
export const theirs = (personId: number, id: number, ...states: FileJob["state"][]) =>
  and(eq(fileJobs.id, id), eq(fileJobs.personId, personId), inArray(fileJobs.state, states));

/** Undefined when the job has moved on, or is not this person's. */
export async function move(app: App, which: SQL | undefined, set: Partial<FileJob> & Pick<FileJob, "state">) {
  const needsContent = set.state === "reading" || set.state === "importing";
  const dueAt =
    needsContent && !set.received
      ? sql`case when ${fileJobs.received} then now() else ${inSeconds(DAY)} end`
      : inSeconds(WAITS_SECONDS[set.state] ?? 0);
  const [job] = await app.db
    .update(fileJobs)
    .set({ ...set, dueAt, version: sql`${fileJobs.version} + 1`, failingSince: null, tries: 0 })
    .where(which)
    .returning();
  if (!job) return undefined;
  app.wake("file", job.id);
  app.wake("transfer", job.personId);
  return job;
}

/** Why an uploaded file ended with no result. */
export type FileClosing =
  | { why: "problem"; problem: Problem; place?: Place }
  | {
      why:
        | "not_for_sales"
        | "not_for_reviews"
        | "not_for_knowledge"
        | "no_access"
        | "nothing_to_answer"
        | "lapsed"
        | "failed"
        | "import_cut_off";
    };

/** Only `closeFile` writes the column. */
export const closingOf = ({ closing }: FileJob) => closing as FileClosing;

/** Ends a job with no result. The buyers' texts go at once, whether or not the person can be told. */
export async function closeFile(app: App, job: FileJob, closing: FileClosing): Promise<void> {
  await app.db.transaction(async (db) => {
    if (!(await move({ ...app, db }, asSeen(job), { state: "closed", closing }))) return;
    for (const table of [fileParts, fileRows]) await db.delete(table).where(eq(table.jobId, job.id));
  });
}

export function dueFiles({ db }: App): Promise<Wakeup[]> {
  return db.select({ id: fileJobs.id }).from(fileJobs).where(lte(fileJobs.dueAt, NOW));
}

export async function dueFile({ db }: App, id: number): Promise<FileJob | undefined> {
  const [job] = await db
    .select()
    .from(fileJobs)
    .where(and(eq(fileJobs.id, id), lte(fileJobs.dueAt, NOW)));
  return job;
}

/** A `dated` file keeps its content, since it is read again if it is imported as history. */
export async function storeRows(
  app: App,
  job: FileJob,
  rows: ReviewRow[],
  { shopId, dated }: { shopId: number | null; dated: boolean },
): Promise<void> {
  const numbered = rows.map((review, index) => ({ jobId: job.id, number: index + 1, need: rowNeed(review), review }));
  for (const part of chunk(numbered, ROWS_PER_STATEMENT))
    await app.db.insert(fileRows).values(part).onConflictDoNothing();
  await move(app, asSeen(job), { state: "ready", counts: { ...countRows(rows), dated: dated || undefined }, shopId });
  if (!dated) await dropContent(app.db, job);
}

export function endFile(app: App, { personId, id }: Pick<FileJob, "personId" | "id">, ending: FileEnding) {
  return move(app, theirs(personId, id, "drafting"), { state: "delivering", ending });
}

export async function putOff({ db }: App, job: FileJob): Promise<void> {
  const dueAt = inSeconds(backoff(job.tries, LONGEST_RETRY_SECONDS));
  await db
    .update(fileJobs)
    .set({ dueAt, tries: job.tries + 1, failingSince: job.failingSince ?? NOW })
    .where(asSeen(job));
}

export async function goOn(app: App, job: FileJob): Promise<void> {
  if (job.failingSince) await app.db.update(fileJobs).set({ tries: 0, failingSince: null }).where(asSeen(job));
  app.wake("file", job.id);
}

/** How many of the rows that need a model have their draft, and what has been paid, in nanoroubles. */
export async function draftedSoFar({ db }: App, { id }: FileJob) {
  const [found] = await db
    .select({
      written: count(fileRows.draft),
      cost: sql`sum((${fileRows.receipts} ->> 'cost')::bigint)`.mapWith(Number),
    })
    .from(fileRows)
    // A row may have been paid for in part before a shop received its review.
    .where(and(eq(fileRows.jobId, id), inArray(fileRows.need, ["model", "known"])));
  return { written: found?.written ?? 0, cost: found?.cost ?? 0 };
}

export async function resultOf({ db }: App, { id }: FileJob): Promise<DraftedRow[]> {
  const rows: (DraftedRow & { number: number })[] = [];
  for (;;) {
    const page = await db
      .select({ number: fileRows.number, review: fileRows.review, draft: fileRows.draft })
      .from(fileRows)
      .where(and(eq(fileRows.jobId, id), gt(fileRows.number, rows.at(-1)?.number ?? 0)))
      .orderBy(asc(fileRows.number))
      .limit(ROWS_PER_STATEMENT);
    rows.push(...page);
    if (page.length < ROWS_PER_STATEMENT) return rows;
  }
}

export const giveUp = (app: App, job: FileJob) =>
  closeFile(app, job, { why: job.state === "importing" && job.sales ? "import_cut_off" : "failed" });
