import { and, desc, eq, gt, inArray } from "drizzle-orm";
import { NOW } from "../../db/database.ts";
import { webSessions, webUsers } from "../../db/schema/web.ts";
import { Forbidden } from "./actor.ts";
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
