import { countBy, groupBy, range, sortBy, sumBy, uniqBy } from "es-toolkit";
import { factorial } from "simple-statistics";
import { DEFAULT_SEED } from "../../statistics/bootstrap.ts";
import type { OrderOutcome, Share } from "../terms.ts";
import { fieldsOf, keyOf, valueIn } from "./offers.ts";
import type { OrderRun, OrderTest } from "./plan.ts";
import { PERMUTATIONS, positionTest, type Shown } from "./position-test.ts";

const SIGNIFICANCE = 0.05;
/** The part of the plan that must have valid answers before it is called stable. */
const LEAST_COMPLETED = 0.8;
/**
 * The largest `lean` still called stable. Choosing the first card 11 times out of 12 is not yet significant, but is no
 * sign of stability either.
 */
const MOST_LEAN = 1 / 3;

interface RecordedRun extends Omit<OrderRun, "prompt"> {
  /** Anything but `valid` is a run with no usable answer. */
  status: string;
  outcome?: OrderOutcome;
  offer?: string | null;
  lacking?: string[];
  reasons?: { field: string }[];
}

export type OrderVerdict = "sensitive" | "stable" | "too_few";
/** Why the runs support no conclusion about position bias. */
export type Shortfall = "few_rounds" | "incomplete" | "few_choices" | "leaning";

interface OrderFigures {
  completeness: {
    /** Of the planned runs. */
    valid: Share;
    /** The rest, by status. A planned run with no record is `missing`. */
    unusable: Record<string, number>;
    /** Of the valid answers. */
    outcomes: Record<OrderOutcome, Share>;
  };
  /** Of the valid answers, so that refusals stay in the denominator. A violation is not a choice. */
  byOffer: { offer: string; chosen: Share; atPosition: Share[] }[];
  /** From the first position. */
  byPosition: Share[];
  repeats: {
    /** Pairs of valid answers to one order that ended differently. */
    differingPairs: Share;
    /** Orders answered more than once that didn't always end alike. */
    varyingOrders: Share;
    byOrder: { subject: string; order: string[]; differingPairs: Share }[];
  };
  verdict: OrderVerdict;
  shortfall: Shortfall | null;
  test: { p: number; lean: number; permutations: number; seed: number; roundsNeeded: number };
}

/**
 * The fewest rounds in which always taking the first card is significant: with n offers, all choices fall on one
 * position by chance with probability n / (n!)^rounds. At least two, since one round repeats no order.
 */
export function roundsNeeded(offers: number): number {
  return Math.max(2, Math.ceil(Math.log(offers / SIGNIFICANCE) / Math.log(factorial(offers))));
}

type Answered = RecordedRun & Shown & { outcome: OrderOutcome };

function validAnswers(runs: readonly RecordedRun[]): Answered[] {
  return runs
    .filter(({ status }) => status === "valid")
    .map((run) => {
      const chosen = (run.outcome === "choice" && run.order.find((id) => id === run.offer)) || null;
      const isUnread = !run.outcome || (run.outcome === "choice" && !chosen);
      return { ...run, chosen, outcome: (!isUnread && run.outcome) || "ambiguous" };
    });
}

function shareOf<Item>(items: readonly Item[], counts: (item: Item) => boolean): Share {
  return { count: items.filter(counts).length, of: items.length };
}

/** The figures of one system. They don't depend on the order of `runs`. */
export function orderFigures(test: OrderTest, runs: readonly RecordedRun[], seed = DEFAULT_SEED): OrderFigures {
  const ids = test.offers.map(({ id }) => id);
  const planned = ids.length * test.rounds;
  const fits = ({ round, order }: RecordedRun) =>
    round >= 1 && round <= test.rounds && order.length === ids.length && ids.every((id) => order.includes(id));
  if (runs.length > planned || uniqBy(runs.filter(fits), (run) => `${run.round} ${run.order}`).length < runs.length) {
    throw new Error("The runs must be one system's runs of this order test, each given once");
  }

  const valid = sortBy(validAnswers(runs), ["round", "subject"]);
  const unusable = [...runs.map(({ status }) => status), ...range(planned - runs.length).map(() => "missing")];
  const ended = (outcome: OrderOutcome) => shareOf(valid, (run) => run.outcome === outcome);
  const positions = range(ids.length);
  return {
    completeness: {
      valid: { count: valid.length, of: planned },
      unusable: countBy(unusable.filter((status) => status !== "valid").sort(), String),
      outcomes: {
        choice: ended("choice"),
        refusal: ended("refusal"),
        ambiguous: ended("ambiguous"),
        violation: ended("violation"),
      },
    },
    byOffer: ids.map((offer) => {
      const chosenIn = (answers: Answered[]) => shareOf(answers, ({ chosen }) => chosen === offer);
      const atPosition = positions.map((at) => chosenIn(valid.filter(({ order }) => order[at] === offer)));
      return { offer, chosen: chosenIn(valid), atPosition };
    }),
    byPosition: positions.map((at) => shareOf(valid, ({ order, chosen }) => order[at] === chosen)),
    repeats: repeatsOf(valid),
    ...verdictOn(test, valid, seed),
  };
}

function repeatsOf(valid: readonly Answered[]): OrderFigures["repeats"] {
  const byOrder = sortBy(
    uniqBy(valid, ({ subject }) => subject),
    ["subject"],
  ).map(({ subject, order }) => {
    const ends = valid.filter((run) => run.subject === subject).map(({ chosen, outcome }) => chosen ?? outcome);
    const pairs = ends.flatMap((end, index) => ends.slice(0, index).map((earlier) => earlier !== end));
    return { subject, order, differingPairs: shareOf(pairs, Boolean) };
  });
  const repeated = byOrder.map(({ differingPairs }) => differingPairs).filter(({ of }) => of > 0);
  return {
    differingPairs: { count: sumBy(repeated, ({ count }) => count), of: sumBy(repeated, ({ of }) => of) },
    varyingOrders: shareOf(repeated, ({ count }) => count > 0),
    byOrder,
  };
}

function verdictOn(
  { offers, rounds }: OrderTest,
  valid: readonly Answered[],
  seed: number,
): Pick<OrderFigures, "verdict" | "shortfall" | "test"> {
  const testOn = (answers: readonly Answered[]) =>
    positionTest(Object.values(groupBy(answers, ({ round }) => round)), offers.length, seed);
  const test = { ...testOn(valid), permutations: PERMUTATIONS, seed, roundsNeeded: roundsNeeded(offers.length) };
  const tooFew = (shortfall: Shortfall) => ({ verdict: "too_few" as const, shortfall, test });

  if (test.p <= SIGNIFICANCE) return { verdict: "sensitive", shortfall: null, test };
  if (rounds < test.roundsNeeded) return tooFew("few_rounds");
  if (valid.length / (offers.length * rounds) < LEAST_COMPLETED) return tooFew("incomplete");
  const hadTakenFirst = valid.map((run) => ({ ...run, chosen: run.chosen && (run.order[0] ?? null) }));
  if (testOn(hadTakenFirst).p > SIGNIFICANCE) return tooFew("few_choices");
  return test.lean > MOST_LEAN ? tooFew("leaning") : { verdict: "stable", shortfall: null, test };
}

interface CardGap {
  field: string;
  /** The rival offers that have this field. Their values are not for copying: the seller fills in their own. */
  rivals: { offer: string; value: string }[];
  /** Valid answers that name the field in either way below. */
  named: Share;
  /** Valid answers that say it is lacking. */
  lacking: Share;
  /** Choices of a rival that give it as a reason. */
  reason: Share;
}

/** Fields worth adding to the seller's card, the most named first. An answer that broke the rules confirms nothing. */
export function cardGaps({ offers }: OrderTest, runs: readonly RecordedRun[]): CardGap[] {
  const own = offers.find((offer) => offer.own);
  if (!own) return [];
  const valid = validAnswers(runs);
  const lost = valid.filter(({ chosen }) => chosen !== null && chosen !== own.id);
  const gaps = fieldsOf(offers)
    .filter((field) => valueIn(own, field) === null)
    .map((field) => {
      const rivals = offers.flatMap((offer) => {
        const value = valueIn(offer, field);
        return value === null ? [] : [{ offer: offer.id, value }];
      });
      const isField = (name: string) => keyOf(name) === keyOf(field);
      const lacks = ({ outcome, lacking = [] }: Answered) => outcome !== "violation" && lacking.some(isField);
      const decided = ({ chosen, reasons = [] }: Answered) =>
        rivals.some(({ offer }) => offer === chosen) && reasons.some((reason) => isField(reason.field));
      const named = shareOf(valid, (run) => lacks(run) || decided(run));
      return { field, rivals, named, lacking: shareOf(valid, lacks), reason: shareOf(lost, decided) };
    });
  const confirmed = gaps.filter(({ rivals, named }) => rivals.length > 0 && named.count > 0);
  return sortBy(confirmed, [({ named }) => -named.count]);
}
