// A restore undoes every removal and every stricter setting since its backup, and cannot know what those were. So
// nothing is published until an owner has been shown what stands now.

import { asc, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../../db/database.ts";
import { apiTokens, invitations, members } from "../../../db/schema/people.ts";
import { shops, workspaces } from "../../../db/schema/shops.ts";
import { signInLinks, webUsers } from "../../../db/schema/web.ts";
import { may } from "../../../domain/people.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import { pauseForRestore } from "./pause.ts";

/** It is worded from the people and shops as they are when it is sent. */
export const RESTORED = defineNotice("restored", z.object({ takenAt: z.string() }), { urgent: true });

/** Pauses publishing, voids invitations, API tokens and sign-ins, and tells the owners. Returns each workspace's people and shops. */
export async function holdForOwners(tx: Db, takenAt: string) {
  await pauseForRestore(tx);
  // A link may have been used since, a token or a session revoked, and a password replaced because it had leaked.
  for (const table of [invitations, apiTokens, signInLinks, webUsers]) await tx.delete(table);
  const people = await tx.select().from(members).orderBy(asc(members.id));
  const owners = people.filter((person) => may(person, "manage")).map(({ id }) => id);
  await notify(tx, owners, RESTORED, { takenAt });

  const standing = await tx.select().from(shops).where(isNull(shops.deletedBy)).orderBy(asc(shops.id));
  return (await tx.select().from(workspaces).orderBy(asc(workspaces.id))).map(({ id, name }) => ({
    name,
    people: people.filter(({ workspaceId }) => workspaceId === id).map(({ name, role }) => ({ name, role })),
    shops: standing.filter(({ workspaceId }) => workspaceId === id).map(({ name, mode }) => ({ name, mode })),
  }));
}

export type RestoredWorkspace = Awaited<ReturnType<typeof holdForOwners>>[number];
