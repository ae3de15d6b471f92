import { setImmediate as yieldTurn } from "node:timers/promises";
import { and, asc, eq, inArray, isNotNull, isNull, sql } from "drizzle-orm";
import type { LimitFunction } from "p-limit";
import { type FileJob, fileJobs, fileRows } from "../../db/schema/files.ts";
import { shops } from "../../db/schema/shops.ts";
import { may } from "../../domain/people.ts";
import type { RowNeed } from "../../domain/review-files.ts";
import type { Route } from "../../models/gateway.ts";
import { findMember, shopFor } from "../access/rights.ts";
import type { App } from "../app.ts";
import { receiptedRoute } from "../models/receipts.ts";
import { budgetOf } from "../models/spending.ts";
import { draftRow, type Paid } from "../replies/drafting/draft-file.ts";
import { rowsOfShop } from "../replies/drafting/shop-rows.ts";
import { knownAmong } from "./known-rows.ts";

type Row = typeof fileRows.$inferSelect;

/** A slice is short, so that files take turns, and a stop or a restart is not kept waiting. */
const FREE_ROWS_PER_SLICE = 500;
const PAID_ROWS_PER_SLICE = 8;
/** A file leaves this share of the month's cap to the shops' live replies. */
const LIVE_SHARE = 0.1;

const noModel: Route = async () => ({ ok: false, cause: "no_model" });

/** What files may still spend this month, in nanoroubles. */
export async function allowanceForFiles({ db }: App, workspaceId: number): Promise<number> {
  const { spent, cap } = await budgetOf(db, workspaceId);
  const live = await db.$count(shops, and(eq(shops.workspaceId, workspaceId), isNotNull(shops.sealedToken)));
  return Math.max(0, Math.floor(cap * (live > 0 ? 1 - LIVE_SHARE : 1)) - spent);
}

function rowsLeft({ db }: App, job: FileJob, needs: RowNeed[], most: number): Promise<Row[]> {
  return db
    .select()
    .from(fileRows)
    .where(and(eq(fileRows.jobId, job.id), inArray(fileRows.need, needs), isNull(fileRows.draft)))
    .orderBy(asc(fileRows.need), asc(fileRows.number))
    .limit(most);
}

function saveRow({ db }: App, { jobId, number }: Row, set: Partial<Row>) {
  return db
    .update(fileRows)
    .set(set)
    .where(and(eq(fileRows.jobId, jobId), eq(fileRows.number, number)));
}

/** Sets aside the rows that a shop has received since the file was read. True if there were any. */
async function skipKnown(app: App, workspaceId: number, rows: Row[]): Promise<boolean> {
  const known = await knownAmong(app.db, workspaceId, rows);
  for (const row of known) await saveRow(app, row, { need: "known", review: { ...row.review, known: true } });
  return known.length > 0;
}

/**
 * Drafts the next few rows of a file: first all that cost nothing, then those that need a model. `modelCalls` limits how
 * many rows of all files are with the models at once.
 */
export async function draftSlice(app: App, job: FileJob, modelCalls: LimitFunction) {
  const { db } = app;
  const member = await findMember(db, job.personId);
  if (!member || !may(member, "decide")) return "stopped";
  const { workspaceId } = member;
  const shop = job.shopId === null ? undefined : await shopFor(db, member.id, job.shopId, "decide");
  const inShop = shop && (await rowsOfShop(db, shop));
  const draft = async ({ review, number }: Row, route: Route, paid: Paid) => {
    const { row, ...sources } = (await inShop?.(review)) ?? { row: review };
    return draftRow(row, number - 1, { route, ...sources }, paid);
  };

  const free = await rowsLeft(app, job, ["template", "unread", "nothing"], FREE_ROWS_PER_SLICE);
  if (await skipKnown(app, workspaceId, free)) return "more";
  if (free.length > 0) {
    for (const row of free) {
      row.draft = (await draft(row, noModel, { cost: 0 })).drafted;
      await yieldTurn();
    }
    const target = [fileRows.jobId, fileRows.number];
    await db
      .insert(fileRows)
      .values(free)
      .onConflictDoUpdate({ target, set: { draft: sql`excluded.draft` } });
    return "more";
  }

  let halt: "stopped" | "over_budget" | "outage" | undefined;
  async function payFor(row: Row): Promise<void> {
    const running = await db.$count(fileJobs, and(eq(fileJobs.id, job.id), eq(fileJobs.state, "drafting")));
    if (!running) halt = "stopped";
    else if (app.gateway.hasModels && (await allowanceForFiles(app, workspaceId)) === 0) halt = "over_budget";
    if (halt) return;
    const receipts = row.receipts ?? { answers: {}, cost: 0 };
    const payer = { workspaceId, shopId: shop?.id };
    const route = await receiptedRoute(app, payer, receipts, (set) => saveRow(app, row, set));
    const { drafted, outage } = await draft(row, route, receipts);
    if (outage) halt ??= "outage";
    else if (drafted.reply === null && drafted.reasons.includes("over_budget")) halt = "over_budget";
    else await saveRow(app, row, { draft: drafted });
  }

  const paid = await rowsLeft(app, job, ["model"], PAID_ROWS_PER_SLICE);
  if (await skipKnown(app, workspaceId, paid)) return "more";
  // Every row is waited for, lest the next slice take one that is still being paid for.
  const results = await Promise.allSettled(paid.map((row) => modelCalls(() => payFor(row))));
  for (const result of results) if (result.status === "rejected") throw result.reason;
  return halt ?? (paid.length < PAID_ROWS_PER_SLICE ? "done" : "more");
}
