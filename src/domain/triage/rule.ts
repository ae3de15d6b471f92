import type { MessageKind } from "../marketplace.ts";
import type { Passage } from "./passage.ts";
import type { Finder, Hit } from "./phrases.ts";

/** A reason why a found phrase means no trouble after all. */
export type Excuse = (hit: Hit, passage: Passage) => boolean;

export interface Rule {
  name: string;
  /** By default a rule reads reviews and questions alike. */
  only?: MessageKind;
  finds: Finder;
  unless?: Excuse[];
  /** A text that this rule must catch, and a similar one that no rule may. Tests run both. */
  catches: string;
  allows: string;
  /** The stars that both examples come with, where the rule depends on them. */
  exampleRating?: number;
  /** Likewise the product's name. */
  exampleProduct?: string;
}

export function firstHit(rule: Rule, passage: Passage): Hit | undefined {
  if (rule.only && rule.only !== passage.setting.kind) return undefined;
  return rule.finds(passage).find((hit) => !rule.unless?.some((excuses) => excuses(hit, passage)));
}
