// What a thread's messages mean for its state. The caller holds the shop's lock.

import { eq } from "drizzle-orm";
import { maxBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { applyCaseEvent } from "../../db/queries/apply-case-event.ts";
import { type CaseInContext, messagesOf } from "../../db/queries/cases.ts";
import { type StoredMessage, type Thread, threads } from "../../db/schema/threads.ts";
import { OPEN_DAYS, unanswered } from "../../domain/chats/thread.ts";
import { PROFILES } from "../../domain/marketplace.ts";
import { IN_FLIGHT, isOneOf } from "../../domain/replies/lifecycle.ts";
import { DAY, HOUR, secondsSince } from "../../domain/time.ts";

/** A buyer who never pauses still gets a draft, after this many pauses' worth of time. */
const LONGEST_BURST = 6;

export interface Conversation {
  thread: Thread;
  /** Oldest first. */
  messages: StoredMessage[];
  /** The id of the message that was stored last. */
  readUpTo: number;
}

export async function conversationOf(db: Db, caseId: number): Promise<Conversation> {
  const [thread] = await db.select().from(threads).where(eq(threads.caseId, caseId));
  if (!thread) throw new TypeError("A chat has no thread");
  const messages = await messagesOf(db, caseId);
  return { thread, messages, readUpTo: maxBy(messages, ({ id }) => id)?.id ?? 0 };
}

/** Applies new messages, or the sight of our own. A draft waits until the buyer has been silent for `pauseSeconds`. */
export async function followThread(
  tx: Db,
  { entry, shop }: CaseInContext,
  { thread, messages }: Conversation,
  type: "message_arrived" | "confirmed",
  pauseSeconds = 0,
): Promise<void> {
  const turn = unanswered(messages, thread.settledUpTo);
  const [first, last] = [turn.at(0), turn.at(-1)];
  const held = type === "message_arrived" && isOneOf(entry.state, IN_FLIGHT);
  const waits = !thread.closed && first && last && secondsSince(last.sentAt) < OPEN_DAYS * DAY;
  if (!waits || held) {
    const closes =
      thread.closed && type === "message_arrived" && (await applyCaseEvent(tx, entry, { type: "withdrawn" }));
    if (!closes) await applyCaseEvent(tx, entry, { type, waits: Boolean(waits) });
    return;
  }

  const { windowHours } = PROFILES[shop.marketplace].chat;
  const burstLeft = Math.min(
    pauseSeconds - secondsSince(last.sentAt),
    LONGEST_BURST * pauseSeconds - secondsSince(first.sentAt),
  );
  await applyCaseEvent(
    tx,
    entry,
    { type, waits: true },
    {
      waitSeconds: Math.min(Math.max(burstLeft, 0), pauseSeconds),
      set: {
        text: turn.flatMap(({ text }) => text || []).join("\n"),
        writtenAt: first.sentAt,
        deadline: windowHours ? new Date(+last.sentAt + windowHours * HOUR * 1000) : null,
        deadlineSource: windowHours ? "stated" : null,
        expiredAt: null,
      },
    },
  );
}
