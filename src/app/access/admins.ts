import { and, eq, not } from "drizzle-orm";
import { members, telegramAccounts } from "../../db/schema/people.ts";
import { workspaces } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";
import { addPerson, personIdOf } from "./identities.ts";
import { removeAdmin } from "./memberships.ts";
import { defaultWorkspaceId } from "./workspaces.ts";

/** Makes the admins named in the settings owners of the default workspace, and removes former admins. */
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
      // Write only if the row differs: a use case that the admin is running holds a lock on it.
      else
        await tx
          .update(members)
          .set(membership)
          .where(and(eq(members.id, id), not(members.admin)));
    }
  });
}
