import { and, asc, count, eq, gt, inArray, isNull, lte, type SQL, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { inSeconds, NOW } from "../../db/database.ts";
import { type FileJob, fileJobs, fileRows } from "../../db/schema/files.ts";
import { countRows, type DraftedRow, type FileEnding, type ReviewRow, rowNeed } from "../../domain/review-files.ts";
import { backoff, DAY } from "../../domain/time.ts";
import { shopFor } from "../access/rights.ts";
import type { App, Wakeup } from "../app.ts";

export type { FileJob };

// A file of reviews goes from `reading` to `ready`, where it waits for its sender, then to `drafting` and `delivering`.

const ROWS_PER_STATEMENT = 500;
const LONGEST_RETRY_SECONDS = 60;
const NOT_STARTED: FileJob["state"][] = ["reading", "ready"];

export const asSeen = ({ id, state }: FileJob) => and(eq(fileJobs.id, id), eq(fileJobs.state, state));
export const theirs = (personId: number, id: number, ...states: FileJob["state"][]) =>
  and(eq(fileJobs.id, id), eq(fileJobs.personId, personId), inArray(fileJobs.state, states));
const reviewsReady = (personId: number, id: number) => and(theirs(personId, id, "ready"), isNull(fileJobs.sales));

/** Undefined when the job has moved on, or is not this person's. */
export async function move(app: App, which: SQL | undefined, set: Partial<FileJob>): Promise<FileJob | undefined> {
  const [job] = await app.db
    .update(fileJobs)
    .set({ ...set, dueAt: NOW, shownAt: null, failingSince: null, tries: 0 })
    .where(which)
    .returning();
  if (job) app.wake("file", job.id);
  return job;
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

export async function fileOf({ db }: App, personId: number): Promise<FileJob | undefined> {
  const [job] = await db.select().from(fileJobs).where(eq(fileJobs.personId, personId));
  return job;
}

export async function takeFile(app: App, file: Pick<FileJob, "personId" | "name" | "telegramFileId" | "messageId">) {
  const [job] = await app.db.insert(fileJobs).values(file).onConflictDoNothing().returning();
  if (job) app.wake("file", job.id);
}

/** Drops a file for which nothing has been paid. */
export async function cancelFile({ db }: App, personId: number, id: number): Promise<FileJob | undefined> {
  const [job] = await db
    .delete(fileJobs)
    .where(theirs(personId, id, ...NOT_STARTED))
    .returning();
  return job;
}

/** Deletes the job with all its rows, unless it has moved on. */
export async function forgetFile({ db }: App, job: FileJob): Promise<boolean> {
  return (await db.delete(fileJobs).where(asSeen(job)).returning({ id: fileJobs.id })).length > 0;
}

export async function storeRows(app: App, job: FileJob, rows: ReviewRow[], shopId: number | null): Promise<void> {
  const numbered = rows.map((review, index) => ({ jobId: job.id, number: index + 1, need: rowNeed(review), review }));
  for (const part of chunk(numbered, ROWS_PER_STATEMENT))
    await app.db.insert(fileRows).values(part).onConflictDoNothing();
  await move(app, asSeen(job), { state: "ready", counts: countRows(rows), shopId });
}

/** Null is the standard voice. */
export async function chooseVoice({ db }: App, personId: number, id: number, shopId: number | null) {
  if (shopId !== null && !(await shopFor(db, personId, shopId, "decide"))) return undefined;
  const [job] = await db.update(fileJobs).set({ shopId }).where(reviewsReady(personId, id)).returning();
  return job;
}

export function startFile(app: App, personId: number, id: number) {
  return move(app, reviewsReady(personId, id), { state: "drafting" });
}

export function endFile(app: App, { personId, id }: Pick<FileJob, "personId" | "id">, ending: FileEnding) {
  return move(app, theirs(personId, id, "drafting"), { state: "delivering", ending });
}

/** A file that waits for its sender is next due when it is to be dropped. */
export async function recordShown({ db }: App, job: FileJob, messageId: number): Promise<void> {
  const waits = job.state === "ready" ? inSeconds(DAY) : undefined;
  await db.update(fileJobs).set({ messageId }).where(eq(fileJobs.id, job.id));
  await db.update(fileJobs).set({ shownAt: NOW, dueAt: waits }).where(asSeen(job));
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
export async function progressOf({ db }: App, { id }: FileJob) {
  const [found] = await db
    .select({
      written: count(fileRows.draft),
      cost: sql`sum((${fileRows.receipts} ->> 'cost')::bigint)`.mapWith(Number),
    })
    .from(fileRows)
    .where(and(eq(fileRows.jobId, id), eq(fileRows.need, "model")));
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
