import { OPERATOR } from "../../app/access/actor.ts";
import { loadSwitchboard, type TaskStanding } from "../../app/evaluations/switchboard.ts";
import { type Catalogued, findModel } from "../../app/models/catalogue.ts";
import { COST_VIEWS, costsOf } from "../../app/models/costs.ts";
import type { OptionChanges } from "../../app/models/manage-models.ts";
import {
  addModel,
  hasModels,
  listModels,
  resolveModels,
  setOptions,
  syncModels,
} from "../../app/models/manage-models.ts";
import { checkLength, routeHistory, setRoute, undoRoute } from "../../app/models/switch-routes.ts";
import { rateOf } from "../../domain/evals/scores.ts";
import type { Api } from "../../domain/models/catalogue.ts";
import { toRoubles } from "../../domain/models/cost.ts";
import { TASKS, type Task } from "../../domain/models/routing.ts";
import { UserError } from "../../domain/user-error.ts";
import { NO_PROVIDER } from "../../service/gateway.ts";
import { withApp } from "../../service/runtime.ts";
import { MESSAGES } from "../../wording/messages.ts";
import {
  chainText,
  changeLine,
  costLines,
  costTotals,
  entryFacts,
  previewText,
  syncLine,
  taskText,
} from "../../wording/models.ts";
import { print, printJson } from "../output.ts";

const t = MESSAGES.en;
const { timeZone } = Intl.DateTimeFormat().resolvedOptions();
const MOST_CHANGES = 200;

function taskJson({ task, chain, leftOut, fallbacks, warnings, recommended }: TaskStanding) {
  return {
    task,
    chain: chain.map(({ model, paused, day, tested }) => ({
      model,
      paused,
      calls: day?.calls ?? 0,
      failed: day?.failed ?? 0,
      roublesPerCall: typeof day?.costPerCall === "number" ? toRoubles(day.costPerCall) : null,
      costEstimated: day?.estimated ?? false,
      score: tested ? { run: tested.runId, rate: rateOf(tested.score), simulated: tested.score.simulated } : null,
    })),
    leftOut: leftOut.map(({ model, obstacle }) => ({ model, why: obstacle })),
    fallbacks,
    warnings: warnings.map((warning) => ({ kind: warning.kind, model: "model" in warning ? warning.model : null })),
    recommended: recommended ?? null,
  };
}

export function list(only: Task | undefined, { json }: { json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const board = await loadSwitchboard(app, OPERATOR);
    for (const task of only ? [only] : TASKS) {
      const standing = await board.task(task);
      if (json) printJson(taskJson(standing));
      else
        print(
          `${task}: ${chainText(t, board.routes[task])}`,
          ...taskText(t, standing, timeZone)
            .flat()
            .map((line) => `  ${line}`),
          "",
        );
    }
  });
}

export function set(task: Task, names: string[], { dryRun }: { dryRun?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const chain = await resolveModels(app, OPERATOR, names, ["no_key"]);
    checkLength(chain);
    const ids = chain.map(({ id }) => id);
    const preview = (await loadSwitchboard(app, OPERATOR)).preview(task, ids);
    const outcome = dryRun ? undefined : await setRoute(app, OPERATOR, task, ids);
    print(...previewText(t, preview).flatMap((part) => [...part, ""]));
    print(
      outcome === undefined
        ? "Nothing was changed."
        : typeof outcome === "string"
          ? t.models[outcome]
          : `${t.models.switched} To go back: otklik models undo ${task}`,
    );
    const entries = await listModels(app, OPERATOR);
    for (const id of ids) {
      if (!findModel(entries, id).hasKey) console.error(`Warning: ${id} is left out until its provider has a key.`);
    }
  });
}

export function undo(task: Task): Promise<void> {
  return withApp(async (app) => {
    const outcome = await undoRoute(app, OPERATOR, task);
    if (outcome === "same") throw new UserError(`The models of ${task} have never been changed.`);
    if (outcome === "stale")
      throw new UserError(`The models of ${task} were changed just now. Look at \`otklik models history\`.`);
    print(`${task}: ${chainText(t, outcome.after)}`);
  });
}

export function history(): Promise<void> {
  return withApp(async (app) => {
    const changes = await routeHistory(app, OPERATOR, undefined, MOST_CHANGES);
    print(
      ...(changes.length > 0
        ? changes.map((change) => `${change.task}  ${changeLine(t, change, timeZone)}`)
        : [t.models.noChanges]),
    );
  });
}

function printEntry(entry: Catalogued): void {
  const { obstacle } = entry;
  print(
    `${entry.id}: ${[...entryFacts(t, entry), ...(obstacle ? [`can't be chosen: ${t.models.obstacles[obstacle]}`] : [])].join("; ")}`,
  );
}

export function catalogue({ json }: { json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    for (const entry of await listModels(app, OPERATOR)) {
      if (json)
        printJson({
          id: entry.id,
          price: entry.options.price ?? entry.price,
          options: entry.options,
          obstacle: entry.obstacle ?? null,
        });
      else printEntry(entry);
    }
  });
}

export function sync(): Promise<void> {
  return withApp(async (app) => {
    if (!(await hasModels(app, OPERATOR))) throw new UserError(NO_PROVIDER);
    const results = await syncModels(app, OPERATOR);
    print(...results.map((result) => syncLine(t, result)));
    if (results.some(({ provider, failure }) => failure && (failure !== "unknown_model" || provider === "cloudru"))) {
      throw new UserError("A provider's list could not be read.");
    }
  });
}

interface Flags {
  reasoning?: "on" | "off";
  outputCap?: number;
  inputPrice?: number;
  outputPrice?: number;
  cachedPrice?: number;
  api?: Api;
  retires?: string;
  reset?: boolean;
}

const DEFAULTS = { reasoningOff: null, outputCap: null, price: null, api: null, retiresOn: null };

function changesIn(flags: Flags, entry?: Catalogued): OptionChanges {
  const { reasoning, outputCap, inputPrice, outputPrice, cachedPrice, api, retires, reset } = flags;
  const known = (reset ? undefined : entry?.options.price) ?? entry?.price;
  const [input, output] = [inputPrice ?? known?.input, outputPrice ?? known?.output];
  const priced = (inputPrice ?? outputPrice ?? cachedPrice) !== undefined || !entry;
  if (priced && (input === undefined || output === undefined))
    throw new UserError("Give both --input-price and --output-price.");
  return {
    ...(reset && DEFAULTS),
    ...(reasoning && { reasoningOff: reasoning === "off" }),
    ...(outputCap !== undefined && { outputCap: outputCap || null }),
    ...(priced && {
      price: { input: input ?? 0, output: output ?? 0, cachedInput: cachedPrice ?? known?.cachedInput },
    }),
    ...(api && { api }),
    ...(retires && { retiresOn: retires }),
  };
}

export function add(id: string, flags: Flags): Promise<void> {
  return withApp(async (app) => {
    const changes = changesIn(
      flags,
      (await listModels(app, OPERATOR)).find((entry) => entry.id === id),
    );
    printEntry(await addModel(app, OPERATOR, id, changes));
  });
}

export function options(name: string, flags: Flags): Promise<void> {
  return withApp(async (app) => {
    const entry = findModel(await listModels(app, OPERATOR), name);
    printEntry(await setOptions(app, OPERATOR, entry.id, changesIn(flags, entry)));
  });
}

export function costs({ days, json }: { days: number; json?: boolean }): Promise<void> {
  return withApp(async (app) => {
    const spent = await costsOf(app, OPERATOR, days);
    if (!json) {
      const views = COST_VIEWS.flatMap((view) => [
        "",
        t.models.costs.views[view],
        ...costLines(t, spent, view, Infinity).map((line) => `  ${line}`),
      ]);
      return print(t.models.costs.title(days), ...costTotals(t, spent), ...(spent.calls > 0 ? views : []));
    }
    const inRoubles = <Row extends { cost: number }>({ cost, ...rest }: Row) => ({ ...rest, roubles: toRoubles(cost) });
    printJson({
      ...inRoubles(spent),
      ...Object.fromEntries(COST_VIEWS.map((view) => [view, spent[view].map(inRoubles)])),
    });
  });
}
