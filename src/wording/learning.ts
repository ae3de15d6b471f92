import { compact } from "es-toolkit";
import type { Decided } from "../app/knowledge/learning/decide.ts";
import type { ProposalView } from "../app/knowledge/learning/proposal-views.ts";
import type { LearningState, Quote } from "../app/knowledge/learning/start.ts";
import { oneLine } from "../domain/text/shorten.ts";
import type { Messages } from "./messages.ts";
import { roubles, whole } from "./numbers.ts";

const NUMBERS_NAMED = 10;

export function quoteLines(t: Messages, { answers, useful, groups, left, price, budgetLeft }: Quote): string[] {
  const { quote } = t.learning;
  if (answers === 0) return [quote.noAnswers];
  const counted = quote.answers(whole(t, answers), whole(t, useful));
  if (groups === 0) return [counted, quote.nothingNew];
  return compact([
    counted,
    quote.groups(whole(t, groups)),
    left > 0 && quote.left(whole(t, left)),
    quote.price(roubles(t, price), roubles(t, budgetLeft)),
  ]);
}

export function runLines(t: Messages, run: NonNullable<LearningState["run"]>): string[] {
  const { learning } = t;
  const spent = roubles(t, run.spent);
  if (run.ending) return [learning.endings[run.ending], learning.result(whole(t, run.proposed), spent)];
  return compact([
    learning.running(spent, roubles(t, run.price)),
    run.tries > 0 && run.holder === null && learning.outage,
  ]);
}

export function proposalScope({ learning: { scope } }: Messages, { wide, titles, productIds }: ProposalView): string {
  if (wide?.category) return scope.category(wide.category);
  if (wide) return wide.brand ? scope.brand(wide.brand) : scope.shop;
  const more = productIds.length - titles.length;
  return titles.map((title) => oneLine(title, 50)).join(", ") + (more > 0 ? scope.more(more) : "");
}

export const proposalTitle = (t: Messages, view: ProposalView) =>
  `${t.learning.kinds[view.kind]} · ${proposalScope(t, view)}`;

export function frequencyText(t: Messages, { origin, asked }: ProposalView): string {
  if (origin === "edits") return t.learning.added(whole(t, asked));
  return asked > 0 ? t.learning.asked(whole(t, asked)) : t.learning.underPraise;
}

/** Names the entries that an accepted proposal became. */
export function acceptedText({ learning, knowledge }: Messages, entryIds: readonly number[]): string {
  if (entryIds.length === 0) return learning.accepted.known;
  const numbers = entryIds.slice(0, NUMBERS_NAMED).map(knowledge.number).join(", ");
  const rest = entryIds.length > NUMBERS_NAMED ? learning.scope.more(entryIds.length - NUMBERS_NAMED) : "";
  return learning.accepted[entryIds.length === 1 ? "one" : "many"](numbers + rest);
}

/** Why a decision changed nothing, or undefined when it took effect. */
export function whyNotDecided({ learning }: Messages, outcome: Decided): string | undefined {
  if (outcome.refused !== "fault") return outcome.refused && learning.refusals[outcome.refused];
  if (outcome.fault === "length") return learning.length(outcome.most);
  return learning.forbidden("quote" in outcome ? oneLine(outcome.quote, 100) : "");
}
