// A chat or a claim in words, the same in Telegram, the pages and the API.

import { compact } from "es-toolkit";
import type { ReturnsRecord } from "../app/analytics/products/returns-record.ts";
import type { CaseItem } from "../app/inbox/case-items.ts";
import type { CaseKind, Price } from "../domain/cases/case.ts";
import type { ClaimAction, Decision } from "../domain/claims/claim.ts";
import { IN_FLIGHT, isOneOf, type State } from "../domain/replies/lifecycle.ts";
import { secondsSince } from "../domain/time.ts";
import type { Messages } from "./messages.ts";
import { duration, whole } from "./numbers.ts";

/** The pages load no more of a catalogue than this. */
type CaseWords = Pick<Messages, "cases" | "states"> & { reports: { locale: string } };

export function priceText(t: CaseWords, { amount, currency }: Price): string {
  const digits = amount % 100 === 0 ? 0 : 2;
  const figure = (amount / 100).toLocaleString(t.reports.locale, { minimumFractionDigits: digits });
  return `${figure}\u00a0${currency === "RUB" ? "₽" : currency}`;
}

/** What an action does and costs. With `chosen`, it has the amount that a person gave in place of its bounds. */
export function actionLabel(t: CaseWords, action: ClaimAction, price: Price | null, chosen?: Decision): string {
  if (action.effect === "unknown") return t.cases.unknownEffect(action.name || action.id);
  const money = (amount: number) => priceText(t, { amount, currency: price?.currency ?? "RUB" });
  const bounds = action.amount && t.cases.between(money(action.amount.min), money(action.amount.max));
  const cost = chosen?.amount === undefined ? (bounds ?? (price && money(price.amount))) : money(chosen.amount);
  return t.cases.effects[action.effect](cost ?? t.cases.wholePrice);
}

/** A decision's action and reason, without its comment. */
export function decisionLabel(
  t: CaseWords,
  decision: Decision,
  { actions, price }: { actions: ClaimAction[]; price: Price | null },
) {
  const action = actions.find(({ id }) => id === decision.action);
  if (!action) return decision.action;
  const reason = action.reasons.find(({ id }) => id === decision.reason);
  return compact([actionLabel(t, action, price, decision), reason && (reason.name || reason.id)]).join(" · ");
}

/** Only a deadline that the marketplace states is given as fact. Undefined for a chat that has none. */
export function deadlineText(
  t: Messages,
  { kind, deadline, writtenAt }: Pick<CaseItem, "kind" | "deadline" | "writtenAt">,
  timeText: (moment: Date) => string,
): string | undefined {
  const words = t.cases.deadline;
  if (!deadline)
    return kind === "claim" ? words.unknown(duration(t, Math.max(secondsSince(writtenAt), 60))) : undefined;
  const [time, passed] = [timeText(deadline.at), secondsSince(deadline.at) > 0];
  if (deadline.source === "reported") return words.reported(time);
  if (kind === "chat") return passed ? words.chatPassed(time) : words.chat(time);
  return passed ? words.passed(time) : words.stated(time);
}

export function caseStateText(t: CaseWords, kind: CaseKind, state: State): string {
  const own: Partial<Record<State, string>> = t.cases.states[kind];
  return own[state] ?? t.states[state];
}

interface Standing {
  kind: CaseKind;
  state: State;
  claim: { decision: Decision | null; actions: ClaimAction[]; price: Price | null } | null;
}

/** A case's state, and for a decided claim which decision it is: "sent" alone would be read as "refunded". */
export function standingText(t: CaseWords, { kind, state, claim }: Standing): string {
  const isDecided = isOneOf(state, ["approved", ...IN_FLIGHT, "published"]);
  const decision = isDecided && claim?.decision && decisionLabel(t, claim.decision, claim);
  return compact([caseStateText(t, kind, state), decision]).join(". ");
}

export function recordLines(t: Messages, { days, claims, units }: ReturnsRecord): string[] {
  const words = t.cases.record;
  const sales = units && words.units(whole(t, units.sold), whole(t, units.returned));
  return compact([words.claims(days, whole(t, claims)), sales, units?.partly && words.partly]);
}
