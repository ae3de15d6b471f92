// Writes a chat's next revision. Nothing here changes the chat.

import { type NewCaseRevision, reissuedCase, withoutText } from "../../db/queries/apply-case-event.ts";
import { modelBasis } from "../../db/queries/basis.ts";
import type { CaseInContext } from "../../db/queries/cases.ts";
import type { CaseRevision } from "../../db/schema/cases.ts";
import { asClassified } from "../../domain/chats/context.ts";
import { maskingOf } from "../../domain/prompts/masked.ts";
import { type Basis, rewrittenBasis } from "../../domain/replies/basis.ts";
import type { Classification } from "../../domain/replies/classification.ts";
import { flag, lastingFlags } from "../../domain/replies/draft.ts";
import type { Flag } from "../../domain/replies/reasons.ts";
import { triage } from "../../domain/triage/triage.ts";
import { unsigned } from "../../domain/voice/signature.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { Route } from "../../models/gateway.ts";
import type { App } from "../app.ts";
import { noteClashes } from "../knowledge/facts/clashes.ts";
import { type Composed, Composer } from "../replies/drafting/compose.ts";
import { waitForModels } from "../replies/drafting/waits.ts";
import { needsNoPerson } from "./automatic.ts";
import { caseRoute, chatSources } from "./chat-sources.ts";
import type { Conversation } from "./follow-thread.ts";

export interface Written {
  revision: NewCaseRevision;
  classification: Classification | null;
  /** It may go out with no person, if the shop and the thread allow that. */
  automatic?: boolean;
  /** Set when models are down, and a try after so many seconds may do better. */
  waitSeconds?: number;
}

function basisOf({ shop, product }: CaseInContext, { text, entries }: Composed, returnWording: boolean): Basis {
  if (text === null) return {};
  return modelBasis(text, voiceIn(shop, product), { ...entries, card: product?.version, returnWording });
}

/** A person's unsent text is offered again, with the flags of the thread as it is now. Without one, there is no text. */
export function inPlaceOfDraft(unsent: CaseRevision | undefined, flags: Flag[], readUpTo: number): NewCaseRevision {
  if (!unsent) return withoutText(flags, readUpTo);
  const lasting = lastingFlags(unsent.flags);
  const warnings = unsent.flags.filter((one) => !lasting.includes(one) && one.kind !== "chat");
  return { ...reissuedCase(unsent, [flag("thread_moved"), ...flags, ...warnings]), readUpTo };
}

/** No model reads a dispute. */
export async function forDispute(app: App, found: CaseInContext, talk: Conversation, unsent?: CaseRevision) {
  const { message } = await chatSources(app.db, found, talk);
  const revision = inPlaceOfDraft(unsent, [flag("dispute"), ...triage(message)], talk.readUpTo);
  return { revision, classification: null };
}

/** The new messages are still read, since they may be urgent. */
export async function keepText(app: App, found: CaseInContext, talk: Conversation, unsent: CaseRevision) {
  const { message, voice } = await chatSources(app.db, found, talk);
  const { flags, classification } = await new Composer(message, { route: await caseRoute(app, found), voice }).assess();
  return { revision: inPlaceOfDraft(unsent, lastingFlags(flags), talk.readUpTo), classification };
}

export async function writeDraft(app: App, found: CaseInContext, talk: Conversation): Promise<Written> {
  const { entry, shop, product } = found;
  const { message, ...sources } = await chatSources(app.db, found, talk);
  const composed = await new Composer(message, { ...sources, route: await caseRoute(app, found) }).draft(entry.id);
  await noteClashes(app.db, shop.id, composed.clashes, message.product);

  const { text, model, classification } = composed;
  const read = asClassified(message, classification);
  const isQuestion = read.kind === "question";
  const staleCard = isQuestion && text !== null && entry.productId !== null && !hasFreshCard(found);
  const flags = [...composed.flags, ...(staleCard ? [flag("stale_card")] : [])];
  const basis = basisOf(found, composed, !isQuestion);
  return {
    revision: { text, flags, source: "model", model, basis, readUpTo: talk.readUpTo },
    classification,
    automatic: product !== null && needsNoPerson(read, { ...composed, flags }),
    waitSeconds: waitForModels(app, entry, composed),
  };
}

/** The card has been read since this round of drafting began. */
export const hasFreshCard = ({ entry, product }: CaseInContext) =>
  product !== null && product.fetchedAt >= entry.stateSince;

const keptFlags = ({ flags }: CaseRevision) => flags.filter(({ kind }) => kind !== "rewrite_failed");

export const failedRewrite = (earlier: CaseRevision) =>
  reissuedCase(earlier, [flag("rewrite_failed"), ...keptFlags(earlier)]);

/** A person is waiting, so a failed rewrite comes back at once with the text as it was. */
export async function rewrite(app: App, found: CaseInContext, talk: Conversation, earlier: CaseRevision) {
  const { classification, instruction, shopId } = found.entry;
  const { message, ...sources } = await chatSources(app.db, found, talk);
  const { fromPerson, readUpTo } = earlier;
  const text = unsigned(earlier.text ?? "", sources.voice);
  const paid = await caseRoute(app, found);
  // Even a model's earlier text may have words from a person's wish.
  const masked = maskingOf([text, instruction ?? ""]);
  const route: Route = (prompt) => paid(masked(prompt));
  const vouched = fromPerson ? [{ question: "", answer: text }] : [];
  const lasting = lastingFlags(earlier.flags);
  const composer = new Composer(asClassified(message, classification), { ...sources, route, vouched });
  const written = await composer.rewrite(text, instruction ?? "", classification, lasting);
  await noteClashes(app.db, shopId, written.clashes, message.product);
  if (written.text === null) return { revision: failedRewrite(earlier), classification };

  const basis = rewrittenBasis(earlier.basis, basisOf(found, written, true));
  const flags = [...lasting, ...written.flags];
  const revision = { text: written.text, source: "model", model: written.model, fromPerson, flags, basis } as const;
  return { revision: { ...revision, readUpTo }, classification };
}
