import type { OfferDraft } from "./order/read-offers.ts";
import type { Protocol, StudyKind } from "./protocol.ts";
import { type Brand, ORDER_OUTCOMES, ROLES, recommends } from "./terms.ts";

/** A person chooses `not_mentioned` when the rules found a brand that the answer does not mention. */
export const VERDICTS = { visibility: [...ROLES, "not_mentioned"], order: ORDER_OUTCOMES } as const;
export type Verdict = (typeof VERDICTS)[StudyKind][number];

/** What one answer does with one item: a brand, or in an order test the whole choice, whose item is empty. */
export interface Proposal {
  item: string;
  verdict: Verdict;
  rank: number | null;
  offer: string | null;
}

export const LAST_RANK = 100;
/** The share of answers on which the rules are scored. They are chosen by their run ids, before any is read. */
const HELD_OUT = 0.3;

export const isHeldOut = (run: string) => Number.parseInt(run.slice(0, 6), 16) / 16 ** 6 < HELD_OUT;

export const sameVerdict = (one: Proposal, other: Proposal) =>
  one.verdict === other.verdict && one.rank === other.rank && one.offer === other.offer;

/** In an order test a plain choice or refusal needs no confirmation, though a person may still correct it. */
export const needsPerson = ({ verdict }: Proposal) => verdict !== "choice" && verdict !== "refusal";

/** Why a decision can't be, if it can't. */
export function faultIn(protocol: Protocol, { item, verdict, rank, offer }: Proposal): string | undefined {
  if (!VERDICTS[protocol.kind].some((one) => one === verdict))
    return `the decision must be ok, or one of ${VERDICTS[protocol.kind].join(", ")}`;
  if (rank !== null && !recommends(verdict)) return "only a recommendation has a rank";
  if (protocol.kind === "visibility")
    return protocol.brands.some(({ name }) => name === item) && offer === null
      ? undefined
      : "the study has no such brand";
  const ids = protocol.offers.map(({ id }) => id);
  if (item !== "" || (offer !== null && verdict !== "choice" && verdict !== "violation"))
    return "only a choice or a violation names an offer";
  return (offer === null ? verdict === "choice" : !ids.includes(offer))
    ? `the offer must be one of ${ids.join(", ")}`
    : undefined;
}

/** What a person has chosen so far in the chat. */
export interface StudySetup {
  kind: StudyKind;
  brands?: Brand[];
  queries?: string[];
  own?: OfferDraft;
  rivals?: OfferDraft[];
  task?: string;
  /** Models' ids. */
  systems: string[];
  repetitions: number;
  everyDays: number;
}
