import { differenceBy, omit, uniq, uniqBy } from "es-toolkit";
import type { Person } from "../../db/queries/apply-event.ts";
import type { Shop } from "../../db/schema/shops.ts";
import type { Finding } from "../../domain/replies/reasons.ts";
import { fold } from "../../domain/text/fold.ts";
import { checkReturnWording, checkSignature, checkTemplate } from "../../domain/voice/check-wording.ts";
import { unsigned } from "../../domain/voice/signature.ts";
import { readStopWords } from "../../domain/voice/stop-words.ts";
import { readWordings } from "../../domain/voice/templates.ts";
import { type TextSetting, VOICE_LIMITS, voiceIn } from "../../domain/voice/voice.ts";
import type { App } from "../app.ts";
import { type Changed, changeSettings } from "./settings.ts";

// What a seller types for a shop's voice. A refusal changes nothing.

export type WordingRefusal =
  | { refused: "no_words" | "many_templates" | "many_stop_words" }
  | { refused: "length"; text: string; most: number }
  | { refused: "rules"; findings: Finding[] }
  | { refused: "not_listed"; words: string[] };

export type Saved = Promise<WordingRefusal | Changed | undefined>;

const FORMER_SIGNATURES = 5;

function refusalOf(texts: string[], most: number, check: (text: string) => Finding[] = () => []) {
  const refusal = (found: WordingRefusal) => found;
  if (texts.length === 0 || !texts.every((text) => /[\p{L}\d]/u.test(text))) return refusal({ refused: "no_words" });
  const long = texts.find((text) => text.length > most);
  if (long) return refusal({ refused: "length", text: long, most });
  const findings = texts.flatMap(check);
  return findings.length > 0 ? refusal({ refused: "rules", findings }) : undefined;
}

const CHECKS: Record<TextSetting, (text: string, shop: Shop) => Finding[]> = {
  signature: checkSignature,
  returnWording: (text, shop) => checkReturnWording(text, shop.marketplace),
  // No buyer reads these, and whatever they lead a model to write meets the gates.
  instructions: () => [],
};

export async function saveText(app: App, by: Person, shop: Shop, setting: TextSetting, text: string): Saved {
  const refusal = refusalOf([text], VOICE_LIMITS[setting], () => CHECKS[setting](text, shop));
  return refusal ?? setText(app, by, shop, setting, text);
}

export function resetText(app: App, by: Person, shop: Shop, setting: TextSetting) {
  return setText(app, by, shop, setting, "");
}

function setText(app: App, by: Person, shop: Shop, setting: TextSetting, text: string) {
  return changeSettings(app, shop.id, by, ({ signature, formerSignatures }) => {
    if (setting !== "signature") return { [setting]: text };
    const former = uniq([signature, ...formerSignatures]).filter((one) => one && one !== text);
    return { signature: text, formerSignatures: former.slice(0, FORMER_SIGNATURES) };
  });
}

export async function saveTemplates(app: App, by: Person, shop: Shop, stars: number, typed: string): Saved {
  const wordings = readWordings(typed).map((wording) => unsigned(wording, voiceIn(shop)));
  if (wordings.length > VOICE_LIMITS.templatesPerRating) return { refused: "many_templates" };
  return (
    refusalOf(wordings, VOICE_LIMITS.template, (wording) => checkTemplate(wording, stars, shop.marketplace)) ??
    changeSettings(app, shop.id, by, ({ templates }) => ({ templates: { ...templates, [stars]: wordings } }))
  );
}

export function resetTemplates(app: App, by: Person, shop: Shop, stars: number) {
  return changeSettings(app, shop.id, by, ({ templates }) => ({ templates: omit(templates, [stars]) }));
}

const spelling = (word: string) => fold(word).text;

export async function addStopWords(app: App, by: Person, shop: Shop, typed: string): Saved {
  const words = readStopWords(typed);
  let refusal = refusalOf(words, VOICE_LIMITS.stopWord);
  if (refusal) return refusal;
  const changed = await changeSettings(app, shop.id, by, (voice) => {
    const stopWords = uniqBy([...voice.stopWords, ...words], spelling);
    if (stopWords.length > VOICE_LIMITS.stopWords) refusal = { refused: "many_stop_words" };
    return refusal ? {} : { stopWords };
  });
  return refusal ?? changed;
}

export async function removeStopWords(app: App, by: Person, shop: Shop, typed: string): Saved {
  const words = readStopWords(typed);
  if (words.length === 0) return { refused: "no_words" };
  const unknown = differenceBy(words, voiceIn(shop).stopWords, spelling);
  if (unknown.length > 0) return { refused: "not_listed", words: unknown };
  return changeSettings(app, shop.id, by, ({ stopWords }) => ({ stopWords: differenceBy(stopWords, words, spelling) }));
}
