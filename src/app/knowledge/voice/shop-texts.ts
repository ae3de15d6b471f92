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
import type { Caller } from "../../access/caller.ts";
import { shopMutation } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { OUTDATED } from "../../seen.ts";
import { seenTemplates, seenText, seenWording } from "./seen.ts";
import { type Changed, changeSettings } from "./settings.ts";

// What a seller types for a shop's voice. A refusal changes nothing.

export type WordingRefusal =
  | { refused: "no_words" | "many_templates" | "many_stop_words" | "many_brands" | "unknown_brand" }
  | { refused: "length"; text: string; most: number }
  | { refused: "rules"; findings: Finding[] }
  | { refused: "not_listed"; words: string[] };

export type Saved = Promise<WordingRefusal | Changed>;

/** A wording that has passed its checks, and waits for a tap. */
export interface WordingPreview {
  id: number;
  change: WordingChange;
}

export type Previewed = Promise<WordingRefusal | WordingPreview>;

export function refusalOf(texts: string[], most: number, check: (text: string) => Finding[] = () => []) {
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
export async function preview(
  { db }: App,
  { member }: Caller,
  shop: Shop,
  change: WordingChange,
): Promise<WordingPreview> {
  await db.delete(wordingPreviews).where(previewsOf(member, shop));
  const [saved] = await db.insert(wordingPreviews).values({ shopId: shop.id, personId: member.id, change }).returning();
  if (!saved) throw new TypeError("The insert returned no row");
  return saved;
}

export const previewText = shopMutation(
  "manage",
  async (app, by, shop, setting: TextSetting, text: string): Previewed => {
    const refusal = refusalOf([text], VOICE_LIMITS[setting], () => CHECKS[setting](text, shop));
    return refusal ?? preview(app, by, shop, { setting, text });
  },
);

export const previewTemplates = shopMutation(
  "manage",
  async (app, by, shop, stars: number, typed: string): Previewed => {
    const wordings = readWordings(typed).map((wording) => unsigned(wording, voiceIn(shop)));
    if (wordings.length > VOICE_LIMITS.templatesPerRating) return { refused: "many_templates" };
    return (
      refusalOf(wordings, VOICE_LIMITS.template, (wording) => checkTemplate(wording, stars, shop.marketplace)) ??
      preview(app, by, shop, { setting: "templates", stars, wordings })
    );
  },
);

/** Saves or drops what a preview showed. Undefined when it was settled or replaced, or is over a day old. */
export const settlePreview = shopMutation(
  "manage",
  async (app, by, shop, previewId: number, save: boolean, seen: string) => {
    const open = and(
      previewsOf(by.member, shop),
      eq(wordingPreviews.id, previewId),
      gt(wordingPreviews.createdAt, inSeconds(-DAY)),
    );
    const [shown] = await app.db.delete(wordingPreviews).where(open).returning();
    if (!shown) return undefined;
    const { change } = shown;
    const changed = await changeSettings(app, by, shop, (voice) => {
      if (!save) return {};
      const worded = withWording(voice, change);
      // Other brands may have taken the last place since the preview.
      return seenWording(shop, change) === seen && worded.brands.length <= VOICE_LIMITS.brands ? worded : OUTDATED;
    });
    return { change, changed };
  },
);

export const resetText = shopMutation("manage", (app, by, shop, setting: TextSetting | "stopWords", seen: string) =>
  changeSettings(app, by, shop, () =>
    seenText(shop, setting) === seen ? { [setting]: PLAIN_VOICE[setting] } : OUTDATED,
  ),
);

export const resetTemplates = shopMutation("manage", (app, by, shop, stars: number, seen: string) =>
  changeSettings(app, by, shop, ({ templates }) =>
    seenTemplates(shop, stars) === seen ? { templates: omit(templates, [stars]) } : OUTDATED,
  ),
);

const spelling = (word: string) => fold(word).text;

export const addStopWords = shopMutation("manage", async (app, by, shop, typed: string): Saved => {
  const words = readStopWords(typed);
  const refusal = refusalOf(words, VOICE_LIMITS.stopWord);
  if (refusal) return refusal;
  const stopWords = uniqBy([...voiceIn(shop).stopWords, ...words], spelling);
  if (stopWords.length > VOICE_LIMITS.stopWords) return { refused: "many_stop_words" };
  return changeSettings(app, by, shop, () => ({ stopWords }));
});

export const removeStopWords = shopMutation("manage", async (app, by, shop, typed: string): Saved => {
  const words = readStopWords(typed);
  if (words.length === 0) return { refused: "no_words" };
  const unknown = differenceBy(words, voiceIn(shop).stopWords, spelling);
  if (unknown.length > 0) return { refused: "not_listed", words: unknown };
  return changeSettings(app, by, shop, ({ stopWords }) => ({ stopWords: differenceBy(stopWords, words, spelling) }));
});
