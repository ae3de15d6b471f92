import { and, asc, desc, eq } from "drizzle-orm";
import { members } from "../../db/schema/people.ts";
import type { Actor } from "./actor.ts";
import { addPerson, personIdOf } from "./identities.ts";
import { mutation } from "./use-case.ts";
import { lockWorkspace } from "./workspaces.ts";

/**
 * The person whom the command line gives credentials to: the default workspace's first admin, or else its first owner. If there
 * is none, one is made, who is the first of the admins in the settings where there are any.
 */
export const defaultOwner = mutation("operate", async ({ db, options }, { workspaceId }): Promise<Actor> => {
  await lockWorkspace(db, workspaceId);
  const [owner] = await db
    .select({ personId: members.id })
    .from(members)
    .where(and(eq(members.workspaceId, workspaceId), eq(members.role, "owner")))
    .orderBy(desc(members.admin), asc(members.id))
    .limit(1);
  if (owner) return owner;
  const [telegramId] = options.adminIds;
  const isNew = telegramId !== undefined && (await personIdOf(db, { telegramId })) === undefined;
  const person = { name: "Владелец", workspaceId, role: "owner", shopIds: null, admin: true } as const;
  return { personId: await addPerson(db, person, isNew ? { telegramId } : undefined) };
});
