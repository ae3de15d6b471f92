import { boolean, index, pgTable, text } from "drizzle-orm/pg-core";
import type { Role } from "../../domain/people.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { workspaceId } from "./shops.ts";

/** A person, who belongs to one workspace. Their id is ours, and means nothing to Telegram. */
export const members = pgTable(
  "members",
  {
    id: serialId(),
    workspaceId: workspaceId(),
    name: text().notNull(),
    role: text().$type<Role>().notNull(),
    /** Null for all of the workspace's shops, later ones included. */
    shopIds: wholeNumber().array(),
    /** An owner has let this manager decide return claims. */
    decidesClaims: boolean().notNull().default(false),
    /** Mirrors TELEGRAM_ADMIN_IDS for a person who has a Telegram account. */
    admin: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [index("members_workspace").on(table.workspaceId)],
);
export type Member = typeof members.$inferSelect;

/** One way in which a person is known to us. A person need not have one. */
export const telegramAccounts = pgTable("telegram_accounts", {
  /** Also the id of their private chat with the bot. */
  userId: wholeNumber().primaryKey(),
  personId: wholeNumber()
    .notNull()
    .unique("telegram_accounts_person")
    .references(() => members.id, { onDelete: "cascade" }),
  /** Every message to them has failed since then. */
  failingSince: moment(),
});

/** A link that has not been used. Using it deletes the row, and so does the removal of whoever made it. */
export const invitations = pgTable("invitations", {
  id: serialId(),
  /** The link's code is a credential, so only its digest is kept. */
  codeHash: text().notNull().unique("invitations_code"),
  workspaceId: workspaceId(),
  role: text().$type<Role>().notNull(),
  shopIds: wholeNumber().array(),
  createdBy: wholeNumber()
    .notNull()
    .references(() => members.id, { onDelete: "cascade" }),
  expiresAt: moment().notNull(),
});

/** The Telegram account of a person who was removed and has not been told yet. A notice cannot do it, since it goes with the membership. */
export const removals = pgTable("removals", {
  userId: wholeNumber().primaryKey(),
  /** Null for an admin who was taken out of the settings. */
  removedBy: text(),
  createdAt: createdAt(),
});

/** Lets a program act as a person. It ends with their membership. */
export const apiTokens = pgTable(
  "api_tokens",
  {
    id: serialId(),
    personId: wholeNumber()
      .notNull()
      .references(() => members.id, { onDelete: "cascade" }),
    name: text().notNull(),
    /** The token is a credential, so only its digest is kept. */
    tokenHash: text().notNull().unique("api_tokens_token"),
    createdAt: createdAt(),
    /** To within a minute. */
    usedAt: moment(),
  },
  (table) => [index("api_tokens_person").on(table.personId)],
);
