// Takes an approved chat or claim through the send-once protocol. Each kind says how it is read and sent.

import { and, eq, isNull, lte } from "drizzle-orm";
import { type Db, NOW } from "../../db/database.ts";
import { isAmong, prepared } from "../../db/prepared.ts";
import { raiseMissingRight, resolveAlerts } from "../../db/queries/alerts.ts";
import { applyCaseEvent, postponeCase, reissuedCase } from "../../db/queries/apply-case-event.ts";
import { type CaseInContext, changeCase, findCase } from "../../db/queries/cases.ts";
import { restoreOf } from "../../db/queries/restores.ts";
import { type Case, caseAttempts, cases } from "../../db/schema/cases.ts";
import { shops } from "../../db/schema/shops.ts";
import type { CaseKind } from "../../domain/cases/case.ts";
import type { Decision } from "../../domain/claims/claim.ts";
import { flag, lastingFlags } from "../../domain/replies/draft.ts";
import { IN_FLIGHT, isOneOf } from "../../domain/replies/lifecycle.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { backoff, secondsSince } from "../../domain/time.ts";
import { MarketplaceError, type SendResult } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import type { Work } from "../work.ts";
import { isFresh, outcomeOf, quoted, sendOnce } from "./send-once.ts";

/** Deadlines here are hours, so a person hears this soon of a send that could not be made or was not seen. */
const GIVE_UP_SECONDS = 30 * 60;
const LONGEST_RETRY_SECONDS = 120;
const PAUSED_SECONDS = 5;

interface ReadySend {
  send(): Promise<SendResult>;
  decision?: Decision;
}

export interface CaseSender {
  /**
   * Reads the case from its marketplace and stores what is new, which may confirm a send or void an approval. Gives a
   * way to send, or undefined when the case could not be read.
   */
  read(app: App, found: CaseInContext): Promise<((approved: CaseInContext) => Promise<ReadySend>) | undefined>;
  /** Under the lock, takes back a waiting draft or an approval that something has overtaken. True when it did. */
  voidIfOvertaken(tx: Db, found: CaseInContext): Promise<boolean>;
}

const dueToSend = prepared((db) =>
  db
    .select({ id: cases.id })
    .from(cases)
    .innerJoin(shops, and(eq(shops.id, cases.shopId), isNull(shops.deletedBy)))
    .where(and(lte(cases.dueAt, NOW), isAmong(cases.state, ["approved", ...IN_FLIGHT]))),
);

export function caseSendingWork(app: App, senders: Record<CaseKind, CaseSender>): Work {
  return {
    queue: "case_send",
    concurrency: 8,
    everySeconds: 1,
    due: () => dueToSend(app.db),
    async run(id) {
      const isDue = (await app.db.$count(cases, and(eq(cases.id, id), lte(cases.dueAt, NOW)))) > 0;
      const found = isDue ? await findCase(app.db, id) : undefined;
      if (found && isOneOf(found.entry.state, ["approved", ...IN_FLIGHT]))
        await advance(app, senders[found.entry.kind], found);
    },
  };
}

async function advance(app: App, sender: CaseSender, found: CaseInContext): Promise<void> {
  const { db } = app;
  const { entry, shop } = found;
  // An attempt that outlived its lease has lost its worker, and may or may not have landed.
  if (entry.state === "sending")
    return void (await changeCase(db, entry.id, (tx) => applyCaseEvent(tx, entry, { type: "send_unknown" })));
  if (entry.state === "approved" && shop.pausedBy !== null) {
    // A claim that waited out a pause unseen could miss its deadline.
    if (entry.kind === "claim") return handBack(app, sender, entry, flag("not_sent"));
    return postponeCase(db, { ...entry, tries: -1 }, PAUSED_SECONDS);
  }

  let waitSeconds = 0;
  try {
    const readAt = new Date();
    const reserve = await sender.read(app, found);
    const now = await findCase(db, entry.id);
    if (now?.entry.version !== entry.version) return;
    if (reserve && entry.state === "approved") {
      // A send that the restored store has forgotten may not show in the read.
      const doubt = (await restoreOf(db, shop.id))?.doubt(entry.writtenAt, now.revision?.flags ?? []);
      if (doubt) return handBack(app, sender, entry, doubt);
      const ready = await reserve(now);
      if (isFresh(readAt) && (await attempt(app, sender, found, ready))) return;
    }
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.warn({ caseId: entry.id, err: error }, "a send or its read-back is put off");
    if (error instanceof MarketplaceError) {
      if (error.needsOwner && entry.state === "approved") return handBack(app, sender, entry, flag("no_right"));
      waitSeconds = Math.min(error.waitSeconds, GIVE_UP_SECONDS);
    }
  }
  if (entry.tries === 0 || secondsSince(entry.stateSince) < GIVE_UP_SECONDS) {
    return postponeCase(db, entry, waitSeconds || backoff(entry.tries, LONGEST_RETRY_SECONDS));
  }
  // Absence proves nothing, so it never leads to a second send. That takes a new approval.
  await handBack(app, sender, entry, flag(entry.state === "approved" ? "not_sent" : "unconfirmed"));
}

/** False when no attempt could be opened. */
async function attempt(
  app: App,
  sender: CaseSender,
  { entry, shop }: CaseInContext,
  { send, decision }: ReadySend,
): Promise<boolean> {
  const { db } = app;
  const { id: caseId, shopId, kind, revision } = entry;
  const sent = await sendOnce({
    open: () =>
      changeCase(db, caseId, async (tx, now) => {
        const stopped = now.shop.pausedBy !== null || now.shop.deletedBy !== null;
        if (stopped || now.entry.version !== entry.version || (await sender.voidIfOvertaken(tx, now))) return undefined;
        if (!(await applyCaseEvent(tx, entry, { type: "send_started", revision }))) return undefined;
        return (await tx.insert(caseAttempts).values({ caseId, revision, decision }).returning())[0]?.id;
      }),
    send,
    record: (attemptId, result) =>
      changeCase(db, caseId, (tx, now) => record(tx, sender, now, { attemptId, result, approved: entry })),
  });
  if (!sent) return false;
  const { result } = sent;
  app.log.info({ caseId, kind, outcome: result.outcome }, "sent on a case");
  if (result.outcome === "accepted") await resolveAlerts(db, shopId, [`${kind}_access`], `${kind}:sending`);
  if (lacksRight(result)) await raiseMissingRight(db, shop, kind, `${kind}:sending`);
  return true;
}

const lacksRight = (result: SendResult) => result.outcome === "not_sent" && result.error.needsOwner;

/** Why a person must look again, after a send that did not land. */
function whyFailed(result: SendResult, approved: Case): Flag | undefined {
  if (result.outcome === "refused")
    return result.windowClosed ? flag("window_closed") : flag("refused", quoted(result.detail));
  if (lacksRight(result)) return flag("no_right");
  const overdue = approved.tries > 0 && secondsSince(approved.stateSince) > GIVE_UP_SECONDS;
  return outcomeOf(result) === "not_sent" && overdue ? flag("not_sent") : undefined;
}

interface AttemptEnd {
  attemptId: number;
  result: SendResult;
  /** The case as it was before the attempt. */
  approved: Case;
}

async function record(tx: Db, sender: CaseSender, now: CaseInContext, { attemptId, result, approved }: AttemptEnd) {
  const outcome = outcomeOf(result);
  const [ended] = await tx.update(caseAttempts).set({ outcome }).where(eq(caseAttempts.id, attemptId)).returning();
  // A closed attempt was settled meanwhile, and the case may be on another one by now.
  if (!ended || ended.closedAt) return;
  const why = whyFailed(result, approved);
  if (why) return giveToPerson(tx, sender, now, "send_refused", why);
  if (outcome !== "not_sent") return void (await applyCaseEvent(tx, now.entry, { type: `send_${outcome}` }));
  const told = result.outcome === "not_sent" ? result.error.waitSeconds : 0;
  const moved = await applyCaseEvent(
    tx,
    now.entry,
    { type: "send_not_sent" },
    {
      waitSeconds: Math.min(told, GIVE_UP_SECONDS) || backoff(approved.tries, LONGEST_RETRY_SECONDS),
      // The time to give up is counted from the approval, and not from the latest try.
      set: { tries: approved.tries + 1, stateSince: approved.stateSince },
    },
  );
  if (moved) await catchUp(tx, sender, moved);
}

/** What came during a send was only stored. It counts now, before a person can skip the case without seeing it. */
async function catchUp(tx: Db, sender: CaseSender, { id }: Case): Promise<void> {
  const now = await findCase(tx, id);
  if (now) await sender.voidIfOvertaken(tx, now);
}

async function handBack({ db }: App, sender: CaseSender, entry: Case, why: Flag): Promise<void> {
  const type = entry.state === "approved" ? "send_abandoned" : "unconfirmed";
  await changeCase(db, entry.id, (tx, now) => giveToPerson(tx, sender, { ...now, entry }, type, why));
}

/** As a new revision, so that sending it again takes a new approval. */
async function giveToPerson(
  tx: Db,
  sender: CaseSender,
  { entry, revision }: CaseInContext,
  type: "send_refused" | "send_abandoned" | "unconfirmed",
  why: Flag,
): Promise<void> {
  if (!revision) return;
  const flags = [why, ...lastingFlags(revision.flags).filter(({ kind }) => kind !== why.kind)];
  const moved = await applyCaseEvent(tx, entry, { type }, { revision: reissuedCase(revision, flags) });
  if (moved) await catchUp(tx, sender, moved);
}
