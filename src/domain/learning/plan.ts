import { chunk, sumBy } from "es-toolkit";
import { lengthOf, requestOf } from "../models/calls.ts";
import type { Price } from "../models/catalogue.ts";
import { CHARACTERS_PER_TOKEN, costOf } from "../models/cost.ts";
import { learnPrompt } from "../prompts/learn.ts";
import type { Group } from "./groups.ts";

/** The newest answers that a run reads. */
export const MOST_ANSWERS = 100_000;
/** The groups that one run gives to a model. */
export const MOST_GROUPS = 2000;
/** No call is begun once a run has cost this many times its stated price. */
export const OVERRUN = 1.2;
const GROUPS_PER_CALL = 8;
/** An entry's field names, question and topic. */
const ENTRY_CHARACTERS = 250;

export const batchesOf = (groups: readonly Group[]) => chunk(groups, GROUPS_PER_CALL);

/** In nanoroubles, if the model makes an entry of every group, quoting and wording its whole answer. */
export function priceOf(groups: readonly Group[], price: Price): number {
  const tokens = (characters: number) => Math.ceil(characters / CHARACTERS_PER_TOKEN);
  return sumBy(batchesOf(groups), (batch) => {
    const written = sumBy(batch, ({ shown }) => ENTRY_CHARACTERS + 2 * (shown[0]?.sample.answer.length ?? 0));
    const inputTokens = tokens(lengthOf(requestOf(learnPrompt(batch))));
    return costOf({ inputTokens, cachedTokens: 0, outputTokens: tokens(written) }, price);
  });
}
