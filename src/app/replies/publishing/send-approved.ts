import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { claimAttempt, recordAttempt } from "../../../db/queries/attempts.ts";
import { type DueReply, dueReplies, postpone, sendsOf } from "../../../db/queries/replies.ts";
import type { Reply } from "../../../db/schema/replies.ts";
import type { Feed, Shop } from "../../../db/schema/shops.ts";
import { flag } from "../../../domain/replies/draft.ts";
import { type PostedReply, replyToReplace } from "../../../domain/replies/posted.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { DAY, HOUR, secondsSince } from "../../../domain/time.ts";
import type { Marketplace, Send } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { isFresh, outcomeOf, quoted, sendOnce } from "../../inbox/send-once.ts";
import { reconcile } from "../reconcile.ts";
import { doubtAfterRestore } from "./after-restore.ts";
import { handBack, handedBack } from "./hand-back.ts";

/** At 3 calls a second a batch takes 10 seconds, well inside the life of the read that it rests on. */
export const SEND_BATCH = 30;

const waitedSeconds = ({ approvedAt, stateSince }: Reply) => secondsSince(approvedAt ?? stateSince);

/** Postpones the reply by as long as it has already waited, up to an hour. */
const tryLater = (app: App, reply: Reply) => postpone(app.db, reply, Math.min(waitedSeconds(reply) + 2, HOUR));

/** Sends one batch of a feed's approved replies, each at most once. Returns the size of the batch. */
export async function sendApproved(app: App, marketplace: Marketplace, shop: Shop, feed: Feed): Promise<number> {
  const batch = await dueReplies(app.db, feed, ["approved"], SEND_BATCH);
  if (batch.length === 0) return 0;
  const sends = await sendsOf(app.db, batch);
  const doubt = await doubtAfterRestore(app.db, shop.id);
  const readAt = new Date();
  // A count of zero may leave out an earlier send that is still in moderation.
  const sightings = await marketplace.look(batch, sends.size > 0 ? "answered" : "unanswered");
  let accepted = false;

  for (const [reply, sighting] of sightings) {
    if ((await reconcile(app, reply, sighting, sends.get(reply.id))) === "settled") continue;
    const posted = sighting.seen === "present" ? sighting.replies : [];
    const replaces = replyToReplace(posted, reply.correctedText);
    const obstacle = obstacleTo(reply, shop, posted, replaces) ?? doubt(reply);
    if (obstacle) await handBack(app, reply, "send_abandoned", obstacle);
    else if (sighting.seen !== "present") await tryLater(app, reply);
    else {
      const send = await marketplace.reserveSend(reply.kind);
      if (!isFresh(readAt)) break;
      if (await sendReply(app, send, reply, replaces)) accepted = true;
    }
  }
  if (accepted) {
    await resolveAlerts(app.db, shop.id, ["no_write"], feed.kind);
    await resolveAlerts(app.db, shop.id, ["retired"], `${feed.kind}:sending`);
  }
  return batch.length;
}

/** Why a person must look again before anything is sent. */
function obstacleTo(reply: DueReply, shop: Shop, posted: PostedReply[], replaces?: PostedReply): Flag | undefined {
  if (!shop.canPublish) return flag("drafts_only");
  if (reply.tries > 0 && waitedSeconds(reply) > DAY) return flag("not_sent");
  if (replaces) return replaces.editable || replaces.status === "rejected" ? undefined : flag("not_editable");
  const unattributed = posted.find(({ authorUnknown, status }) => authorUnknown && status !== "rejected");
  const warned = reply.draft.flags.some(({ kind }) => kind === "maybe_answered");
  return unattributed && !warned ? flag("maybe_answered", quoted(unattributed.text)) : undefined;
}

async function sendReply(app: App, send: Send, reply: DueReply, replaces?: PostedReply): Promise<boolean> {
  const { text } = reply.draft;
  if (text === null) throw new TypeError("An approved revision has no text");
  const sent = await sendOnce({
    open: () => claimAttempt(app.db, reply),
    send: () => send(reply, text, replaces),
    record: (attemptId, result) =>
      recordAttempt(app.db, reply.id, attemptId, {
        outcome: outcomeOf(result),
        postedId: result.outcome === "accepted" ? result.postedId : null,
        revision: result.outcome === "refused" ? handedBack(reply, flag("refused", quoted(result.detail))) : undefined,
      }),
  });
  if (!sent) return false;
  const { result, recorded } = sent;
  app.log.info({ replyId: reply.id, outcome: result.outcome }, "sent a reply");
  // The failure may be specific to this reply. Postpone it, so that it blocks no others and in the end reaches a
  // person.
  const mayBeOwn =
    result.outcome === "too_early" || (result.outcome === "not_sent" && result.error.problem === "unavailable");
  if (mayBeOwn && recorded) await tryLater(app, recorded);
  if (result.outcome !== "not_sent") return result.outcome === "accepted";

  if (result.error.problem === "retired") await raiseAlert(app.db, reply.shopId, "retired", `${reply.kind}:sending`);
  // Reading worked a moment ago, so what is refused is the right to write.
  else if (result.error.needsOwner) await raiseAlert(app.db, reply.shopId, "no_write", reply.kind);
  throw result.error;
}
