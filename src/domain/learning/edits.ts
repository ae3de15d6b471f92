// Finds the sentences that people keep adding to drafts.

import { uniqBy } from "es-toolkit";
import type { MarketplaceName } from "../marketplace.ts";
import type { Topic } from "../replies/classification.ts";
import { isSameWording } from "../replies/quotes.ts";
import { parse } from "../text/sentences.ts";
import { alike } from "./alike.ts";
import { covers, FEWEST_ROOTS, gistOf, SAME_MATTER } from "./gist.ts";
import { type Answered, type PastAnswer, pastAnswerOf } from "./past-answer.ts";
import { isPromise, mayBeProposed, type Proposal, restingOn } from "./proposal.ts";
import { advises, sentencesOf } from "./substance.ts";

/** An approved reply that a person made out of this `draft`. */
export type Edit = Answered & { draft: string; topics: readonly Topic[] };

const FEWEST_EDITS = 3;

const stated = (answer: string) => ({ question: "", answer });

function sentencesAdded({ draft, topics, ...edit }: Edit): (PastAnswer & Pick<Edit, "topics">)[] {
  const past = pastAnswerOf(edit);
  if (!past) return [];
  const before = sentencesOf(draft).map(stated);
  return past.answer
    .split("\n")
    .filter((added) => gistOf(added).roots.size >= FEWEST_ROOTS && !before.some((old) => covers(old, stated(added))))
    .map((answer) => ({ ...past, answer, topics }));
}

const isAdvice = (text: string) => parse(text).sentences.some(({ words }) => advises(words));

/** Takes edits newest first, and words each proposal as the newest of them does. */
export function repeatedEdits(edits: readonly Edit[], marketplace: MarketplaceName): Proposal[] {
  const repeated = alike(edits.flatMap(sentencesAdded), SAME_MATTER, ({ answer }) => {
    const { roots, figures, denies } = gistOf(answer);
    return { exact: [denies, ...figures].join(), roots };
  });
  return repeated.flatMap((same) => {
    const [newest] = same;
    const { answer } = newest;
    const kind = isPromise(answer, marketplace) ? "action" : isAdvice(answer) ? "advice" : "fact";
    // A fact's one changed word may be what sets another product apart.
    const holds = (added: PastAnswer) =>
      kind !== "fact" || added.productId === newest.productId || isSameWording(added.answer, answer);
    const saying = uniqBy(same.filter(holds), ({ id }) => id);
    if (saying.length < FEWEST_EDITS) return [];
    const proposal: Proposal = {
      ...restingOn(newest, saying),
      ...{ kind, question: "", answer, quote: answer, asked: saying.length, outdatedId: null },
      general: kind !== "fact",
      topic: newest.topics.find((topic) => saying.every(({ topics }) => topics.includes(topic))) ?? null,
    };
    const hasScope = proposal.general || proposal.productIds.length > 0;
    return hasScope && mayBeProposed(proposal, marketplace) ? proposal : [];
  });
}
