import { and, eq, gt } from "drizzle-orm";
import { inSeconds } from "../../db/database.ts";
import { type PendingEdit, pendingEdits } from "../../db/schema/chats.ts";
import type { App } from "../app.ts";
import { DAY } from "../timing.ts";

export type { PendingEdit };

/** What typed text is for. For a fact, `revision` is its version. */
export type EditTarget =
  | { purpose: "edit" | "rewrite"; replyId: number; revision: number }
  | { purpose: "fact"; factId: number; revision: number };

const askedOf = (chatId: number, personId: number) =>
  and(eq(pendingEdits.chatId, chatId), eq(pendingEdits.personId, personId));

/** A person's new prompt for a reply or a fact replaces their earlier one for it. */
export function savePendingEdit(
  { db }: App,
  pending: Pick<PendingEdit, "chatId" | "messageId" | "personId"> & EditTarget,
) {
  const same =
    pending.purpose === "fact" ? eq(pendingEdits.factId, pending.factId) : eq(pendingEdits.replyId, pending.replyId);
  return db.transaction(async (tx) => {
    await tx.delete(pendingEdits).where(and(askedOf(pending.chatId, pending.personId), same));
    await tx.update(pendingEdits).set({ overtaken: true }).where(askedOf(pending.chatId, pending.personId));
    await tx.insert(pendingEdits).values(pending);
  });
}

/** The prompt that a message replies to or, if it replies to none, the person's last prompt of the past day. */
export async function findPendingEdit({ db }: App, chatId: number, personId: number, repliedTo?: number) {
  const meant =
    repliedTo === undefined
      ? and(eq(pendingEdits.overtaken, false), gt(pendingEdits.createdAt, inSeconds(-DAY)))
      : eq(pendingEdits.messageId, repliedTo);
  const [pending] = await db
    .select()
    .from(pendingEdits)
    .where(and(askedOf(chatId, personId), meant));
  return pending;
}

/** Drops one prompt, or all of the person's. */
export async function dropPendingEdits({ db }: App, chatId: number, personId: number, messageId?: number) {
  const one = messageId === undefined ? undefined : eq(pendingEdits.messageId, messageId);
  await db.delete(pendingEdits).where(and(askedOf(chatId, personId), one));
}
