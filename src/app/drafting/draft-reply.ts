import { isDeepStrictEqual } from "node:util";
import { advance, applyEvent, type NewRevision, reissued } from "../../db/queries/apply-event.ts";
import { factsAbout } from "../../db/queries/facts.ts";
import { findReply, postpone, type ReplyInContext } from "../../db/queries/replies.ts";
import type { Revision } from "../../db/schema/replies.ts";
import { isBareRating } from "../../domain/replies/buyer-message.ts";
import { decide, flag, lastingFlags } from "../../domain/replies/draft.ts";
import type { Route } from "../../models/gateway.ts";
import type { App } from "../app.ts";
import { replyLedger } from "../models/ledger.ts";
import { loadRoutes } from "../models/routes.ts";
import { messageOf } from "../replies/buyer-side.ts";
import { backoff, secondsSince } from "../timing.ts";
import { type Composed, Composer } from "./compose.ts";
import { recentTexts, takeTurnUnlessRepeated } from "./variety.ts";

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
    const [routes, ledger] = await Promise.all([loadRoutes(app.db), replyLedger(app.db, reply)]);
    const route = app.gateway.router(routes, ledger);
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
  const [facts, recent] = await Promise.all([
    isBareRating(message) ? [] : factsAbout(app.db, shop.id, reply.productId),
    recentTexts(app.db, shop, reply),
  ]);
  const composed = await new Composer(message, { route, facts, recent }).draft(reply.id);

  const patienceLeft = composed.outage ? patienceSeconds(app, composed) - secondsSince(reply.stateSince) : 0;
  if (patienceLeft > 0) {
    return postpone(app.db, reply, Math.min(backoff(reply.tries, LONGEST_RETRY_SECONDS), patienceLeft));
  }

  // A person who wrote their own reply expects to have the last word.
  if (context.revision?.fromPerson) composed.flags.push(flag("buyer_edited"));
  if (reply.maybeSent) composed.flags.push(flag("unconfirmed"));
  if (!shop.canPublish) composed.flags.push(flag("drafts_only"));
  const { next, flags } = decide(shop.mode, message, composed);
  const { text, model, classification, cardGap } = composed;
  const set = { classification, cardGap };
  const source = text !== null && model === null ? "template" : "model";
  const earlier = context.revision;
  const drafted = await app.db.transaction(async (tx) => {
    // The seller already has this question's card, and needs no second one.
    if (next === "awaiting_facts" && earlier?.text === null && isDeepStrictEqual(earlier.flags, flags)) {
      return applyEvent(tx, reply, { type: "still_unanswered" }, { set });
    }
    if (next === "approved" && !(await takeTurnUnlessRepeated(tx, reply, text ?? ""))) return undefined;
    return applyEvent(tx, reply, { type: "drafted", next }, { revision: { text, flags, source, model }, set });
  });
  // The reply changed meanwhile, or a twin was approved first. The next run finds the paid answers in the ledger.
  if (!drafted) return app.wake("draft", reply.id);
  app.log.info({ replyId: reply.id, state: drafted.state, reasons: flags.map(({ kind }) => kind) }, "drafted a reply");
  if (drafted.state === "approved") app.wake("publish", shop.id);
}

/** A person is waiting, so a failed rewrite comes back at once with the text as it was. */
async function rewrite(app: App, context: ReplyInContext, route: Route, earlier: Revision): Promise<void> {
  const { reply } = context;
  const text = earlier.text ?? "";
  const { fromPerson } = earlier;
  const vouched = fromPerson ? [{ question: "", answer: text }] : [];
  const facts = [...vouched, ...(await factsAbout(app.db, reply.shopId, reply.productId))];
  const composer = new Composer(messageOf(context), { route, facts });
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
