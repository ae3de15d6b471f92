import { setTimeout as pause } from "node:timers/promises";
import { and, eq, isNull, sql } from "drizzle-orm";
import { groupBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { type Trial, trialCalls } from "../../../db/schema/trials.ts";
import {
  isLasting,
  isTransient,
  type ModelRequest,
  type Outcome,
  withFieldsInOrder,
} from "../../../domain/models/calls.ts";
import type { Model } from "../../../domain/models/catalogue.ts";
import { storable } from "../../../domain/text/storable.ts";
import { askedOf, type Halts, SpendingCap } from "../../../domain/trials.ts";
import type { CallResult } from "../../../models/gateway.ts";
import type { App } from "../../app.ts";
import { loadCatalogue } from "../catalogue.ts";
import { type Payer, storedLedger } from "../ledger.ts";

const TRIES = 3;
/** This many calls in a row that use up their tries are an outage. */
const GIVEN_UP_IN_A_ROW = 3;
const LONGEST_WAIT_SECONDS = 60;

interface Waiting {
  key: string;
  model: Model;
  system: string | null;
  request: ModelRequest;
  characters: number;
}

export interface CollectorOptions {
  /** A person has agreed that this trial's requests may leave Russia. */
  abroad?: boolean;
  /** By system: what a call made before this trial really cost. */
  bills?: ReadonlyMap<string, number>;
}

/** A bad answer still counts as an answer and is never retried. Only a provider's failure does not count. */
const isAnswer = (outcome: Outcome) => !isTransient(outcome) && !isLasting(outcome) && outcome !== "no_async";

/** Whether a provider may have charged for a call without saying how much. */
const billUnknown = ({ outcome, usage, reportedCost, begun }: CallResult) =>
  !usage &&
  reportedCost === undefined &&
  (begun || outcome === "timeout" || outcome === "unreachable" || (isAnswer(outcome) && outcome !== "bad_request"));

/** Makes a trial's unanswered calls, until they are done, the money runs out or `signal` aborts. */
export class Collector {
  readonly halts: Halts = {};
  capped = false;
  private readonly payer: Payer;
  private readonly givenUp = new Map<string, number>();
  /** Why a call was last left unanswered. */
  private readonly troubles: Halts = {};
  private readonly inFlight = new Set<Promise<unknown>>();
  private readonly spending: SpendingCap;

  constructor(
    private readonly app: App,
    private readonly trial: Trial & { spent: number; unbilled: number },
    private readonly signal: AbortSignal,
    private readonly options: CollectorOptions = {},
  ) {
    const { workspaceId, cap, spent, unbilled } = trial;
    this.payer = workspaceId === null ? { workspaceId, purpose: "evaluations" } : { workspaceId, purpose: "studies" };
    this.spending = new SpendingCap(cap, spent + unbilled);
    for (const [system, cost] of options.bills ?? []) this.spending.billed(system, cost);
  }

  async collect(): Promise<void> {
    const { db, gateway } = this.app;
    const { key, model, system, request, characters, position, trialId, outcome, inputTokens, cost } = trialCalls;
    const ours = eq(trialId, this.trial.id);
    const seen = await db
      .select({ model, system, characters, inputTokens, cost })
      .from(trialCalls)
      .where(and(ours, sql`${inputTokens} > 0`));
    for (const call of seen) {
      this.spending.learn(call.model, call.characters, call.inputTokens ?? 0);
      if (call.system) this.spending.billed(call.system, call.cost);
    }

    const rows = await db
      .select({ key, model, system, request, characters })
      .from(trialCalls)
      .where(and(ours, isNull(outcome)))
      .orderBy(position);
    const waiting = rows.flatMap((row) => {
      const frozen = this.modelOf(row.model);
      return frozen ? { ...row, model: frozen } : [];
    });
    // A model's hosting can change after the plan is frozen, so it is checked against the current catalogue.
    const domestic = new Set((await loadCatalogue(this.app)).flatMap(({ id, foreign }) => (foreign ? [] : id)));
    for (const call of waiting)
      if (!domestic.has(call.model.id) && !this.options.abroad) this.halts[askedOf(call)] = "foreign";

    const lines = Object.values(groupBy(waiting, (call) => call.model.provider)).map(async (line) => {
      const client = line[0] && gateway.pinnedClient(line[0].model.provider);
      if (client) await this.work(line, client.trialsAtOnce);
      else for (const call of line) this.halts[askedOf(call)] = "no_key";
    });
    // A failure waits for the other calls in flight, whose answers are paid for.
    for (const ended of await Promise.allSettled(lines)) if (ended.status === "rejected") throw ended.reason;
    for (const [id, trouble] of Object.entries(this.troubles)) this.halts[id] ??= trouble;
  }

  private modelOf(id: string): Model | undefined {
    return this.trial.models.find((model) => model.id === id);
  }

  private async work(line: Waiting[], atOnce: number): Promise<void> {
    // Call each model serially until it answers once. That shows its hidden tokens, which later calls must reserve for.
    const firsts = new Set<Waiting>();
    const untried = line.filter((call) => !this.options.bills?.has(askedOf(call)));
    for (const calls of Object.values(groupBy(untried, askedOf))) {
      for (const call of calls) {
        firsts.add(call);
        await this.ask(call);
        if (!this.givenUp.has(askedOf(call))) break;
      }
    }
    const rest = line.filter((call) => !firsts.has(call)).values();
    const hands = Array.from({ length: atOnce }, async () => {
      for (const call of rest) await this.ask(call);
    });
    for (const ended of await Promise.allSettled(hands)) if (ended.status === "rejected") throw ended.reason;
  }

  private async ask(call: Waiting): Promise<void> {
    const id = askedOf(call);
    for (let attempt = 1; !this.signal.aborted && !this.halts[id]; attempt++) {
      const result = await this.send(call);
      if (!result) return;
      const { outcome, retryAfterSeconds = 0.25 * 4 ** (attempt - 1) } = result;
      if (isAnswer(outcome)) return void this.givenUp.delete(id);
      const lasting = isLasting(outcome) || retryAfterSeconds > LONGEST_WAIT_SECONDS;
      if (lasting || result.noRetry || attempt === TRIES) {
        const inARow = (this.givenUp.get(id) ?? 0) + 1;
        this.givenUp.set(id, inARow);
        this.troubles[id] = outcome;
        if (lasting || inARow >= GIVEN_UP_IN_A_ROW) this.halts[id] = outcome;
        return;
      }
      await pause(retryAfterSeconds * 1000, undefined, { signal: this.signal }).catch(() => {});
    }
  }

  /** Undefined when the call was not made. */
  private async send(call: Waiting): Promise<CallResult | undefined> {
    const { spending } = this;
    if (this.capped) return undefined;
    let reserved = spending.worstCost(call);
    while (!spending.reserve(reserved)) {
      // Calls in flight usually cost less than was reserved, so the cap is reached only when none are left.
      this.capped ||= this.inFlight.size === 0;
      if (this.capped) return undefined;
      await Promise.race(this.inFlight);
      reserved = spending.worstCost(call);
    }
    const sending = this.paid(call, reserved);
    const settled: Promise<unknown> = sending.catch(() => {}).finally(() => this.inFlight.delete(settled));
    this.inFlight.add(settled);
    return sending;
  }

  private async paid(call: Waiting, reserved: number): Promise<CallResult | undefined> {
    const { key, model, system, request, characters } = call;
    const { db, gateway } = this.app;
    const row = and(eq(trialCalls.trialId, this.trial.id), eq(trialCalls.key, key));
    const unbilled = (change: number) => sql`${trialCalls.unbilled} + ${change}`;
    const ledger = storedLedger(db, this.payer, async (tx: Db, result) => {
      const { outcome, text, sent, response, answeredBy, citations, usage, latencyMs, simulated, cost } = result;
      const money = {
        cost: sql`${trialCalls.cost} + ${cost}`,
        unbilled: unbilled(billUnknown(result) ? 0 : -reserved),
      };
      // An estimated count is not stored, or it would be taken for a measurement of the model's hidden tokens.
      const inputTokens = result.estimated ? undefined : usage?.inputTokens;
      const answer = {
        outcome,
        text,
        sent,
        response: response && storable(response),
        answeredBy: answeredBy && storable(answeredBy),
        citations,
        inputTokens,
        outputTokens: usage?.outputTokens,
        latencyMs,
        simulated,
      };
      await tx
        .update(trialCalls)
        .set({ ...money, ...(isAnswer(outcome) && answer) })
        .where(and(row, isNull(trialCalls.outcome)));
    });
    const open: typeof ledger.open = async (entry) => {
      // Stays on the row if this process dies, so that a resumed trial still keeps its cap.
      await db
        .update(trialCalls)
        .set({ unbilled: unbilled(reserved) })
        .where(row);
      return ledger.open(entry);
    };

    let charged = 0;
    try {
      this.capped ||= (await ledger.overBudget?.()) ?? false;
      if (this.capped) return undefined;
      const result = await gateway.pinned(model, withFieldsInOrder(request), { open }, this.signal);
      charged = billUnknown(result) ? reserved : result.cost;
      if (result.usage) this.spending.learn(model.id, characters, result.usage.inputTokens);
      if (system && result.usage) this.spending.billed(system, result.cost);
      return result;
    } catch (error) {
      if (error === this.signal.reason) return undefined;
      throw error;
    } finally {
      this.spending.settle(reserved, charged);
    }
  }
}
