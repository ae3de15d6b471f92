import { differenceBy, escapeRegExp, memoize, uniqBy } from "es-toolkit";
import { checkReply, type ReplyUnderCheck } from "../gates/check-reply.ts";
import { unpublishable } from "../replies/draft.ts";
import type { Finding, FindingKind } from "../replies/reasons.ts";
import { fold } from "../text/fold.ts";
import { brandSignatures, type VoiceSettings } from "./voice.ts";

type Signatures = Pick<VoiceSettings, "signature" | "formerSignatures" | "brands">;

const GAP = "[^\\p{L}\\d]";
export const OWN_SIGN_OFF =
  /(?:^|[.!?\n])\s*с (?:уважением|любовью|заботой|наилучшими пожеланиями),[^.!?]{1,80}[.!]?\s*$/u;

/** Finds a signature as the last sentence or line, however it was retyped: in any case, spacing and punctuation. */
const endingIn = memoize((signature: string): RegExp => {
  const { text } = fold(signature);
  const words = text.match(/[\p{L}\d]+/gu)?.join(`${GAP}+`) ?? escapeRegExp(text);
  const lead = escapeRegExp(/^[^\p{L}\d]*(?=[\p{L}\d])/u.exec(text)?.[0] ?? "");
  return new RegExp(`(?<=[.!?)\\n\\p{Extended_Pictographic}] {0,3})(?:${lead})?${words}${GAP}*$`, "u");
});

const knownIn = (voice: Signatures) =>
  [voice.signature, ...voice.formerSignatures, ...brandSignatures(voice)].filter(Boolean);

function without(text: string, signatures: readonly string[]): string {
  if (signatures.length === 0) return text;
  const folded = fold(text);
  const start = Math.min(
    ...signatures.map((one) => endingIn(one).exec(folded.text)?.index ?? Number.POSITIVE_INFINITY),
  );
  return Number.isFinite(start) ? without(folded.quote(0, start), signatures) : text;
}

/** A reply without a signature of the shop or of any of its brands, present or former. */
export function unsigned(text: string, voice: Signatures): string {
  return without(text, knownIn(voice));
}

/** A reply that ends in the shop's signature, once. */
export function signed(text: string, voice: Signatures): string {
  return [unsigned(text, voice), voice.signature].filter(Boolean).join("\n");
}

/** A reply that was signed with `former`, signed as the shop signs now. */
export function signedAgain(text: string, former: string | undefined, voice: Signatures): string {
  return signed(former && text.endsWith(former) ? text.slice(0, -former.length).trimEnd() : text, voice);
}

/** As `signed`, for a person's text, which is left alone if they have signed it in a way of their own. */
export function signedUnlessOwn(text: string, voice: Signatures): string {
  if (voice.signature && !OWN_SIGN_OFF.test(fold(unsigned(text, voice)).text)) return signed(text, voice);
  // It may have been copied from a reply to another brand's buyer.
  const foreign = brandSignatures(voice).length > 0 ? knownIn(voice).filter((one) => one !== voice.signature) : [];
  return without(text, foreign);
}

/**
 * Findings from a comparison with the card, which never has the shop's name. A signature is checked for them only when
 * it is saved.
 */
const GROUNDING: readonly FindingKind[] = ["false_claim", "contradiction", "missing_marker"];

const kindOf = ({ kind }: Finding) => kind;

/** Runs the rule gates on a final text, and also without its signature, which must not supply what the rest lacks. */
export function checkSigned(input: ReplyUnderCheck, voice: Signatures): Finding[] {
  const body = unsigned(input.reply, voice);
  const findings = checkReply({ ...input, reply: body });
  if (body === input.reply) return findings;
  const whole = checkReply(input).filter(({ kind }) => !GROUNDING.includes(kind));
  if (unpublishable(input.reply, input.message) === "length") whole.push({ kind: "format", quote: "" });
  return [...findings, ...differenceBy(uniqBy(whole, kindOf), findings, kindOf)];
}
