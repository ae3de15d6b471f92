import { and, eq, sql } from "drizzle-orm";
import { memoize, omitBy } from "es-toolkit";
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
import { placeholdersFor, prepared } from "../prepared.ts";
import { attempts, auditEvents, type Reply, type Revision, replies, revisions } from "../schema/replies.ts";

/** Longer than a request may take. An attempt still open after this has lost its worker. */
export const SEND_LEASE_SECONDS = 30;
/** Gives the marketplace a moment, and lets one read-back serve several sends. */
const FIRST_READ_BACK_SECONDS = 2;

export interface Person {
  id: number;
  name: string;
}

export type NewRevision = Pick<Revision, "text" | "flags" | "source" | "model" | "basis"> &
  Partial<Pick<Revision, "fromPerson">>;

/** The same text again, with other flags. */
export function reissued(
  { text, source, model, fromPerson, basis }: Required<NewRevision>,
  flags: Revision["flags"],
): NewRevision {
  return { text, source, model, fromPerson, basis, flags };
}

interface Details {
  by?: Person;
  /** For the events that make a revision, and no others. */
  revision?: NewRevision;
  /** Other columns that change with the event. */
  set?: Partial<Omit<Reply, "id">>;
  /** Leaves time to undo an approval. */
  sendInSeconds?: number;
}

/** Null while nothing is up to a worker. */
export function secondsUntilDue(state: State, sendInSeconds = 0): number | null {
  if (state === "approved") return sendInSeconds;
  if (state === "sending") return SEND_LEASE_SECONDS;
  if (isOneOf(state, IN_FLIGHT)) return FIRST_READ_BACK_SECONDS;
  return isOneOf(state, BEING_DRAFTED) ? 0 : null;
}

const given = sql.placeholder;

const locked = prepared((db) =>
  db
    .select()
    .from(replies)
    .where(eq(replies.id, given("id")))
    .for("no key update"),
);

export async function lockReply(tx: Db, id: number): Promise<Reply | undefined> {
  const [reply] = await locked(tx, { id });
  return reply;
}

/** The reply's row, its audit event, its new revision and the end of its attempt, in one statement for each set of columns. */
const eventStatement = memoize((columns: string) =>
  prepared((db) => {
    const { id, state, revision, version, stateSince, dueAt, approvedAt } = replies;
    const moved = db.$with("moved").as(
      db
        .update(replies)
        .set({
          ...placeholdersFor(replies, columns.split(",")),
          stateSince: NOW,
          dueAt: inSeconds(given("dueIn")),
          // Replies go out in this order, which must be the order in which the shop's lock was taken.
          approvedAt: sql`case when ${given("newlyApproved")} then clock_timestamp() else ${approvedAt} end`,
        })
        .where(and(eq(id, given("id")), eq(version, given("seenVersion"))))
        .returning({ id, state, revision, stateSince, dueAt, approvedAt }),
    );
    const steps = {
      audited: sql`insert into ${auditEvents} (reply_id, event, state, revision, person_id, person_name)
        select id, ${given("event")}, state, revision, ${given("personId")}, ${given("personName")} from moved`,
      revised: sql`insert into ${revisions} (reply_id, number, text, flags, source, model, from_person, basis)
        select id, moved.revision, draft.* from moved, json_to_record(${given("draft")})
          as draft (text text, flags jsonb, source text, model text, "fromPerson" boolean, basis jsonb)
        where draft.source is not null`,
      landed: sql`update ${attempts} set closed_at = now()
        where ${given("landed")} and reply_id = (select id from moved) and closed_at is null`,
    };
    return db
      .with(moved, ...Object.entries(steps).map(([name, step]) => db.$with(name, {}).as(step)))
      .select({ stateSince: moved.stateSince, dueAt: moved.dueAt, approvedAt: moved.approvedAt })
      .from(moved);
  }),
);

/**
 * The only way that a reply changes state. The state, its audit event and the work that follows are one statement, so
 * it needs no transaction of its own. Undefined when the event does not apply, or the reply has changed since it was read.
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
    snoozedUntil: null,
    risk: revision ? riskOf(reply, revision) : reply.risk,
    inModeration: event.type === "moderation_seen",
    ...omitBy(set ?? {}, (value) => value === undefined),
  };
  const [times] = await eventStatement(Object.keys(changes).join())(tx, {
    ...changes,
    id: reply.id,
    seenVersion: reply.version,
    dueIn: secondsUntilDue(state, sendInSeconds),
    newlyApproved: state === "approved" && approvedRevision !== reply.approvedRevision,
    event: event.type,
    personId: by?.id ?? null,
    personName: by?.name ?? null,
    draft: JSON.stringify(revision ? { ...revision, fromPerson: revision.fromPerson ?? false } : {}),
    landed: isOneOf(reply.state, IN_FLIGHT) && !isOneOf(state, IN_FLIGHT),
  });
  return times && { ...reply, ...changes, ...times };
}
