import { createHash } from "node:crypto";
import { setTimeout as pause } from "node:timers/promises";
import { clamp } from "es-toolkit";
import type { Logger } from "pino";
import type { Counters } from "../domain/counters.ts";
import {
  type Completion,
  isLasting,
  isTransient,
  type Lasting,
  type ModelRequest,
  requestOf,
} from "../domain/models/calls.ts";
import { callable, type Entry, idOf, type Model, type ProviderName } from "../domain/models/catalogue.ts";
import { costOf } from "../domain/models/cost.ts";
import { type Chains, chainsOf, DEFAULT_ROUTES, type Routes, secondOpinions } from "../domain/models/routing.ts";
import type { Prompt } from "../domain/prompts/prompt.ts";
import { Breaker } from "./breaker.ts";
import { type Diagnosis, diagnose, workaroundsIn } from "./diagnosis.ts";
import { ProviderClient } from "./provider-client.ts";
import type { Provider } from "./providers.ts";

export interface Call {
  task: string;
  model: string;
  promptHash: string;
  /** The task's primary model had failed, or its breaker was open. */
  fallback: boolean;
}

export interface CallResult extends Completion {
  /** Nanoroubles. */
  cost: number;
  latencyMs: number;
}

/** The record of one piece of work's calls. */
export interface Ledger {
  /** An answer already paid for, so that repeated work does not pay again. */
  recall(promptHash: string): { answer: string; model: string } | undefined;
  /** Whether the budget is used up. An answer already paid for is given even then. */
  overBudget?(): Promise<boolean>;
  /** Records a call before it is made, and returns the way to record its end. */
  open(call: Call): Promise<(result: CallResult) => Promise<void>>;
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
  /** Called when a routed model's breaker opens, with the cause. */
  onTrouble?(model: string, cause: Lasting | "breaker"): Promise<void>;
  /** Told of each routed call that failed, as the log is. */
  onFailure?(model: string, diagnosis: Diagnosis): void;
  /** Once aborted, calls in progress finish and no new one starts. */
  stopping?: AbortSignal;
}

interface Asking<Answer> {
  call: Call;
  request: ModelRequest;
  read: Prompt<Answer>["read"];
  background: boolean;
}

interface NotSent {
  outcome: "not_sent";
  cause: NoAnswer;
}

const TRIES_PER_MODEL = 2;
/** If a provider asks for a longer wait, the model is paused for that long and the fallback answers meanwhile. */
const LONGEST_RETRY_WAIT_SECONDS = 5;
const LONGEST_PAUSE_SECONDS = 600;
const LASTING_PAUSE_SECONDS = 60;

const hashOf = ({ messages }: ModelRequest) =>
  createHash("sha256").update(JSON.stringify(messages)).digest("base64url");

/** Opens a ledger entry, makes the call, and closes the entry with its cost and latency. */
async function recorded(
  ledger: Pick<Ledger, "open">,
  call: Call,
  { price }: Model,
  send: () => Promise<Completion>,
): Promise<CallResult> {
  const close = await ledger.open(call);
  const started = performance.now();
  const completion = await send();
  const cost = completion.reportedCost ?? (completion.usage ? costOf(completion.usage, price) : 0);
  const result = { ...completion, cost, latencyMs: Math.round(performance.now() - started) };
  await close(result);
  return result;
}

export class ModelGateway {
  /** The configured providers' models that are known with no store. */
  readonly known: Entry[];
  /** The id of the model that `LLM_MODEL` names. */
  readonly own: string | undefined;
  readonly breaker: Breaker;
  /** The providers that may serve tasks. OpenRouter is not among them. */
  readonly clients: ReadonlyMap<ProviderName, ProviderClient>;
  private readonly everyClient: ReadonlyMap<ProviderName, ProviderClient>;
  private readonly loggedWorkarounds = new Set<string>();

  constructor(private readonly options: GatewayOptions) {
    const { providers, counters, timeoutSeconds } = options;
    this.known = providers.flatMap((provider) => provider.known);
    this.own = this.known.filter(({ provider }) => provider === "own").map(idOf)[0];
    this.breaker = new Breaker(counters);
    this.everyClient = new Map(
      providers.map((one) => [one.name, new ProviderClient(one, counters, one.timeoutSeconds ?? timeoutSeconds)]),
    );
    this.clients = new Map([...this.everyClient].filter(([name]) => name !== "openrouter"));
  }

  /** The client that `pinned` would use. Undefined when the provider has no key. */
  pinnedClient(provider: ProviderName): ProviderClient | undefined {
    return this.everyClient.get(provider);
  }

  get hasModels(): boolean {
    return this.clients.size > 0;
  }

  /** The entry with the options that the settings give its provider's models. Its own options come first. */
  withSettings<One extends Entry>(entry: One): One {
    return { ...entry, options: { ...this.clients.get(entry.provider)?.provider.options, ...entry.options } };
  }

  /** Resolves routes to models whose providers have keys. The defaults serve a command with no store. */
  chains(routes: Routes = DEFAULT_ROUTES, catalogue: readonly Entry[] = this.known): Chains {
    const available = catalogue.flatMap(
      (entry) => (this.clients.has(entry.provider) && callable(this.withSettings(entry))) || [],
    );
    return chainsOf(routes, available, this.own);
  }

  /** A function that walks each prompt down its task's chain until a model gives a usable answer. `background` calls let others go first. */
  router(chains: Chains, ledger: Ledger, { background = false } = {}): Route {
    return async (prompt) => {
      const request = requestOf(prompt);
      const promptHash = hashOf(request);
      const saved = ledger.recall(promptHash);
      const answer = saved && prompt.read(saved.answer);
      if (saved && answer !== undefined) return { ok: true, answer, model: saved.model };

      const chain = prompt.secondTo ? secondOpinions(chains, prompt.task, prompt.secondTo) : chains[prompt.task];
      let cause: NoAnswer = "no_model";
      for (const [place, model] of chain.entries()) {
        const call = { task: prompt.task, model: model.id, promptHash, fallback: place > 0 };
        const result = await this.ask(model, { call, request, read: prompt.read, background }, ledger);
        if (result.ok || result.cause === "over_budget") return result;
        // `unusable` outranks an outage: a later retry would pay a working model for the same bad answer again.
        if (cause !== "unusable") cause = result.cause;
      }
      // If every breaker was open, the budget was never checked. A spent budget is reported, as a retry won't help.
      return { ok: false, cause: cause === "outage" && (await ledger.overBudget?.()) ? "over_budget" : cause };
    };
  }

  /**
   * One call to this very model, with no retry and no fallback. It neither heeds nor trips the breaker, so a trial
   * cannot shut a model out of production. Throws, before anything is sent, once `stopping` is aborted.
   */
  pinned(
    model: Model,
    request: ModelRequest,
    ledger: Pick<Ledger, "open">,
    stopping?: AbortSignal,
  ): Promise<CallResult> {
    const call = { task: request.task, model: model.id, promptHash: hashOf(request), fallback: false };
    // Only a study's request names a host, so no other request can reach OpenRouter, which is outside Russia.
    const client = this.clientOf(model, request.pin?.provider ? this.everyClient : this.clients);
    return client.call(model, request, (send) => recorded(ledger, call, model, send), {
      trial: true,
      background: true,
      stopping,
    });
  }

  private clientOf({ provider }: Model, among = this.clients): ProviderClient {
    const client = among.get(provider);
    if (!client) throw new TypeError(`The provider ${provider} is not configured`);
    return client;
  }

  private async ask<Answer>(model: Model, asking: Asking<Answer>, ledger: Ledger): Promise<Routed<Answer>> {
    const { onTrouble } = this.options;
    for (let attempt = 1; attempt <= TRIES_PER_MODEL; attempt++) {
      if (!this.breaker.isAnswering(model.id) && (await this.breaker.isOpen(model.id))) break;
      const result = await this.callRouted(model, asking, ledger);
      if (result.outcome === "not_sent") return { ok: false, cause: result.cause };
      this.report(model, asking.call, result);
      if (result.outcome === "ok" || result.outcome === "malformed") await this.breaker.answered(model.id);
      const answer = result.outcome === "ok" ? asking.read(result.text) : undefined;
      if (answer !== undefined) return { ok: true, answer, model: model.id };

      const { outcome } = result;
      const wait = result.retryAfterSeconds ?? 0.2 + Math.random() * 0.3;
      if (isLasting(outcome)) {
        await this.breaker.open(model.id, clamp(wait, LASTING_PAUSE_SECONDS, LONGEST_PAUSE_SECONDS));
        await onTrouble?.(model.id, outcome);
      } else if (!isTransient(outcome)) {
        return { ok: false, cause: "unusable" };
      } else if (wait > LONGEST_RETRY_WAIT_SECONDS) {
        await this.breaker.open(model.id, Math.min(wait, LONGEST_PAUSE_SECONDS));
        await onTrouble?.(model.id, "breaker");
      } else if (await this.breaker.failed(model.id)) {
        await onTrouble?.(model.id, "breaker");
      } else if (attempt < TRIES_PER_MODEL) {
        await pause(wait * 1000);
      }
    }
    return { ok: false, cause: "outage" };
  }

  private report(model: Model, { task }: Call, result: CallResult): void {
    const { log, onFailure } = this.options;
    for (const workaround of workaroundsIn(result.leftOut)) {
      const key = `${model.id} ${workaround}`;
      if (!this.loggedWorkarounds.has(key)) log.info({ model: model.id, workaround }, "a model needs plainer requests");
      this.loggedWorkarounds.add(key);
    }
    const diagnosis = diagnose(model, result);
    if (!diagnosis) return;
    log.warn({ task, model: model.id, failure: result.outcome, ...diagnosis }, "a model call failed");
    onFailure?.(model.id, diagnosis);
  }

  private callRouted(model: Model, { call, request, read, background }: Asking<unknown>, ledger: Ledger) {
    const sender = async (send: () => Promise<Completion>): Promise<CallResult | NotSent> => {
      // Checked after the slot is acquired: the breaker may have opened during the wait, and only calls already in
      // flight may overshoot the budget.
      const [shut, spent] = await Promise.all([this.breaker.isOpen(model.id), ledger.overBudget?.()]);
      if (shut || spent) return { outcome: "not_sent", cause: spent ? "over_budget" : "outage" };
      return recorded(ledger, call, model, async () => {
        const completion = await send();
        const unreadable = completion.outcome === "ok" && read(completion.text) === undefined;
        return unreadable ? { ...completion, outcome: "malformed" } : completion;
      });
    };
    return this.clientOf(model).call(model, request, sender, { background, stopping: this.options.stopping });
  }
}
