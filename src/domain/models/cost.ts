import type { Price } from "./catalogue.ts";

export interface Usage {
  inputTokens: number;
  /** The part of `inputTokens` that the provider served from its cache. */
  cachedTokens: number;
  outputTokens: number;
}

/** Costs are whole nanoroubles: a token of the cheapest model costs 12,200 of them, so nothing is rounded away. */
const NANO_PER_ROUBLE = 1e9;

export function costOf({ inputTokens, cachedTokens, outputTokens }: Usage, price: Price): number {
  const perToken = (roublesPerThousand: number) => Math.round((roublesPerThousand * NANO_PER_ROUBLE) / 1000);
  const cached = Math.min(cachedTokens, inputTokens);
  return (
    (inputTokens - cached) * perToken(price.input) +
    cached * perToken(price.cachedInput ?? price.input) +
    outputTokens * perToken(price.output)
  );
}

/** A guess at what one web search adds to a call: a fee of a cent, and the pages that the model then reads. */
export const SEARCH_TOKENS = 7500;

export function fromRoubles(roubles: number): number {
  return Math.round(roubles * NANO_PER_ROUBLE);
}

export function toRoubles(nanoroubles: number): number {
  return nanoroubles / NANO_PER_ROUBLE;
}

/** For estimates only: a count that the provider reports always comes first. */
export const CHARACTERS_PER_TOKEN = 3;
