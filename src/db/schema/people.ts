import { boolean, index, pgTable, text } from "drizzle-orm/pg-core";
import type { Role } from "../../domain/people.ts";
import { createdAt, moment, serialId, wholeNumber } from "./columns.ts";
import { workspaceId } from "./shops.ts";

/** A Telegram account belongs to one workspace. */
export const members = pgTable(
  "members",
  {
    /** The Telegram user's id, which is also that of their private chat. */
    id: wholeNumber().primaryKey(),
    workspaceId: workspaceId(),
    name: text().notNull(),
    role: text().$type<Role>().notNull(),
    /** Null for all of the workspace's shops, later ones included. */
    shopIds: wholeNumber().array(),
    /** Mirrors TELEGRAM_ADMIN_IDS. */
    admin: boolean().notNull().default(false),
    createdAt: createdAt(),
  },
  (table) => [index("members_workspace").on(table.workspaceId)],
);
export type Member = typeof members.$inferSelect;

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

/** A person who was removed and has not been told yet. A notice cannot do it, since it goes with the membership. */
export const removals = pgTable("removals", {
  personId: wholeNumber().primaryKey(),
  /** Null for an admin who was taken out of the settings. */
  removedBy: text(),
  createdAt: createdAt(),
});
