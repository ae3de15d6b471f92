import { raiseAlert, resolveAlerts } from "../../db/queries/alerts.ts";
import { SEND_LEASE_SECONDS } from "../../db/queries/apply-event.ts";
import { claimAttempt, recordAttempt } from "../../db/queries/attempts.ts";
import { type DueReply, dueReplies, postpone, sendsOf } from "../../db/queries/replies.ts";
import type { Shop } from "../../db/schema/shops.ts";
import { flag } from "../../domain/replies/draft.ts";
import type { PostedReply } from "../../domain/replies/posted.ts";
import { shorten } from "../../domain/text/shorten.ts";
import type { Marketplace, Send } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { reconcile } from "../replies/reconcile.ts";
import { backoff, DAY, HOUR, secondsSince } from "../timing.ts";
import { handBack, handedBack } from "./hand-back.ts";

/** At 3 calls a second a batch takes 10 seconds, well inside the life of the read that it rests on. */
const BATCH = 30;
/** With the lease added, a send begins within a minute of the read that found the item unanswered. */
const READ_LIFE_SECONDS = 60 - SEND_LEASE_SECONDS;

/** Sends one batch of a shop's approved replies, each at most once. Returns whether there was any. */
export async function sendApproved(app: App, marketplace: Marketplace, shop: Shop): Promise<boolean> {
  const batch = await dueReplies(app.db, shop.id, ["approved"], BATCH);
  if (batch.length === 0) return false;
  const sends = await sendsOf(app.db, batch);
  const readAt = new Date();
  let accepted = false;

  for (const [reply, sighting] of await marketplace.look(batch, "unanswered")) {
    const standing = await reconcile(app, reply, sighting, sends.get(reply.id));
    if (standing === "settled") continue;
    if (sighting.seen !== "present" || !shop.canPublish) {
      if (!shop.canPublish || secondsSince(reply.approvedAt ?? readAt) > DAY) await handBack(app, reply, "not_sent");
      else await postpone(app.db, reply, backoff(reply.tries, HOUR));
      continue;
    }
    const send = await marketplace.reserveSend(reply.kind);
    if (secondsSince(readAt) > READ_LIFE_SECONDS) break;
    const rejected = sighting.replies.find(({ status }) => status === "rejected");
    if (await sendOnce(app, send, reply, rejected)) accepted = true;
  }
  if (accepted) await resolveAlerts(app.db, shop.id, ["no_write"]);
  return true;
}

async function sendOnce(app: App, send: Send, reply: DueReply, rejected?: PostedReply): Promise<boolean> {
  const { text } = reply.draft;
  if (text === null) throw new TypeError("An approved revision has no text");
  const claimedAt = new Date();
  const attemptId = await claimAttempt(app.db, reply);
  if (attemptId === undefined) return false;
  if (secondsSince(claimedAt) > SEND_LEASE_SECONDS) {
    // This worker was frozen, and what it knew about the item is too old to act on.
    await recordAttempt(app.db, reply.id, attemptId, { outcome: "not_sent" });
    return false;
  }

  const result = await send(reply, text, rejected);
  await recordAttempt(app.db, reply.id, attemptId, {
    outcome: result.outcome,
    postedId: result.outcome === "accepted" ? result.postedId : null,
    revision:
      result.outcome === "refused" ? handedBack(reply, flag("refused", shorten(result.detail, 200))) : undefined,
  });
  app.log.info({ replyId: reply.id, outcome: result.outcome }, "sent a reply");
  if (result.outcome !== "not_sent") return result.outcome === "accepted";

  // Reading worked a moment ago, so what is refused is the right to write.
  if (result.error.needsOwner) await raiseAlert(app.db, reply.shopId, "no_write");
  throw result.error;
}
