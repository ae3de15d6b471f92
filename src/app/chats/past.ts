import { and, eq, gt, gte, inArray, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { editingCaseNow } from "../../db/queries/case-queue.ts";
import type { CaseInContext } from "../../db/queries/cases.ts";
import {
  type CaseRevision,
  caseAttempts,
  caseEditors,
  caseEvents,
  caseRevisions,
  cases,
} from "../../db/schema/cases.ts";
import type { State } from "../../domain/replies/lifecycle.ts";

const ANSWERED: State[] = ["published", "answered_elsewhere", "withdrawn"];
/** The events that lead up to a new revision, and still bear the number of the one before. */
const MOVES_ON: readonly string[] = ["message_arrived", "drafting_started", "basis_withdrawn"];
const BY_HAND: readonly string[] = ["approved", "undone", "edited", "rewrite_requested", "skipped", "reopened"];

/** An earlier send of the same words may have surfaced after this revision was made. */
async function hasLanded(db: Db, { caseId, text, createdAt }: CaseRevision): Promise<boolean> {
  const [seen] = await db
    .select({ id: caseAttempts.id })
    .from(caseAttempts)
    .innerJoin(caseRevisions, and(eq(caseRevisions.caseId, caseId), eq(caseRevisions.number, caseAttempts.revision)))
    .where(
      and(eq(caseAttempts.caseId, caseId), eq(caseRevisions.text, text ?? ""), gte(caseAttempts.seenAt, createdAt)),
    )
    .limit(1);
  return seen !== undefined;
}

/** What people have done with a thread since it was last answered, which a new draft must not override. */
export async function chatPast(db: Db, { entry, revision: earlier }: CaseInContext) {
  if (!earlier) return { voided: false, touched: false, unsentText: undefined };
  const { id, caseId, event, state, revision } = caseEvents;
  const lastAnswer = db
    .select({ id: sql`coalesce(max(${id}), 0)` })
    .from(caseEvents)
    .where(and(eq(caseId, entry.id), inArray(state, ANSWERED)));
  const events = await db
    .select({ event, revision })
    .from(caseEvents)
    .where(and(eq(caseId, entry.id), gt(id, lastAnswer)))
    .orderBy(id);
  const [editor] = await db
    .select({ id: cases.id })
    .from(cases)
    .innerJoin(caseEditors, editingCaseNow())
    .where(eq(cases.id, entry.id));

  // With no such event, the revision was made before the thread was last answered.
  const waited = events.some((past) => past.revision === earlier.number && !MOVES_ON.includes(past.event));
  const sinceDraft = events.filter((past) => past.revision === earlier.number).map((past) => past.event);
  const unsent = waited && !sinceDraft.includes("skipped") && !(await hasLanded(db, earlier));
  return {
    voided: sinceDraft.includes("basis_withdrawn"),
    touched: (waited && editor !== undefined) || events.some((past) => BY_HAND.includes(past.event)),
    unsentText: unsent && earlier.fromPerson && earlier.text ? earlier : undefined,
  };
}
