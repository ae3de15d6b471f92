import type { Logger } from "pino";
import { createCounters } from "../db/counters.ts";
import { type GatewayOptions, ModelGateway } from "../models/gateway.ts";
import { configuredProviders } from "../models/providers.ts";
import type { Settings } from "./settings.ts";

export const NO_PROVIDER = "No provider is configured: set YANDEX_API_KEY, CLOUDRU_API_KEY or LLM_BASE_URL.";

export function createGateway(
  settings: Settings,
  log: Logger,
  counters = createCounters(),
  hooks: Pick<GatewayOptions, "stopping" | "onTrouble" | "onFailure"> = {},
) {
  const providers = configuredProviders(settings.providers);
  return new ModelGateway({ providers, counters, log, ...hooks, timeoutSeconds: settings.modelTimeoutSeconds });
}

/** How many messages to draft at once: twice the providers' slots, so that the slots stay full between steps. */
export function draftConcurrency({ providers }: Settings): number {
  const { openrouter: _, ...drafting } = providers;
  return 2 * Math.max(4, ...Object.values(drafting).map((provider) => provider?.concurrency ?? 0));
}
