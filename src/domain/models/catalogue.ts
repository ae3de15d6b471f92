/** Those whose models are in the catalogue. */
export const PROVIDERS = ["yandex", "cloudru", "own"] as const;
/** OpenRouter is abroad, and serves studies alone. */
export type ProviderName = (typeof PROVIDERS)[number] | "openrouter";

/** Roubles per 1,000 tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
}

/** Yandex's own models also have a native API, with an asynchronous mode. */
export const APIS = ["openai", "native", "async"] as const;
export type Api = (typeof APIS)[number];

/** What an admin has set for a model. A sync never touches these. */
export interface ModelOptions {
  reasoningOff?: boolean;
  /** Replaces each prompt's own limit on output tokens. */
  outputCap?: number;
  price?: Price;
  api?: Api;
  /** `YYYY-MM-DD`. */
  retiresOn?: string;
}

export const OPTION_LIMITS = { outputCap: 32_000, price: 100 };

/** What a provider says of a model. */
export interface Listing {
  name: string;
  /** Null when unknown. Such a model is not called, since a budget could not be enforced. */
  price: Price | null;
  /** Hosted outside Russia, or nobody says where. */
  foreign: boolean;
  /** Would spend its output cap on reasoning unless told not to. */
  reasons: boolean;
}

export interface Entry extends Listing {
  provider: ProviderName;
  options: ModelOptions;
}

/** A model as it is called, with the admin's options applied. */
export interface Model {
  /** `provider:name`, as admins type it and the ledger stores it. */
  id: string;
  provider: ProviderName;
  name: string;
  price: Price;
  reasoningOff: boolean;
  outputCap?: number;
  api: Api;
}

export const idOf = ({ provider, name }: Pick<Entry, "provider" | "name">) => `${provider}:${name}`;

/** Undefined for one that buyers' words may not go to, or that has no price. */
export function callable({ provider, name, foreign, reasons, options, ...listed }: Entry): Model | undefined {
  const { price = listed.price, reasoningOff = reasons, outputCap, api = "openai" } = options;
  if (foreign || provider === "openrouter" || !price) return undefined;
  return { id: idOf({ provider, name }), provider, name, price, reasoningOff, outputCap, api };
}

export function builtIn(provider: ProviderName, name: string, price: Price, reasons = false): Entry {
  return { provider, name, price, reasons, foreign: false, options: {} };
}

/** Built-in models: available before any sync, and to commands with no store. List prices of October 2026. */
export const KNOWN_MODELS: readonly Entry[] = [
  builtIn("yandex", "aliceai-llm-flash", { input: 0.1, cachedInput: 0.025, output: 0.2 }),
  builtIn("yandex", "aliceai-llm", { input: 0.5, output: 1.2 }),
  builtIn("yandex", "yandexgpt-5.1", { input: 0.8, output: 0.8 }),
  builtIn("yandex", "yandexgpt-5-pro", { input: 1.2, output: 1.2 }),
  builtIn("yandex", "deepseek-v4.1-flash", { input: 0.3, cachedInput: 0.075, output: 0.5 }, true),
  builtIn("yandex", "qwen3.6-35b-a3b", { input: 0.2, cachedInput: 0.05, output: 0.3 }, true),
  builtIn("cloudru", "ai-sage/GigaChat3.5-432B-A28B", { input: 0.09622, output: 0.2886 }),
  builtIn("cloudru", "GigaChat/GigaChat-3-Pro", { input: 0.07303, output: 0.17639 }),
  builtIn("cloudru", "ai-sage/GigaChat3-10B-A1.8B", { input: 0.0122, output: 0.0122 }),
];

/** Adds the known models to a stored catalogue, as a start does. Their prices win, except over Cloud.ru's. */
export function withKnown(stored: readonly Entry[], known: readonly Entry[]): Entry[] {
  const entries = new Map(stored.map((entry) => [idOf(entry), entry]));
  for (const entry of known) {
    const found = entries.get(idOf(entry));
    if (found?.provider !== "cloudru") entries.set(idOf(entry), { ...(found ?? entry), price: entry.price });
  }
  return [...entries.values()];
}

/** Shutdowns that vendors have announced. No provider's listing carries the date. */
const RETIREMENTS: Record<string, string> = {
  "yandex:gpt-oss-20b": "2026-10-30",
  "yandex:gpt-oss-120b": "2026-10-30",
  "yandex:yandexgpt-5-lite": "2026-11-15",
  "yandex:deepseek-v4-flash": "2026-11-15",
  "cloudru:GigaChat/GigaChat-2-Max": "2026-11-02",
  "cloudru:ai-sage/GigaChat3.5-432B-A28B-Reasoning": "2026-11-13",
};

export function retirementOf(entry: Pick<Entry, "provider" | "name" | "options">): string | undefined {
  return entry.options.retiresOn ?? RETIREMENTS[idOf(entry)];
}

export function hasNativeApi({ provider, name }: Pick<Entry, "provider" | "name">): boolean {
  return provider === "yandex" && /^(yandexgpt|aliceai-llm$)/.test(name);
}

const MAKERS: [RegExp, string][] = [
  [/gigachat|ai-sage/, "sber"],
  [/yandexgpt|aliceai/, "yandex"],
  [/deepseek/, "deepseek"],
  [/qwen/, "qwen"],
  [/gpt-oss|^openai\//, "openai"],
  [/llama/, "meta"],
];

export const providerOf = (id: string) => id.slice(0, id.indexOf(":"));
export const nameOf = (id: string) => id.slice(id.indexOf(":") + 1);

/** Who trained a model, whoever hosts it: a known family, or else the first word of its name. */
export function makerOf(id: string): string {
  const name = nameOf(id).toLowerCase();
  return (
    MAKERS.find(([family]) => family.test(name))?.[1] ?? name.split(name.includes("/") ? "/" : /[^a-z]/)[0] ?? name
  );
}

/** One provider's models go down together, and one maker's share their blind spots. */
export function shareVendor(one: string, other: string): boolean {
  return providerOf(one) === providerOf(other) || makerOf(one) === makerOf(other);
}

/** Roubles per 1,000 tokens, with a decimal point or comma. */
export function parsePrice(text: string): number | undefined {
  const price = /^\d{1,3}([.,]\d{1,6})?$/.test(text) ? Number(text.replace(",", ".")) : undefined;
  return price !== undefined && price <= OPTION_LIMITS.price ? price : undefined;
}
