// What a person can do with a chat and a claim alike.

import { and, desc, eq, inArray } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { applyCaseEvent, reissuedCase } from "../../db/queries/apply-case-event.ts";
import { editingCaseNow } from "../../db/queries/case-queue.ts";
import { type CaseInContext, findCase, lockCase } from "../../db/queries/cases.ts";
import { type CaseRevision, caseEditors, caseEvents, cases } from "../../db/schema/cases.ts";
import { members } from "../../db/schema/people.ts";
import type { CaseKind } from "../../domain/cases/case.ts";
import { IN_FLIGHT, isOneOf, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { Forbidden } from "../access/actor.ts";
import type { Caller } from "../access/caller.ts";
import type { ZonedMember } from "../access/rights.ts";
import { mutation } from "../access/use-case.ts";
import type { CaseAct, Outcome, Refusal } from "../act.ts";
import type { App } from "../app.ts";
import { type Snooze, snoozeEnd } from "./snooze.ts";

/** A case in a shop where the caller answers buyers. Throws `Forbidden`. */
export async function ownCase(db: Db, by: Caller, caseId: number, { lock = false } = {}): Promise<CaseInContext> {
  const found = await (lock ? lockCase : findCase)(db, caseId);
  if (!found) throw new Forbidden();
  await by.shop(db, found.shop.id, "decide");
  return found;
}

/** Who approved or skipped this revision, unless that has been taken back. Null when no person did. */
export async function caseDecidedBy(db: Db, caseId: number, revision: number): Promise<string | null> {
  const { event, personName } = caseEvents;
  const [last] = await db
    .select({ event, personName })
    .from(caseEvents)
    .where(
      and(
        eq(caseEvents.caseId, caseId),
        eq(caseEvents.revision, revision),
        inArray(event, ["approved", "skipped", "undone"]),
      ),
    )
    .orderBy(desc(caseEvents.id))
    .limit(1);
  return last && last.event !== "undone" ? last.personName : null;
}

async function colleagueEditing(db: Db, personId: number, caseId: number): Promise<string | undefined> {
  const [colleague] = await db
    .select({ name: members.name })
    .from(cases)
    .innerJoin(caseEditors, editingCaseNow(personId))
    .innerJoin(members, eq(members.id, caseEditors.personId))
    .where(eq(cases.id, caseId));
  return colleague?.name;
}

export type ShownCase = CaseInContext & { revision: CaseRevision; by: ZonedMember };

/** Checks the person, the revision and the state under the lock, so that of two decisions only one counts. */
export function caseDecision<Args extends unknown[], Result = Outcome>(
  { states = WITH_PERSON, kind }: { states?: readonly State[]; kind?: CaseKind },
  decide: (app: App, shown: ShownCase, ...args: Args) => Promise<Result>,
) {
  return mutation("decide", async (app, by, act: CaseAct, ...args: Args): Promise<Result | Refusal> => {
    const { db } = app;
    const found = await ownCase(db, by, act.caseId, { lock: true });
    const { entry, revision } = found;
    if (kind && entry.kind !== kind) return { refused: "not_for_kind" };
    // Even putting a claim off hides it from those who can decide it.
    if (entry.kind === "claim" && !by.may("refund")) return { refused: "no_refund_right" };
    if (!revision || entry.revision !== act.revision) return { refused: "stale" };
    if (entry.expiredAt) return { refused: "expired" };
    if (!isOneOf(entry.state, states)) {
      if (states.includes("approved") && isOneOf(entry.state, [...IN_FLIGHT, "published"]))
        return { refused: "already_sent" };
      if (entry.state === "received") return { refused: "thread_moved" };
      return { refused: "moved_on", state: entry.state, by: await caseDecidedBy(db, entry.id, entry.revision) };
    }
    const colleague = entry.state !== "approved" && (await colleagueEditing(db, by.member.id, entry.id));
    if (colleague) return { refused: "taken", by: colleague };
    return decide(app, { ...found, revision, by: by.member }, ...args);
  });
}

/** Works until sending begins. */
export const undoCase = caseDecision({ states: ["approved"] }, async ({ db }, { entry, by }): Promise<Outcome> => {
  await applyCaseEvent(db, entry, { type: "undone", revision: entry.revision }, { by });
  return {};
});

export const snoozeCase = caseDecision({}, async ({ db }, { entry, by }, until: Snooze): Promise<Outcome> => {
  await applyCaseEvent(db, entry, { type: "snoozed", revision: entry.revision }, { by });
  await db
    .update(cases)
    .set({ snoozedUntil: snoozeEnd(until, by.timeZone) })
    .where(eq(cases.id, entry.id));
  return {};
});

/** A chat comes back with the buyer's next message, and a claim when its terms change. */
export const skipCase = caseDecision({}, async ({ db }, { entry, by }): Promise<Outcome> => {
  await applyCaseEvent(db, entry, { type: "skipped", revision: entry.revision }, { by });
  return {};
});

export const reopenCase = caseDecision(
  { states: ["dismissed"] },
  async ({ db }, { entry, revision, by }): Promise<Outcome> => {
    const details = { by, revision: reissuedCase(revision, revision.flags) };
    await applyCaseEvent(db, entry, { type: "reopened", revision: entry.revision }, details);
    return {};
  },
);

/** Gives the draft that a person is about to change, if they still may, and keeps colleagues off the case meanwhile. */
export const beginCaseEdit = caseDecision({}, async ({ db }, { entry, revision, by }) => {
  const editor = { personId: by.id, revision: entry.revision, since: NOW };
  await db
    .insert(caseEditors)
    .values({ caseId: entry.id, ...editor })
    .onConflictDoUpdate({ target: caseEditors.caseId, set: editor });
  return { refused: undefined, text: revision.text };
});

export const stopCaseEdit = mutation("see", async ({ db }, by, caseIds: number[]) => {
  await db.delete(caseEditors).where(and(eq(caseEditors.personId, by.member.id), inArray(caseEditors.caseId, caseIds)));
});
