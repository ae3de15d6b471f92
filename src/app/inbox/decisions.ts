import { eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { applyEvent, lockReply, type Person, reissued } from "../../db/queries/apply-event.ts";
import { doubtFacts, factsAbout, redraftQuestions } from "../../db/queries/facts.ts";
import { findReply, type ReplyInContext } from "../../db/queries/replies.ts";
import { facts } from "../../db/schema/facts.ts";
import type { Revision } from "../../db/schema/replies.ts";
import { groundsIn } from "../../domain/facts/fact.ts";
import { checkReply } from "../../domain/gates/check-reply.ts";
import { draftLength, lastingFlags, unpublishable } from "../../domain/replies/draft.ts";
import { isOneOf, type ReplyEvent, type State, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { withoutGreeting } from "../../domain/text/greeting.ts";
import type { App } from "../app.ts";
import { messageOf } from "../replies/buyer-side.ts";
import { mayDecide } from "./access.ts";

export type { Person };

/** A person's act on the revision that their card shows. */
export interface Act {
  by: Person;
  replyId: number;
  revision: number;
}

export type Refusal =
  | {
      refused:
        | "no_access"
        | "stale"
        | "no_draft"
        | "drafts_only"
        | "marker"
        | "remembered"
        | "stale_fact"
        | "unchanged"
        | "not_editable";
    }
  | { refused: "moved_on"; state: State }
  | { refused: "length"; min: number; max: number };

export type Outcome = Refusal | { refused?: undefined };

export const LONGEST_INSTRUCTION = 500;

/** A published reply can be edited too, which starts a correction. */
const EDITABLE: readonly State[] = [...WITH_PERSON, "published"];

type Shown = ReplyInContext & { revision: Revision };

/** Checks the person, the revision and the state under the reply's lock, so that of two taps only one counts. */
function onShown<Result>(
  app: App,
  act: Act,
  states: readonly State[],
  decide: (tx: Db, shown: Shown) => Promise<Result>,
): Promise<Result | Refusal> {
  return app.db.transaction(async (tx) => {
    await lockReply(tx, act.replyId);
    const found = await findReply(tx, act.replyId);
    if (!found || !(await mayDecide(app, tx, act.by.id, found.shop))) return { refused: "no_access" };
    const { reply, revision } = found;
    if (!revision || reply.revision !== act.revision) return { refused: "stale" };
    if (!isOneOf(reply.state, states)) return { refused: "moved_on", state: reply.state };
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

export async function approve(app: App, act: Act): Promise<Outcome> {
  const outcome = await onShown<Refusal | { shopId: number }>(app, act, WITH_PERSON, async (tx, shown) => {
    const { reply, revision, shop } = shown;
    if (revision.text === null) return { refused: "no_draft" };
    if (!shop.canPublish) return { refused: "drafts_only" };
    const refusal = refuseText(revision.text, shown);
    if (refusal) return refusal;
    await applyEvent(tx, reply, { type: "approved", revision: act.revision }, { by: act.by });
    if (reply.correctedText !== null) {
      // The answer that was wrong for this buyer must not go on being given to others.
      const doubted = await doubtFacts(tx, eq(facts.replyId, reply.id), withoutGreeting(revision.text));
      for (const fact of doubted) await redraftQuestions(tx, fact, true);
    }
    return { shopId: shop.id };
  });
  if (!("shopId" in outcome)) return outcome;
  app.wake("publish", outcome.shopId);
  return {};
}

export function skip(app: App, act: Act): Promise<Outcome> {
  return onShown(app, act, WITH_PERSON, async (tx, { reply }) => {
    await applyEvent(tx, reply, { type: "skipped", revision: act.revision }, { by: act.by });
    return {};
  });
}

export function reopen(app: App, act: Act): Promise<Outcome> {
  return onShown(app, act, ["dismissed"], async (tx, { reply, revision: skipped }) => {
    const revision = { ...reissued(skipped, skipped.flags), requested: true };
    await applyEvent(tx, reply, { type: "reopened", revision: act.revision }, { by: act.by, revision });
    return {};
  });
}

/** What a person is about to edit, if they still may. */
export function draftToChange(app: App, act: Act) {
  return onShown(app, act, EDITABLE, async (_, shown) => ({
    refused: undefined,
    text: shown.reply.state === "published" ? shown.reply.postedText : shown.revision.text,
    correctionOn: shown.reply.state === "published" ? shown.shop.marketplace : undefined,
    product: messageOf(shown).product,
  }));
}

/** Typed text becomes a revision that waits for a tap. The gates' findings are only a warning on it. */
export function edit(app: App, act: Act, text: string): Promise<Outcome> {
  return onShown(app, act, EDITABLE, async (tx, shown) => {
    const refusal = refuseText(text, shown);
    if (refusal) return refusal;
    const { reply } = shown;
    // A seller who answers a question is the source of the answer.
    const grounds = reply.kind === "question" ? [text] : groundsIn(await factsAbout(tx, reply.shopId, reply.productId));
    const classification = reply.classification ?? undefined;
    const findings = checkReply({ reply: text, message: messageOf(shown), facts: grounds, classification });
    const flags = [...(reply.state === "published" ? [] : lastingFlags(shown.revision.flags)), ...findings];
    const revision = { text, flags, source: "person", model: null, fromPerson: true, requested: true } as const;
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
