import { and, desc, eq, inArray } from "drizzle-orm";
import { type PendingEdit, pendingEdits } from "../../db/schema/chats.ts";
import { replies } from "../../db/schema/replies.ts";
import { WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import type { App } from "../app.ts";

export type { PendingEdit };

const askedOf = (chatId: number, personId: number) =>
  and(eq(pendingEdits.chatId, chatId), eq(pendingEdits.personId, personId));

/** A person's new prompt for a reply replaces their earlier one for it. */
export function savePendingEdit({ db }: App, pending: PendingEdit): Promise<void> {
  return db.transaction(async (tx) => {
    await tx
      .delete(pendingEdits)
      .where(and(askedOf(pending.chatId, pending.personId), eq(pendingEdits.replyId, pending.replyId)));
    await tx.insert(pendingEdits).values(pending);
  });
}

/** The prompt that a message replies to. */
export async function pendingEditAt({ db }: App, chatId: number, personId: number, messageId: number) {
  const [pending] = await db
    .select()
    .from(pendingEdits)
    .where(and(askedOf(chatId, personId), eq(pendingEdits.messageId, messageId)));
  return pending;
}

/** The prompts that a message with no reply could be meant for. */
export async function openPendingEdits({ db }: App, chatId: number, personId: number): Promise<PendingEdit[]> {
  const rows = await db
    .select({ pending: pendingEdits })
    .from(pendingEdits)
    .innerJoin(replies, and(eq(replies.id, pendingEdits.replyId), eq(replies.revision, pendingEdits.revision)))
    .where(and(askedOf(chatId, personId), inArray(replies.state, WITH_PERSON)))
    .orderBy(desc(pendingEdits.messageId));
  return rows.map(({ pending }) => pending);
}

/** Drops one prompt, or all of the person's. */
export async function dropPendingEdits({ db }: App, chatId: number, personId: number, messageId?: number) {
  const one = messageId === undefined ? undefined : eq(pendingEdits.messageId, messageId);
  await db.delete(pendingEdits).where(and(askedOf(chatId, personId), one));
}
