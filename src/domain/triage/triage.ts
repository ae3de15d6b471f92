import { type BuyerMessage, buyerWords } from "../replies/buyer-message.ts";
import type { Flag, TriageReason } from "../replies/reasons.ts";
import { Passage } from "./passage.ts";
import { firstHit, type Rule } from "./rule.ts";
import { COMMAND_RULES } from "./rules/commands.ts";
import { DANGER_RULES } from "./rules/danger.ts";
import { FRAUD_RULES } from "./rules/fraud.ts";
import { ILLNESS_RULES } from "./rules/illness.ts";
import { INJECTION_RULES } from "./rules/injection.ts";
import { INJURY_RULES } from "./rules/injury.ts";
import { INSULT_RULES } from "./rules/insult.ts";
import { LEGAL_RULES } from "./rules/legal.ts";
import { MEDICAL_ADVICE_RULES } from "./rules/medical-advice.ts";
import { MEDICAL_CARE_RULES } from "./rules/medical-care.ts";
import { NEEDS_PERSON_RULES } from "./rules/needs-person.ts";
import { TRICKERY_RULES } from "./rules/trickery.ts";

const INSTRUCTIONS = [...INJECTION_RULES, ...COMMAND_RULES];

export const TRIAGE_RULES: readonly { kind: TriageReason | "needs_person"; rules: readonly Rule[] }[] = [
  { kind: "legal", rules: LEGAL_RULES },
  {
    kind: "health",
    rules: [...ILLNESS_RULES, ...INJURY_RULES, ...DANGER_RULES, ...MEDICAL_ADVICE_RULES, ...MEDICAL_CARE_RULES],
  },
  { kind: "insult", rules: INSULT_RULES },
  { kind: "fraud_accusation", rules: [...FRAUD_RULES, ...TRICKERY_RULES] },
  { kind: "injection", rules: INSTRUCTIONS },
  { kind: "needs_person", rules: NEEDS_PERSON_RULES },
];

/** Why a person must see this message, by rules alone: at most one flag per reason, quoting the buyer. */
export function triage(message: BuyerMessage): Flag[] {
  const said = new Passage(buyerWords(message), message);
  const name = new Passage(message.buyerName, message);
  return TRIAGE_RULES.flatMap(({ kind, rules }) => {
    // A nickname such as «Злой Юрист» reports nothing, but the name field can carry an instruction like any other.
    const quote = evidence(rules, said) ?? (kind === "injection" ? evidence(rules, name) : undefined);
    return quote === undefined ? [] : { kind, quote };
  });
}

/** The words of any text that read as an instruction to a model. */
export function injectionIn(text: string): string | undefined {
  return evidence(INSTRUCTIONS, new Passage(text, { kind: "review", rating: null, product: "" }));
}

function evidence(rules: readonly Rule[], passage: Passage): string | undefined {
  if (passage.words.length === 0) return undefined;
  for (const rule of rules) {
    const hit = firstHit(rule, passage);
    if (hit) return passage.quote(hit);
  }
  return undefined;
}
