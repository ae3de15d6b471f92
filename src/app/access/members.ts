import { asc, eq } from "drizzle-orm";
import { members } from "../../db/schema/people.ts";
import { procedure, query } from "./use-case.ts";

export const currentMember = query("see", (_, by) => by.member);

/** Not a `mutation`: two concurrent renames would each hold a shared lock on the row, and deadlock on updating it. */
export const rename = procedure("see", async ({ db }, by, name: string) => {
  await db.update(members).set({ name }).where(eq(members.id, by.member.id));
});

export const listMembers = query("manage", ({ db }, by) =>
  db
    .select()
    .from(members)
    .where(eq(members.workspaceId, by.workspaceId))
    .orderBy(asc(members.createdAt), asc(members.id)),
);
