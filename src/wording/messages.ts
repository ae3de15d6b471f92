import type { Outcome } from "../app/act.ts";
import type { Language } from "../domain/shops.ts";
import { en } from "./en/index.ts";
import { faultText } from "./entry-faults.ts";
import { ru } from "./ru/index.ts";

export type Messages = typeof ru;

export const MESSAGES: Record<Language, Messages> = { ru, en };

/** Why an act changed nothing, or undefined when it took effect. */
export function refusalText(t: Messages, outcome: Outcome): string | undefined {
  if (outcome.refused === "moved_on") {
    return t.refusals.movedOn([t.states[outcome.state], outcome.by].filter(Boolean).join(" · "));
  }
  if (outcome.refused === "fault") return faultText(t.knowledge, outcome.fault);
  if (outcome.refused === "twin") return t.knowledge.twin(outcome.factId);
  if (outcome.refused === "contradicts") return t.knowledge.bothCannotHold(outcome.factId);
  if (outcome.refused === "taken") return t.refusals.taken(outcome.by);
  if (outcome.refused === "length") return t.refusals.length(outcome.min, outcome.max);
  return outcome.refused && t.refusals[outcome.refused];
}
