import { uniq, uniqBy } from "es-toolkit";
import { z } from "zod";
import { Tally } from "../../app/models/ledger.ts";
import { PROBE } from "../../app/models/sync.ts";
import { DAY, secondsSince } from "../../app/timing.ts";
import type { Outcome } from "../../domain/models/calls.ts";
import {
  callable,
  type Entry,
  idOf,
  type Model,
  PROVIDERS,
  type ProviderName,
  retirementOf,
} from "../../domain/models/catalogue.ts";
import { TASKS } from "../../domain/models/routing.ts";
import { parseJson } from "../../domain/text/json.ts";
import type { ModelGateway } from "../../models/gateway.ts";
import { exchange } from "../../models/http.ts";
import type { Provider } from "../../models/providers.ts";
import { createGateway, NO_PROVIDER } from "../gateway.ts";
import { createLogger } from "../logger.ts";
import { about, attempt, broken, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import type { Usable } from "./settings.ts";
import { NOTHING_STORED, type Stored } from "./stores.ts";

const SETTINGS: Record<ProviderName, { key: string; url: string }> = {
  yandex: { key: "YANDEX_API_KEY and YANDEX_FOLDER_ID", url: "YANDEX_API_URL" },
  cloudru: { key: "CLOUDRU_API_KEY", url: "CLOUDRU_API_URL" },
  own: { key: "LLM_API_KEY", url: "LLM_BASE_URL" },
  openrouter: { key: "OPENROUTER_API_KEY", url: "OPENROUTER_API_URL" },
};
const RETIREMENT_WARNING_SECONDS = 14 * DAY;
const CHOOSE_ANOTHER = "Choose another with `otklik models set`.";

const reachFix = (provider: ProviderName) => `Check ${SETTINGS[provider].url}, and that this machine can reach it.`;

/** Undefined for a model that is up. A one-token answer is cut off or empty as often as not. */
function troubleOf(provider: ProviderName, outcome: Outcome): Verdict | undefined {
  const { key, url } = SETTINGS[provider];
  switch (outcome) {
    case "ok":
    case "cut_off":
    case "empty":
    case "refusal":
      return undefined;
    case "unauthorized":
      return broken("The provider refuses the key.", `Check ${key}.`);
    case "no_money":
      return broken("The provider asks for payment.", "Top up the account.");
    case "unknown_model":
      return broken(
        "The provider does not know this model.",
        provider === "own"
          ? `Check LLM_MODEL, and that ${url} ends in /v1.`
          : `Check ${key}, and that ${url} ends in /v1 if it is set. ${CHOOSE_ANOTHER}`,
      );
    case "throttled":
      return warning("The provider is limiting calls.", "If that lasts, lower its concurrency or raise its quota.");
    case "unreachable":
    case "timeout":
      return broken("The provider does not answer.", reachFix(provider));
    case "bad_request":
      return broken("The provider refuses the request.", "Check the model's options in `otklik models catalogue`.");
    default:
      return broken(`The call failed (${outcome}).`, `Try again later, and check ${url}.`);
  }
}

async function tryModel(gateway: ModelGateway, model: Model, tasks: string[]): Promise<Verdict> {
  // An asynchronous call may rightly take minutes, and the same key and model serve a synchronous one.
  const api = model.api === "async" ? "native" : model.api;
  const { outcome, latencyMs } = await gateway.pinned({ ...model, api, outputCap: undefined }, PROBE, new Tally());
  return troubleOf(model.provider, outcome) ?? ok(`Answered in ${latencyMs} ms. It serves ${tasks.join(", ")}.`);
}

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
  const outcome = got.ok || got.failure.outcome === "unknown_model" ? "malformed" : got.failure.outcome;
  return troubleOf("openrouter", outcome) ?? ok("The key is accepted.");
}

/** Asks each routed model for one token. */
export async function checkModels(
  { settings, spoilt }: Usable,
  read: Stored | undefined,
  seconds: number,
): Promise<Finding[]> {
  const stored = read ?? NOTHING_STORED;
  // Counters of its own, or a backlog that fills the workers' slots would pass for a silent model.
  const gateway = createGateway(settings, createLogger("silent"));
  const catalogue = uniqBy([...stored.catalogue, ...gateway.known], idOf);
  const chains = gateway.chains(stored.routes, catalogue);
  const routed = uniq(TASKS.flatMap((task) => [...stored.routes[task], ...chains[task].map(({ id }) => id)]));

  const tries = catalogue
    .filter((entry) => routed.includes(idOf(entry)) && gateway.lanes.has(entry.provider))
    .map(async (entry) => {
      const [id, model] = [idOf(entry), callable(entry)];
      const tasks = TASKS.filter((task) => chains[task].some((one) => one.id === id));
      const verdicts = model
        ? await attempt(seconds, reachFix(entry.provider), async () => [await tryModel(gateway, model, tasks)])
        : [warning(`It is left out: ${entry.foreign ? "it is hosted abroad" : "it has no price"}.`, CHOOSE_ANOTHER)];
      return about("model", [...verdicts, ...retirement(entry)], id);
    });
  const abroad = gateway.pinnedLane("openrouter")?.provider;
  if (abroad) {
    const tried = attempt(seconds, reachFix("openrouter"), async () => [await tryOpenRouter(abroad, seconds)]);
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
