// Which chat replies go out with no person.

import { and, eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { applyCaseEvent, reissuedCase } from "../../db/queries/apply-case-event.ts";
import { type CaseInContext, findCase } from "../../db/queries/cases.ts";
import { isTapped } from "../../db/queries/void-chats.ts";
import { cases } from "../../db/schema/cases.ts";
import { type Shop, shops } from "../../db/schema/shops.ts";
import { type Thread, threads } from "../../db/schema/threads.ts";
import { CHAT_AUTO_LIMITS } from "../../domain/chats/thread.ts";
import type { BuyerMessage } from "../../domain/replies/buyer-message.ts";
import { type Draft, flag } from "../../domain/replies/draft.ts";
import { shopMutation } from "../access/use-case.ts";

export const hasAutomaticLeft = (shop: Shop, thread: Thread) =>
  thread.type === "buyer" && thread.autoInRow < shop.chatAutoLimit;

/** With no flag, an answer to a question has evidence for every part, and a second reading has borne it out. */
export function needsNoPerson({ kind, chat }: BuyerMessage, { text, flags, classification }: Draft): boolean {
  const complains = classification?.owner !== "none" || ["mixed", "negative"].includes(classification.sentiment);
  return kind === "question" && chat?.attachments.length === 0 && !complains && text !== null && flags.length === 0;
}

/** Gives a person an automatic answer that the shop's limit no longer allows. True when it did. */
export async function holdIfOverLimit(tx: Db, { entry, shop, revision }: CaseInContext): Promise<boolean> {
  if (entry.state !== "approved" || !revision) return false;
  const [thread] = await tx.select().from(threads).where(eq(threads.caseId, entry.id));
  if ((thread && hasAutomaticLeft(shop, thread)) || (await isTapped(tx, entry))) return false;
  await applyCaseEvent(tx, entry, { type: "held" }, { revision: reissuedCase(revision, [flag("chat")]) });
  return true;
}

/** Lets this many clean answers about a product go out in a row in one chat with no person. Zero lets none. */
export const setChatAutoLimit = shopMutation("manage", async ({ db }, _by, shop, limit: number) => {
  if (!CHAT_AUTO_LIMITS.includes(limit)) throw new RangeError("Not a limit that is offered");
  await db.update(shops).set({ chatAutoLimit: limit }).where(eq(shops.id, shop.id));
  const approved = await db
    .select({ id: cases.id })
    .from(cases)
    .where(and(eq(cases.shopId, shop.id), eq(cases.kind, "chat"), eq(cases.state, "approved")));
  for (const { id } of approved) {
    const found = await findCase(db, id);
    if (found) await holdIfOverLimit(db, found);
  }
});
