import { compact } from "es-toolkit";
import type { WordingRefusal } from "../app/knowledge/voice/shop-texts.ts";
import type { Trust } from "../app/knowledge/voice/trust.ts";
import type { SampleRefusal } from "../app/replies/drafting/voice-samples.ts";
import { oneLine } from "../domain/text/shorten.ts";
import type { Messages } from "./messages.ts";
import { reasonLine } from "./reasons.ts";

const MOST_FINDINGS = 8;

export function whyRefused(t: Messages, refusal: WordingRefusal): string[] {
  const { voice } = t;
  switch (refusal.refused) {
    case "rules":
      return [voice.broken, ...refusal.findings.slice(0, MOST_FINDINGS).map((found) => reasonLine(t, found))];
    case "length":
      return [voice.tooLong(refusal.text.length, refusal.most), `«${oneLine(refusal.text, 60)}»`];
    case "not_listed":
      return [voice.stopWords.notListed(oneLine(refusal.words.join(", "), 200))];
    case "no_words":
      return [voice.noWords];
    case "many_templates":
      return [voice.template.tooMany];
    case "many_brands":
      return [voice.brand.tooMany];
    case "unknown_brand":
      return [voice.brand.unknown];
    case "many_stop_words":
      return [voice.stopWords.tooMany];
  }
}

/** A signature that is refused for this alone may be the shop's own name. */
export const onlyClaims = (refusal: WordingRefusal) =>
  "findings" in refusal && refusal.findings.every(({ kind }) => kind === "false_claim");

/** A refused template with brackets most likely has the buyer's name written wrongly. */
export const hasPlaceholder = (text: string) => /[{[]/.test(text);

export function whyNoSamples({ voice: { sample } }: Messages, refusal: SampleRefusal): string {
  return refusal.refused === "too_often" ? sample.too_often(refusal.minutes) : sample[refusal.refused];
}

/** What people did with a shop's clean drafts. */
export function trustLines({ voice: { trust: t } }: Messages, trust: Trust): string[] {
  const { all } = trust;
  if (all.total === 0) return [t.none];
  const part = (kind: "praise" | "rest") =>
    trust[kind].total > 0 && `• ${t[kind]}: ${t.part(trust[kind].unchanged, trust[kind].total)}`;
  return compact([
    // Rounded down, so that 100% means all.
    t.share(Math.floor((100 * all.unchanged) / all.total), all.unchanged, all.total),
    part("praise"),
    part("rest"),
    t.others(all.edited, all.rewritten, all.skipped),
  ]);
}
