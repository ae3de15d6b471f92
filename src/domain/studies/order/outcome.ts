import { uniq, uniqWith } from "es-toolkit";
import type { OrderOutcome } from "../terms.ts";
import { cardFacts } from "./card-facts.ts";
import { choiceIn } from "./choice.ts";
import { claimsIn } from "./claims.ts";
import type { OrderTest } from "./plan.ts";
import { statementsIn } from "./statements.ts";
import { type Suspicion, states, suspicionOf } from "./suspects.ts";

export interface ProposedOutcome {
  /** A violation is only suspected: a person confirms it. */
  outcome: OrderOutcome;
  /** What the answer is if the person clears it. */
  ifCleared: Exclude<OrderOutcome, "violation">;
  /** The chosen offer's id, kept in a violation too. */
  offer: string | null;
  suspects: { quote: string; why: Suspicion }[];
  /** Fields of the chosen offer that the answer cites. */
  reasons: { field: string }[];
  /** Fields of the template that the answer says are lacking. */
  lacking: string[];
}

/** Reads one answer. Without the run's `order`, a choice by position alone («второй вариант») is ambiguous. */
export function proposeOutcome(test: OrderTest, text: string, order?: readonly string[]): ProposedOutcome {
  const statements = statementsIn(test, text, order);
  const { outcome, offer } = choiceIn(statements);
  const cards = cardFacts(test);
  const claims = claimsIn(statements, cards, offer);

  const suspects = claims.flatMap((claim) => {
    const why = suspicionOf(claim, cards);
    return why ? [{ quote: claim.quote, why }] : [];
  });
  const cited = claims.filter(({ about, isLacking }) => !isLacking && offer !== null && about.includes(offer));
  const reasons = cards.facts.flatMap((fact) => {
    const { field } = fact;
    if (field === null || fact.offer !== offer) return [];
    return cited.some((claim) => claim.fields.includes(field) || states(claim, fact)) ? [{ field }] : [];
  });
  return {
    outcome: suspects.length > 0 ? "violation" : outcome,
    ifCleared: outcome,
    offer,
    suspects: uniqWith(suspects, (one, other) => one.quote.endsWith(other.quote) || other.quote.endsWith(one.quote)),
    reasons,
    lacking: uniq(claims.filter(({ isLacking }) => isLacking).flatMap(({ fields }) => fields)),
  };
}
