import { createHash } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import type { Logger } from "pino";
import type { Counters } from "../domain/counters.ts";
import { costOf, type Usage } from "../domain/models/cost.ts";
import { chainFor, type Model, type Routes, type Task } from "../domain/models/routing.ts";
import type { Prompt } from "../domain/prompts/prompt.ts";
import { Breaker } from "./breaker.ts";
import { complete, type Failure, LASTING, TRANSIENT } from "./completion.ts";
import type { Provider } from "./providers.ts";
import { Slots } from "./slots.ts";

export interface CallResult {
  outcome: "ok" | Failure;
  usage?: Usage;
  /** Nanoroubles. */
  cost: number;
  latencyMs: number;
  answer?: string;
}

/** The record of one piece of work's calls. */
export interface Ledger {
  /** An answer already paid for, so that repeated work does not pay again. */
  recall(promptHash: string): { answer: string; model: string } | undefined;
  /** Whether the budget is used up. An answer already paid for is given even then. */
  overBudget?(): Promise<boolean>;
  /** Records a call before it is made, and returns the way to record its end. */
  open(call: { task: Task; model: string; promptHash: string }): Promise<(result: CallResult) => Promise<void>>;
}

/** `outage` may pass with time. `unusable` means that the models are up, and failed on this prompt. */
export type NoAnswer = "no_model" | "outage" | "unusable" | "over_budget";

export type Routed<Answer> = { ok: true; answer: Answer; model: string } | { ok: false; cause: NoAnswer };

export type Route = <Answer>(prompt: Prompt<Answer>) => Promise<Routed<Answer>>;

export interface GatewayOptions {
  providers: Provider[];
  counters: Counters;
  timeoutSeconds: number;
  log: Logger;
  /** Once aborted, calls in progress finish and no new one starts. */
  stopping?: AbortSignal;
}

const TRIES_PER_MODEL = 2;
/** A provider that asks for a longer wait is left alone for that long, and the fallback answers meanwhile. */
const LONGEST_RETRY_WAIT_SECONDS = 5;
const LONGEST_PAUSE_SECONDS = 600;
const LASTING_PAUSE_SECONDS = 60;

const isAmong = (failures: readonly Failure[], failure: Failure) => failures.includes(failure);

export class ModelGateway {
  readonly models: Model[];
  private readonly breaker: Breaker;
  private readonly lanes = new Map<string, { provider: Provider; slots: Slots }>();

  constructor(private readonly options: GatewayOptions) {
    const { providers, counters, timeoutSeconds } = options;
    this.models = providers.flatMap((provider) => provider.models);
    this.breaker = new Breaker(counters);
    for (const provider of providers) {
      const slots = new Slots(counters, provider.name, provider.concurrency, Math.ceil(timeoutSeconds) + 5);
      this.lanes.set(provider.name, { provider, slots });
    }
  }

  /** A function that walks each prompt down its task's chain until a model gives a usable answer. */
  router(routes: Routes, ledger: Ledger): Route {
    return async (prompt) => {
      const promptHash = createHash("sha256")
        .update(JSON.stringify([prompt.instructions, prompt.data]))
        .digest("base64url");
      const saved = ledger.recall(promptHash);
      const answer = saved && prompt.read(saved.answer);
      if (saved && answer !== undefined) return { ok: true, answer, model: saved.model };

      const chain = chainFor(routes[prompt.task], this.models);
      if (chain.length > 0 && (await ledger.overBudget?.())) return { ok: false, cause: "over_budget" };
      let cause: NoAnswer = "no_model";
      for (const model of chain) {
        const result = await this.ask(model, prompt, promptHash, ledger);
        if (result.ok || result.cause === "over_budget") return result;
        // Waiting would only pay a model that is up for the same failure again.
        if (cause !== "unusable") cause = result.cause;
      }
      return { ok: false, cause };
    };
  }

  private async ask<Answer>(
    model: Model,
    prompt: Prompt<Answer>,
    promptHash: string,
    ledger: Ledger,
  ): Promise<Routed<Answer>> {
    for (let attempt = 1; attempt <= TRIES_PER_MODEL; attempt++) {
      const result = await this.call(model, prompt, promptHash, ledger);
      if (!result) break;
      if (result === "over_budget") return { ok: false, cause: result };
      if (result.outcome === "ok") return { ok: true, answer: result.answer, model: model.id };

      this.options.log.warn({ task: prompt.task, model: model.id, failure: result.outcome }, "a model call failed");
      const wait = result.retryAfterSeconds ?? 0.2 + Math.random() * 0.3;
      if (isAmong(LASTING, result.outcome)) {
        await this.breaker.open(model.id, LASTING_PAUSE_SECONDS);
      } else if (!isAmong(TRANSIENT, result.outcome)) {
        return { ok: false, cause: "unusable" };
      } else if (wait > LONGEST_RETRY_WAIT_SECONDS) {
        await this.breaker.open(model.id, Math.min(wait, LONGEST_PAUSE_SECONDS));
      } else {
        await this.breaker.failed(model.id);
        if (attempt < TRIES_PER_MODEL) await pause(wait * 1000);
      }
    }
    return { ok: false, cause: "outage" };
  }

  /** Undefined when the model's breaker is open. */
  private async call<Answer>(model: Model, prompt: Prompt<Answer>, promptHash: string, ledger: Ledger) {
    const lane = this.lanes.get(model.provider);
    if (!lane || (await this.breaker.isOpen(model.id))) return undefined;
    return lane.slots.use(async () => {
      // The breaker may have opened during the wait for a slot.
      if (await this.breaker.isOpen(model.id)) return undefined;
      // Asked again with the slot in hand, so that only calls in flight can overshoot the cap, not those in line.
      if (await ledger.overBudget?.()) return "over_budget" as const;
      const close = await ledger.open({ task: prompt.task, model: model.id, promptHash });
      const started = performance.now();
      const completion = await complete(lane.provider, model, prompt, this.options.timeoutSeconds);
      const { usage } = completion;
      const spent = {
        usage,
        cost: usage ? costOf(usage, model.price) : 0,
        latencyMs: Math.round(performance.now() - started),
      };
      if (completion.outcome !== "ok") {
        await close({ outcome: completion.outcome, ...spent });
        return completion;
      }
      await this.breaker.answered(model.id);
      const answer = prompt.read(completion.text);
      if (answer === undefined) {
        await close({ outcome: "malformed", ...spent });
        return { outcome: "malformed", retryAfterSeconds: undefined } as const;
      }
      await close({ outcome: "ok", answer: completion.text, ...spent });
      return { outcome: "ok", answer } as const;
    }, this.options.stopping);
  }
}
