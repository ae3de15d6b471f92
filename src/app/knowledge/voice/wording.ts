import { and, eq, gt } from "drizzle-orm";
import { differenceBy, omit, uniqBy } from "es-toolkit";
import { inSeconds } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { wordingPreviews } from "../../../db/schema/voice.ts";
import type { Finding } from "../../../domain/replies/reasons.ts";
import { fold } from "../../../domain/text/fold.ts";
import { DAY } from "../../../domain/time.ts";
import { checkReturnWording, checkSignature, checkTemplate } from "../../../domain/voice/check-wording.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { readStopWords } from "../../../domain/voice/stop-words.ts";
import { readWordings } from "../../../domain/voice/templates.ts";
import {
  PLAIN_VOICE,
  type TextSetting,
  VOICE_LIMITS,
  voiceIn,
  type WordingChange,
  withWording,
} from "../../../domain/voice/voice.ts";
import type { App } from "../../app.ts";
import { OUTDATED } from "../../seen.ts";
import { seenTemplates, seenText, seenWording } from "./seen.ts";
import { type Changed, changeSettings } from "./settings.ts";

// What a seller types for a shop's voice. A refusal changes nothing.

export type WordingRefusal =
  | { refused: "no_words" | "many_templates" | "many_stop_words" }
  | { refused: "length"; text: string; most: number }
  | { refused: "rules"; findings: Finding[] }
  | { refused: "not_listed"; words: string[] };

export type Saved = Promise<WordingRefusal | Changed | undefined>;

/** A wording that has passed its checks, and waits for a tap. */
export interface WordingPreview {
  id: number;
  change: WordingChange;
}

export type Previewed = Promise<WordingRefusal | WordingPreview>;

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

const previewsOf = (by: Person, shop: Shop) =>
  and(eq(wordingPreviews.shopId, shop.id), eq(wordingPreviews.personId, by.id));

/** It replaces the person's earlier preview for this shop, whose button then saves nothing. */
function preview({ db }: App, by: Person, shop: Shop, change: WordingChange): Promise<WordingPreview> {
  return db.transaction(async (tx) => {
    await tx.delete(wordingPreviews).where(previewsOf(by, shop));
    const [saved] = await tx.insert(wordingPreviews).values({ shopId: shop.id, personId: by.id, change }).returning();
    if (!saved) throw new TypeError("The insert returned no row");
    return saved;
  });
}

export async function previewText(app: App, by: Person, shop: Shop, setting: TextSetting, text: string): Previewed {
  const refusal = refusalOf([text], VOICE_LIMITS[setting], () => CHECKS[setting](text, shop));
  return refusal ?? preview(app, by, shop, { setting, text });
}

export async function previewTemplates(app: App, by: Person, shop: Shop, stars: number, typed: string): Previewed {
  const wordings = readWordings(typed).map((wording) => unsigned(wording, voiceIn(shop)));
  if (wordings.length > VOICE_LIMITS.templatesPerRating) return { refused: "many_templates" };
  return (
    refusalOf(wordings, VOICE_LIMITS.template, (wording) => checkTemplate(wording, stars, shop.marketplace)) ??
    preview(app, by, shop, { setting: "templates", stars, wordings })
  );
}

/** Saves or drops what a preview showed. Undefined when it was settled or replaced, or is over a day old. */
export async function settlePreview(app: App, by: Person, shop: Shop, previewId: number, save: boolean, seen: string) {
  const open = and(
    previewsOf(by, shop),
    eq(wordingPreviews.id, previewId),
    gt(wordingPreviews.createdAt, inSeconds(-DAY)),
  );
  let change: WordingChange | undefined;
  const changed = await changeSettings(app, shop.id, by, async (voice, tx, now) => {
    const [shown] = await tx.delete(wordingPreviews).where(open).returning();
    change = shown?.change;
    if (!change || !save) return {};
    return seenWording(now, change) === seen ? withWording(voice, change) : OUTDATED;
  });
  return change && changed && { change, changed };
}

export function resetText(app: App, by: Person, shop: Shop, setting: TextSetting | "stopWords", seen: string) {
  return changeSettings(app, shop.id, by, (_, __, now) =>
    seenText(now, setting) === seen ? { [setting]: PLAIN_VOICE[setting] } : OUTDATED,
  );
}

export function resetTemplates(app: App, by: Person, shop: Shop, stars: number, seen: string) {
  return changeSettings(app, shop.id, by, ({ templates }, _, now) =>
    seenTemplates(now, stars) === seen ? { templates: omit(templates, [stars]) } : OUTDATED,
  );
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
