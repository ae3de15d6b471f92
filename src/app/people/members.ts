import { and, asc, eq, exists, notInArray } from "drizzle-orm";
import { xor } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { cards, prompts, queuePlaces } from "../../db/schema/chats.ts";
import { invitations, type Member, members } from "../../db/schema/people.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import type { Role } from "../../domain/people.ts";
import type { App } from "../app.ts";
import { shopsFor, shopsOf } from "./access.ts";
import { defaultWorkspaceId } from "./workspaces.ts";

/** Makes the admins of the settings, and no former ones, owners of the default workspace. */
export async function seatAdmins(app: App): Promise<void> {
  const { db } = app;
  const { adminIds } = app.options;
  const seat = { workspaceId: await defaultWorkspaceId(db), role: "owner", shopIds: null, admin: true } as const;
  for (const member of await listMembers(app)) {
    const elsewhere = member.workspaceId !== seat.workspaceId;
    if (adminIds.includes(member.id) ? elsewhere : member.admin) await removeMember(app, member);
  }
  if (adminIds.length === 0) return;
  await db
    .insert(members)
    .values(adminIds.map((id) => ({ id, name: `${id}`, ...seat })))
    .onConflictDoUpdate({ target: members.id, set: seat });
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

/** Nobody changes their own seat, so a workspace always keeps an owner. An admin's seat comes from the settings. */
export function mayChange(owner: Member, member: Member): boolean {
  return member.workspaceId === owner.workspaceId && member.id !== owner.id && !member.admin;
}

export function removeMember({ db }: App, member: Member): Promise<void> {
  return db.transaction(async (tx) => {
    await tx.delete(members).where(eq(members.id, member.id));
    await stopShowing(tx, member.id);
  });
}

/** Cards that a person already has must not go on telling them of shops that are no longer theirs. */
async function stopShowing(tx: Db, personId: number): Promise<void> {
  const lost = notInArray(replies.shopId, tx.select({ id: shops.id }).from(shops).where(shopsOf(personId, "decide")));
  const ofLostShop = tx
    .select({ id: replies.id })
    .from(replies)
    .where(and(eq(replies.id, cards.replyId), lost));
  await tx.delete(cards).where(and(eq(cards.chatId, personId), exists(ofLostShop)));
  await tx
    .update(replies)
    .set({ askedIn: null })
    .where(and(eq(replies.askedIn, personId), lost));
  await tx.delete(queuePlaces).where(eq(queuePlaces.personId, personId));
  await tx.delete(prompts).where(eq(prompts.personId, personId));
}

export function setRole({ db }: App, member: Member, role: Role): Promise<void> {
  return db.transaction(async (tx) => {
    const shopIds = role === "owner" ? null : member.shopIds;
    await tx.update(members).set({ role, shopIds }).where(eq(members.id, member.id));
    await stopShowing(tx, member.id);
    if (role !== "owner") await tx.delete(invitations).where(eq(invitations.createdBy, member.id));
  });
}

/** Gives or takes one shop, or with null gives all of them, later ones included. An owner always has all. */
export async function toggleShop({ db }: App, owner: Member, member: Member, shopId: number | null): Promise<boolean> {
  const all = (await shopsFor(db, owner.id, "manage")).map(({ id }) => id);
  if (member.role === "owner" || (shopId !== null && !all.includes(shopId))) return false;
  const shopIds = shopId === null ? null : xor(member.shopIds ?? all, [shopId]);
  await db.transaction(async (tx) => {
    await tx.update(members).set({ shopIds }).where(eq(members.id, member.id));
    await stopShowing(tx, member.id);
  });
  return true;
}
