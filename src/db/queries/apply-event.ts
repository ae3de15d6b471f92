import { and, eq, isNull, type SQL } from "drizzle-orm";
import {
  BEING_DRAFTED,
  IN_FLIGHT,
  isOneOf,
  type ReplyEvent,
  type State,
  transition,
} from "../../domain/replies/lifecycle.ts";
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

export type NewRevision = Pick<Revision, "text" | "flags" | "source" | "model"> & { requested?: boolean };

export interface Details {
  by?: Person;
  /** Needed by every event that makes a revision. */
  revision?: NewRevision;
  /** Other columns that change with the event. */
  set?: Partial<Omit<Reply, "id">>;
}

function dueAt(state: State): SQL | null {
  if (state === "sending") return inSeconds(SEND_LEASE_SECONDS);
  if (isOneOf(state, IN_FLIGHT)) return inSeconds(FIRST_READ_BACK_SECONDS);
  return state === "approved" || isOneOf(state, BEING_DRAFTED) ? NOW : null;
}

export async function lockReply(tx: Db, id: number): Promise<Reply | undefined> {
  const [reply] = await tx.select().from(replies).where(eq(replies.id, id)).for("no key update");
  return reply;
}

/**
 * The only way that a reply changes state. The state, its audit event and the work that follows commit together in
 * the caller's transaction, which has locked the reply. Undefined when the event does not apply.
 */
export async function applyEvent(
  tx: Db,
  reply: Reply,
  event: ReplyEvent,
  { by, revision, set }: Details = {},
): Promise<Reply | undefined> {
  const next = transition(reply, event);
  if (!next) return undefined;
  const { state, approvedRevision, maybeSent } = next;
  const version = reply.version + 1;

  if (next.revision !== reply.revision) {
    if (!revision) throw new TypeError(`The event ${event.type} needs a revision`);
    await tx.insert(revisions).values({ ...revision, replyId: reply.id, number: next.revision });
  }
  if (isOneOf(reply.state, IN_FLIGHT) && !isOneOf(state, IN_FLIGHT)) {
    await tx
      .update(attempts)
      .set({ closedAt: NOW })
      .where(and(eq(attempts.replyId, reply.id), isNull(attempts.closedAt)));
  }
  const newlyApproved = approvedRevision !== null && approvedRevision !== reply.approvedRevision;
  const [[updated]] = await Promise.all([
    tx
      .update(replies)
      .set({
        state,
        revision: next.revision,
        approvedRevision,
        maybeSent,
        version,
        stateSince: NOW,
        approvedAt: newlyApproved ? NOW : undefined,
        dueAt: dueAt(state),
        tries: 0,
        instruction: null,
        inModeration: event.type === "moderation_seen",
        ...set,
      })
      .where(eq(replies.id, reply.id))
      .returning(),
    tx.insert(auditEvents).values({
      replyId: reply.id,
      event: event.type,
      state,
      revision: next.revision,
      personId: by?.id,
      personName: by?.name,
    }),
    // A card whose revision was replaced earlier already says so for good.
    tx
      .update(cards)
      .set({ wantedVersion: version })
      .where(and(eq(cards.replyId, reply.id), eq(cards.revision, reply.revision))),
  ]);
  return updated;
}

/** Applies a worker's event in a transaction of its own, unless the reply has changed since the worker read it. */
export function advance(db: Db, seen: Reply, event: ReplyEvent, details?: Details): Promise<Reply | undefined> {
  return db.transaction(async (tx) => {
    const reply = await lockReply(tx, seen.id);
    return reply?.version === seen.version ? applyEvent(tx, reply, event, details) : undefined;
  });
}
