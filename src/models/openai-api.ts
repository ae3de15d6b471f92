import { z } from "zod";
import type { Completion, ModelRequest } from "../domain/models/calls.ts";
import type { Model } from "../domain/models/catalogue.ts";
import { isSameModel } from "../domain/models/identity.ts";
import { parseJson } from "../domain/text/json.ts";
import { exchange, failed, failedWith, written } from "./http.ts";
import type { Provider } from "./providers.ts";

const tokens = z.number().int().nonnegative().max(1e8).catch(0);
const errorSchema = z.union([z.object({ code: z.unknown().optional() }), z.string().min(1)]).nullish();

const responseSchema = z.object({
  model: z.string().nullish().catch(null),
  error: errorSchema,
  choices: z
    .array(
      z.object({
        error: errorSchema,
        finish_reason: z.string().nullish(),
        message: z.object({ content: z.string().nullish(), refusal: z.string().nullish() }).nullish(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: z.object({ cached_tokens: tokens }).nullish(),
    })
    .transform((usage) => ({
      inputTokens: usage.prompt_tokens,
      cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
      outputTokens: usage.completion_tokens,
    }))
    .nullish(),
});

function requestBody(provider: Provider, model: Model, { task, messages, schema, ...request }: ModelRequest) {
  return {
    model: provider.address(model),
    messages,
    max_tokens: model.outputCap ?? request.maxTokens,
    temperature: request.temperature,
    reasoning_effort: model.reasoningOff ? "none" : undefined,
    response_format: schema && { type: "json_schema", json_schema: { name: task, strict: true, schema } },
  };
}

/** With `expected`, an answer that names another model is `wrong_model`. */
export function interpret(body: string, expected?: string): Completion {
  const response = parseJson(responseSchema, body);
  if (!response) return { ...failed("server_error"), begun: expected !== undefined };
  const usage = response.usage ?? undefined;
  const choice = response.choices?.[0];
  const error = response.error ?? choice?.error;
  if (error)
    return failedWith(typeof error === "object" && typeof error.code === "number" ? error.code : 500, "", usage);
  const finish = choice?.finish_reason ?? "";
  const filtered = /filter|blacklist/.test(finish) || choice?.message?.refusal;
  const ending = filtered ? "filtered" : finish === "stop" ? "finished" : "cut";
  const completion = { ...written(choice?.message?.content ?? "", ending, usage), response: body };
  if (!expected || !response.model) return completion;
  const outcome = isSameModel(expected, response.model) ? completion.outcome : "wrong_model";
  return { ...completion, outcome, answeredBy: response.model };
}

export async function complete(
  provider: Provider,
  model: Model,
  request: ModelRequest,
  timeoutSeconds: number,
): Promise<Completion> {
  const body = requestBody(provider, model, request);
  const sent = await exchange(`${provider.url}/chat/completions`, provider.headers, timeoutSeconds, body);
  const completion = sent.ok ? interpret(sent.body, request.pin && model.name) : sent.failure;
  const raw = request.pin && { sent: JSON.stringify(body), response: sent.body };
  return { ...completion, ...raw, simulated: sent.simulated };
}
