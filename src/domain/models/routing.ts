export const TASKS = ["classify", "reply", "question", "verify", "rewrite"] as const;
export type Task = (typeof TASKS)[number];

/** Each task's models by id, the primary first. */
export type Routes = Record<Task, string[]>;

export type ProviderName = "yandex" | "cloudru" | "own";

/** Roubles per 1,000 tokens. */
export interface Price {
  input: number;
  output: number;
  cachedInput?: number;
}

export interface Model {
  /** `provider:name`, as admins type it and the ledger stores it. */
  id: string;
  provider: ProviderName;
  name: string;
  price: Price;
  /** Would spend its output cap on reasoning unless told not to. */
  reasons?: boolean;
}

export function defineModel(provider: ProviderName, name: string, price: Price, reasons = false): Model {
  return { id: `${provider}:${name}`, provider, name, price, reasons };
}

const FLASH = defineModel("yandex", "aliceai-llm-flash", { input: 0.1, cachedInput: 0.025, output: 0.2 });
const ULTRA = defineModel("cloudru", "ai-sage/GigaChat3.5-432B-A28B", { input: 0.09622, output: 0.2886 });
const PRO = defineModel("cloudru", "GigaChat/GigaChat-3-Pro", { input: 0.07303, output: 0.17639 });

/** Models hosted in Russia, the only vendors' models that may see buyers' words. List prices of October 2026. */
export const KNOWN_MODELS: readonly Model[] = [
  FLASH,
  defineModel("yandex", "aliceai-llm", { input: 0.5, output: 1.2 }),
  defineModel("yandex", "yandexgpt-5.1", { input: 0.8, output: 0.8 }),
  defineModel("yandex", "deepseek-v4.1-flash", { input: 0.3, cachedInput: 0.075, output: 0.5 }, true),
  defineModel("yandex", "qwen3.6-35b-a3b", { input: 0.2, cachedInput: 0.05, output: 0.3 }, true),
  ULTRA,
  PRO,
  defineModel("cloudru", "ai-sage/GigaChat3-10B-A1.8B", { input: 0.0122, output: 0.0122 }),
];

/** Fallbacks belong to another vendor. Ultra is reported to answer rather than admit ignorance, hence Pro twice. */
export const DEFAULT_ROUTES: Routes = {
  classify: [FLASH.id, ULTRA.id],
  reply: [FLASH.id, ULTRA.id],
  question: [FLASH.id, PRO.id],
  verify: [FLASH.id, PRO.id],
  rewrite: [FLASH.id, ULTRA.id],
};

/** The models of a route that can be called. The admin's own endpoint serves a task that is left with none. */
export function chainFor(route: readonly string[], available: readonly Model[]): Model[] {
  const chain = route.flatMap((id) => available.filter((model) => model.id === id));
  return chain.length > 0 ? chain : available.filter((model) => model.provider === "own");
}
