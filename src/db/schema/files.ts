import { sql } from "drizzle-orm";
import { boolean, index, integer, jsonb, pgTable, primaryKey, text } from "drizzle-orm/pg-core";
import type { ExportKind, FileImport } from "../../domain/history.ts";
import type { FileCounts, FileEnding, Receipts, ReviewRow, RowDraft, RowNeed } from "../../domain/review-files.ts";
import type { SalesFormat } from "../../domain/sales/import.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { shops, workspaceId } from "./shops.ts";

/** A person has one piece of work of each kind, which goes with their membership. */
const owner = () =>
  wholeNumber()
    .notNull()
    .unique()
    .references(() => members.id, { onDelete: "cascade" });

/** A file of reviews or sales that a person has sent. It is deleted, with its rows, once they have the result. */
export const fileJobs = pgTable(
  "file_jobs",
  {
    id: serialId(),
    personId: owner(),
    name: text().notNull(),
    /** Whether all of its content has come. */
    received: boolean().notNull().default(false),
    /** Counts its moves, so that a front end can tell what it has yet to show. */
    version: integer().notNull().default(0),
    state: text()
      .$type<"reading" | "ready" | "drafting" | "delivering" | "importing" | "reporting" | "closed">()
      .notNull()
      .default("reading"),
    counts: jsonb().$type<FileCounts>(),
    /** Set for a file of sales or of knowledge, with how far its import has come. */
    sales: jsonb().$type<{ format: SalesFormat | "knowledge" }>(),
    /** Set once a file of reviews has been imported as a shop's history. */
    history: jsonb().$type<{ shop: string; outcome: FileImport }>(),
    /** Whose voice the drafts have, null for the standard one; or whose sales or history they are. */
    shopId: wholeNumber().references(() => shops.id, { onDelete: "set null" }),
    ending: text().$type<FileEnding>(),
    /** Why it ended with no result. */
    closing: jsonb(),
    /** For a file that waits for its sender, when it is dropped. */
    dueAt: createdAt(),

    /** Since when the current step has been failing, and how many times. */
    failingSince: moment(),
    tries: integer().notNull().default(0),
  },
  (table) => [index("file_jobs_due").on(table.dueAt)],
);
export type FileJob = typeof fileJobs.$inferSelect;

/** An uploaded file in base64, in parts that keep each statement short. It is kept only while a step needs it. */
export const fileParts = pgTable(
  "file_parts",
  {
    jobId: wholeNumber()
      .notNull()
      .references(() => fileJobs.id, { onDelete: "cascade" }),
    number: integer().notNull(),
    content: text().notNull(),
  },
  (table) => [primaryKey({ columns: [table.jobId, table.number] })],
);

export const fileRows = pgTable(
  "file_rows",
  {
    jobId: wholeNumber()
      .notNull()
      .references(() => fileJobs.id, { onDelete: "cascade" }),
    number: integer().notNull(),
    need: text().$type<RowNeed>().notNull(),
    review: jsonb().$type<ReviewRow>().notNull(),
    receipts: jsonb().$type<Receipts>(),
    draft: jsonb().$type<RowDraft>(),
  },
  (table) => [
    primaryKey({ columns: [table.jobId, table.number] }),
    index("file_rows_left").on(table.jobId, table.need, table.number).where(sql`draft is null`),
  ],
);

/** A request for the history, until its workbook is sent. */
export const historyExports = pgTable("history_exports", {
  id: serialId(),
  personId: owner(),
  /** Null for all of the person's shops. */
  shopId: wholeNumber().references(() => shops.id, { onDelete: "cascade" }),
  receivedFrom: moment(),
  receivedUntil: moment().notNull(),
  /** The kind of workbook that is being sent. */
  kind: text().$type<ExportKind>().notNull().default("replies"),
  /** A long history comes as several workbooks. These say where the last one that was sent ended. */
  partsSent: integer().notNull().default(0),
  lastShopId: wholeNumber(),
  /** The id of a reply, a chat's message or a claim, by the kind. */
  lastReplyId: wholeNumber(),
  dueAt: createdAt(),
  tries: integer().notNull().default(0),
});
export type HistoryExport = typeof historyExports.$inferSelect;

/** An owner's choice of how long buyers' texts are kept, in place of the installation's. */
export const retentions = pgTable("retentions", {
  workspaceId: workspaceId().primaryKey(),
  days: integer().notNull(),
});
