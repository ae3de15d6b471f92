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

/** What a call costs if it has this many tokens of output and no hidden ones. */
export function listCost({ model, request }: Pick<PlannedCall, "model" | "request">, outputTokens: number): number {
  const inputTokens = Math.ceil(lengthOf(request) / CHARACTERS_PER_TOKEN);
  return costOf({ inputTokens, cachedTokens: 0, outputTokens }, model.price);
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

  worstCost(call: Pick<PlannedCall, "model" | "request">): number {
    const { model, request } = call;
    const hidden = { inputTokens: this.surplus.get(model.id) ?? 0, cachedTokens: 0, outputTokens: 0 };
    return listCost(call, model.outputCap ?? request.maxTokens) + costOf(hidden, model.price);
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
