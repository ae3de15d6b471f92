import { groupBy, sumBy } from "es-toolkit";
import { Tally } from "../../app/models/ledger.ts";
import { isLasting, isTransient, requestOf } from "../../domain/models/calls.ts";
import type { Model } from "../../domain/models/catalogue.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { diagnose, workaroundsIn } from "../../models/diagnosis.ts";
import type { CallResult, ModelGateway } from "../../models/gateway.ts";
import { broken, ok, type Verdict, warning } from "./finding.ts";
import { type Job, SAMPLE_PROMPTS } from "./sample-prompts.ts";

export interface Limits {
  /** How long the doctor waits for one answer. */
  seconds: number;
  /** How long the workers do. */
  workersSeconds: number;
}

type Tried = CallResult & { task: Job };

const isDown = ({ outcome }: CallResult) => isTransient(outcome) || isLasting(outcome);
const namesOf = (tried: readonly Tried[]) => tried.map(({ task }) => task).join(", ");

/** One task at a time, as a local server may answer no more, and only until the provider itself fails. */
async function askEach(gateway: ModelGateway, model: Model, tasks: readonly Job[]): Promise<Tried[]> {
  // An asynchronous call may rightly take minutes, and the same key and model serve a synchronous one.
  const api = model.api === "async" ? "native" : model.api;
  const tried: Tried[] = [];
  for (const task of tasks) {
    const prompt = SAMPLE_PROMPTS[task];
    const result = await gateway.pinned({ ...model, api }, requestOf(prompt), new Tally());
    const unreadable = result.outcome === "ok" && prompt.read(result.text) === undefined;
    tried.push({ ...result, task, outcome: unreadable ? "malformed" : result.outcome });
    if (isDown(result)) break;
  }
  return tried;
}

function faultOf(model: Model, result: CallResult, { seconds, workersSeconds }: Limits): Verdict | undefined {
  const diagnosis = diagnose(model, result);
  if (!diagnosis) {
    if (result.latencyMs <= workersSeconds * 1000 || model.api === "async") return undefined;
    return broken(`It answers, but the workers wait only ${workersSeconds} s.`, "Raise MODEL_TIMEOUT_SECONDS.");
  }
  const { cause, cure } = diagnosis;
  if (result.outcome === "timeout")
    return broken(`No answer in ${seconds} s.`, `${cure} A longer --timeout gives a local model time to load.`);
  return (result.outcome === "throttled" ? warning : broken)(cause, cure);
}

function costText(tried: readonly Tried[]): string {
  const roubles = toRoubles(sumBy(tried, ({ cost }) => cost)).toFixed(2);
  return tried.some(({ estimated }) => estimated)
    ? `This check cost an estimated ${roubles} ₽: the provider reports no usage.`
    : `This check cost ${roubles} ₽.`;
}

/** Sends a model the real prompt of each of its tasks. It is `ok` only if every answer could be used. */
export async function tryModel(gateway: ModelGateway, model: Model, tasks: readonly Job[], limits: Limits) {
  const tried = await askEach(gateway, model, tasks);
  const judged = tried.map((one) => ({ ...one, fault: faultOf(model, one, limits) }));
  const failed = judged.filter(({ fault }) => fault);
  const usable = judged.filter(({ fault }) => !fault);
  const untried = tasks.slice(tried.length);
  const summary = [
    usable.length > 0 &&
      `Gave a usable answer for ${namesOf(usable)}, the slowest in ${Math.max(...usable.map((one) => one.latencyMs))} ms.`,
    untried.length > 0 && `Not tried: ${untried.join(", ")}.`,
    ...workaroundsIn(tried.flatMap(({ leftOut = [] }) => leftOut)),
    tried.some(({ usage }) => usage) && costText(tried),
  ].filter((sentence) => sentence !== false);
  if (failed.length === 0) return [ok(summary.join(" "))];

  const byCause = Object.values(groupBy(failed, ({ fault }) => fault?.detail ?? ""));
  return byCause.flatMap((alike, at): Verdict | [] => {
    const fault = alike[0]?.fault;
    const ending = at === byCause.length - 1 ? summary : [];
    return fault ? { ...fault, detail: [fault.detail, `Failed: ${namesOf(alike)}.`, ...ending].join(" ") } : [];
  });
}
