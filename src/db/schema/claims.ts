import { sql } from "drizzle-orm";
import { boolean, index, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { Attachment, Price } from "../../domain/cases/case.ts";
import type { ClaimAction, Decision } from "../../domain/claims/claim.ts";
import { caseId } from "./cases.ts";
import { moment } from "./columns.ts";

/** A buyer's return claim, as it was last read while it waited. */
export const claims = pgTable(
  "claims",
  {
    caseId: caseId().primaryKey(),
    stage: text().notNull(),
    /** A digest of its stage and terms. */
    fingerprint: text().notNull(),
    reason: text().notNull(),
    price: jsonb().$type<Price>(),
    actions: jsonb().$type<ClaimAction[]>().notNull(),
    cabinetOnly: boolean().notNull(),
    attachments: jsonb().$type<Attachment[]>().notNull(),
    /** A person's latest choice. */
    decision: jsonb().$type<Decision>(),
    /** By a model. Neither is ever sent unless a person gives it as their comment. */
    summary: text(),
    suggestedComment: text(),
    summaryDueAt: moment(),
  },
  (table) => [index("claims_to_sum_up").on(table.summaryDueAt).where(sql`summary_due_at is not null`)],
);
export type StoredClaim = typeof claims.$inferSelect;
