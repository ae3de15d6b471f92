import type { MessageKind } from "../marketplace.ts";
import type { Finder, Hit } from "./finders.ts";
import type { Passage } from "./passage.ts";

/** A reason why a found phrase means no trouble after all. */
export type Exception = (hit: Hit, passage: Passage) => boolean;

export interface Rule {
  name: string;
  /** By default a rule reads reviews and questions alike. */
  only?: MessageKind;
  finds: Finder;
  unless?: Exception[];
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
  return rule.finds(passage).find((hit) => !rule.unless?.some((applies) => applies(hit, passage)));
}
