import { FormattedString } from "@grammyjs/parse-mode";
import { InlineKeyboard } from "grammy";
import { FACTS_PER_PAGE, type FactView, type ListedFact } from "../../app/facts/manage-facts.ts";
import { shorten } from "../../domain/text/shorten.ts";
import type { Messages } from "../messages/index.ts";
import { day, lines, oneLine, pageButtons, type Screen } from "../screen.ts";

export type FactAction = "page" | "show" | "correct" | "confirm" | "discard" | "remove";

const button = (label: string, action: FactAction, id: number, version = 0) =>
  InlineKeyboard.text(label, `fact:${action}:${id}:${version}`);

const scope = (t: Messages, { shop, product, productId }: ListedFact) =>
  `${shop} · ${productId === null ? t.facts.wholeShop : oneLine(product || productId, 60)}`;

function standing(t: Messages, fact: ListedFact): string | undefined {
  if (fact.standing !== "in_use") return t.facts.standings[fact.standing];
  return fact.expiresAt ? t.facts.until(day(fact.expiresAt)) : undefined;
}

export function factList(t: Messages, page: number, { facts, total }: { facts: ListedFact[]; total: number }): Screen {
  if (total === 0) return { body: new FormattedString(t.facts.none), buttons: new InlineKeyboard([]) };
  const number = (index: number) => page * FACTS_PER_PAGE + index + 1;
  const entries = facts.map((fact, index) =>
    lines([
      FormattedString.b(`${number(index)}. ${scope(t, fact)}`),
      FormattedString.i(oneLine(fact.question, 100)),
      oneLine(fact.answer, 140),
      standing(t, fact),
    ]),
  );
  const items = facts.map((fact, index) => button(`${number(index)}`, "show", fact.id));
  return {
    body: lines([t.facts.title(total), ...entries], "\n\n"),
    buttons: pageButtons(items, page, number(facts.length) <= total, (other) => `fact:page:${other}:0`),
  };
}

export function factCard(t: Messages, fact: FactView): Screen {
  const { id, version, proposedAnswer } = fact;
  const history = fact.history.map(({ createdAt, change, personName, answer }) => {
    const wording = change === "added" || change === "corrected" ? `: «${oneLine(answer, 40)}»` : "";
    return `${day(createdAt)} ${t.facts.changes[change]}${personName ? `, ${shorten(personName, 20)}` : ""}${wording}`;
  });
  const body = lines(
    [
      lines([FormattedString.b(`📌 ${scope(t, fact)}`), standing(t, fact)]),
      lines([
        FormattedString.i(shorten(fact.question, 200)),
        proposedAnswer === null ? undefined : FormattedString.b(t.facts.proposed),
        FormattedString.blockquote(proposedAnswer ?? fact.answer),
      ]),
      lines(history),
    ],
    "\n\n",
  );

  const act = (action: "correct" | "confirm" | "discard" | "remove", label: string = t.facts.buttons[action]) =>
    button(label, action, id, version);
  const buttons = new InlineKeyboard([]);
  if (proposedAnswer !== null) buttons.row(act("confirm", t.facts.buttons.save), act("discard"));
  else if (fact.standing !== "removed") {
    if (fact.standing !== "in_use" || fact.expiresAt) buttons.row(act("confirm"));
    buttons.row(act("correct"), act("remove"));
  }
  return { body, buttons: buttons.row(button(t.facts.buttons.list, "page", 0)) };
}
