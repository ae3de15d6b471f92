import { and, asc, eq, inArray } from "drizzle-orm";
import { apiTokens, members } from "../../db/schema/people.ts";
import { UserError } from "../../domain/user-error.ts";
import { Forbidden } from "./actor.ts";
import type { Caller } from "./caller.ts";
import { digestOf, newCredential } from "./credentials.ts";
import { mutation, query } from "./use-case.ts";

const API_TOKEN_LIMITS = { name: 100, ofOnePerson: 50 };
/** Lets a scanner of secrets, or a person, tell what the token is for. */
const PREFIX = "otk_";

/** Returns the token, which is not kept. */
export const createApiToken = mutation("see", async ({ db }, by, name: string) => {
  const personId = by.member.id;
  if (name.trim() === "" || name.length > API_TOKEN_LIMITS.name || /\p{Cc}/u.test(name)) {
    throw new UserError(`A token's name is one line of 1 to ${API_TOKEN_LIMITS.name} characters.`);
  }
  if ((await db.$count(apiTokens, eq(apiTokens.personId, personId))) >= API_TOKEN_LIMITS.ofOnePerson) {
    throw new UserError(`A person may have ${API_TOKEN_LIMITS.ofOnePerson} tokens. Revoke one first.`);
  }
  const token = PREFIX + newCredential();
  await db.insert(apiTokens).values({ personId, name: name.trim(), tokenHash: digestOf(token) });
  return token;
});

/** An owner answers for all of a workspace's tokens, and anybody else for their own. */
const holdersFor = (by: Caller) =>
  by.may("manage") ? eq(members.workspaceId, by.workspaceId) : eq(members.id, by.member.id);

export const listApiTokens = query("see", ({ db }, by) => {
  const { id, name, createdAt, usedAt } = apiTokens;
  return db
    .select({ id, name, person: members.name, createdAt, usedAt })
    .from(apiTokens)
    .innerJoin(members, eq(members.id, apiTokens.personId))
    .where(holdersFor(by))
    .orderBy(asc(id));
});

export const revokeApiToken = mutation("see", async ({ db }, by, id: number) => {
  const holders = db.select({ id: members.id }).from(members).where(holdersFor(by));
  const [revoked] = await db
    .delete(apiTokens)
    .where(and(eq(apiTokens.id, id), inArray(apiTokens.personId, holders)))
    .returning({ name: apiTokens.name });
  if (!revoked) throw new Forbidden();
  return revoked;
});
