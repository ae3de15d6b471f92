// Replies that show a setting as buyers would read it.

import { APOLOGY, STANDARD_RETURN } from "./check-wording.ts";
import { SAMPLE_BUYER } from "./samples.ts";
import { signed } from "./signature.ts";
import { signedTemplate } from "./templates.ts";
import type { VoiceSettings } from "./voice.ts";

export const signatureSample = (voice: VoiceSettings) => signedTemplate(voice, 5, SAMPLE_BUYER);
export const returnSample = (voice: VoiceSettings) =>
  signed(`${APOLOGY} ${voice.returnWording || STANDARD_RETURN}`, voice);
