// For a reply that has been drafted before.
import { eq } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { checkBasis, signatureOf, stopWordsDigest } from "../../../db/queries/basis.ts";
import type { ReplyInContext } from "../../../db/queries/replies.ts";
import { auditEvents, type Reply } from "../../../db/schema/replies.ts";
import { buyerWords, isBareRating } from "../../../domain/replies/buyer-message.ts";
import { flag, unpublishable } from "../../../domain/replies/draft.ts";
import type { ReplyEvent } from "../../../domain/replies/lifecycle.ts";
import { signedAgain, unsigned } from "../../../domain/voice/signature.ts";
import { stopWordsIn } from "../../../domain/voice/stop-words.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { messageOf } from "../../shops/buyer-message.ts";

const BY_HAND: readonly ReplyEvent["type"][] = ["approved", "undone", "rewrite_requested", "reopened"];
const OTHER_CAUSES: readonly ReplyEvent["type"][] = ["buyer_edited", "reappeared", "facts_changed", "settings_changed"];

/** Why the reply is being drafted again, and whether a person has dealt with it. A first draft costs no query. */
export async function pastOf(db: Db, reply: Reply) {
  const { event, revision, replyId } = auditEvents;
  const events =
    reply.revision === 0 ? [] : await db.select({ event, revision }).from(auditEvents).where(eq(replyId, reply.id));
  const sinceDraft = events.filter((past) => past.revision === reply.revision).map((past) => past.event);
  const voided = sinceDraft.includes("basis_withdrawn");
  return {
    voided,
    onlyVoided: voided && !sinceDraft.some((type) => OTHER_CAUSES.includes(type)),
    touched: events.some((past) => BY_HAND.includes(past.event)),
  };
}

/** The earlier draft with its new signature, if nothing else about it has changed. That takes no model. */
export async function withNewSignature(db: Db, context: ReplyInContext) {
  const { reply, shop, revision: draft } = context;
  // A template is free to write again, and a fact taught meanwhile may complete a partial answer.
  if (!draft?.text || isBareRating(reply) || draft.flags.some(({ kind }) => kind === "no_data")) return undefined;
  const { kept, withdrawn } = await checkBasis(db, shop, { reply, draft });
  if (withdrawn.join() !== "signature") return undefined;

  const voice = voiceIn(shop, context.product);
  const text = signedAgain(draft.text, draft.basis.signature, voice);
  return {
    text,
    model: draft.model,
    flags: [
      ...draft.flags.filter(({ kind }) => kind !== "stop_word"),
      ...(unpublishable(text, messageOf(context)) ? [flag("format")] : []),
      ...stopWordsIn([buyerWords(reply), unsigned(text, voice)], voice.stopWords),
    ],
    basis: { ...kept, signature: signatureOf(text, voice), stopWords: stopWordsDigest(voice) },
    classification: reply.classification,
    cardGap: reply.cardGap,
  };
}
