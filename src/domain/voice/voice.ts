import { uniq } from "es-toolkit";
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
  brands: 20,
};

export interface TemplateApproval {
  /** A digest of the wordings that the person was shown. */
  wording: string;
  /** The digests of the same wordings under each further signature that was shown. */
  otherWordings?: string[];
  by: { id: number; name: string };
  at: string;
}

/** What a brand does not set is the shop's. An empty signature is none at all. */
export interface BrandVoice {
  name: string;
  signature?: string;
  tone?: Tone;
}

/** What a product's stored card says of it. */
export interface Branded {
  brand: string;
  category?: string;
  onSale?: boolean;
}

/** What a seller has chosen for a shop. Absent text is the empty string, and records are keyed by stars. */
export interface VoiceSettings {
  signature: string;
  /** Drafts and published replies may still end in these, so they must still be recognised as signatures. */
  formerSignatures: string[];
  tone: Tone;
  brands: BrandVoice[];
  instructions: string;
  returnWording: string;
  stopWords: string[];
  templates: Partial<Record<number, string[]>>;
  approvals: Partial<Record<number, TemplateApproval>>;
  ratingModes: Partial<Record<number, Mode>>;
}

/** New words for a text setting, for a brand's signature, or for the templates of a rating. */
export type WordingChange =
  | { setting: TextSetting; text: string }
  | { setting: "brandSignature"; brand: string; text: string }
  | { setting: "templates"; stars: number; wordings: string[] };

export function withWording<Settings extends VoiceSettings>(voice: Settings, change: WordingChange): Settings {
  if (change.setting === "brandSignature") return withBrand(voice, change.brand, { signature: change.text });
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
  brands: [],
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

/** Cards spell one brand in several ways. */
export const brandKey = (name: string) => name.toLowerCase().replaceAll("ё", "е");

export function brandVoice({ brands }: Pick<VoiceSettings, "brands">, name = ""): BrandVoice | undefined {
  return brands.find((brand) => brandKey(brand.name) === brandKey(name));
}

/** A part that is given as undefined goes back to the shop's, and a brand with no part of its own is not kept. */
export function withBrand<Settings extends VoiceSettings>(
  voice: Settings,
  name: string,
  parts: Omit<BrandVoice, "name">,
): Settings {
  const before = brandVoice(voice, name);
  const { signature, tone } = { ...before, ...parts };
  const own = { ...(signature !== undefined && { signature }), ...(tone && { tone }) };
  const others = voice.brands.filter((brand) => brand !== before);
  const brands = Object.keys(own).length > 0 ? [...others, { name, ...own }] : others;
  return { ...voice, brands: brands.toSorted((one, other) => one.name.localeCompare(other.name, "ru")) };
}

export const brandSignatures = ({ brands }: Pick<VoiceSettings, "brands">) =>
  brands.flatMap(({ signature }) => signature ?? []);

/** Every way in which a shop's replies can end, its own first. The empty one is no signature. */
export function signaturesInUse(settings: VoiceSettings): string[] {
  const ofBrands = brandSignatures(settings);
  return uniq([settings.signature, ...ofBrands, ...(ofBrands.length > 0 ? [""] : [])]);
}

export function voiceOfBrand<Settings extends VoiceSettings>(voice: Settings, name: string): Settings {
  const { signature = voice.signature, tone = voice.tone } = brandVoice(voice, name) ?? {};
  return { ...signingAs(voice, signature), tone };
}

/** The shop's own signature must still be recognised, to be taken off a text that was copied from another product. */
function signingAs<Settings extends VoiceSettings>(voice: Settings, signature: string): Settings {
  if (signature === voice.signature) return voice;
  return { ...voice, signature, formerSignatures: [voice.signature, ...voice.formerSignatures] };
}

/** A card that was never found, or was stored before brands were, has none of these. */
const tellsBrand = ({ brand, category, onSale }: Branded) => Boolean(brand || category || onSale);

/**
 * The voice of replies about a product, without the examples, which take a query. `product` is null while its card is
 * not known. Left out, this gives the shop's own settings, of which it stores only what its seller has changed.
 */
export function voiceIn(shop: { voice: Partial<VoiceSettings> }, product?: Branded | null): Voice {
  const voice = { ...PLAIN_VOICE, ...shop.voice };
  if (product === undefined) return voice;
  if (product && tellsBrand(product)) return voiceOfBrand(voice, product.brand);
  // The shop's signature may name one of its brands, and this product may be another's.
  return brandSignatures(voice).length > 0 ? signingAs(voice, "") : voice;
}
