import { createHash } from "node:crypto";
import { intersection } from "es-toolkit";
import { wordingsOf } from "../../../domain/voice/templates.ts";
import { STARS, signaturesInUse, type TemplateApproval, type VoiceSettings } from "../../../domain/voice/voice.ts";
import { fingerprint } from "../../fingerprint.ts";

/** Names exactly these words, in few enough bytes for a button. */
function wordingDigest(voice: VoiceSettings, stars: number): string {
  return createHash("sha256")
    .update(JSON.stringify(wordingsOf(voice, stars)))
    .digest("hex")
    .slice(0, 16);
}

const digestsOf = (settings: VoiceSettings, stars: number) =>
  signaturesInUse(settings).map((signature) => wordingDigest({ ...settings, signature }, stars));

const approvedIn = ({ wording, otherWordings = [] }: TemplateApproval) => [wording, ...otherWordings];

/** Names a template under all of a shop's signatures, as its screen shows it. */
export function shownDigest(settings: VoiceSettings, stars: number): string {
  const digests = digestsOf(settings, stars);
  return digests.length > 1 ? fingerprint(digests, 16) : wordingDigest(settings, stars);
}

function approving([wording, ...others]: string[], { by, at }: Pick<TemplateApproval, "by" | "at">) {
  return wording ? { wording, ...(others.length > 0 && { otherWordings: others }), by, at } : undefined;
}

export const newApproval = (settings: VoiceSettings, stars: number, by: TemplateApproval["by"]) =>
  approving(digestsOf(settings, stars), { by, at: new Date().toISOString() });

/**
 * The approval for replies in this voice. It holds for the words that were shown, so an upgrade that changes the
 * standard ones voids it too, and one brand's new signature voids it for that brand alone.
 */
export function approvalOf(voice: VoiceSettings, stars: number): TemplateApproval | undefined {
  const approval = voice.approvals[stars];
  return approval && approvedIn(approval).includes(wordingDigest(voice, stars)) ? approval : undefined;
}

/** The approval, if it holds under every one of the shop's signatures. */
export function wholeApproval(settings: VoiceSettings, stars: number): TemplateApproval | undefined {
  const holds = (signature: string) => approvalOf({ ...settings, signature }, stars);
  return signaturesInUse(settings).every(holds) ? settings.approvals[stars] : undefined;
}

/** What is left of an approval without the words that are no longer in use. */
export function standingApproval(settings: VoiceSettings, stars: number): TemplateApproval | undefined {
  const approval = settings.approvals[stars];
  return approval && approving(intersection(approvedIn(approval), digestsOf(settings, stars)), approval);
}

/** Those that hold for only some brands count too, since replies go out by them. */
export function countApproved(settings: VoiceSettings): number {
  return STARS.filter((stars) => standingApproval(settings, stars)).length;
}
