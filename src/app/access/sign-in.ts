// What a front end calls before it has an actor.

import { eq } from "drizzle-orm";
import { z } from "zod";
import { type Db, NOW } from "../../db/database.ts";
import { apiTokens, invitations } from "../../db/schema/people.ts";
import { ROLES } from "../../domain/people.ts";
import { secondsSince } from "../../domain/time.ts";
import type { Backend } from "../app.ts";
import { defineNotice, notify } from "../notices/notices.ts";
import { unwrap } from "../unwrap.ts";
import type { Actor } from "./actor.ts";
import { digestOf } from "./credentials.ts";
import type { Identity } from "./identities.ts";
import { addPerson, personIdOf } from "./identities.ts";
import { withCode } from "./invitations.ts";
import { findMember, peopleWho } from "./rights.ts";

/** A write for every request would cost more than most requests do. */
const USE_NOTED_SECONDS = 60;

/** A link can be forwarded, so owners learn who really came in by it. */
export const JOINED = defineNotice("joined", z.object({ name: z.string(), role: z.enum(ROLES) }));

export async function identify(backend: Backend, identity: Identity) {
  const { db } = unwrap(backend);
  const personId = await personIdOf(db, identity);
  return personId === undefined ? undefined : findMember(db, personId);
}

/** Read from the store for every request, so a revoked token or a removed person is refused from the next one. */
export async function holderOfToken(backend: Backend, token: string): Promise<Actor | undefined> {
  const { db } = unwrap(backend);
  const [found] = await db
    .select()
    .from(apiTokens)
    .where(eq(apiTokens.tokenHash, digestOf(token)));
  if (!found) return undefined;
  if (!found.usedAt || Math.abs(secondsSince(found.usedAt)) > USE_NOTED_SECONDS) {
    await db.update(apiTokens).set({ usedAt: NOW }).where(eq(apiTokens.id, found.id));
  }
  return { personId: found.personId };
}

/** Uses an invitation up, and gives the new person's id. Undefined when the code is unknown, used or expired. */
export async function admit(tx: Db, code: string, name: string, identity?: Identity): Promise<number | undefined> {
  const [used] = await tx.delete(invitations).where(withCode(code)).returning();
  if (!used) return undefined;
  const { workspaceId, role, shopIds, createdBy } = used;
  const told = new Set([createdBy, ...(await peopleWho(tx, "manage", { workspaceId }))]);
  await notify(tx, [...told], JOINED, { name, role });
  return addPerson(tx, { name, workspaceId, role, shopIds }, identity);
}

/** Admits somebody who belongs to no workspace. False when the code is of no use. */
export function acceptInvitation(backend: Backend, identity: Identity, name: string, code: string): Promise<boolean> {
  return unwrap(backend).db.transaction(async (tx) => (await admit(tx, code, name, identity)) !== undefined);
}
