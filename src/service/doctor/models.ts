import { uniq } from "es-toolkit";
import pLimit from "p-limit";
import { z } from "zod";
import { isTransient } from "../../domain/models/calls.ts";
import { callable, type Entry, idOf, PROVIDERS, retirementOf, withKnown } from "../../domain/models/catalogue.ts";
import { TASKS } from "../../domain/models/routing.ts";
import { parseJson } from "../../domain/text/json.ts";
import { DAY, secondsSince } from "../../domain/time.ts";
import { CHOOSE_ANOTHER, diagnose, reachCure } from "../../models/diagnosis.ts";
import { exchange } from "../../models/http.ts";
import type { Provider } from "../../models/providers.ts";
import { createGateway, NO_PROVIDER } from "../gateway.ts";
import { createLogger } from "../logger.ts";
import { about, attempt, broken, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import type { Job } from "./sample-prompts.ts";
import type { Usable } from "./settings.ts";
import { NOTHING_STORED, type Stored } from "./stores.ts";
import { tryModel } from "./try-model.ts";

const RETIREMENT_WARNING_SECONDS = 14 * DAY;

function retirement(entry: Entry): Verdict[] {
  const on = retirementOf(entry);
  const near = on !== undefined && secondsSince(new Date(on)) > -RETIREMENT_WARNING_SECONDS;
  return near ? [warning(`Its announced last day is ${on}.`, CHOOSE_ANOTHER)] : [];
}

const keySchema = z.object({ data: z.object({ limit_remaining: z.number().nullish() }) });

/** Its models serve only studies and may be dear, so it is asked about the key, which is free. */
async function tryOpenRouter({ url, headers }: Provider, seconds: number): Promise<Verdict> {
  const got = await exchange(`${url}/key`, headers, seconds);
  const key = got.ok ? parseJson(keySchema, got.body)?.data : undefined;
  if (key?.limit_remaining === 0) return broken("The key's spending limit is used up.", "Raise it at OpenRouter.");
  if (key) return ok("The key is accepted.");
  const outcome = got.ok ? "server_error" : got.failure.outcome;
  const isAboutKey = isTransient(outcome) || outcome === "unauthorized" || outcome === "no_money";
  const openrouter = { id: "openrouter", provider: "openrouter", reasoningOff: false } as const;
  const { cause = "", cure } = diagnose(openrouter, { outcome: isAboutKey ? outcome : "server_error" }) ?? {};
  return (outcome === "throttled" ? warning : broken)(cause, cure);
}

/** Tries each routed model on its tasks. Unless `timeout` is given, a model has as long to answer as the workers give it. */
export async function checkModels(
  { settings, spoilt }: Usable,
  read: Stored | undefined,
  timeout: number | undefined,
): Promise<Finding[]> {
  const stored = read ?? NOTHING_STORED;
  const seconds = timeout ?? settings.modelTimeoutSeconds;
  const limits = { seconds, workersSeconds: settings.modelTimeoutSeconds };
  // Counters of its own, or a backlog that fills the workers' slots would pass for a silent model.
  const gateway = createGateway({ ...settings, modelTimeoutSeconds: seconds }, createLogger("silent"));
  const catalogue = withKnown(stored.catalogue, gateway.known).map((entry) => gateway.withSettings(entry));
  const chains = gateway.chains(stored.routes, catalogue);
  // A local server's models share its hardware, and would make each other look slow.
  const oneAtATime = pLimit(1);
  const routed = uniq(TASKS.flatMap((task) => [...stored.routes[task], ...chains[task].map(({ id }) => id)]));

  const tries = catalogue
    .filter((entry) => routed.includes(idOf(entry)) && gateway.clients.has(entry.provider))
    .map(async (entry) => {
      const [id, model] = [idOf(entry), callable(entry)];
      const tasks: Job[] = TASKS.filter((task) => chains[task].some((one) => one.id === id));
      if (tasks.includes("verify") && !tasks.includes("question")) tasks.push("second reading");
      const tried = model && (() => tryModel(gateway, model, tasks, limits));
      const verdicts = tried
        ? await (entry.provider === "own" ? oneAtATime(tried) : tried())
        : [warning(`It is left out: ${entry.foreign ? "it is hosted abroad" : "it has no price"}.`, CHOOSE_ANOTHER)];
      return about("model", [...verdicts, ...retirement(entry)], id);
    });
  const abroad = gateway.pinnedClient("openrouter")?.provider;
  if (abroad) {
    const tried = attempt(seconds, reachCure("openrouter"), async () => [await tryOpenRouter(abroad, seconds)]);
    tries.push(tried.then((verdicts) => about("model", verdicts, "openrouter")));
  }
  const findings = (await Promise.all(tries)).flat();
  if (!read)
    findings.push(...about("model", [skipped("The store could not be read, so the routes tried are the defaults.")]));

  const untried = [...PROVIDERS, "openrouter" as const].filter(spoilt);
  for (const provider of untried) findings.push(...about("model", [skipped("It has a bad setting.")], provider));
  const unserved = TASKS.filter((task) => chains[task].length === 0);
  if (untried.length > 0 || unserved.length === 0) return findings;
  const verdict = gateway.hasModels
    ? broken(`No model serves ${unserved.join(", ")}.`, "Choose one whose provider has a key: `otklik models set`.")
    : warning("Everything but bare ratings will go to a person.", NO_PROVIDER);
  return [...findings, ...about("model", [verdict])];
}
