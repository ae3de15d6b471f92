import { FormattedString } from "@grammyjs/parse-mode";
import { chunk } from "es-toolkit";
import { DRAFTS_PER_MESSAGE, goesOut, type TrialDraft } from "../../../app/onboarding/setup/trial-drafts.ts";
import { buyerWords } from "../../../domain/replies/buyer-message.ts";
import { oneLine, shorten } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { reasonLine } from "../../../wording/reasons.ts";
import { lines, MESSAGE_LIMIT, type Screen } from "../../screen.ts";

/** A draft's share of a message, less the title and the line breaks. */
const ROOM = MESSAGE_LIMIT / DRAFTS_PER_MESSAGE - 50;
const LONGEST = { product: 40, review: 200, reasons: 220 };

function entry(t: Messages, row: TrialDraft): FormattedString {
  const { number, message, draft } = row;
  const { trial } = t.setup;
  const stars = message.rating === null ? "" : "★".repeat(message.rating) + "☆".repeat(5 - message.rating);
  const heading = `${number + 1}. ${stars} ${oneLine(message.product, LONGEST.product)}`;
  const review = oneLine(buyerWords(message), LONGEST.review) || t.draftCard.noText;
  const reasons = (draft?.flags ?? []).map((flag) => reasonLine(t, flag)).join("\n");
  const verdict = goesOut("auto", row) ? trial.clean : `${trial.held}\n${shorten(reasons, LONGEST.reasons)}`;
  const reply = draft?.text && shorten(draft.text, ROOM - heading.length - review.length - verdict.length);
  return lines([FormattedString.b(heading), FormattedString.blockquote(review), !!reply && `↳ ${reply}`, verdict]);
}

/** One message of the trial, or undefined if the trial has no such part. */
export function trialPart(t: Messages, trial: readonly TrialDraft[], part: number): Screen | undefined {
  const rows = chunk(trial, DRAFTS_PER_MESSAGE)[part];
  const title = part === 0 && t.setup.trial.title(trial.length);
  return rows && { body: lines([title, ...rows.map((row) => entry(t, row))], "\n\n") };
}
