import { and, asc, eq, isNull, lt } from "drizzle-orm";
import { pick, range } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { notices } from "../../../db/schema/notices.ts";
import { setupTrials, type TrialDraft, trialDrafts } from "../../../db/schema/setups.ts";
import { masked } from "../../../domain/buyers/privacy.ts";
import type { BuyerMessage } from "../../../domain/replies/buyer-message.ts";
import { decide } from "../../../domain/replies/draft.ts";
import { costOfBacklog } from "../../../domain/setup/backlog.ts";
import { type NoTrial, SETUP_LIMITS } from "../../../domain/setup/steps.ts";
import type { Mode } from "../../../domain/shops.ts";
import { storable } from "../../../domain/text/storable.ts";
import { DAY } from "../../../domain/time.ts";
import { reads } from "../../../domain/tokens.ts";
import { PLAIN_VOICE } from "../../../domain/voice/voice.ts";
import { Forbidden } from "../../access/actor.ts";
import type { Caller } from "../../access/caller.ts";
import { type Member, shopFor } from "../../access/rights.ts";
import { query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { voiceOf } from "../../knowledge/voice/voice.ts";
import { estimateCost } from "../../models/estimate.ts";
import { receiptedRoute } from "../../models/receipts.ts";
import { budgetOf } from "../../models/spending.ts";
import { notify } from "../../notices/notices.ts";
import { Composer } from "../../replies/drafting/compose.ts";
import { move, moveAndTell, SETUP_STEP, type Setup, setupFor, setupMutation, TRIAL_PART } from "./setups.ts";
import type { Survey } from "./survey.ts";

/** Four drafts with their reviews and verdicts fit into one message. */
export const DRAFTS_PER_MESSAGE = 4;
/** Each wave sees the texts of those before it, as a worker sees the shop's latest replies. */
const DRAFTS_AT_ONCE = 4;

/** Whether this mode would publish the draft with no person. */
export function goesOut(mode: Mode, { message, draft }: TrialDraft): boolean {
  return draft !== null && decide(mode, message, draft).next === "approved";
}

function trialOf(db: Db, { id }: Setup): Promise<TrialDraft[]> {
  return db.select().from(trialDrafts).where(eq(trialDrafts.setupId, id)).orderBy(asc(trialDrafts.number));
}

async function obstacle({ db, gateway }: App, setup: Setup, workspaceId: number): Promise<NoTrial | undefined> {
  if (!reads(setup, "review")) return "no_access";
  if (!gateway.hasModels) return "no_model";
  const { spent, cap } = await budgetOf(db, workspaceId);
  if (spent >= cap) return "over_budget";
  const theirs = eq(setupTrials.workspaceId, workspaceId);
  await db.delete(setupTrials).where(and(theirs, lt(setupTrials.createdAt, inSeconds(-DAY))));
  return (await db.$count(setupTrials, theirs)) >= SETUP_LIMITS.trialsPerDay ? "limit" : undefined;
}

/** Stores a survey's count and goes on: to a trial if none has been had, or else to the person's next choice. */
export async function afterSurvey(app: App, setup: Setup, { workspaceId }: Member, survey: Survey): Promise<void> {
  const { backlog, countedAt } = survey;
  const found = { backlog, countedAt, sellerName: storable(await survey.sellerName()) };
  if (setup.mode) return moveAndTell(app, setup, { ...found, step: "backlog" });
  if ((await trialOf(app.db, setup)).length > 0)
    return void (await move(app.db, setup, { ...found, step: "drafting" }));

  const barred = await obstacle(app, setup, workspaceId);
  const samples: BuyerMessage[] = barred ? [] : await survey.samples();
  if (samples.length === 0) {
    const noTrial = barred ?? (backlog.uncounted.includes("review") ? "unread" : "no_reviews");
    return moveAndTell(app, setup, { ...found, noTrial, step: "mode" });
  }
  await app.db.transaction(async (tx) => {
    if (!(await move(tx, setup, { ...found, noTrial: null, step: "drafting" }))) return;
    await tx.insert(setupTrials).values({ workspaceId });
    await tx.insert(trialDrafts).values(samples.map((message, number) => ({ setupId: setup.id, number, message })));
  });
}

/** Owes the person the trial's drafts, and then the choice that follows them. */
async function tellTrial(db: Db, setup: Setup): Promise<void> {
  const about = { setupId: setup.id };
  const size = await db.$count(trialDrafts, eq(trialDrafts.setupId, setup.id));
  for (const part of range(Math.ceil(size / DRAFTS_PER_MESSAGE))) {
    await notify(db, [setup.personId], TRIAL_PART, { ...about, part });
  }
  await notify(db, [setup.personId], SETUP_STEP, about);
}

/** Sends the stored drafts again, which costs nothing. While some are still on their way, does nothing. */
export const showTrial = setupMutation(async ({ db }, _, setup) => {
  if (setup.step !== "mode") return false;
  const unsent = and(eq(notices.personId, setup.personId), eq(notices.kind, TRIAL_PART.kind), isNull(notices.sentAt));
  if ((await db.$count(notices, unsent)) === 0) await tellTrial(db, setup);
  return true;
});

/** Drafts what is left of the trial. While `retrying`, returns false to wait out an outage of the models. */
export async function draftTrial(app: App, setup: Setup, member: Member, retrying: boolean): Promise<boolean> {
  const { db } = app;
  const shop = setup.shopId ? await shopFor(db, member.id, setup.shopId, "manage") : undefined;
  const voice = shop ? await voiceOf(db, shop) : PLAIN_VOICE;

  async function draftOne({ number, message, receipts }: TrialDraft, recent: string[]): Promise<boolean> {
    const save = (set: Partial<TrialDraft>) =>
      db
        .update(trialDrafts)
        .set(set)
        .where(and(eq(trialDrafts.setupId, setup.id), eq(trialDrafts.number, number)));
    const route = await receiptedRoute(app, { workspaceId: member.workspaceId, shopId: shop?.id }, receipts, save);
    const composed = await new Composer(message, { route, recent, voice }).draft(number);
    if (composed.outage && retrying) return false;
    await save({ draft: pick(composed, ["text", "flags", "model", "classification"]) });
    return true;
  }

  // Read afresh for each wave, so that a cancelled setup pays for no more.
  for (;;) {
    const trial = await trialOf(db, setup);
    const wave = trial.filter(({ draft }) => !draft).slice(0, DRAFTS_AT_ONCE);
    if (wave.length === 0) break;
    const recent = trial.flatMap(({ draft }) => draft?.text ?? []);
    if ((await Promise.all(wave.map((row) => draftOne(row, recent)))).includes(false)) return false;
  }
  await db.transaction(async (tx) => {
    if (await move(tx, setup, { step: "mode" })) await tellTrial(tx, setup);
  });
  return true;
}

/** What the backlog, whole and recent, would cost, and the month's budget. All in nanoroubles. */
async function backlogCosts(app: App, setup: Setup, { workspaceId }: Caller) {
  const [trial, typical, budget] = await Promise.all([
    trialOf(app.db, setup),
    estimateCost(app, 1),
    budgetOf(app.db, workspaceId),
  ]);
  // A draft that a fault cut short cost less than a whole one does.
  const whole = trial.flatMap(({ message, draft, receipts }) =>
    receipts && draft?.text && !draft.flags.some(({ kind }) => kind === "check_failed")
      ? [{ message, cost: receipts.cost }]
      : [],
  );
  const cost = (part: "all" | "recent") => (setup.backlog ? costOfBacklog(setup.backlog[part], whole, typical) : 0);
  return { all: cost("all"), recent: cost("recent"), cap: budget.cap, left: Math.max(budget.cap - budget.spent, 0) };
}
/** A setup with its trial's drafts, and what its backlog would cost. */
export const setupDetails = query("manage", async (app, by, setupId: number) => {
  const setup = await setupFor(app, by, setupId);
  if (!setup) throw new Forbidden();
  const [drafts, costs] = await Promise.all([trialOf(app.db, setup), backlogCosts(app, setup, by)]);
  return { trial: drafts.map((row) => ({ ...row, message: masked(row.message) })), costs };
});

export type BacklogCosts = Awaited<ReturnType<typeof backlogCosts>>;
export type { TrialDraft };
