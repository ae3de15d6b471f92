import type { Fact } from "../facts/fact.ts";
import { isQuotedFrom } from "../replies/quotes.ts";
import type { Mode } from "../shops.ts";

export const STARS = [5, 4, 3, 2, 1] as const;

export const TONES = ["neutral", "warm", "formal", "brief"] as const;
export type Tone = (typeof TONES)[number];

export const TEXT_SETTINGS = ["signature", "instructions", "returnWording"] as const;
export type TextSetting = (typeof TEXT_SETTINGS)[number];

/** Lengths in characters. Together they keep prompts cheap, and every preview within one Telegram message. */
export const VOICE_LIMITS = {
  signature: 100,
  instructions: 500,
  returnWording: 250,
  template: 300,
  templatesPerRating: 10,
  stopWord: 30,
  stopWords: 100,
  productRules: 500,
};

export interface TemplateApproval {
  /** A digest of the wordings that the person was shown. */
  wording: string;
  by: { id: number; name: string };
  at: string;
}

/** What a seller has chosen for a shop. Absent text is the empty string, and records are keyed by stars. */
export interface VoiceSettings {
  signature: string;
  /** Drafts and published replies may still end in these, so they must still be recognised as signatures. */
  formerSignatures: string[];
  tone: Tone;
  instructions: string;
  returnWording: string;
  stopWords: string[];
  templates: Partial<Record<number, string[]>>;
  approvals: Partial<Record<number, TemplateApproval>>;
  ratingModes: Partial<Record<number, Mode>>;
}

/** New words for a text setting, or for the templates of a rating. */
export type WordingChange =
  { setting: TextSetting; text: string } | { setting: "templates"; stars: number; wordings: string[] };

export function withWording<Settings extends VoiceSettings>(voice: Settings, change: WordingChange): Settings {
  if (change.setting !== "templates") return { ...voice, [change.setting]: change.text };
  return { ...voice, templates: { ...voice.templates, [change.stars]: change.wordings } };
}

export interface StyleExample {
  text: string;
  rating: number | null;
}

export interface Voice extends VoiceSettings {
  /** Replies that the seller wrote, newest first. They are examples of style, and never evidence. */
  examples: readonly StyleExample[];
}

export const PLAIN_VOICE: Voice = {
  signature: "",
  formerSignatures: [],
  tone: "neutral",
  instructions: "",
  returnWording: "",
  stopWords: [],
  templates: {},
  approvals: {},
  ratingModes: {},
  examples: [],
};

/** Treats the return wording as a fact, grounding its number of days, only if the reply quotes it verbatim. */
export function returnFacts(reply: string, { returnWording }: VoiceSettings): Fact[] {
  return isQuotedFrom(returnWording, reply) ? [{ question: "", answer: returnWording }] : [];
}

/** A shop stores only what its seller has changed. This is its voice without the examples, which take a query. */
export function voiceIn(shop: { voice: Partial<VoiceSettings> }): Voice {
  return { ...PLAIN_VOICE, ...shop.voice };
}
