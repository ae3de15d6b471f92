import { and, desc, eq, inArray, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../db/database.ts";
import { applyEvent, lockReply, reissued } from "../../db/queries/apply-event.ts";
import { typedBasis } from "../../db/queries/basis.ts";
import { factsAbout } from "../../db/queries/facts.ts";
import { lockShopOfReply } from "../../db/queries/lock-shop.ts";
import { findReply, type ReplyInContext } from "../../db/queries/replies.ts";
import { voidIfWithdrawn } from "../../db/queries/void-drafts.ts";
import { auditEvents, type Revision, replies } from "../../db/schema/replies.ts";
import { groundsIn } from "../../domain/facts/fact.ts";
import { draftLength, lastingFlags, unpublishable } from "../../domain/replies/draft.ts";
import { IN_FLIGHT, isOneOf, type ReplyEvent, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { HOUR } from "../../domain/time.ts";
import { checkSigned, signedUnlessOwn } from "../../domain/voice/signature.ts";
import { returnFacts, voiceIn } from "../../domain/voice/voice.ts";
import { shopFor } from "../access/rights.ts";
import type { Act, Outcome, Refusal } from "../act.ts";
import type { App } from "../app.ts";
import { colleagueEditing, startEditing } from "../inbox/editing.ts";
import { answerApproved, answerTakenBack, factsBehind } from "../knowledge/facts/follow-answers.ts";
import { redraftIfTaught } from "../knowledge/facts/redraft-questions.ts";
import { messageOf } from "../shops/buyer-message.ts";
import { dropCorrection } from "./corrections.ts";
import { mayShowLostDraft } from "./lost-cards.ts";

const LONGEST_INSTRUCTION = 500;

/** A published reply can be edited too, which starts a correction. */
const EDITABLE: readonly State[] = [...WITH_PERSON, "published"];

/** Who approved or skipped this revision, unless that has been taken back. Null when no person did. */
export async function decidedBy(db: Db, replyId: number, revision: number): Promise<string | null> {
  const [last] = await db
    .select({ event: auditEvents.event, by: auditEvents.personName })
    .from(auditEvents)
    .where(
      and(
        eq(auditEvents.replyId, replyId),
        eq(auditEvents.revision, revision),
        inArray(auditEvents.event, ["approved", "skipped", "undone"]),
      ),
    )
    .orderBy(desc(auditEvents.id))
    .limit(1);
  return last && last.event !== "undone" ? last.by : null;
}

type Shown = ReplyInContext & { revision: Revision };

/** Checks the person, the revision and the state under the reply's lock, so that of two taps only one counts. */
function onShown<Result>(
  app: App,
  act: Act,
  states: readonly State[],
  decide: (tx: Db, shown: Shown) => Promise<Result>,
): Promise<Result | Refusal> {
  return app.db.transaction(async (tx) => {
    await lockShopOfReply(tx, act.replyId);
    await lockReply(tx, act.replyId);
    const found = await findReply(tx, act.replyId);
    if (!found || !(await shopFor(tx, act.by.id, found.shop.id, "decide"))) return { refused: "no_access" };
    const { reply, revision } = found;
    if (!revision || reply.revision !== act.revision) return { refused: "stale" };
    if (reply.expiredAt) return { refused: "expired" };
    if (!isOneOf(reply.state, states)) {
      return { refused: "moved_on", state: reply.state, by: await decidedBy(tx, reply.id, reply.revision) };
    }
    const colleague = reply.state !== "approved" && (await colleagueEditing(tx, act.by.id, reply.id));
    if (colleague) return { refused: "taken", by: colleague };
    return decide(tx, { ...found, revision });
  });
}

function refuseText(text: string, shown: Shown): Refusal | undefined {
  const { state, postedText, postedEditable, correctedText } = shown.reply;
  if (state === "published" && !postedEditable) return { refused: "not_editable" };
  if (text === (state === "published" ? postedText : correctedText)) return { refused: "unchanged" };
  const message = messageOf(shown);
  const fault = unpublishable(text, message);
  if (fault === "length") return { refused: "length", ...draftLength(message) };
  return fault ? { refused: fault } : undefined;
}

/** The reply waits a few seconds before it is sent, in which `undo` takes it back. */
export function approve(app: App, act: Act): Promise<Outcome> {
  return onShown<Outcome>(app, act, WITH_PERSON, async (tx, shown) => {
    const { reply, revision, shop } = shown;
    if (act.card && (await mayShowLostDraft(tx, reply, act.card.chatId, act.card.messageId)))
      return { refused: "redrawn" };
    if (revision.text === null) return { refused: "no_draft" };
    if (!shop.canPublish) return { refused: "drafts_only" };
    const refusal = refuseText(revision.text, shown);
    if (refusal) return refusal;
    if (await voidIfWithdrawn(tx, shop, reply, revision)) return { refused: "outdated" };
    await applyEvent(
      tx,
      reply,
      { type: "approved", revision: act.revision },
      { by: act.by, sendInSeconds: app.options.undoSeconds },
    );
    await answerApproved(tx, shop, reply, revision.text);
    return {};
  });
}

/** Works until sending begins, which a pause or a slow marketplace may put off. */
export async function undo(app: App, act: Act): Promise<Outcome> {
  const outcome = await onShown<Outcome>(app, act, ["approved"], async (tx, { reply, revision, shop }) => {
    await applyEvent(tx, reply, { type: "undone", revision: act.revision }, { by: act.by });
    await answerTakenBack(tx, shop, reply, revision.text ?? "", act.by);
    return {};
  });
  const sent = outcome.refused === "moved_on" && isOneOf(outcome.state, [...IN_FLIGHT, "published"]);
  return sent ? { refused: "too_late" } : outcome;
}

export const SNOOZES = ["hour", "hours", "morning"] as const;
const SNOOZE_HOURS = { hour: 1, hours: 4 };
const MORNING_HOUR = 9;

export function snooze(app: App, act: Act, until: (typeof SNOOZES)[number], timeZone: string): Promise<Outcome> {
  const morning = sql`make_interval(hours => ${MORNING_HOUR})`;
  const end =
    until === "morning"
      ? sql`(date_trunc('day', now() at time zone ${timeZone} - ${morning}) + interval '1 day' + ${morning}) at time zone ${timeZone}`
      : inSeconds(SNOOZE_HOURS[until] * HOUR);
  return onShown(app, act, WITH_PERSON, async (tx, { reply }) => {
    await applyEvent(tx, reply, { type: "snoozed", revision: act.revision }, { by: act.by });
    await tx.update(replies).set({ snoozedUntil: end }).where(eq(replies.id, reply.id));
    return {};
  });
}

/** On a correction, this leaves the published reply as it is. */
export function skip(app: App, act: Act): Promise<Outcome> {
  return onShown(app, act, WITH_PERSON, async (tx, { reply, revision, shop }) => {
    if (reply.correctedText !== null) await dropCorrection(tx, reply, reply.correctedText, act.by);
    else await applyEvent(tx, reply, { type: "skipped", revision: act.revision }, { by: act.by });
    await answerTakenBack(tx, shop, reply, revision.text ?? "", act.by);
    return {};
  });
}

export function reopen(app: App, act: Act): Promise<Outcome> {
  return onShown(app, act, ["dismissed"], async (tx, { reply, revision: skipped, shop }) => {
    const details = { by: act.by, revision: reissued(skipped, skipped.flags) };
    const reopened = await applyEvent(tx, reply, { type: "reopened", revision: act.revision }, details);
    if (reopened && !(await voidIfWithdrawn(tx, shop, reopened, { ...skipped, number: reopened.revision }))) {
      await redraftIfTaught(tx, reopened, skipped.createdAt);
    }
    return {};
  });
}

/** Gives what a person is about to edit, if they still may, and keeps colleagues off it meanwhile. */
export function beginEdit(app: App, act: Act) {
  return onShown(app, act, EDITABLE, async (tx, shown) => {
    const published = shown.reply.state === "published";
    await startEditing(tx, act.by.id, act.replyId, act.revision);
    return {
      refused: undefined,
      text: published ? shown.reply.postedText : shown.revision.text,
      correctionOn: published ? shown.shop.marketplace : undefined,
      product: messageOf(shown).product,
    };
  });
}

/** Typed text becomes a revision that waits for a tap. The gates' findings are only a warning on it. */
export function edit(app: App, act: Act, typed: string): Promise<Outcome> {
  return onShown(app, act, EDITABLE, async (tx, shown) => {
    const voice = voiceIn(shown.shop);
    const text = signedUnlessOwn(typed, voice);
    const refusal = refuseText(typed, shown) ?? refuseText(text, shown);
    if (refusal?.refused === "length") return { ...refusal, max: refusal.max - (text.length - typed.length) };
    if (refusal) return refusal;
    const { reply } = shown;
    const known = await factsAbout(tx, reply.shopId, reply.productId);
    // A seller who answers a question is the source of the answer.
    const grounds = reply.kind === "question" ? [text] : groundsIn(known);
    const classification = reply.classification ?? undefined;
    grounds.push(...groundsIn(returnFacts(text, voice)));
    const findings = checkSigned({ reply: text, message: messageOf(shown), facts: grounds, classification }, voice);
    const flags = [...(reply.state === "published" ? [] : lastingFlags(shown.revision.flags)), ...findings];
    // Approving this text puts the facts behind the reply in doubt, which must not void the text itself.
    const behind = await factsBehind(tx, reply);
    const others = known.filter((fact) => !behind.some(({ id }) => id === fact.id));
    const basis = typedBasis(text, voice, others);
    const revision = { text, flags, basis, source: "person", model: null, fromPerson: true } as const;
    const event: ReplyEvent =
      reply.state === "published"
        ? { type: "correction_typed", revision: act.revision, published: reply.postedText ?? "" }
        : { type: "edited", revision: act.revision };
    await applyEvent(tx, reply, event, { by: act.by, revision });
    return {};
  });
}

export async function requestRewrite(app: App, act: Act, instruction: string): Promise<Outcome> {
  const outcome = await onShown<Outcome>(app, act, WITH_PERSON, async (tx, { reply, revision }) => {
    if (revision.text === null) return { refused: "no_draft" };
    if (instruction.length > LONGEST_INSTRUCTION) return { refused: "length", min: 1, max: LONGEST_INSTRUCTION };
    await applyEvent(
      tx,
      reply,
      { type: "rewrite_requested", revision: act.revision },
      { by: act.by, set: { instruction } },
    );
    return {};
  });
  if (!outcome.refused) app.wake("draft", act.replyId);
  return outcome;
}
