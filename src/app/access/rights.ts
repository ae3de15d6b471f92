import { and, asc, eq, inArray, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { type Member, members } from "../../db/schema/people.ts";
import { type Shop, shops, workspaces } from "../../db/schema/shops.ts";
import { type Permission, rolesWith } from "../../domain/people.ts";

export type { Member, Shop };

// Nothing here is cached, so a removal or a new role counts from the next tap.

function roleMay(permission: Permission): SQL {
  const byRole = inArray(members.role, rolesWith(permission));
  return permission === "refund" ? sql`${byRole} and (${members.role} = 'owner' or ${members.decidesClaims})` : byRole;
}

/** The condition that joins `members` to the `shops` in which they have this permission. */
export function memberMay(permission: Permission): SQL {
  return sql`(${members.workspaceId} = ${shops.workspaceId} and ${roleMay(permission)}
    and ${shops.deletedBy} is null
    and (${members.shopIds} is null or ${shops.id} = any(${members.shopIds})))`;
}

/** The condition on `shops` for those in which a person has this permission. */
export function shopsOf(personId: number | SQL, permission: Permission): SQL {
  return sql`exists (select from ${members} where ${members.id} = ${personId} and ${memberMay(permission)})`;
}

export function shopsFor(db: Db, personId: number, permission: Permission): Promise<Shop[]> {
  return db.select().from(shops).where(shopsOf(personId, permission)).orderBy(asc(shops.id));
}

export async function shopIdsOf(db: Db, personId: number): Promise<number[]> {
  return (await shopsFor(db, personId, "see")).map(({ id }) => id);
}

/** Undefined alike for a shop that does not exist and for one that is not theirs. */
export async function shopFor(db: Db, personId: number, shopId: number, permission: Permission) {
  const [shop] = await db
    .select()
    .from(shops)
    .where(and(eq(shops.id, shopId), shopsOf(personId, permission)));
  return shop;
}

/** With `lock`, their membership stays as it is until `db`'s transaction ends. */
export async function findMember(db: Db, personId: number, { lock = false } = {}) {
  const selected = db
    .select({ member: members, timeZone: workspaces.timeZone })
    .from(members)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .where(eq(members.id, personId));
  const [found] = await (lock ? selected.for("share", { of: members }) : selected);
  return found && { ...found.member, timeZone: found.timeZone };
}
export type ZonedMember = NonNullable<Awaited<ReturnType<typeof findMember>>>;

/** The ids of those who have this permission in a shop, or anywhere in a workspace. */
export async function peopleWho(db: Db, permission: Permission, scope: { shopId: number } | { workspaceId: number }) {
  const people = db.select({ id: members.id }).from(members);
  const rows = await ("shopId" in scope
    ? people.innerJoin(shops, memberMay(permission)).where(eq(shops.id, scope.shopId))
    : people.where(and(eq(members.workspaceId, scope.workspaceId), roleMay(permission))));
  return rows.map(({ id }) => id);
}
