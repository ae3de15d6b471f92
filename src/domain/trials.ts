import { lengthOf, type ModelRequest, type Outcome } from "./models/calls.ts";
import type { Model } from "./models/catalogue.ts";
import { CHARACTERS_PER_TOKEN, costOf } from "./models/cost.ts";

export type TrialKind = "evaluation";

/** `capped`, `halted` and `stopped` can be resumed: the money ran out, a model failed, or a person said stop. */
export type TrialState = "running" | "done" | "capped" | "halted" | "stopped";

export type Halts = Record<string, Outcome | "no_key" | "foreign">;

export interface PlannedCall {
  model: Model;
  subject: string;
  /** From 1. */
  repetition: number;
  request: ModelRequest;
}

export const MOST_CALLS = 50_000;

/** The most that a call can cost: it has to fit under the cap before the call is made. */
export function worstCost(model: Model, characters: number, maxTokens: number, hiddenTokens = 0): number {
  const inputTokens = Math.ceil(characters / CHARACTERS_PER_TOKEN) + hiddenTokens;
  return costOf({ inputTokens, cachedTokens: 0, outputTokens: model.outputCap ?? maxTokens }, model.price);
}

/** Keeps a trial under its cap, by setting aside the most that each call may cost before it is made. */
export class Purse {
  private inFlight = 0;
  /** By model: how far a call's real input has exceeded the estimate. */
  private readonly surplus = new Map<string, number>();

  constructor(
    private readonly cap: number,
    private spent: number,
  ) {}

  worstCost({ model, request }: Pick<PlannedCall, "model" | "request">): number {
    return worstCost(model, lengthOf(request), request.maxTokens, this.surplus.get(model.id));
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
