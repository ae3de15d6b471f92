import { applyEvent } from "../../db/queries/apply-event.ts";
import type { Reply } from "../../db/schema/replies.ts";
import { BEFORE_SENDING, isOneOf } from "../../domain/replies/lifecycle.ts";
import { type Sent, verdictOn } from "../../domain/replies/posted.ts";
import type { Sighting } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { buyerColumns } from "../shops/buyer-message.ts";

/** What is left for the caller. `settled` leaves nothing; only `unanswered` and `rejected` permit a send. */
type Standing = "settled" | "unanswered" | "rejected" | "in_moderation" | "unreadable";

/** Brings a reply in line with what the marketplace shows. */
export async function reconcile(app: App, reply: Reply, sighting: Sighting, sends: Sent[] = []): Promise<Standing> {
  if (sighting.seen === "unreadable") return "unreadable";
  if (sighting.seen === "gone") {
    await applyEvent(app.db, reply, { type: "withdrawn" });
    return "settled";
  }

  const verdict = verdictOn(sighting.replies, sends, reply.correctedText);
  if (verdict.type === "moderation_seen" && reply.inModeration) return "in_moderation";
  if (verdict.type !== "absent" && verdict.type !== "rejected") {
    const set = { postedText: verdict.posted.text, postedEditable: verdict.posted.editable };
    await applyEvent(app.db, reply, { type: verdict.type }, { set });
    return "settled";
  }

  const words = buyerColumns(sighting.item);
  if (words.fingerprint !== reply.fingerprint && isOneOf(reply.state, BEFORE_SENDING) && reply.correctedText === null) {
    await applyEvent(app.db, reply, { type: "buyer_edited" }, { set: words });
    return "settled";
  }
  return verdict.type === "rejected" ? "rejected" : "unanswered";
}
