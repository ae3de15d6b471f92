import { asc, eq } from "drizzle-orm";
import { type Member, members } from "../../db/schema/people.ts";
import type { App } from "../app.ts";
import { removeAdmin } from "./memberships.ts";
import { defaultWorkspaceId } from "./workspaces.ts";

/** Makes the admins of the settings, and no former ones, owners of the default workspace. */
export async function syncAdmins(app: App): Promise<void> {
  const { db } = app;
  const { adminIds } = app.options;
  const membership = { workspaceId: await defaultWorkspaceId(db), role: "owner", shopIds: null, admin: true } as const;
  for (const member of await listMembers(app)) {
    const elsewhere = member.workspaceId !== membership.workspaceId;
    if (adminIds.includes(member.id) ? elsewhere : member.admin) await removeAdmin(app, member);
  }
  if (adminIds.length === 0) return;
  await db
    .insert(members)
    .values(adminIds.map((id) => ({ id, name: `${id}`, ...membership })))
    .onConflictDoUpdate({ target: members.id, set: membership });
}

export async function rename({ db }: App, id: number, name: string): Promise<void> {
  await db.update(members).set({ name }).where(eq(members.id, id));
}

export function listMembers({ db }: App, workspaceId?: number): Promise<Member[]> {
  return db
    .select()
    .from(members)
    .where(workspaceId === undefined ? undefined : eq(members.workspaceId, workspaceId))
    .orderBy(asc(members.createdAt), asc(members.id));
}
