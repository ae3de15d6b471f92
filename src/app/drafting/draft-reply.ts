import { isDeepStrictEqual } from "node:util";
import { advance, applyEvent, type NewRevision, reissued } from "../../db/queries/apply-event.ts";
import { factsAbout } from "../../db/queries/facts.ts";
import { findReply, postpone, type ReplyInContext } from "../../db/queries/replies.ts";
import type { Revision } from "../../db/schema/replies.ts";
import { isBareRating } from "../../domain/replies/buyer-message.ts";
import { flag, lastingFlags } from "../../domain/replies/draft.ts";
import { decideInShop } from "../../domain/voice/modes.ts";
import { unsigned } from "../../domain/voice/signature.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { Route } from "../../models/gateway.ts";
import type { App } from "../app.ts";
import { replyLedger } from "../models/ledger.ts";
import { loadChains } from "../models/routes.ts";
import { messageOf } from "../replies/buyer-side.ts";
import { backoff, secondsSince } from "../timing.ts";
import { approvalOf } from "../voice/approvals.ts";
import { modesOf } from "../voice/rules.ts";
import { lockShop } from "../voice/settings.ts";
import { voiceOf } from "../voice/voice.ts";
import { type Composed, Composer } from "./compose.ts";
import { recentTexts, repeatsLatest } from "./variety.ts";

const LONGEST_RETRY_SECONDS = 60;
/** A draft that lacks only its fact check is of use to a person, so it waits out no more than a hiccup. */
const CHECK_WAIT_SECONDS = 10;

/** Drafts a reply, or rewrites it as the seller asked, and sends it on to publishing or to a person. */
export async function draftReply(app: App, replyId: number): Promise<void> {
  const found = await findReply(app.db, replyId);
  if (!found) return;
  const reply =
    found.reply.state === "received" ? await advance(app.db, found.reply, { type: "drafting_started" }) : found.reply;
  if (reply?.state !== "drafting") return;
  const context = { ...found, reply };

  try {
    const [chains, ledger] = await Promise.all([
      loadChains(app),
      replyLedger(app.db, found.shop.workspaceId, reply, reply === found.reply),
    ]);
    const route = app.gateway.router(chains, ledger, { patient: found.backlog && reply.instruction === null });
    if (reply.instruction !== null && found.revision) await rewrite(app, context, route, found.revision);
    else await draft(app, context, route);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.error({ replyId, err: error }, "drafting failed");
    // Whatever the fault, the item must neither spin in the queue nor stay out of a person's sight.
    if (secondsSince(reply.stateSince) < app.options.modelWaitMinutes * 60) {
      await postpone(app.db, reply, backoff(reply.tries, LONGEST_RETRY_SECONDS));
    } else {
      const revision: NewRevision = { text: null, flags: [flag("check_failed")], source: "model", model: null };
      await advance(app.db, reply, { type: "drafted", next: "awaiting_approval" }, { revision });
    }
  }
}

/** How long an outage may keep this item from a person. One that needs a person anyway goes at once. */
function patienceSeconds(app: App, { text, flags }: Composed): number {
  if (lastingFlags(flags).length > 0) return 0;
  return Math.min(app.options.modelWaitMinutes * 60, text === null ? Number.POSITIVE_INFINITY : CHECK_WAIT_SECONDS);
}

async function draft(app: App, context: ReplyInContext, route: Route): Promise<void> {
  const { reply, shop } = context;
  const message = messageOf(context);
  const bare = isBareRating(message);
  const [facts, recent, voice] = await Promise.all([
    bare ? [] : factsAbout(app.db, shop.id, reply.productId),
    recentTexts(app.db, shop, reply),
    bare || reply.kind === "question" ? voiceIn(shop) : voiceOf(app.db, shop),
  ]);
  const composed = await new Composer(message, { route, facts, recent, voice }).draft(reply.id);

  const patienceLeft = composed.outage ? patienceSeconds(app, composed) - secondsSince(reply.stateSince) : 0;
  if (patienceLeft > 0) {
    return postpone(app.db, reply, Math.min(backoff(reply.tries, LONGEST_RETRY_SECONDS), patienceLeft));
  }

  // A person who wrote their own reply expects to have the last word.
  if (context.revision?.fromPerson) composed.flags.push(flag("buyer_edited"));
  if (reply.maybeSent) composed.flags.push(flag("unconfirmed"));
  if (!shop.canPublish) composed.flags.push(flag("drafts_only"));
  const stars = reply.rating ?? 0;
  const approval = bare ? approvalOf(voice, stars) : undefined;
  // A seller may keep a single wording of their own, which cannot but repeat.
  const mayRepeat = bare && voice.templates[stars] !== undefined;
  const { text, model, classification, cardGap } = composed;
  const set = { classification, cardGap };
  const source = text !== null && model === null ? "template" : "model";
  const earlier = context.revision;
  const drafted = await app.db.transaction(async (tx) => {
    const current = await lockShop(tx, shop.id);
    if (!current || !isDeepStrictEqual(current.voice, shop.voice)) return undefined;
    const modes = await modesOf(tx, current, reply);
    const { next, flags } = decideInShop(modes, message, composed, approval !== undefined);
    // The seller already has this question's card, and needs no second one.
    if (next === "awaiting_facts" && earlier?.text === null && isDeepStrictEqual(earlier.flags, flags)) {
      return { flags, reply: await applyEvent(tx, reply, { type: "still_unanswered" }, { set }) };
    }
    if (next === "approved" && !mayRepeat && (await repeatsLatest(tx, reply, text ?? "", voice))) return undefined;
    const byPerson = next === "approved" && approval && { by: approval.by, sendInSeconds: app.options.undoSeconds };
    const details = { revision: { text, flags, source, model }, set, ...byPerson } as const;
    return { flags, reply: await applyEvent(tx, reply, { type: "drafted", next }, details) };
  });
  // The reply or the voice has changed, or a twin was approved first. The next run finds the paid answers in the ledger.
  if (!drafted?.reply) return app.wake("draft", reply.id);
  const { state } = drafted.reply;
  app.log.info({ replyId: reply.id, state, reasons: drafted.flags.map(({ kind }) => kind) }, "drafted a reply");
  // A backlog's replies are left for the sweep, and go out in batches.
  if (state === "approved" && !context.backlog) app.wake("publish", shop.id);
}

/** A person is waiting, so a failed rewrite comes back at once with the text as it was. */
async function rewrite(app: App, context: ReplyInContext, route: Route, earlier: Revision): Promise<void> {
  const { reply } = context;
  const voice = voiceIn(context.shop);
  const text = unsigned(earlier.text ?? "", voice);
  const { fromPerson } = earlier;
  const vouched = fromPerson ? [{ question: "", answer: text }] : [];
  const facts = [...vouched, ...(await factsAbout(app.db, reply.shopId, reply.productId))];
  const composer = new Composer(messageOf(context), { route, facts, voice });
  const written = await composer.rewrite(text, reply.instruction ?? "", reply.classification);

  const kept = earlier.flags.filter(({ kind }) => kind !== "rewrite_failed");
  const flags = [...lastingFlags(kept), ...written.flags];
  const revision: NewRevision =
    written.text === null
      ? reissued(earlier, [flag("rewrite_failed"), ...kept])
      : { text: written.text, source: "model", model: written.model, fromPerson, flags };
  await advance(
    app.db,
    reply,
    { type: "drafted", next: "awaiting_approval" },
    { revision, set: { askedIn: reply.askedIn } },
  );
}
