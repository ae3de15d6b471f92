import { isDeepStrictEqual } from "node:util";
import { uniqWith } from "es-toolkit";
import { applyEvent, type NewRevision, reissued } from "../../../db/queries/apply-event.ts";
import { checkBasis, modelBasis, templateBasis } from "../../../db/queries/basis.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { findReply, postpone, type ReplyInContext } from "../../../db/queries/replies.ts";
import { voidIfWithdrawn } from "../../../db/queries/void-drafts.ts";
import type { Revision } from "../../../db/schema/replies.ts";
import { type Basis, rewrittenBasis } from "../../../domain/replies/basis.ts";
import { isBareRating } from "../../../domain/replies/buyer-message.ts";
import { type Draft, flag, isPraise, lastingFlags } from "../../../domain/replies/draft.ts";
import { decideInShop } from "../../../domain/voice/modes.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import type { Route } from "../../../models/gateway.ts";
import type { App } from "../../app.ts";
import { noteClashes } from "../../knowledge/facts/clashes.ts";
import { factsBehind } from "../../knowledge/facts/follow-answers.ts";
import { knowledgeFor } from "../../knowledge/facts/knowledge-for.ts";
import { approvalOf } from "../../knowledge/voice/approvals.ts";
import { modesOf } from "../../knowledge/voice/rules.ts";
import { voiceOf } from "../../knowledge/voice/voice.ts";
import { replyLedger } from "../../models/ledger.ts";
import { loadChains } from "../../models/routes.ts";
import { messageOf } from "../../shops/buyer-message.ts";
import { type Composed, Composer } from "./compose.ts";
import { pastOf, withNewSignature } from "./redraft.ts";
import { staleCardFlags } from "./stale-card.ts";
import { recentReplies, repeatsLatest } from "./variety.ts";
import { waitAfterFault, waitForModels } from "./waits.ts";

/** Drafts a reply, or rewrites it as the seller asked, and sends it on to publishing or to a person. */
export async function draftReply(app: App, replyId: number): Promise<void> {
  const found = await findReply(app.db, replyId);
  if (!found) return;
  const resumed = found.reply.state !== "received";
  const reply = resumed ? found.reply : await applyEvent(app.db, found.reply, { type: "drafting_started" });
  if (reply?.state !== "drafting") return;
  const context = { ...found, reply };

  try {
    const [chains, ledger] = await Promise.all([
      loadChains(app),
      replyLedger(app.db, found.shop.workspaceId, reply, resumed),
    ]);
    const route = app.gateway.router(chains, ledger, { background: found.backlog && reply.instruction === null });
    if (reply.instruction !== null && found.revision) await rewrite(app, context, route, found.revision);
    else await draft(app, context, route);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.error({ replyId, err: error }, "drafting failed");
    // Whatever the fault, the item must neither spin in the queue nor stay out of a person's sight.
    const wait = waitAfterFault(app, reply);
    if (wait !== undefined) await postpone(app.db, reply, wait);
    else {
      const revision: NewRevision = {
        text: null,
        flags: [flag("check_failed")],
        source: "model",
        model: null,
        basis: {},
      };
      await applyEvent(app.db, reply, { type: "drafted", next: "awaiting_approval" }, { revision });
    }
  }
}

function basisOf(context: ReplyInContext, composed: Composed): Basis {
  const { reply, shop, product } = context;
  const { text, model, classification } = composed;
  if (text === null) return {};
  const voice = voiceIn(shop, product);
  if (model === null) return templateBasis(text, voice, isBareRating(reply) ? reply.rating : null);
  // Thanks are written without the card, unless the seller has asked for a rewrite.
  const thanksOnly = classification !== null && reply.instruction === null && isPraise(reply, classification);
  return modelBasis(text, voice, {
    ...composed.entries,
    card: thanksOnly ? undefined : product?.version,
    returnWording: !thanksOnly && reply.kind === "review",
  });
}

type Finished = Draft & { basis: Basis; cardGap: boolean | null };

/** Undefined when the draft has been put off until the models are back. */
async function write(app: App, context: ReplyInContext, route: Route): Promise<Finished | undefined> {
  const { reply, shop, product } = context;
  const bare = isBareRating(reply);
  const [recent, voice] = await Promise.all([
    recentReplies(app.db, shop, reply, voiceIn(shop, product)),
    bare || reply.kind === "question" ? voiceIn(shop, product) : voiceOf(app.db, shop, product),
  ]);
  const sources = { route, knowledge: knowledgeFor(app.db, context), ...recent, voice };
  const composed = await new Composer(messageOf(context), sources).draft(reply.id);
  await noteClashes(app.db, shop.id, composed.clashes, messageOf(context).product);

  const wait = waitForModels(app, reply, composed);
  if (wait === undefined) return { ...composed, basis: basisOf(context, composed) };
  await postpone(app.db, reply, wait);
  return undefined;
}

async function draft(app: App, context: ReplyInContext, route: Route): Promise<void> {
  const { reply, shop, revision: earlier } = context;
  const past = await pastOf(app.db, reply);
  const signedAgain = past.onlyVoided ? await withNewSignature(app.db, context) : undefined;
  const finished = signedAgain ?? (await write(app, context, route));
  if (!finished) return;

  const added = [
    // A person who wrote their own reply expects to have the last word.
    ...(earlier?.fromPerson ? [flag("buyer_edited")] : []),
    // So does one who approved, undid or reworded the draft that this one replaces.
    ...(past.voided && past.touched && finished.text !== null ? [flag("redrafted")] : []),
    ...(reply.maybeSent ? [flag("unconfirmed")] : []),
    ...(shop.canPublish ? [] : [flag("drafts_only")]),
    ...(finished.text === null ? [] : await staleCardFlags(app.db, context)),
  ];
  const flagged = { ...finished, flags: uniqWith([...finished.flags, ...added], isDeepStrictEqual) };
  const message = messageOf(context);
  const voice = voiceIn(shop, context.product);
  const bare = isBareRating(message);
  const stars = reply.rating ?? 0;
  const approval = bare ? approvalOf(voice, stars) : undefined;
  // Repeats are allowed for a seller's own template, which may have one wording, and for a draft that only got a new
  // signature, which was compared before.
  const mayRepeat = signedAgain !== undefined || (bare && voice.templates[stars] !== undefined);
  const { text, model, basis, classification, cardGap } = finished;
  const set = { classification, cardGap };
  const source = text !== null && model === null ? "template" : "model";
  const drafted = await app.db.transaction(async (tx) => {
    const current = await lockShop(tx, shop.id);
    if (!current || !isDeepStrictEqual(current.voice, shop.voice)) return undefined;
    if ((await checkBasis(tx, current, { reply, draft: finished })).withdrawn.length > 0) return undefined;
    const modes = await modesOf(tx, current, reply);
    const { next, flags } = decideInShop(modes, message, flagged, approval !== undefined);
    // If nothing changed, the seller already has this question's draft card, and needs no second one.
    const partly = text !== null && !past.voided && flags.some(({ kind }) => kind === "no_data");
    if ((next === "awaiting_facts" || partly) && earlier?.text === text && isDeepStrictEqual(earlier.flags, flags)) {
      return { flags, reply: await applyEvent(tx, reply, { type: "still_unanswered", partly }, { set }) };
    }
    if (next === "approved" && !mayRepeat && (await repeatsLatest(tx, reply, finished, voice))) return undefined;
    const byPerson = next === "approved" && approval && { by: approval.by, sendInSeconds: app.options.undoSeconds };
    const details = { revision: { text, flags, source, model, basis }, set, ...byPerson } as const;
    return { flags, reply: await applyEvent(tx, reply, { type: "drafted", next }, details) };
  });
  // The reply or its basis has changed, or a near-identical reply was approved first. The next run reuses the paid
  // answers from the ledger.
  if (!drafted?.reply) return app.wake("draft", reply.id);
  const { state } = drafted.reply;
  app.log.info({ replyId: reply.id, state, reasons: drafted.flags.map(({ kind }) => kind) }, "drafted a reply");
  // A backlog's replies are left for the sweep, and go out in batches.
  if (state === "approved" && !context.backlog) app.wake("publish", shop.id);
}

/** A person is waiting, so a failed rewrite comes back at once with the text as it was. */
async function rewrite(app: App, context: ReplyInContext, route: Route, earlier: Revision): Promise<void> {
  const { reply } = context;
  const voice = voiceIn(context.shop, context.product);
  const text = unsigned(earlier.text ?? "", voice);
  const { fromPerson } = earlier;
  const vouched = fromPerson ? [{ question: "", answer: text }] : [];
  // The person's text replaces what these facts say, so the model must not bring them back.
  const behind = fromPerson ? await factsBehind(app.db, reply) : [];
  const composer = new Composer(messageOf(context), {
    route,
    knowledge: knowledgeFor(app.db, context, behind),
    vouched,
    voice,
  });
  const kept = earlier.flags.filter(({ kind }) => kind !== "rewrite_failed");
  const written = await composer.rewrite(text, reply.instruction ?? "", reply.classification, lastingFlags(kept));
  await noteClashes(app.db, reply.shopId, written.clashes, messageOf(context).product);

  const flags = [...lastingFlags(kept), ...written.flags];
  const basis = rewrittenBasis(earlier.basis, basisOf(context, written));
  const revision: NewRevision =
    written.text === null
      ? reissued(earlier, [flag("rewrite_failed"), ...kept])
      : { text: written.text, source: "model", model: written.model, fromPerson, flags, basis };
  await app.db.transaction(async (tx) => {
    const shop = await lockShop(tx, reply.shopId);
    const moved = await applyEvent(tx, reply, { type: "drafted", next: "awaiting_approval" }, { revision });
    // Something may have been taken back while the model wrote.
    if (shop && moved) await voidIfWithdrawn(tx, shop, moved, { ...earlier, ...revision, number: moved.revision });
  });
}
