import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { FactView } from "../../app/knowledge/facts/read-facts.ts";
import { shownText } from "../../domain/knowledge/placed.ts";
import { shorten } from "../../domain/text/shorten.ts";
import { changeText, conflictText, entryName, howToSettle, scopeText, standingText } from "../../wording/knowledge.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { Reader } from "../features.ts";
import { keyboard, lines, type Screen } from "../screen.ts";
import { EDIT_ENTRY, waitingButton } from "./knowledge-buttons.ts";

export const FACT_PAGE = defineButton({ name: "facts", permission: "decide" }, wholeNumber);
export const FACT = defineButton(
  { name: "fact", permission: "decide" },
  z.enum(["show", "correct", "confirm", "discard", "askRemove", "remove", "restore"]),
  wholeNumber,
  wholeNumber,
);

type FactAction = Parameters<typeof FACT.data>[0];

const HISTORY_SHOWN = 5;
const CONFLICTS_SHOWN = 3;
const LONGEST_QUOTE = 300;
/** The entry's own text gives way, so that what it contradicts stays within the message. */
const LONGEST_DISPUTED = 1200;

const about = (t: Messages, fact: FactView) => `${fact.shop} · ${scopeText(t, fact)}`;

function conflictLines(t: Messages, { against }: FactView): FormattedString | undefined {
  if (against.length === 0) return undefined;
  const shown = against.slice(0, CONFLICTS_SHOWN).map((conflict) => conflictText(t, conflict));
  return lines([
    ...shown.flatMap(({ heading, quote }) => [heading, FormattedString.blockquote(shorten(quote, LONGEST_QUOTE))]),
    against.length > shown.length && t.knowledge.conflicts.more(against.length - shown.length),
    ...howToSettle(t, against),
  ]);
}

function factButtons(t: Messages, fact: FactView) {
  const act = (action: keyof typeof t.facts.buttons & FactAction, label: string = t.facts.buttons[action]) =>
    FACT.labelled(label, action, fact.id, fact.version);
  if (!fact.changeable) return [];
  if (fact.proposedAnswer !== null) return [[act("confirm", t.facts.buttons.save), act("discard")]];
  if (fact.standing === "removed") return [[fact.restorable && act("restore")]];
  return [
    [(fact.standing !== "in_use" || fact.expiresAt !== null) && act("confirm")],
    [act("correct"), act("askRemove")],
    [EDIT_ENTRY.labelled(t.knowledge.form.edit, fact.id)],
  ];
}

export function factScreen({ t, member }: Reader, fact: FactView): Screen {
  const { proposedAnswer, against, history } = fact;
  const text = shownText({ ...fact, answer: proposedAnswer ?? fact.answer }, fact.marketplace);
  const body = lines(
    [
      lines([FormattedString.b(entryName(t, fact)), about(t, fact), standingText(t, fact, member.timeZone)]),
      lines([
        fact.question !== "" && FormattedString.i(shorten(fact.question, 200)),
        proposedAnswer !== null && FormattedString.b(t.facts.proposed),
        FormattedString.blockquote(
          against.length > 0 && proposedAnswer === null ? shorten(text, LONGEST_DISPUTED) : text,
        ),
      ]),
      conflictLines(t, fact),
      !fact.changeable && t.knowledge.ownersOnly,
      lines(history.slice(0, HISTORY_SHOWN).map((line) => changeText(t, line, member.timeZone, 40))),
    ],
    "\n\n",
  );
  const opponents = against
    .slice(0, CONFLICTS_SHOWN)
    .flatMap((conflict) => ("entry" in conflict ? conflict.entry : []))
    .map(({ id, version }) => FACT.labelled(t.knowledge.conflicts.open(id), "show", id, version));
  // Somebody who has just settled one doubt is likely to go on to the next.
  const wasDoubted = history.slice(0, 2).some(({ change }) => change === "doubted" || change === "contradicted");
  return {
    body,
    buttons: keyboard(...factButtons(t, fact), opponents, [
      FACT_PAGE.labelled(t.facts.buttons.list, 0),
      wasDoubted && waitingButton(t.knowledge.standings.doubted),
    ]),
  };
}

export function removalQuestion(t: Messages, fact: FactView): Screen {
  const { id, version } = fact;
  return {
    body: lines([t.facts.confirmRemoval, FormattedString.blockquote(fact.answer), about(t, fact)]),
    buttons: keyboard([
      FACT.labelled(t.buttons.back, "show", id, version),
      { ...FACT.labelled(t.facts.buttons.remove, "remove", id, version), style: "danger" },
    ]),
  };
}
