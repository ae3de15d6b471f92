import { FormattedString } from "@grammyjs/parse-mode";
import { z } from "zod";
import type { ProposalView } from "../../../app/knowledge/learning/proposal-views.ts";
import { KOPECK, type LearningState, type Quote } from "../../../app/knowledge/learning/start.ts";
import { isTopic } from "../../../domain/knowledge/topics.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { day } from "../../../wording/dates.ts";
import { frequencyText, proposalTitle, quoteLines, runLines } from "../../../wording/learning.ts";
import type { Messages } from "../../../wording/messages.ts";
import { roubles, whole } from "../../../wording/numbers.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { Reader } from "../../features.ts";
import { keyboard, lines, type Screen } from "../../screen.ts";

export const LEARN = defineButton({ name: "learn", permission: "decide" }, wholeNumber);
export const QUOTE = defineButton({ name: "learnQuote", permission: "manage" }, wholeNumber);
/** The shop, the number of its last run, and the stated price in kopecks. */
export const START = defineButton({ name: "learnGo", permission: "manage" }, wholeNumber, wholeNumber, wholeNumber);
export const PROPOSALS = defineButton({ name: "proposals", permission: "decide" }, wholeNumber);
export const PROPOSAL = defineButton(
  { name: "proposal", permission: "decide" },
  z.enum(["skip", "accept", "reword", "decline"]),
  wholeNumber,
  wholeNumber,
);

const titleOf = (t: Messages, { shop }: LearningState) => FormattedString.b(t.learning.title(shop.name));
const waitingLine = (t: Messages, { waiting }: LearningState) => waiting > 0 && t.learning.waiting(whole(t, waiting));
const reviewRow = (t: Messages, { shop, waiting }: LearningState) =>
  waiting > 0 && [PROPOSALS.labelled(t.learning.buttons.review, shop.id)];

export function learningScreen({ t, member }: Reader, state: LearningState, note?: string): Screen {
  const { shop, run, mayStart } = state;
  const { learning } = t;
  const isRunning = Boolean(run?.dueAt);
  const standing = run ? lines(runLines(t, run)) : learning.about;
  const next = isRunning ? run?.personId === member.id && learning.willTell : !mayStart && learning.ownerStarts;
  return {
    body: lines([titleOf(t, state), note ?? standing, waitingLine(t, state), next], "\n\n"),
    buttons: keyboard(reviewRow(t, state), [
      isRunning
        ? LEARN.labelled(learning.buttons.refresh, shop.id)
        : mayStart && QUOTE.labelled(learning.buttons.quote, shop.id),
    ]),
  };
}

export function quoteScreen(t: Messages, state: LearningState, quote: Quote): Screen {
  const { buttons, about, refusals } = t.learning;
  const { id } = state.shop;
  const isTooDear = quote.price > quote.budgetLeft;
  const yes = START.labelled(buttons.start(roubles(t, quote.price)), id, quote.round, quote.price / KOPECK);
  return {
    body: lines(
      [titleOf(t, state), about, lines(quoteLines(t, quote)), isTooDear && refusals.over_budget, waitingLine(t, state)],
      "\n\n",
    ),
    buttons: keyboard(quote.groups > 0 && !isTooDear && [yes, LEARN.labelled(buttons.notNow, id)], reviewRow(t, state)),
  };
}

export function proposalScreen({ t, member }: Reader, view: ProposalView, heading?: string): Screen {
  const { learning } = t;
  const { id, version, question, answer, topic, sources, outdated } = view;
  const source = ({ writtenAt, buyer, reply }: ProposalView["sources"][number]) =>
    new FormattedString(`${day(writtenAt, member.timeZone)} `)
      .i(oneLine(buyer, 100))
      .plain(`\n— ${oneLine(reply, 300)}`);
  const act = (action: Parameters<typeof PROPOSAL.data>[0]) =>
    PROPOSAL.labelled(learning.buttons[action], action, id, version);
  return {
    body: lines(
      [
        heading,
        lines([
          FormattedString.b(`${proposalTitle(t, view)} · ${view.shop}`),
          isTopic(topic) && learning.topic(t.analyst.topics[topic]),
          question !== "" && FormattedString.i(question),
          FormattedString.blockquote(answer),
          view.kind === "action" && learning.aboutAction,
          frequencyText(t, view),
        ]),
        outdated && lines([learning.outdated, source(outdated)]),
        sources.length > 0 && lines([learning.sources, ...sources.map(source)]),
      ],
      "\n\n",
    ),
    buttons: keyboard(view.mayDecide && [act("accept"), act("reword")], [
      view.mayDecide && act("decline"),
      act("skip"),
    ]),
  };
}
