import type { Db } from "../../db/database.ts";
import type { CaseInContext } from "../../db/queries/cases.ts";
import { voidChatIfWithdrawn } from "../../db/queries/void-chats.ts";
import { DRAFT_WAITS, isOneOf } from "../../domain/replies/lifecycle.ts";
import type { CaseSender } from "../inbox/case-sending.ts";
import { holdIfOverLimit } from "./automatic.ts";
import { conversationOf, followThread } from "./follow-thread.ts";
import { lookAtThread } from "./read-threads.ts";

/** Takes back a draft that has not seen the whole thread. Messages that come during a send are caught only here. */
export async function voidIfThreadMoved(tx: Db, found: CaseInContext): Promise<boolean> {
  if (!isOneOf(found.entry.state, DRAFT_WAITS)) return false;
  const conversation = await conversationOf(tx, found.entry.id);
  if (conversation.readUpTo === found.revision?.readUpTo && !conversation.thread.closed) return false;
  await followThread(tx, found, conversation, "message_arrived");
  return true;
}

/** Takes back a waiting draft that the thread, the seller's knowledge and voice, or the shop's limit has left behind. */
export async function voidIfOvertaken(tx: Db, found: CaseInContext): Promise<boolean> {
  const { entry, shop, revision } = found;
  if (!revision || !isOneOf(entry.state, DRAFT_WAITS)) return false;
  return (
    (await voidIfThreadMoved(tx, found)) ||
    (await voidChatIfWithdrawn(tx, shop, entry, revision)) ||
    (await holdIfOverLimit(tx, found))
  );
}

export const chatSender: CaseSender = {
  async read(app, { entry, shop }) {
    const seen = await lookAtThread(app, shop, entry.id);
    if (!seen) return undefined;
    return async ({ revision }) => {
      const text = revision?.text;
      if (!text) throw new TypeError("An approved revision has no text");
      const send = await seen.chats.reserveSend(seen.ref);
      return { send: () => send(text) };
    };
  },
  voidIfOvertaken,
};
