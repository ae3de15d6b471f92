// Signing in to the browser. But for `personId` and the last two tables, the columns are those that Better Auth expects.

import { boolean, index, integer, pgTable, text } from "drizzle-orm/pg-core";
import { createdAt, moment, wholeNumber } from "./columns.ts";
import { members } from "./people.ts";

const id = () => text().primaryKey();
const times = () => ({ createdAt: createdAt(), updatedAt: createdAt() });
const personId = () =>
  wholeNumber()
    .notNull()
    .references(() => members.id, { onDelete: "cascade" });

/** One way in which a person is known to us. It goes with their membership, and takes their sessions with it. */
export const webUsers = pgTable("web_users", {
  id: id(),
  personId: personId().unique("web_users_person"),
  name: text().notNull(),
  /** What they sign in with. It is made up until they set a password. */
  email: text().notNull().unique("web_users_email"),
  emailVerified: boolean().notNull().default(false),
  image: text(),
  ...times(),
});

const userId = () =>
  text()
    .notNull()
    .references(() => webUsers.id, { onDelete: "cascade" });

export const webSessions = pgTable(
  "web_sessions",
  {
    id: id(),
    userId: userId(),
    /** A cookie also needs a signature, which takes the encryption key. */
    token: text().notNull().unique("web_sessions_token"),
    expiresAt: moment().notNull(),
    ipAddress: text(),
    userAgent: text(),
    ...times(),
  },
  (table) => [index("web_sessions_user").on(table.userId)],
);

/** A password's hash. The columns for other providers stay empty. */
export const webAccounts = pgTable(
  "web_accounts",
  {
    id: id(),
    userId: userId(),
    accountId: text().notNull(),
    providerId: text().notNull(),
    password: text(),
    accessToken: text(),
    refreshToken: text(),
    idToken: text(),
    accessTokenExpiresAt: moment(),
    refreshTokenExpiresAt: moment(),
    scope: text(),
    ...times(),
  },
  (table) => [index("web_accounts_user").on(table.userId)],
);

export const webPasskeys = pgTable(
  "web_passkeys",
  {
    id: id(),
    userId: userId(),
    name: text(),
    publicKey: text().notNull(),
    credentialID: text("credential_id").notNull().unique("web_passkeys_credential"),
    counter: integer().notNull(),
    deviceType: text().notNull(),
    backedUp: boolean().notNull(),
    transports: text(),
    aaguid: text(),
    createdAt: moment(),
  },
  (table) => [index("web_passkeys_user").on(table.userId)],
);

/** A passkey's challenge, for a few minutes. */
export const webVerifications = pgTable(
  "web_verifications",
  { id: id(), identifier: text().notNull(), value: text().notNull(), expiresAt: moment().notNull(), ...times() },
  (table) => [index("web_verifications_identifier").on(table.identifier)],
);

/** A person's newest sign-in link, until it is used. */
export const signInLinks = pgTable("sign_in_links", {
  personId: personId().primaryKey(),
  codeHash: text().notNull().unique("sign_in_links_code"),
  expiresAt: moment().notNull(),
});

/** Where the pages were last served, for the links of a command or a bot that has no WEB_URL. It has one row. */
export const webAddress = pgTable("web_address", { only: boolean().primaryKey().default(true), url: text().notNull() });
