import { and, eq, inArray, sql } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import { type Db, NOW } from "../../db/database.ts";
import { type CaseInContext, findCase, unseenSends } from "../../db/queries/cases.ts";
import { lockShop } from "../../db/queries/lock-shop.ts";
import { caseAttempts, cases } from "../../db/schema/cases.ts";
import { threadMessages, threads } from "../../db/schema/threads.ts";
import { hidePersonalData } from "../../domain/buyers/personal-data.ts";
import { cameFrom } from "../../domain/chats/thread.ts";
import { IN_FLIGHT, isOneOf } from "../../domain/replies/lifecycle.ts";
import { shorten } from "../../domain/text/shorten.ts";
import { storable } from "../../domain/text/storable.ts";
import type { ChatMessage, ThreadUpdate } from "../../marketplaces/cases.ts";
import type { App } from "../app.ts";
import { type Conversation, conversationOf, followThread } from "./follow-thread.ts";

/** Twice what any marketplace lets a message have. */
const LONGEST_MESSAGE = 8192;
const LONGEST_PAUSE_SECONDS = 45;

/** How long a buyer must be silent for their burst of messages to count as over. */
export const burstPause = ({ options }: App) => Math.min(3 * options.pollIntervalSeconds, LONGEST_PAUSE_SECONDS);

/** Stores what a poll or a look has brought. Storing it twice changes nothing. */
export async function storeThreads(app: App, tx: Db, shopId: number, updates: readonly ThreadUpdate[]): Promise<void> {
  if (updates.length === 0 || !(await lockShop(tx, shopId))) return;
  for (const update of updates) {
    const caseId = await storeThread(tx, shopId, update);
    const found = caseId === undefined ? undefined : await findCase(tx, caseId);
    if (found) await storeNews(tx, found, update, burstPause(app));
  }
}

/** Undefined for a thread that is not stored and brings no message. */
async function storeThread(tx: Db, shopId: number, update: ThreadUpdate): Promise<number | undefined> {
  const { externalId, type, productId, order, messages } = update;
  const key = { shopId, kind: "chat", externalId } as const;
  const [stored] = await tx
    .select({ id: cases.id, address: cases.address })
    .from(cases)
    .where(and(eq(cases.shopId, shopId), eq(cases.kind, key.kind), eq(cases.externalId, externalId)));
  const known = { address: { ...stored?.address, ...update.address }, productId, orderId: order?.id };
  const keptSince = new Date(messages.reduce((first, { sentAt }) => Math.min(first, +sentAt), Date.now()));
  if (stored) {
    await tx
      .update(cases)
      .set({ ...known, keptSince: sql`least(${cases.keptSince}, ${keptSince.toISOString()}::timestamptz)` })
      .where(eq(cases.id, stored.id));
    return stored.id;
  }
  const writtenAt = messages[0]?.sentAt;
  if (!writtenAt) return undefined;
  const [made] = await tx
    .insert(cases)
    .values({ ...key, ...known, writtenAt, keptSince, state: "answered_elsewhere" })
    .returning({ id: cases.id });
  if (made) await tx.insert(threads).values({ caseId: made.id, type });
  return made?.id;
}

async function storeNews(tx: Db, found: CaseInContext, update: ThreadUpdate, pauseSeconds: number): Promise<void> {
  const { entry, revision } = found;
  const caseId = entry.id;
  const before = await conversationOf(tx, caseId);
  const storedIds = new Set(before.messages.map(({ externalId }) => externalId));
  const fresh = uniqBy(update.messages, ({ externalId }) => externalId).filter(
    ({ externalId }) => !storedIds.has(externalId),
  );
  const { ours, landed, current } = await findOurs(tx, caseId, fresh, before);

  const { type, closed = before.thread.closed, order, buyerName } = update;
  const skippedUpTo =
    entry.state === "dismissed" && fresh.some(({ author }) => author === "buyer") ? (revision?.readUpTo ?? 0) : 0;
  const settledUpTo = Math.max(before.thread.settledUpTo, skippedUpTo, ...landed.map(({ readUpTo }) => readUpTo));
  const byColleague = fresh.some((message) => message.author === "seller" && !ours.has(message));
  const autoInRow = byColleague ? 0 : before.thread.autoInRow + landed.filter(({ automatic }) => automatic).length;
  await tx
    .update(threads)
    .set({ type, closed, order, settledUpTo, readAt: NOW, autoInRow })
    .where(eq(threads.caseId, caseId));
  if (fresh.length === 0 && closed === before.thread.closed && type === before.thread.type) return;

  if (fresh.length > 0) {
    const rows = fresh.map((message) => {
      const { externalId, author, attachments, sentAt } = message;
      const text = hidePersonalData(shorten(storable(message.text), LONGEST_MESSAGE), buyerName);
      return { caseId, externalId, author, attachments, sentAt, text, ours: ours.has(message) };
    });
    await tx.insert(threadMessages).values(rows);
  }
  if (landed.length > 0)
    await tx
      .update(caseAttempts)
      .set({ seenAt: NOW })
      .where(
        inArray(
          caseAttempts.id,
          landed.map(({ id }) => id),
        ),
      );

  // An earlier send that surfaces says nothing about the one in flight.
  const confirms = isOneOf(entry.state, IN_FLIGHT) ? current : entry.maybeSent && landed.length > 0;
  // What a person has skipped comes back only with new words from the buyer.
  if (entry.state === "dismissed" && skippedUpTo === 0 && !confirms && !closed) return;
  await followThread(
    tx,
    found,
    await conversationOf(tx, caseId),
    confirms ? "confirmed" : "message_arrived",
    pauseSeconds,
  );
}

/** Matches new messages with sends that have not been seen. What was in the thread before a send never confirms it. */
async function findOurs(tx: Db, caseId: number, fresh: ChatMessage[], { messages }: Conversation) {
  const unseen = fresh.some(({ author }) => author === "seller") ? await unseenSends(tx, caseId) : [];
  const ours = new Set<ChatMessage>();
  // The newest first, since of two sends with one text it is the one that is waited for.
  const landed = unseen.toReversed().filter(({ text, readUpTo }) => {
    const after = messages.findLast(({ id }) => id <= readUpTo)?.sentAt ?? null;
    const message = fresh.find((one) => !ours.has(one) && cameFrom(one, { text, after }));
    return message && ours.add(message);
  });
  return { ours, landed, current: landed.some(({ closedAt }) => closedAt === null) };
}
