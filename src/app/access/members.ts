import { asc, eq } from "drizzle-orm";
import { type Member, members, telegramAccounts } from "../../db/schema/people.ts";
import { workspaces } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";
import { addPerson, personIdOf } from "./identities.ts";
import { removeAdmin } from "./memberships.ts";
import { defaultWorkspaceId } from "./workspaces.ts";

/** Makes the admins of the settings, and no former ones, owners of the default workspace. */
export async function syncAdmins(app: App): Promise<void> {
  const { db } = app;
  const { adminIds } = app.options;
  const membership = { workspaceId: await defaultWorkspaceId(db), role: "owner", shopIds: null, admin: true } as const;
  const known = await db
    .select({ member: members, telegramId: telegramAccounts.userId })
    .from(members)
    .innerJoin(telegramAccounts, eq(telegramAccounts.personId, members.id));
  for (const { member, telegramId } of known) {
    const elsewhere = member.workspaceId !== membership.workspaceId;
    if (adminIds.includes(telegramId) ? elsewhere : member.admin) await removeAdmin(app, member);
  }
  await db.transaction(async (tx) => {
    // Of processes that start together, one adds a new admin and the others find them.
    await tx.select().from(workspaces).where(eq(workspaces.id, membership.workspaceId)).for("no key update");
    for (const telegramId of adminIds) {
      const id = await personIdOf(tx, { telegramId });
      if (id === undefined) await addPerson(tx, { name: `${telegramId}`, ...membership }, { telegramId });
      else await tx.update(members).set(membership).where(eq(members.id, id));
    }
  });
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
