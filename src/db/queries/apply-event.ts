import { and, eq, isNull, type SQL, sql } from "drizzle-orm";
import {
  BEING_DRAFTED,
  IN_FLIGHT,
  isOneOf,
  type ReplyEvent,
  type State,
  transition,
} from "../../domain/replies/lifecycle.ts";
import { riskOf } from "../../domain/replies/risk.ts";
import { type Db, inSeconds, NOW } from "../database.ts";
import { cards } from "../schema/chats.ts";
import { attempts, auditEvents, type Reply, type Revision, replies, revisions } from "../schema/replies.ts";

/** Longer than a request may take. An attempt still open after this has lost its worker. */
export const SEND_LEASE_SECONDS = 30;
/** Gives the marketplace a moment, and lets one read-back serve several sends. */
const FIRST_READ_BACK_SECONDS = 2;

export interface Person {
  id: number;
  name: string;
}

export type NewRevision = Pick<Revision, "text" | "flags" | "source" | "model"> & Partial<Pick<Revision, "fromPerson">>;

/** The same text again, with other flags. */
export function reissued({ text, source, model, fromPerson }: Revision, flags: Revision["flags"]): NewRevision {
  return { text, source, model, fromPerson, flags };
}

export interface Details {
  by?: Person;
  /** For the events that make a revision, and no others. */
  revision?: NewRevision;
  /** Other columns that change with the event. */
  set?: Partial<Omit<Reply, "id">>;
  /** Leaves time to undo an approval. */
  sendInSeconds?: number;
}

export function dueAt(state: State, sendInSeconds = 0): SQL | null {
  if (state === "approved") return inSeconds(sendInSeconds);
  if (state === "sending") return inSeconds(SEND_LEASE_SECONDS);
  if (isOneOf(state, IN_FLIGHT)) return inSeconds(FIRST_READ_BACK_SECONDS);
  return isOneOf(state, BEING_DRAFTED) ? NOW : null;
}

export async function lockReply(tx: Db, id: number): Promise<Reply | undefined> {
  const [reply] = await tx.select().from(replies).where(eq(replies.id, id)).for("no key update");
  return reply;
}

/**
 * The only way that a reply changes state. The state, its audit event and the work that follows commit together in
 * the caller's transaction. Undefined when the event does not apply, or the reply has changed since it was read.
 */
export async function applyEvent(
  tx: Db,
  reply: Reply,
  event: ReplyEvent,
  { by, revision, set, sendInSeconds }: Details = {},
): Promise<Reply | undefined> {
  // With the buyer's words gone, no reply could be checked against them.
  const next = reply.expiredAt ? null : transition(reply, event);
  if (!next) return undefined;
  if (next.revision !== reply.revision && !revision) throw new TypeError(`The event ${event.type} needs a revision`);
  const { state, approvedRevision, maybeSent, correctedText } = next;
  const changes = {
    state,
    revision: next.revision,
    approvedRevision,
    maybeSent,
    correctedText,
    version: reply.version + 1,
    tries: 0,
    instruction: null,
    askedIn: null,
    snoozedUntil: null,
    risk: revision ? riskOf(reply, revision) : reply.risk,
    inModeration: event.type === "moderation_seen",
    ...set,
  };
  const newlyApproved = approvedRevision !== null && approvedRevision !== reply.approvedRevision;
  const [times] = await tx
    .update(replies)
    .set({
      ...changes,
      stateSince: NOW,
      dueAt: dueAt(state, sendInSeconds),
      // Replies go out in this order, which must be the order in which the shop's lock was taken.
      approvedAt: newlyApproved ? sql`clock_timestamp()` : undefined,
    })
    .where(and(eq(replies.id, reply.id), eq(replies.version, reply.version)))
    .returning({ stateSince: replies.stateSince, dueAt: replies.dueAt, approvedAt: replies.approvedAt });
  if (!times) return undefined;

  const replyId = reply.id;
  const landed = isOneOf(reply.state, IN_FLIGHT) && !isOneOf(state, IN_FLIGHT);
  await Promise.all([
    revision && tx.insert(revisions).values({ ...revision, replyId, number: next.revision }),
    tx
      .insert(auditEvents)
      .values({ replyId, event: event.type, state, revision: next.revision, personId: by?.id, personName: by?.name }),
    landed &&
      tx
        .update(attempts)
        .set({ closedAt: NOW })
        .where(and(eq(attempts.replyId, replyId), isNull(attempts.closedAt))),
    // A card whose revision was replaced earlier already says so for good.
    reply.revision > 0 &&
      tx
        .update(cards)
        .set({ wantedVersion: changes.version })
        .where(and(eq(cards.replyId, replyId), eq(cards.revision, reply.revision))),
  ]);
  return { ...reply, ...changes, ...times };
}

/** `applyEvent` in a transaction of its own. */
export function advance(db: Db, seen: Reply, event: ReplyEvent, details?: Details): Promise<Reply | undefined> {
  return db.transaction((tx) => applyEvent(tx, seen, event, details));
}
