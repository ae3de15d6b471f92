import { and, desc, eq, inArray, isNotNull, or } from "drizzle-orm";
import { type PendingEdit, pendingEdits } from "../../db/schema/chats.ts";
import { replies } from "../../db/schema/replies.ts";
import { WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import type { App } from "../app.ts";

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
    await tx.insert(pendingEdits).values(pending);
  });
}

/** The prompt that a message replies to or, if it replies to none, the person's latest that still applies. */
export async function findPendingEdit({ db }: App, chatId: number, personId: number, repliedTo?: number) {
  const applies = or(
    isNotNull(pendingEdits.factId),
    and(eq(replies.revision, pendingEdits.revision), inArray(replies.state, [...WITH_PERSON, "published"])),
  );
  const [row] = await db
    .select({ pending: pendingEdits })
    .from(pendingEdits)
    .leftJoin(replies, eq(replies.id, pendingEdits.replyId))
    .where(and(askedOf(chatId, personId), repliedTo === undefined ? applies : eq(pendingEdits.messageId, repliedTo)))
    .orderBy(desc(pendingEdits.messageId))
    .limit(1);
  return row?.pending;
}

/** Drops one prompt, or all of the person's. */
export async function dropPendingEdits({ db }: App, chatId: number, personId: number, messageId?: number) {
  const one = messageId === undefined ? undefined : eq(pendingEdits.messageId, messageId);
  await db.delete(pendingEdits).where(and(askedOf(chatId, personId), one));
}
