import { and, eq, inArray, isNotNull, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import type { Person } from "../../db/queries/apply-event.ts";
import { applyToAll } from "../../db/queries/apply-to-all.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { may } from "../../domain/people.ts";
import type { App } from "../app.ts";
import { defineNotice, notify } from "../inbox/notices.ts";
import { type Member, peopleWho, shopsOf } from "../people/access.ts";

export const PAUSE_CHANGED = defineNotice("pause", z.object({ by: z.string(), shop: z.string(), paused: z.boolean() }));

const approvedIn = (shopIds: number[]) => and(inArray(replies.shopId, shopIds), eq(replies.state, "approved"));

/** A manager ends only their own pause, so that an owner's holds. */
const resumableBy = (member: Member) =>
  and(shopsOf(member.id, "decide"), may(member, "manage") ? isNotNull(shops.pausedBy) : eq(shops.pausedBy, member.id));

async function tellColleagues(tx: Db, by: Person, changed: { id: number; name: string }[], paused: boolean) {
  const names = new Map<number, string[]>();
  for (const { id, name } of changed) {
    for (const person of await peopleWho(tx, "decide", { shopId: id })) {
      if (person !== by.id) names.set(person, [...(names.get(person) ?? []), name]);
    }
  }
  for (const [person, theirs] of names) {
    await notify(tx, [person], PAUSE_CHANGED, { by: by.name, shop: theirs.join(", "), paused });
  }
}

/** Stops publishing in all of a person's shops. Once this returns, no further send begins. */
export function pause({ db }: App, member: Member): Promise<void> {
  return db.transaction(async (tx) => {
    const theirs = shopsOf(member.id, "decide");
    const stopped = await tx
      .update(shops)
      .set({ pausedBy: member.id })
      .where(and(theirs, isNull(shops.pausedBy)))
      .returning({ id: shops.id, name: shops.name });
    if (may(member, "manage")) await tx.update(shops).set({ pausedBy: member.id }).where(theirs);
    await tellColleagues(tx, member, stopped, true);
  });
}

/** The person's paused shops, and how many approved replies stand ready in those that they may resume. */
export async function pauseView({ db }: App, member: Member) {
  const paused = await db
    .select({ name: shops.name })
    .from(shops)
    .where(and(shopsOf(member.id, "decide"), isNotNull(shops.pausedBy)));
  const ids = (await db.select({ id: shops.id }).from(shops).where(resumableBy(member))).map(({ id }) => id);
  return {
    shops: paused.map(({ name }) => name),
    mayResume: ids.length > 0,
    ready: await db.$count(replies, approvedIn(ids)),
  };
}

/** With `recall`, the replies that stood ready go back to the queue instead of out. False when nothing was theirs to resume. */
export function resume({ db }: App, member: Member, recall: boolean): Promise<boolean> {
  return db.transaction(async (tx) => {
    const resumed = await tx
      .update(shops)
      .set({ pausedBy: null })
      .where(resumableBy(member))
      .returning({ id: shops.id, name: shops.name });
    if (recall) await applyToAll(tx, approvedIn(resumed.map(({ id }) => id)), "undone", member);
    await tellColleagues(tx, member, resumed, false);
    return resumed.length > 0;
  });
}
