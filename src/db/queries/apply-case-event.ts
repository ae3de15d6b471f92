import { and, eq, isNull } from "drizzle-orm";
import type { CaseStatus } from "../../domain/cases/lifecycle.ts";
import { type ChatEvent, chatTransition } from "../../domain/chats/lifecycle.ts";
import type { Decision } from "../../domain/claims/claim.ts";
import { type ClaimEvent, claimTransition } from "../../domain/claims/lifecycle.ts";
import { IN_FLIGHT, isOneOf } from "../../domain/replies/lifecycle.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { riskOfCase, withAlerts } from "../../domain/replies/risk.ts";
import { type Db, inSeconds, NOW } from "../database.ts";
import { type Case, type CaseRevision, caseAttempts, caseEvents, caseRevisions, cases } from "../schema/cases.ts";
import { type NewRevision, type Person, secondsUntilDue } from "./apply-event.ts";

export type NewCaseRevision = NewRevision & Pick<CaseRevision, "readUpTo">;

/** The same text again, with other flags. */
export function reissuedCase(earlier: CaseRevision, flags: Flag[]): NewCaseRevision {
  const { text, source, model, fromPerson, basis, readUpTo } = earlier;
  return { text, source, model, fromPerson, basis, readUpTo, flags };
}

/** A revision with nothing to send. */
export function withoutText(flags: Flag[], readUpTo = 0): NewCaseRevision {
  return { text: null, source: "template", model: null, basis: {}, flags, readUpTo };
}

interface Details {
  by?: Person;
  /** For the events that make a revision, and no others. */
  revision?: NewCaseRevision;
  /** Other columns that change with the event. */
  set?: Partial<Omit<Case, "id">>;
  /** Puts off the work that follows: a send for the time to undo it, or a draft until a burst has ended. */
  waitSeconds?: number;
  decision?: Decision;
}

function transitionOf(entry: Case, event: ChatEvent | ClaimEvent): CaseStatus | null {
  return entry.kind === "chat"
    ? chatTransition(entry, event as ChatEvent)
    : claimTransition(entry, event as ClaimEvent);
}

/**
 * The only way that a chat or a claim changes state. Call it in a transaction that holds the shop's lock. Undefined when
 * the event does not apply, or the case has changed since it was read.
 */
export async function applyCaseEvent(
  tx: Db,
  entry: Case,
  event: ChatEvent | ClaimEvent,
  { by, revision, set, waitSeconds, decision }: Details = {},
): Promise<Case | undefined> {
  const next = transitionOf(entry, event);
  if (!next) return undefined;
  if (next.revision !== entry.revision && !revision) throw new TypeError(`The event ${event.type} needs a revision`);
  const { state, approvedRevision, maybeSent } = next;
  const dueIn = secondsUntilDue(state) === null ? null : (waitSeconds ?? secondsUntilDue(state));
  // An event that only adds news, such as a message during a send, leaves the step and its timers as they are.
  const newStep = next !== entry && {
    ...{ state, revision: next.revision, approvedRevision, maybeSent, stateSince: NOW },
    ...{ dueAt: dueIn === null ? null : inSeconds(dueIn), tries: 0, instruction: null, snoozedUntil: null },
  };
  // A claim is classified after it is shown, so its alerts are in no revision's flags.
  const alerts = entry.kind === "claim" ? withAlerts([], entry.classification?.alerts ?? []) : [];
  const risk = revision && riskOfCase(entry.kind, [...revision.flags, ...alerts]);
  const [moved] = await tx
    .update(cases)
    .set({ ...newStep, version: entry.version + 1, risk, ...set })
    .where(and(eq(cases.id, entry.id), eq(cases.version, entry.version)))
    .returning();
  if (!moved) return undefined;

  const caseId = entry.id;
  if (revision) await tx.insert(caseRevisions).values({ ...revision, caseId, number: moved.revision });
  // A confirmation is of the turn that it answers, though the next may begin with it.
  const { writtenAt } = event.type === "confirmed" ? entry : moved;
  await tx.insert(caseEvents).values({
    ...{ caseId, event: event.type, state, revision: moved.revision, decision, writtenAt },
    ...{ personId: by?.id, personName: by?.name },
  });
  if (isOneOf(entry.state, IN_FLIGHT) && !isOneOf(state, IN_FLIGHT)) {
    await tx
      .update(caseAttempts)
      .set({ closedAt: NOW })
      .where(and(eq(caseAttempts.caseId, caseId), isNull(caseAttempts.closedAt)));
  }
  return moved;
}

/** Puts off the current step, unless the case has changed since it was read. */
export async function postponeCase(db: Db, { id, version, tries }: Case, seconds: number): Promise<void> {
  await db
    .update(cases)
    .set({ dueAt: inSeconds(seconds), tries: tries + 1 })
    .where(and(eq(cases.id, id), eq(cases.version, version)));
}
