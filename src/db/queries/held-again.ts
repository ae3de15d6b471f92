// The revision that goes back to a person when a setting or a fact changes under it, for a reply and a chat alike.
import type { Basis } from "../../domain/replies/basis.ts";
import { flag } from "../../domain/replies/draft.ts";
import { type Flag, MODE_REASONS } from "../../domain/replies/reasons.ts";
import { signedAgain, unsigned } from "../../domain/voice/signature.ts";
import { stopWordsIn } from "../../domain/voice/stop-words.ts";
import type { Voice } from "../../domain/voice/voice.ts";
import type { Db } from "../database.ts";
import type { Revision } from "../schema/replies.ts";
import type { Shop } from "../schema/shops.ts";
import { type NewRevision, reissued } from "./apply-event.ts";
import { checkBasis, type Resting, signatureOf, stopWordsDigest } from "./basis.ts";

type Draft = Required<NewRevision>;

export interface Voided {
  /** Sent back to be written again. */
  redrafted: number;
  /** Were approved, and now wait for a person. */
  recalled: number;
}

/** The flags of a draft that waits for these reasons too. It no longer waits only because of a mode. */
export function withReasons({ flags }: Pick<Revision, "flags">, reasons: Flag[]): Flag[] {
  const isRepeated = ({ kind, quote }: Flag) => reasons.some((other) => other.kind === kind && other.quote === quote);
  const isMode = ({ kind }: Flag) => MODE_REASONS.includes(kind) || kind === "chat";
  return [...reasons, ...flags.filter((found) => !isMode(found) && !isRepeated(found))];
}

/** A model may have put what was withdrawn into its rewording, so the person's own words come back in its place. */
export const isReworded = ({ source }: Draft, withdrawn: readonly (keyof Basis)[]) =>
  source !== "person" && withdrawn.some((part) => part !== "signature");

/** The words that a person typed, signed as their product's replies are now, with a warning of what has changed. */
export async function personsText(
  tx: Db,
  shop: Shop,
  reply: Resting["reply"],
  typed: Draft,
  reworded: boolean,
): Promise<NewRevision> {
  const { kept, withdrawn, voice } = await checkBasis(tx, shop, { reply, draft: typed });
  const reasons = [
    ...(reworded ? [flag("redrafted")] : []),
    ...(withdrawn.some((part) => part !== "signature") ? [flag("outdated")] : []),
    ...(withdrawn.includes("signature") ? [flag("signature_changed")] : []),
  ];
  const revision = { ...reissued(typed, withReasons(typed, reasons)), basis: kept };
  if (!withdrawn.includes("signature")) return revision;
  const text = signedAgain(typed.text ?? "", typed.basis.signature, voice);
  return { ...revision, text, basis: { ...kept, signature: signatureOf(text, voice) } };
}

/** The stop words that were added after this draft was checked, and that a person has yet to see in it. */
export async function newStopWords(voice: Voice, draft: Draft, buyerText: string, isTapped: () => Promise<boolean>) {
  if (draft.text === null || draft.source === "person" || draft.basis.stopWords === stopWordsDigest(voice)) return [];
  const text = unsigned(draft.text, voice);
  const isShown = ({ quote }: Flag) => draft.flags.some((other) => other.kind === "stop_word" && other.quote === quote);
  const inReply = stopWordsIn([text], voice.stopWords).filter((found) => !isShown(found));
  const inMessage = stopWordsIn([buyerText], voice.stopWords).filter((found) => !isShown(found));
  if (inReply.length > 0 || inMessage.length === 0) return inReply;
  // A stop word in the buyer's message asks only that a person decide, and a tap is that decision.
  return (await isTapped()) ? [] : inMessage;
}

export function withStopWords(voice: Voice, draft: Draft, stopWords: Flag[]): NewRevision {
  const basis = { ...draft.basis, stopWords: stopWordsDigest(voice) };
  return { ...reissued(draft, withReasons(draft, stopWords)), basis };
}
