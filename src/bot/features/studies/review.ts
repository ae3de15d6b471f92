import { FormattedString } from "@grammyjs/parse-mode";
import { chunk, range } from "es-toolkit";
import type { Backend } from "../../../app/app.ts";
import { type Decision, decideProposals, Overtaken, type Recorded } from "../../../app/studies/decisions.ts";
import { recordOfStudy } from "../../../app/studies/read-studies.ts";
import type { Study } from "../../../app/studies/studies.ts";
import { ownStudy } from "../../../app/studies/studies.ts";
import { faultIn, type Proposal, VERDICTS } from "../../../domain/studies/decisions.ts";
import { recommends } from "../../../domain/studies/terms.ts";
import { oneLine, shorten } from "../../../domain/text/shorten.ts";
import type { Messages } from "../../../wording/messages.ts";
import { queryText, suspicionLines, verdictText } from "../../../wording/studies.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features } from "../../features.ts";
import { keyboard, lines, paged, type Screen } from "../../screen.ts";
import { answerTap, refuse, say, show } from "../../taps.ts";
import { forAnalysts } from "../analyst/screens.ts";
import { REVIEW, STUDY, showStudy } from "./overview.ts";

// Each button names a study and an answer's place in it. A brand is named by its place in the protocol.
const ANSWER = defineButton(forAnalysts("labelCard"), wholeNumber, wholeNumber);
const ACCEPT = defineButton(forAnalysts("labelAccept"), wholeNumber, wholeNumber);
const MISSED = defineButton(forAnalysts("labelMissed"), wholeNumber, wholeNumber, wholeNumber);
const ITEM = defineButton(forAnalysts("labelItem"), wholeNumber, wholeNumber, wholeNumber);
/**
 * After `ITEM`'s parts: the verdict's index; in `SET` only, the rank or the offer's index plus one (0 for none); then
 * the current decision, or 0.
 */
const RANKS = defineButton(forAnalysts("labelRanks"), wholeNumber, wholeNumber, wholeNumber, wholeNumber, wholeNumber);
const SET = defineButton(
  forAnalysts("labelSet"),
  wholeNumber,
  wholeNumber,
  wholeNumber,
  wholeNumber,
  wholeNumber,
  wholeNumber,
);

const LONGEST_SHOWN = 2400;
const RANKS_OFFERED = 10;
const MOST_ITEMS = 20;

const itemsOf = ({ protocol }: Study) =>
  protocol.kind === "visibility" ? protocol.brands.map(({ name }) => name) : [""];
/** When there are more items than fit in one message, the undecided ones come first. */
const shownOf = ({ items }: Recorded) =>
  items.length > MOST_ITEMS ? items.toSorted((a, b) => +b.open - +a.open).slice(0, MOST_ITEMS) : items;
const isOpen = ({ items }: Recorded) => items.some(({ open }) => open);

function proposalOf(study: Study, itemAt: number, verdictAt: number, detail: number): Proposal | undefined {
  const { protocol } = study;
  const [item, verdict] = [itemsOf(study)[itemAt], VERDICTS[protocol.kind][verdictAt]];
  if (item === undefined || !verdict || detail > RANKS_OFFERED) return undefined;
  const made =
    protocol.kind === "order"
      ? { item, verdict, rank: null, offer: protocol.offers[detail - 1]?.id ?? null }
      : { item, verdict, rank: detail || null, offer: null };
  return faultIn(protocol, made) ? undefined : made;
}

function bodyOf(t: Messages, { protocol }: Study, answer: Recorded, closing: (string | false)[]): FormattedString {
  const text = lines([
    shorten(answer.text, LONGEST_SHOWN),
    answer.text.length > LONGEST_SHOWN && t.studies.review.inFile,
  ]);
  return lines(
    [
      FormattedString.b(`${answer.system}: ${oneLine(queryText(protocol, answer), 200)}`),
      FormattedString.blockquote(text.text),
      lines(closing),
    ],
    "\n\n",
  );
}

function answerScreen(t: Messages, study: Study, answer: Recorded, left: number): Screen {
  const { id, protocol } = study;
  const { buttons, review } = t.studies;
  const items = shownOf(answer).map(({ item, standing, decision }) => ({
    at: itemsOf(study).indexOf(item),
    text: `${decision ? "✔️" : "✏️"} ${item && `${oneLine(item, 30)}: `}${verdictText(t, protocol, standing)}`,
  }));
  return {
    body: bodyOf(t, study, answer, [
      ...suspicionLines(t, answer)
        .slice(0, 5)
        .map((line) => `⚠️ ${oneLine(line, 200)}`),
      review.title(left),
    ]),
    buttons: keyboard(
      ...items.map(({ at, text }) => [ITEM.labelled(text, id, answer.place, at)]),
      [
        protocol.kind === "visibility" && MISSED.labelled(buttons.addBrand, id, answer.place, 0),
        STUDY.labelled(t.buttons.back, id),
      ],
      [ACCEPT.labelled(buttons.accept, id, answer.place)],
    ),
  };
}

/** People's decisions on the rules' proposals, an answer at a time. */
export function reviewFeature(app: Backend, features: Features): void {
  async function withAnswer(
    ctx: BotContext,
    id: number,
    place: number,
    use: (study: Study, answer: Recorded, record: Recorded[]) => Promise<unknown>,
  ) {
    const [study, record] = await Promise.all([ownStudy(app, ctx.actor, id), recordOfStudy(app, ctx.actor, id)]);
    const answer = record[place];
    await (answer?.status === "valid" ? use(study, answer, record) : refuse(ctx, ctx.t.refusals.stale_button));
  }

  const showAnswer = (ctx: BotContext, id: number, place: number) =>
    withAnswer(ctx, id, place, (study, answer, record) =>
      show(ctx, answerScreen(ctx.t, study, answer, record.filter(isOpen).length)),
    );

  /** The held-out sample comes first. Always a new message, so that a double tap accepts nothing unseen. */
  async function showNext(ctx: BotContext, study: Study): Promise<void> {
    const open = (await recordOfStudy(app, ctx.actor, study.id)).filter(isOpen);
    const answer = open.find(({ reading }) => reading?.heldOut) ?? open[0];
    if (!answer) return showStudy(app, ctx, study.id);
    const files =
      answer.text.length > LONGEST_SHOWN ? [{ name: "answer.txt", bytes: Buffer.from(`\uFEFF${answer.text}`) }] : [];
    await say(ctx, { ...answerScreen(ctx.t, study, answer, open.length), files });
  }

  const store = (ctx: BotContext, study: Study, decisions: Decision[]) =>
    decideProposals(app, ctx.actor, study.id, decisions).catch((error) =>
      error instanceof Overtaken ? answerTap(ctx, ctx.t.studies.review.overtaken) : Promise.reject(error),
    );

  features.button(REVIEW, async (ctx, id) => showNext(ctx, await ownStudy(app, ctx.actor, id)));
  features.button(ANSWER, showAnswer);
  features.button(ACCEPT, (ctx, id, place) =>
    withAnswer(ctx, id, place, async (study, answer) => {
      const run = answer.key;
      const shown = shownOf(answer).filter(({ open }) => open);
      await store(
        ctx,
        study,
        shown.map(({ standing }) => ({ ...standing, run, replaces: null })),
      );
      await showNext(ctx, study);
    }),
  );

  features.button(MISSED, (ctx, id, place, page) =>
    withAnswer(ctx, id, place, (study, answer) => {
      const rows = itemsOf(study).flatMap((item, at) =>
        answer.items.some((one) => one.item === item) ? [] : [[ITEM.labelled(oneLine(item, 40), id, place, at)]],
      );
      const buttons = keyboard(...paged(rows, page, 8, (other) => MISSED.data(id, place, other)), [
        ANSWER.labelled(ctx.t.buttons.back, id, place),
      ]);
      return show(ctx, { body: bodyOf(ctx.t, study, answer, [ctx.t.studies.review.whichBrand]), buttons });
    }),
  );

  features.button(ITEM, (ctx, id, place, itemAt) =>
    withAnswer(ctx, id, place, (study, answer) => {
      const { t } = ctx;
      const { protocol } = study;
      const item = itemsOf(study)[itemAt] ?? "";
      const stood = answer.items.find((one) => one.item === item)?.decision?.id ?? 0;
      const rows = VERDICTS[protocol.kind].flatMap((verdict, at) => {
        if (recommends(verdict)) return [[RANKS.labelled(t.studies.verdicts[verdict], id, place, itemAt, at, stood)]];
        const details = verdict === "choice" && protocol.kind === "order" ? range(1, protocol.offers.length + 1) : [0];
        return details.flatMap((detail) => {
          const made = proposalOf(study, itemAt, at, detail);
          return made
            ? [[SET.labelled(oneLine(verdictText(t, protocol, made), 50), id, place, itemAt, at, detail, stood)]]
            : [];
        });
      });
      return show(ctx, {
        body: bodyOf(t, study, answer, [item !== "" && t.studies.review.which(item)]),
        buttons: keyboard(...rows, [ANSWER.labelled(t.buttons.back, id, place)]),
      });
    }),
  );

  features.button(RANKS, (ctx, id, place, itemAt, verdictAt, stood) =>
    withAnswer(ctx, id, place, (study, answer) => {
      const { review, buttons } = ctx.t.studies;
      const ranked = (label: string, rank: number) => SET.labelled(label, id, place, itemAt, verdictAt, rank, stood);
      const ranks = range(1, RANKS_OFFERED + 1).map((rank) => ranked(`${rank}`, rank));
      return show(ctx, {
        body: bodyOf(ctx.t, study, answer, [review.whichRank(itemsOf(study)[itemAt] ?? "")]),
        buttons: keyboard([ranked(buttons.noRank, 0)], ...chunk(ranks, 5)),
      });
    }),
  );

  features.button(SET, (ctx, id, place, itemAt, verdictAt, detail, stood) =>
    withAnswer(ctx, id, place, async (study, { key: run }) => {
      const made = proposalOf(study, itemAt, verdictAt, detail);
      if (!made) return refuse(ctx, ctx.t.refusals.stale_button);
      await store(ctx, study, [{ ...made, run, replaces: stood || null }]);
      await showAnswer(ctx, id, place);
    }),
  );
}
