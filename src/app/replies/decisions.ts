import { and, desc, eq, inArray } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { applyEvent, lockReply, reissued } from "../../db/queries/apply-event.ts";
import { lockShopOfReply } from "../../db/queries/lock-shop.ts";
import type { ReplyInContext } from "../../db/queries/replies.ts";
import { voidIfWithdrawn } from "../../db/queries/void-drafts.ts";
import { auditEvents, type Revision, replies, revisions } from "../../db/schema/replies.ts";
import { draftLength, LONGEST_INSTRUCTION, lastingFlags, unpublishable } from "../../domain/replies/draft.ts";
import { IN_FLIGHT, isOneOf, type ReplyEvent, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { signedUnlessOwn } from "../../domain/voice/signature.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import { ownReply } from "../access/own-reply.ts";
import type { ZonedMember } from "../access/rights.ts";
import { mutation } from "../access/use-case.ts";
import type { Act, Outcome, Refusal } from "../act.ts";
import type { App } from "../app.ts";
import { colleagueEditing, startEditing } from "../inbox/editing.ts";
import { type Snooze, snoozeEnd } from "../inbox/snooze.ts";
import { answerApproved, answerTakenBack, factsBehind } from "../knowledge/facts/follow-answers.ts";
import { knowledgeFor } from "../knowledge/facts/knowledge-for.ts";
import { redraftIfTaught } from "../knowledge/facts/redraft-questions.ts";
import { messageOf } from "../shops/buyer-message.ts";
import { dropCorrection } from "./corrections.ts";
import { checkTyped } from "./drafting/typed-text.ts";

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

type Shown = ReplyInContext & { revision: Revision; by: ZonedMember };

/** Checks the person, the revision and the state under the reply's lock, so that of two decisions only one counts. */
function decision<Args extends unknown[], Result = Outcome>(
  states: readonly State[],
  decide: (app: App, shown: Shown, ...args: Args) => Promise<Result>,
) {
  return mutation("decide", async (app, by, act: Act, ...args: Args): Promise<Result | Refusal> => {
    const { db } = app;
    await lockShopOfReply(db, act.replyId);
    await lockReply(db, act.replyId);
    const found = await ownReply(db, by, act.replyId);
    const { reply, revision } = found;
    if (!revision || reply.revision !== act.revision) {
      const lost =
        (await db.$count(revisions, and(eq(revisions.replyId, reply.id), eq(revisions.number, act.revision)))) === 0;
      return { refused: lost && reply.revisionFloor > 0 ? "redrawn" : "stale" };
    }
    if (reply.expiredAt) return { refused: "expired" };
    if (!isOneOf(reply.state, states)) {
      const sent = states.includes("approved") && isOneOf(reply.state, [...IN_FLIGHT, "published"]);
      return sent
        ? { refused: "too_late" }
        : { refused: "moved_on", state: reply.state, by: await decidedBy(db, reply.id, reply.revision) };
    }
    const colleague = reply.state !== "approved" && (await colleagueEditing(db, by.member.id, reply.id));
    if (colleague) return { refused: "taken", by: colleague };
    return decide(app, { ...found, revision, by: by.member }, ...args);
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
export const approve = decision(WITH_PERSON, async ({ db, options }, shown): Promise<Outcome> => {
  const { reply, revision, shop, by } = shown;

  if (revision.text === null) return { refused: "no_draft" };
  if (!shop.canPublish) return { refused: "drafts_only" };
  const refusal = refuseText(revision.text, shown);
  if (refusal) return refusal;
  if (await voidIfWithdrawn(db, shop, reply, revision)) return { refused: "outdated" };
  await applyEvent(
    db,
    reply,
    { type: "approved", revision: reply.revision },
    { by, sendInSeconds: options.undoSeconds },
  );
  await answerApproved(db, shop, reply, revision.text);
  return {};
});

/** Works until sending begins, which a pause or a slow marketplace may put off. */
export const undo = decision(["approved"], async ({ db }, { reply, revision, shop, by }): Promise<Outcome> => {
  await applyEvent(db, reply, { type: "undone", revision: reply.revision }, { by });
  await answerTakenBack(db, shop, reply, revision.text ?? "", by);
  return {};
});

export const snooze = decision(WITH_PERSON, async ({ db }, { reply, by }, until: Snooze): Promise<Outcome> => {
  await applyEvent(db, reply, { type: "snoozed", revision: reply.revision }, { by });
  await db
    .update(replies)
    .set({ snoozedUntil: snoozeEnd(until, by.timeZone) })
    .where(eq(replies.id, reply.id));
  return {};
});

/** On a correction, this leaves the published reply as it is. */
export const skip = decision(WITH_PERSON, async ({ db }, { reply, revision, shop, by }): Promise<Outcome> => {
  if (reply.correctedText !== null) await dropCorrection(db, reply, reply.correctedText, by);
  else await applyEvent(db, reply, { type: "skipped", revision: reply.revision }, { by });
  await answerTakenBack(db, shop, reply, revision.text ?? "", by);
  return {};
});

export const reopen = decision(
  ["dismissed"],
  async ({ db }, { reply, revision: skipped, shop, by }): Promise<Outcome> => {
    const details = { by, revision: reissued(skipped, skipped.flags) };
    const reopened = await applyEvent(db, reply, { type: "reopened", revision: reply.revision }, details);
    if (reopened && !(await voidIfWithdrawn(db, shop, reopened, { ...skipped, number: reopened.revision }))) {
      await redraftIfTaught(db, reopened, skipped.createdAt);
    }
    return {};
  },
);

/** Gives what a person is about to edit, if they still may, and keeps colleagues off it meanwhile. */
export const beginEdit = decision(EDITABLE, async ({ db }, shown) => {
  const published = shown.reply.state === "published";
  await startEditing(db, shown.by.id, shown.reply.id, shown.reply.revision);
  return {
    refused: undefined,
    text: published ? shown.reply.postedText : shown.revision.text,
    correctionOn: published ? shown.shop.marketplace : undefined,
    product: messageOf(shown).product,
  };
});

/** Typed text becomes a revision that waits for a tap. The gates' findings are only a warning on it. */
export const edit = decision(EDITABLE, async ({ db }, shown, typed: string): Promise<Outcome> => {
  const voice = voiceIn(shown.shop, shown.product);
  const text = signedUnlessOwn(typed, voice);
  const refusal = refuseText(typed, shown) ?? refuseText(text, shown);
  if (refusal?.refused === "length") return { ...refusal, max: refusal.max - (text.length - typed.length) };
  if (refusal) return refusal;
  const { reply, by } = shown;
  const lasting = lastingFlags(shown.revision.flags);
  const { findings, basis } = await checkTyped({
    ...{ text, voice, message: messageOf(shown), classification: reply.classification, flags: lasting },
    knowledge: knowledgeFor(db, shown),
    // Approving this text puts the facts behind the reply in doubt, which must not void the text itself.
    replaces: await factsBehind(db, reply),
  });
  const flags = [...(reply.state === "published" ? [] : lasting), ...findings];
  const revision = { text, flags, basis, source: "person", model: null, fromPerson: true } as const;
  const event: ReplyEvent =
    reply.state === "published"
      ? { type: "correction_typed", revision: reply.revision, published: reply.postedText ?? "" }
      : { type: "edited", revision: reply.revision };
  await applyEvent(db, reply, event, { by, revision });
  return {};
});

export const requestRewrite = decision(
  WITH_PERSON,
  async ({ db, wake }, { reply, revision, by }, instruction: string): Promise<Outcome> => {
    if (revision.text === null) return { refused: "no_draft" };
    if (instruction.length > LONGEST_INSTRUCTION) return { refused: "length", min: 1, max: LONGEST_INSTRUCTION };
    await applyEvent(db, reply, { type: "rewrite_requested", revision: reply.revision }, { by, set: { instruction } });
    wake("draft", reply.id);
    return {};
  },
);
