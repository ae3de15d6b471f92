import type { Context } from "hono";
import { z } from "zod";
import { KNOWN_MODELS, type Price, type ProviderName } from "../../domain/models/catalogue.ts";
import { parseJson } from "../../domain/text/json.ts";
import { CHARACTERS } from "./characters.ts";

export const KEYS = {
  yandex: "sandbox-yandex-key",
  cloudru: "sandbox-cloudru-key",
  openrouter: "sandbox-openrouter-key",
};
export const FOLDER = "b1gsandbox";

/** The JSON Schema of an answer. */
export const objectSchema = z.object({
  properties: z.record(z.string(), z.unknown()),
  required: z.array(z.string()).default([]),
});

/** A server that refuses schemas gets one in the last two lines of the instructions. */
export function splitSchema(given: string) {
  const lines = given.split("\n");
  const schema = parseJson(objectSchema, lines.at(-1) ?? "");
  return { instructions: schema ? lines.slice(0, -2).join("\n") : given, schema };
}

export interface Offer {
  provider: ProviderName;
  name: string;
  price: Price | null;
  /** Cloud.ru's `metadata.provider`. */
  host?: string;
}

/** Without `realNames`, nothing is offered under a real model's name. */
export function offers(realNames: boolean): Offer[] {
  const simulated = Object.entries(CHARACTERS).map(
    ([name, { price }]) => ({ provider: "cloudru", name, price }) as const,
  );
  return [
    ...[...(realNames ? KNOWN_MODELS : []), ...simulated].map((offer) => ({ ...offer, host: "cloud.ru" })),
    { provider: "cloudru", name: "sim-abroad/foreigner", price: { input: 0.045, output: 0.267 }, host: "external" },
  ];
}

export function cloudruRow({ name, price, host }: Offer) {
  const metadata = {
    type: "llm",
    provider: host,
    prompt_tokens_cost: price && price.input * 1000,
    generated_tokens_cost: price && price.output * 1000,
    cache_read_tokens_cost: null,
    endpoints: [{ method: "POST", path: "/v1/chat/completions" }],
  };
  return { id: name, object: "model", metadata };
}

export const failure = (context: Context, status: 400 | 401 | 404 | 422 | 429, message: string) =>
  context.json({ error: { message, type: "server_error" } }, status);

/** The model that a request names, or the way that its provider would turn it down. */
export function admit(
  context: Context,
  offered: Offer[],
  provider: ProviderName,
  named: string,
  folderHeader = "openai-project",
) {
  const authorization = context.req.header("authorization");
  const isOffered = (name: string) => offered.some((offer) => offer.provider === provider && offer.name === name);
  if (provider === "own") return named;
  if (provider === "cloudru") {
    if (authorization !== `Bearer ${KEYS.cloudru}`) return context.text("Unauthorized", 401);
    return isOffered(named) ? named : failure(context, 404, "No such model");
  }
  if (authorization !== `Api-Key ${KEYS.yandex}`) return failure(context, 401, `Unknown api key '${authorization}'`);
  const [, folder, name = ""] = /^gpt:\/\/([^/]+)\/([^/]+)(?:\/latest)?$/.exec(named) ?? [];
  if (!folder) return failure(context, 400, "Failed to parse model URI");
  if (folder !== FOLDER || context.req.header(folderHeader) !== FOLDER) {
    return failure(context, 400, "The folder does not match with service account");
  }
  return isOffered(name) ? name : failure(context, 400, "Failed to get model");
}
