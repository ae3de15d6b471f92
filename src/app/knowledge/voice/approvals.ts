import { createHash } from "node:crypto";
import { wordingsOf } from "../../../domain/voice/templates.ts";
import { STARS, type TemplateApproval, type VoiceSettings } from "../../../domain/voice/voice.ts";

/** Names exactly these words, in few enough bytes for a button. */
export function wordingDigest(voice: VoiceSettings, stars: number): string {
  return createHash("sha256")
    .update(JSON.stringify(wordingsOf(voice, stars)))
    .digest("hex")
    .slice(0, 16);
}

/** An approval holds for the words that were shown, so an upgrade that changes the standard ones voids it too. */
export function approvalOf(voice: VoiceSettings, stars: number): TemplateApproval | undefined {
  const approval = voice.approvals[stars];
  return approval?.wording === wordingDigest(voice, stars) ? approval : undefined;
}

export function countApproved(voice: VoiceSettings): number {
  return STARS.filter((stars) => approvalOf(voice, stars)).length;
}
