import { FormattedString } from "@grammyjs/parse-mode";
import { InlineKeyboard } from "grammy";
import { z } from "zod";
import { FACTS_PER_PAGE, type FactView, type ListedFact } from "../../app/knowledge/facts/manage-facts.ts";
import { oneLine, shorten } from "../../domain/text/shorten.ts";
import { day } from "../../wording/dates.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import type { Reader } from "../features.ts";
import { keyboard, lines, pageButtons, type Screen } from "../screen.ts";

export const FACT_PAGE = defineButton({ name: "facts", permission: "decide" }, wholeNumber);
export const FACT = defineButton(
  { name: "fact", permission: "decide" },
  z.enum(["show", "correct", "confirm", "discard", "askRemove", "remove", "restore"]),
  wholeNumber,
  wholeNumber,
);

type FactAction = Parameters<typeof FACT.data>[0];

const scope = (t: Messages, { shop, product, productId }: ListedFact) =>
  `${shop} · ${productId === null ? t.facts.wholeShop : oneLine(product || productId, 60)}`;

function standing({ t, member }: Reader, fact: ListedFact): string | undefined {
  if (fact.standing !== "in_use") return t.facts.standings[fact.standing];
  return fact.expiresAt ? t.facts.until(day(fact.expiresAt, member.timeZone)) : undefined;
}

export function factList(
  reader: Reader,
  page: number,
  { facts, total }: { facts: ListedFact[]; total: number },
): Screen {
  const { t } = reader;
  if (total === 0) return { body: new FormattedString(t.facts.none), buttons: new InlineKeyboard([]) };
  const number = (index: number) => page * FACTS_PER_PAGE + index + 1;
  const entries = facts.map((fact, index) =>
    lines([
      FormattedString.b(`${number(index)}. ${scope(t, fact)}`),
      FormattedString.i(oneLine(fact.question, 100)),
      oneLine(fact.answer, 140),
      standing(reader, fact),
    ]),
  );
  const items = facts.map((fact, index) => FACT.labelled(`${number(index)}`, "show", fact.id, fact.version));
  return {
    body: lines([t.facts.title(total), ...entries], "\n\n"),
    buttons: pageButtons(items, page, number(facts.length) <= total, FACT_PAGE.data),
  };
}

export function factScreen(reader: Reader, fact: FactView): Screen {
  const { t, member } = reader;
  const { id, version, proposedAnswer } = fact;
  const history = fact.history.map(({ createdAt, change, personName, answer }) => {
    const wording = change === "added" || change === "corrected" ? `: «${oneLine(answer, 40)}»` : "";
    return `${day(createdAt, member.timeZone)} ${t.facts.changes[change]}${personName ? `, ${shorten(personName, 20)}` : ""}${wording}`;
  });
  const body = lines(
    [
      lines([FormattedString.b(`📌 ${scope(t, fact)}`), standing(reader, fact)]),
      lines([
        FormattedString.i(shorten(fact.question, 200)),
        proposedAnswer === null ? undefined : FormattedString.b(t.facts.proposed),
        FormattedString.blockquote(proposedAnswer ?? fact.answer),
      ]),
      lines(history),
    ],
    "\n\n",
  );

  const act = (action: keyof typeof t.facts.buttons & FactAction, label: string = t.facts.buttons[action]) =>
    FACT.labelled(label, action, id, version);
  const buttons = new InlineKeyboard([]);
  if (proposedAnswer !== null) buttons.row(act("confirm", t.facts.buttons.save), act("discard"));
  else if (fact.standing !== "removed") {
    if (fact.standing !== "in_use" || fact.expiresAt) buttons.row(act("confirm"));
    buttons.row(act("correct"), act("askRemove"));
  } else if (fact.restorable) buttons.row(act("restore"));
  return { body, buttons: buttons.row(FACT_PAGE.labelled(t.facts.buttons.list, 0)) };
}

export function removalQuestion(t: Messages, fact: FactView): Screen {
  const { id, version } = fact;
  return {
    body: lines([t.facts.confirmRemoval, FormattedString.blockquote(fact.answer), scope(t, fact)]),
    buttons: keyboard([
      FACT.labelled(t.buttons.back, "show", id, version),
      { ...FACT.labelled(t.facts.buttons.remove, "remove", id, version), style: "danger" },
    ]),
  };
}
