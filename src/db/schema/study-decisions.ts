import { sql } from "drizzle-orm";
import {
  boolean,
  foreignKey,
  jsonb,
  pgTable,
  primaryKey,
  smallint,
  text,
  unique,
  uniqueIndex,
} from "drizzle-orm/pg-core";
import type { Proposal, StudySetup, Verdict } from "../../domain/studies/decisions.ts";
import type { ProposedOutcome } from "../../domain/studies/order/outcome.ts";
import type { Span } from "../../domain/studies/terms.ts";
import { createdAt, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { studies } from "./studies.ts";

const studyId = () =>
  wholeNumber()
    .notNull()
    .references(() => studies.id, { onDelete: "cascade" });

/** What the rules made of a valid answer when it came. Later rules don't change it. */
export const studyReadings = pgTable(
  "study_readings",
  {
    studyId: studyId(),
    run: text().notNull(),
    spans: jsonb().$type<Span[]>().notNull(),
    proposals: jsonb().$type<Proposal[]>().notNull(),
    /** Of an order test. */
    outcome: jsonb().$type<ProposedOutcome>(),
    heldOut: boolean().notNull(),
  },
  (table) => [primaryKey({ columns: [table.studyId, table.run] })],
);

/** Triggers refuse every UPDATE, DELETE and TRUNCATE, here and in `study_freezes`. */
export const studyDecisions = pgTable(
  "study_decisions",
  {
    id: serialId(),
    studyId: studyId(),
    run: text().notNull(),
    /** A brand's name, or empty in an order test. */
    item: text().notNull(),
    verdict: text().$type<Verdict>().notNull(),
    rank: smallint(),
    offer: text(),
    /** Null for the command line. */
    author: text(),
    /** The row that this one corrects. */
    replaces: wholeNumber().unique(),
    createdAt: createdAt(),
  },
  (table) => [
    // With `replaces` unique, these make the decisions on one item a single chain.
    uniqueIndex("study_decisions_first").on(table.studyId, table.run, table.item).where(sql`replaces is null`),
    unique("study_decisions_item").on(table.studyId, table.run, table.item, table.id),
    foreignKey({
      name: "study_decisions_corrects",
      columns: [table.studyId, table.run, table.item, table.replaces],
      foreignColumns: [table.studyId, table.run, table.item, table.id],
    }),
  ],
);
export type StoredDecision = typeof studyDecisions.$inferSelect;

/** All that it takes to build a final CSV again, and the hash that it must have. */
export const studyFreezes = pgTable("study_freezes", {
  id: serialId(),
  studyId: studyId(),
  lastDecision: wholeNumber().notNull(),
  /** The runs that had no answer then. */
  pending: jsonb().$type<string[]>().notNull(),
  codeVersion: text().notNull(),
  sha256: text().notNull(),
  author: text(),
  createdAt: createdAt(),
});
export type Freeze = typeof studyFreezes.$inferSelect;

/** A study that a person is putting together in the chat. */
export const studySetups = pgTable("study_setups", {
  personId: wholeNumber()
    .primaryKey()
    .references(() => members.id, { onDelete: "cascade" }),
  setup: jsonb().$type<StudySetup>().notNull(),
});
