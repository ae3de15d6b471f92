import { boolean, index, integer, jsonb, pgTable, primaryKey, text, unique } from "drizzle-orm/pg-core";
import type { MarketplaceName } from "../../domain/marketplace.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import type { Draft } from "../../domain/replies/draft.ts";
import type { Receipts } from "../../domain/review-files.ts";
import type { Backlog } from "../../domain/setup/backlog.ts";
import type { NoTrial, Step } from "../../domain/setup/steps.ts";
import type { Mode } from "../../domain/shops.ts";
import type { TokenNote, TokenRefusal } from "../../domain/tokens.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";
import { shops, workspaceId } from "./shops.ts";

/** A token on its way into a shop. It is kept apart from `shops`, so nothing is polled or published before the end. */
export const setups = pgTable(
  "setups",
  {
    id: serialId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    /** Null for a new shop. */
    shopId: wholeNumber().references(() => shops.id, { onDelete: "cascade" }),
    /** The shop has a token already, so the check is the only step. */
    renewal: boolean().notNull(),
    marketplace: text().$type<MarketplaceName>().notNull(),
    step: text().$type<Step>().notNull().default("token"),
    /** Rises with every step, so that slow work can tell that it was overtaken. */
    version: integer().notNull().default(0),
    /** When a worker should act or, while it waits for its person, when it is dropped. */
    dueAt: moment().notNull(),
    tries: integer().notNull().default(0),

    clientId: text(),
    sealedToken: text(),
    /** Why the last token was turned down. */
    refusal: text().$type<TokenRefusal>(),
    accountId: text(),
    tokenExpiresAt: moment(),
    canPublish: boolean().notNull().default(false),
    warnings: jsonb().$type<TokenNote[]>().notNull().default([]),

    sellerName: text().notNull().default(""),
    backlog: jsonb().$type<Backlog>(),
    countedAt: moment(),
    noTrial: text().$type<NoTrial>(),
    mode: text().$type<Mode>(),
  },
  (table) => [
    unique("setups_one").on(table.personId, table.shopId).nullsNotDistinct(),
    index("setups_due").on(table.dueAt),
  ],
);
export type Setup = typeof setups.$inferSelect;

/** The reviews of a setup's trial. They are no replies, so nothing can publish their drafts. */
export const trialDrafts = pgTable(
  "trial_drafts",
  {
    setupId: wholeNumber()
      .notNull()
      .references(() => setups.id, { onDelete: "cascade" }),
    number: integer().notNull(),
    message: jsonb().$type<BuyerMessage>().notNull(),
    receipts: jsonb().$type<Receipts>(),
    draft: jsonb().$type<Draft>(),
  },
  (table) => [primaryKey({ columns: [table.setupId, table.number] })],
);
export type TrialDraft = typeof trialDrafts.$inferSelect;

/** The trials of the past day. They outlive their setups, so that starting over does not reset the limit. */
export const setupTrials = pgTable("setup_trials", { workspaceId: workspaceId(), createdAt: createdAt() }, (table) => [
  index("setup_trials_workspace").on(table.workspaceId),
]);
