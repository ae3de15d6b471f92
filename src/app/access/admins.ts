import { and, eq, not } from "drizzle-orm";
import { members, telegramAccounts } from "../../db/schema/people.ts";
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
      // Only a row that differs is written, since an admin's running use case holds theirs.
      else
        await tx
          .update(members)
          .set(membership)
          .where(and(eq(members.id, id), not(members.admin)));
    }
  });
}
