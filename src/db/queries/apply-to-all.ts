import { inArray, type SQL, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { transition } from "../../domain/replies/lifecycle.ts";
import { type Db, NOW } from "../database.ts";
import { auditEvents, replies } from "../schema/replies.ts";
import { type Person, secondsUntilDue } from "./apply-event.ts";

const ROWS_PER_STATEMENT = 1000;
const ENDS_IN = {
  undone: "awaiting_approval",
  settings_changed: "received",
  facts_changed: "received",
  basis_withdrawn: "received",
} as const;

/**
 * `applyEvent` for thousands of replies at once, for the events that need no revision: taking approvals back, and
 * drafting again. `which` is a condition on `replies`. Returns how many the event applied to.
 */
export async function applyToAll(tx: Db, which: SQL | undefined, type: keyof typeof ENDS_IN, by?: Person) {
  const { id, state, revision, approvedRevision, maybeSent, correctedText } = replies;
  const locked = await tx
    .select({ id, state, revision, approvedRevision, maybeSent, correctedText })
    .from(replies)
    .where(which)
    .orderBy(id)
    .for("no key update");
  const moving = locked.filter((reply) => transition(reply, { type, revision: reply.revision }));
  const next = ENDS_IN[type];
  const dueAt = secondsUntilDue(next) === null ? null : NOW;

  for (const part of chunk(moving, ROWS_PER_STATEMENT)) {
    const these = inArray(
      id,
      part.map((reply) => reply.id),
    );
    const cleared = { approvedRevision: null, instruction: null, snoozedUntil: null, tries: 0 };
    await tx
      .update(replies)
      .set({ ...cleared, state: next, stateSince: NOW, dueAt, version: sql`${replies.version} + 1` })
      .where(these);
    const event = { event: type, state: next, personId: by?.id, personName: by?.name };
    await tx
      .insert(auditEvents)
      .values(part.map((reply) => ({ ...event, replyId: reply.id, revision: reply.revision })));
  }
  return moving.length;
}
