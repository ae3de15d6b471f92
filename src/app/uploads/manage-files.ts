// What a person does with their file. Each returns undefined when the file has moved on, or is not theirs.

import { and, eq, isNull } from "drizzle-orm";
import { inSeconds } from "../../db/database.ts";
import { fileJobs } from "../../db/schema/files.ts";
import { DAY } from "../../domain/time.ts";
import type { Caller } from "../access/caller.ts";
import { mutation, procedure, query } from "../access/use-case.ts";
import { estimateCost } from "../models/estimate.ts";
import { ownShops } from "../shops/find-shop.ts";
import { dropContent, saveContent } from "./content.ts";
import { allowanceForFiles } from "./draft-job.ts";
import { asSeen, draftedSoFar, endFile, giveUp, move, resultOf, theirs } from "./file-jobs.ts";

/** States in which nothing has been paid for or stored. */
const UNSTARTED = ["reading", "ready", "closed"] as const;

const reviewsReady = ({ member }: Caller, id: number) => and(theirs(member.id, id, "ready"), isNull(fileJobs.sales));

export const currentFile = query("see", async ({ db }, by) => {
  const [job] = await db.select().from(fileJobs).where(eq(fileJobs.personId, by.member.id));
  return job;
});

export const cancelFile = mutation("see", async ({ db }, by, id: number) => {
  const [job] = await db
    .delete(fileJobs)
    .where(theirs(by.member.id, id, ...UNSTARTED))
    .returning();
  return job;
});

/**
 * Begins a file, whose content follows with `attachContent`. A person has one at a time, so it replaces an `earlier`
 * one, unless that is under way. What they may do with it is checked once its kind is known.
 */
export const openFile = mutation("see", async (app, by, name: string) => {
  const earlier = await currentFile(app, by);
  if (earlier && !(await cancelFile(app, by, earlier.id))) return { earlier, job: undefined };
  const [job] = await app.db
    .insert(fileJobs)
    .values({ personId: by.member.id, name, dueAt: inSeconds(DAY) })
    .onConflictDoNothing()
    .returning();
  return { earlier, job };
});

export const attachContent = procedure("see", async (app, by, id: number, bytes: Buffer) => {
  const job = await currentFile(app, by);
  if (job?.id !== id || job.received) return undefined;
  await saveContent(app.db, job, bytes);
  return move(app, asSeen(job), { state: job.state, received: true });
});

/** For a front end that has given up on fetching the content, or on handing over the result. */
export const abandonFile = mutation("see", async (app, by, id: number) => {
  const job = await currentFile(app, by);
  if (job?.id === id) await giveUp(app, job);
});

/** Deletes a finished file with all its rows, once the person has the result. */
export const dismissFile = mutation("see", async ({ db }, by, id: number) => {
  const [job] = await db
    .delete(fileJobs)
    .where(theirs(by.member.id, id, "delivering", "reporting", "closed"))
    .returning();
  return job;
});

/** What drafting this many texts would cost, what files may still spend, and whose voices are on offer. */
export const draftingQuote = query("decide", async (app, by, texts: number) => {
  const [voices, estimate, allowance] = await Promise.all([
    ownShops(app, by, "decide"),
    estimateCost(app, texts),
    allowanceForFiles(app, by.workspaceId),
  ]);
  return { shops: voices, estimate, allowance, noModel: texts > 0 && !app.gateway.hasModels };
});

/** Null is the standard voice. */
export const chooseVoice = mutation("decide", async ({ db }, by, id: number, shopId: number | null) => {
  if (shopId !== null) await by.shop(db, shopId, "decide");
  const [job] = await db.update(fileJobs).set({ shopId }).where(reviewsReady(by, id)).returning();
  return job;
});

export const startFile = mutation("decide", async (app, by, id: number) => {
  const job = await move(app, reviewsReady(by, id), { state: "drafting" });
  if (job) await dropContent(app.db, job);
  return job;
});

export const stopFile = mutation("decide", (app, by, id: number) =>
  endFile(app, { personId: by.member.id, id }, "stopped"),
);

export const fileProgress = query("see", async (app, by) => {
  const job = await currentFile(app, by);
  return job ? draftedSoFar(app, job) : { written: 0, cost: 0 };
});

export const fileDrafts = query("see", async (app, by) => {
  const job = await currentFile(app, by);
  return job?.state === "delivering" ? resultOf(app, job) : [];
});
