import { and, desc, eq, exists, gt, inArray, or } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { webAccounts, webPasskeys, webSessions, webUsers } from "../../db/schema/web.ts";
import { UserError } from "../../domain/user-error.ts";
import { type Actor, Forbidden } from "./actor.ts";
import { mutation, query } from "./use-case.ts";

export const listSessions = query("see", ({ db }, by) =>
  db
    .select({ id: webSessions.id, browser: webSessions.userAgent, createdAt: webSessions.createdAt })
    .from(webSessions)
    .innerJoin(webUsers, eq(webUsers.id, webSessions.userId))
    .where(and(eq(webUsers.personId, by.member.id), gt(webSessions.expiresAt, NOW)))
    .orderBy(desc(webSessions.createdAt)),
);

export const endSession = mutation("see", async ({ db }, by, id: string) => {
  const own = db.select({ id: webUsers.id }).from(webUsers).where(eq(webUsers.personId, by.member.id));
  const ended = await db
    .delete(webSessions)
    .where(and(eq(webSessions.id, id), inArray(webSessions.userId, own)))
    .returning({ id: webSessions.id });
  if (ended.length === 0) throw new Forbidden();
});

const hasLastingWayIn = (db: Db) =>
  or(
    exists(db.select().from(webAccounts).where(eq(webAccounts.userId, webUsers.id))),
    exists(db.select().from(webPasskeys).where(eq(webPasskeys.userId, webUsers.id))),
  );

/** Whether the person has a password or a passkey. */
export const canReturn = query(
  "see",
  async ({ db }, by) => (await db.$count(webUsers, and(eq(webUsers.personId, by.member.id), hasLastingWayIn(db)))) > 0,
);

/** Whether anybody in the installation has a password or a passkey. */
export const anybodyCanReturn = query(
  "operate",
  async ({ db }) => (await db.$count(webUsers, hasLastingWayIn(db))) > 0,
);

export const personWithEmail = query("operate", async ({ db }, _, email: string): Promise<Actor> => {
  const [user] = await db
    .select({ personId: webUsers.personId })
    .from(webUsers)
    .where(eq(webUsers.email, email.trim().toLowerCase()));
  if (!user) throw new UserError(`Nobody signs in with ${email}.`);
  return user;
});
