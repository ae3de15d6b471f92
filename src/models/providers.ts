import {
  builtIn,
  type Entry,
  KNOWN_MODELS,
  type Model,
  type ModelOptions,
  type Price,
  type ProviderName,
} from "../domain/models/catalogue.ts";

interface Endpoint {
  /** Ends in `/v1`. */
  url: string;
  concurrency: number;
}

interface ProviderSettings {
  yandex?: Endpoint & { key: string; folder: string; nativeUrl?: string };
  cloudru?: Endpoint & { key: string };
  own?: Endpoint & { key?: string; model: string; price: Price; options: ModelOptions };
  openrouter?: Endpoint & { key: string; roublesPerDollar: number; timeoutSeconds: number };
}

interface Addressed {
  url: string;
  headers: Record<string, string>;
  /** What names the model in a request. */
  address(model: Model): string;
}

export interface NativeApi extends Addressed {
  operationsUrl: string;
}

/** Every provider speaks the OpenAI protocol, and they differ only in these settings. */
export interface Provider extends Endpoint, Addressed {
  name: ProviderName;
  /** The models that are known without asking it. */
  known: Entry[];
  /** For each of its models, unless the catalogue has another value. */
  options?: ModelOptions;
  native?: NativeApi;
  /** Set for one that bills in dollars. */
  roublesPerDollar?: number;
  /** Overrides the gateway's timeout. */
  timeoutSeconds?: number;
}

export function configuredProviders({ yandex, cloudru, own, openrouter }: ProviderSettings): Provider[] {
  const provider = (name: ProviderName, { url, concurrency }: Endpoint, headers: Record<string, string>): Provider => ({
    name,
    url,
    concurrency,
    headers,
    known: KNOWN_MODELS.filter((model) => model.provider === name),
    address: (model) => model.name,
  });
  const providers: Provider[] = [];
  if (yandex) {
    const { folder, nativeUrl } = yandex;
    // Yandex keeps prompts unless every request says otherwise.
    const headers = { authorization: `Api-Key ${yandex.key}`, "x-data-logging-enabled": "false" };
    const address = (model: Model) => `gpt://${folder}/${model.name}/latest`;
    providers.push({
      ...provider("yandex", yandex, { ...headers, "openai-project": folder }),
      address,
      native: {
        url: nativeUrl ?? "https://llm.api.cloud.yandex.net",
        operationsUrl: nativeUrl ?? "https://operation.api.cloud.yandex.net",
        headers: { ...headers, "x-folder-id": folder },
        address,
      },
    });
  }
  if (cloudru) providers.push(provider("cloudru", cloudru, { authorization: `Bearer ${cloudru.key}` }));
  if (own) {
    providers.push({
      ...provider("own", own, own.key ? { authorization: `Bearer ${own.key}` } : {}),
      known: [builtIn("own", own.model, own.price)],
      options: own.options,
    });
  }
  if (openrouter) {
    const { key, roublesPerDollar, timeoutSeconds } = openrouter;
    const headers = { authorization: `Bearer ${key}` };
    providers.push({ ...provider("openrouter", openrouter, headers), roublesPerDollar, timeoutSeconds });
  }
  return providers;
}
