import { lengthOf, type ModelRequest, type Outcome } from "./models/calls.ts";
import type { Model } from "./models/catalogue.ts";
import { CHARACTERS_PER_TOKEN, costOf, SEARCH_TOKENS } from "./models/cost.ts";

export type TrialKind = "evaluation" | "study";

/** `capped`, `halted` and `stopped` can be resumed: the money ran out, a model failed, or a person said stop. */
export type TrialState = "running" | "done" | "capped" | "halted" | "stopped";

/** Why each system or model was halted, keyed by `askedOf`. */
export type Halts = Record<string, Outcome | "no_key" | "foreign">;

export interface PlannedCall {
  model: Model;
  /** In a study, where two systems may share a model. */
  system?: string | null;
  subject: string;
  /** From 1. */
  repetition: number;
  request: ModelRequest;
}

export const askedOf = ({ system, model }: Pick<PlannedCall, "system" | "model">) => system ?? model.id;

export const MOST_CALLS = 50_000;
/** A web search has no cost bound, so a call reserves this multiple of the most expensive call so far. */
const SEARCH_COST_MARGIN = 1.5;

/** The most that a call can cost: it has to fit under the cap before the call is made. */
export function worstCost(model: Model, characters: number, maxTokens: number, hiddenTokens = 0): number {
  const inputTokens = Math.ceil(characters / CHARACTERS_PER_TOKEN) + hiddenTokens;
  return costOf({ inputTokens, cachedTokens: 0, outputTokens: model.outputCap ?? maxTokens }, model.price);
}

/** Keeps a trial under its cap, by setting aside the most that each call may cost before it is made. */
export class SpendingCap {
  private inFlight = 0;
  /** By model: how far a call's real input has exceeded the estimate. */
  private readonly surplus = new Map<string, number>();
  /** By system: the most that one call has really cost. */
  private readonly highestCost = new Map<string, number>();

  constructor(
    private readonly cap: number,
    private spent: number,
  ) {}

  worstCost({ model, system, request }: Pick<PlannedCall, "model" | "system" | "request">): number {
    const highestCost = system ? this.highestCost.get(system) : undefined;
    const byBills = Math.ceil((highestCost ?? 0) * SEARCH_COST_MARGIN);
    // OpenRouter's prices are only assumed, so its first bill replaces them.
    if (highestCost !== undefined && model.provider === "openrouter") return byBills;
    const unseen = (this.surplus.get(model.id) ?? 0) + (request.pin?.search?.maxSearches ?? 0) * SEARCH_TOKENS;
    return Math.max(byBills, worstCost(model, lengthOf(request), request.maxTokens, unseen));
  }

  billed(system: string, cost: number): void {
    this.highestCost.set(system, Math.max(cost, this.highestCost.get(system) ?? 0));
  }

  reserve(amount: number): boolean {
    const fits = this.spent + this.inFlight + amount <= this.cap;
    if (fits) this.inFlight += amount;
    return fits;
  }

  settle(reserved: number, charged: number): void {
    this.inFlight -= reserved;
    this.spent += charged;
  }

  learn(model: string, characters: number, inputTokens: number): void {
    const surplus = Math.ceil(inputTokens - characters / CHARACTERS_PER_TOKEN);
    this.surplus.set(model, Math.max(surplus, this.surplus.get(model) ?? 0));
  }
}
