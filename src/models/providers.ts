import { defineModel, KNOWN_MODELS, type Model, type Price, type ProviderName } from "../domain/models/routing.ts";

interface Endpoint {
  /** Ends in `/v1`. */
  url: string;
  concurrency: number;
}

export interface ProviderSettings {
  yandex?: Endpoint & { key: string; folder: string };
  cloudru?: Endpoint & { key: string };
  own?: Endpoint & { key?: string; model: string; price: Price };
}

/** All three speak the OpenAI protocol, and differ only in these. */
export interface Provider extends Endpoint {
  name: ProviderName;
  headers: Record<string, string>;
  models: Model[];
  /** What goes into a request's `model` field. */
  address(model: Model): string;
}

export function configuredProviders({ yandex, cloudru, own }: ProviderSettings): Provider[] {
  const provider = (name: ProviderName, { url, concurrency }: Endpoint, headers: Record<string, string>): Provider => ({
    name,
    url,
    concurrency,
    headers,
    models: KNOWN_MODELS.filter((model) => model.provider === name),
    address: (model) => model.name,
  });
  const providers: Provider[] = [];
  if (yandex) {
    providers.push({
      ...provider("yandex", yandex, {
        authorization: `Api-Key ${yandex.key}`,
        "openai-project": yandex.folder,
        // Yandex keeps prompts unless every request says otherwise.
        "x-data-logging-enabled": "false",
      }),
      address: (model) => `gpt://${yandex.folder}/${model.name}/latest`,
    });
  }
  if (cloudru) providers.push(provider("cloudru", cloudru, { authorization: `Bearer ${cloudru.key}` }));
  if (own) {
    providers.push({
      ...provider("own", own, own.key ? { authorization: `Bearer ${own.key}` } : {}),
      models: [defineModel("own", own.model, own.price)],
    });
  }
  return providers;
}
