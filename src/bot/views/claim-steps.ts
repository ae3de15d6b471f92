// The messages between a tap on a claim's action and its decision. Each is a new one, and none has a way forward in its
// bottom row. The confirmation's button is in that row, so the second half of a double tap can't land on it.

import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { z } from "zod";
import type { CaseAct } from "../../app/act.ts";
import type { CaseItem } from "../../app/inbox/case-items.ts";
import { hasContacts } from "../../domain/buyers/contacts.ts";
import type { Price } from "../../domain/cases/case.ts";
import type { ClaimAction, Decision } from "../../domain/claims/claim.ts";
import { LONGEST_DRAFT } from "../../domain/replies/draft.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { decisionLabel } from "../../wording/cases.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, seenPart, wholeNumber } from "../actions.ts";
import { keyboard, lines, MOST_BUTTONS, type Screen } from "../screen.ts";
import { seenDecision } from "../store/claim-confirmations.ts";
import { caseHeading, decisionText } from "./case-card-text.ts";
import { onDraftCard } from "./draft-card-buttons.ts";

/** What a person has chosen so far. The action counts from 0. The reason counts from 1, and 0 is none, as is an amount of 0. */
export interface Choice extends CaseAct {
  action: number;
  reason: number;
  amount: number;
}

/** A choice with the terms that it is made among. */
export interface Step {
  choice: Choice;
  item: CaseItem;
  action: ClaimAction;
  price: Price | null;
  suggestedComment: string | null;
}

const n = wholeNumber;
/** A whole `Choice`, and which comment goes with it. */
export const CLAIM_STEP = defineButton(onDraftCard("claimStep"), n, n, n, n, n, z.enum(["ask", "none", "model"]));
export const CONFIRM = defineButton(onDraftCard("claimYes"), n, n, seenPart);
export const CANCEL = defineButton(onDraftCard("claimNo"), n);

const REASONS_ROOM = 3200;

function stepButton(
  label: string,
  { caseId, revision, action, reason, amount }: Choice,
  comment: "ask" | "none" | "model",
) {
  return CLAIM_STEP.labelled(label, caseId, revision, action, reason, amount, comment);
}

export function decisionOf({ choice, action }: Step, comment = ""): Decision {
  return {
    action: action.id,
    reason: action.reasons[choice.reason - 1]?.id,
    amount: choice.amount || undefined,
    comment,
  };
}

/** A person confirms only what they can read whole. */
export const commentLength = ({ min, max }: { min: number; max: number }) => ({
  min: Math.max(min, 1),
  max: Math.min(max, LONGEST_DRAFT),
});

/** The model's comment, if this action can take it. */
export function suggestionOf({ action, suggestedComment: text }: Step): string | undefined {
  const bounds = action.comment && commentLength(action.comment);
  return text && bounds && text.length >= bounds.min && text.length <= bounds.max ? text : undefined;
}

function question(
  t: Messages,
  step: Step,
  parts: Parameters<typeof lines>[0],
  ...rows: Parameters<typeof keyboard>
): Screen {
  const chosen = decisionLabel(t, decisionOf(step), { actions: [step.action], price: step.price });
  return {
    body: lines([lines([caseHeading(t, step.item), FormattedString.b(oneLine(chosen, 300))]), ...parts], "\n\n"),
    buttons: keyboard(...rows, [CANCEL.labelled(t.caseCard.buttons.cancel, step.choice.caseId)]),
  };
}

export function reasonScreen(t: Messages, step: Step): Screen {
  const reasons = step.action.reasons.slice(0, MOST_BUTTONS);
  const room = Math.floor(REASONS_ROOM / reasons.length) - "00. \n".length;
  const listed = reasons.map(({ id, name }, index) => `${index + 1}. ${oneLine(name || id, room)}`);
  const buttons = reasons.map((_, index) => stepButton(`${index + 1}`, { ...step.choice, reason: index + 1 }, "ask"));
  return question(t, step, [lines([t.caseCard.askReason, ...listed])], ...chunk(buttons, 5));
}

export const amountScreen = (t: Messages, step: Step) => question(t, step, [t.caseCard.askAmount]);

export function commentScreen(t: Messages, step: Step, rule: NonNullable<ClaimAction["comment"]>): Screen {
  const words = t.caseCard;
  const { min, max } = commentLength(rule);
  const suggested = suggestionOf(step);
  return question(
    t,
    step,
    [words.askComment(min, max), suggested && lines([words.suggested, FormattedString.code(suggested)])],
    [suggested !== undefined && stepButton(words.buttons.suggested, step.choice, "model")],
    [!rule.required && stepButton(words.buttons.noComment, step.choice, "none")],
  );
}

export function confirmationScreen(t: Messages, { choice, item, action, price }: Step, decision: Decision): Screen {
  const words = t.caseCard;
  const yes = CONFIRM.labelled(words.buttons.confirm, choice.caseId, choice.revision, seenDecision(decision));
  return {
    body: lines(
      [
        lines([FormattedString.b(words.confirm), caseHeading(t, item)]),
        decisionText(t, decision, { actions: [action], price }),
        hasContacts(decision.comment) && `⚠️ ${t.cases.contactsInComment}`,
        words.final,
      ],
      "\n\n",
    ),
    buttons: keyboard([{ ...yes, style: "success" }, CANCEL.labelled(words.buttons.cancel, choice.caseId)]),
  };
}
