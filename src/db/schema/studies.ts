import { sql } from "drizzle-orm";
import { type AnyPgColumn, boolean, index, jsonb, pgTable, text } from "drizzle-orm/pg-core";
import type { Protocol, StudyKind } from "../../domain/studies/protocol.ts";
import type { Cause, StudyState } from "../../domain/studies/standing.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { workspaceId } from "./shops.ts";
import { trials } from "./trials.ts";

/** One collection under one protocol. A trigger refuses any change of the protocol or its hash. */
export const studies = pgTable(
  "studies",
  {
    id: serialId(),
    workspaceId: workspaceId(),
    kind: text().$type<StudyKind>().notNull(),
    name: text().notNull(),
    protocol: jsonb().$type<Protocol>().notNull(),
    /** SHA-256 of the protocol as JSON with sorted keys. */
    protocolHash: text().notNull(),
    /** Who made it. Null for the command line, and once they have left. */
    personId: wholeNumber().references(() => members.id, { onDelete: "set null" }),
    /** Who last set it going, and hears of its end. */
    askedBy: wholeNumber().references(() => members.id, { onDelete: "set null" }),
    /** Otherwise a command runs it. */
    inWorkers: boolean().notNull(),
    /** When sending abroad was agreed to, and by whom: an owner, or null for the command line. */
    confirmedAt: moment(),
    confirmedBy: wholeNumber(),
    confirmedByName: text(),
    /** Nanoroubles: the protocol's budget, unless it was changed on resuming. */
    cap: wholeNumber().notNull(),
    canaryTrialId: wholeNumber().references(() => trials.id),
    trialId: wholeNumber().references(() => trials.id),
    state: text().$type<StudyState>().notNull().default("draft"),
    cause: jsonb().$type<Cause>(),
    /** The first study of the series that this one repeats. Null for that one itself. */
    seriesId: wholeNumber().references((): AnyPgColumn => studies.id),
    /** When the next repeat is due. Only the newest of a series has it. */
    repeatAt: moment(),
    createdAt: createdAt(),
    startedAt: moment(),
    endedAt: moment(),
  },
  (table) => [
    index("studies_workspace").on(table.workspaceId, table.id),
    index("studies_due").on(table.id).where(sql`state = 'running' or repeat_at is not null`),
  ],
);
export type Study = typeof studies.$inferSelect;
