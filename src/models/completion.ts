import { z } from "zod";
import type { Usage } from "../domain/models/cost.ts";
import { isCannedRefusal } from "../domain/models/refusal.ts";
import type { Model } from "../domain/models/routing.ts";
import type { Prompt } from "../domain/prompts/prompt.ts";
import { parseJson } from "../domain/text/json.ts";
import { storable } from "../domain/text/storable.ts";
import type { Provider } from "./providers.ts";

/** Worth another try at once. */
export const TRANSIENT = ["unreachable", "timeout", "throttled", "server_error"] as const;
/** Will go on until an admin acts. */
export const LASTING = ["unauthorized", "no_money", "unknown_model"] as const;
/** The model is up, but gave nothing usable for this prompt. */
type BadAnswer = "bad_request" | "refusal" | "empty" | "cut_off" | "malformed";

export type Failure = (typeof TRANSIENT)[number] | (typeof LASTING)[number] | BadAnswer;

export type Completion = { usage?: Usage } & (
  | { outcome: "ok"; text: string }
  | { outcome: Failure; retryAfterSeconds?: number }
);

const tokens = z.number().int().nonnegative().max(1e8).catch(0);
const errorSchema = z.union([z.object({ code: z.unknown().optional() }), z.string().min(1)]).nullish();

const responseSchema = z.object({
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

function requestBody(provider: Provider, model: Model, prompt: Prompt<unknown>) {
  const { $schema: _, ...schema } = prompt.schema ? z.toJSONSchema(prompt.schema) : {};
  return {
    model: provider.address(model),
    messages: [
      { role: "system", content: prompt.instructions },
      { role: "user", content: JSON.stringify(prompt.data) },
    ],
    max_tokens: prompt.maxTokens,
    temperature: prompt.temperature,
    reasoning_effort: model.reasons ? "none" : undefined,
    response_format: prompt.schema && { type: "json_schema", json_schema: { name: prompt.task, strict: true, schema } },
  };
}

function failureOf(status: number, body: string): Failure {
  if (status === 401 || status === 403) return "unauthorized";
  if (status === 402) return "no_money";
  if (status === 429) return "throttled";
  if (status === 408 || status >= 500) return "server_error";
  // Yandex reports a retired model, and a wrong folder, as a plain 400.
  if (status === 404 || /failed to get model|model[ _]uri/i.test(body)) return "unknown_model";
  if (/does not match with service account/i.test(body)) return "unauthorized";
  return "bad_request";
}

function interpret(body: string): Completion {
  const response = parseJson(responseSchema, body);
  if (!response) return { outcome: "server_error" };
  const usage = response.usage ?? undefined;
  const choice = response.choices?.[0];
  const error = response.error ?? choice?.error;
  if (error) {
    const status = typeof error === "object" && typeof error.code === "number" ? error.code : 500;
    return { outcome: failureOf(status, ""), usage };
  }
  // Local servers may leave a model's reasoning in front of its answer.
  const text = storable(choice?.message?.content ?? "")
    .replace(/^\s*<think>.*?<\/think>/s, "")
    .trim();
  const finish = choice?.finish_reason ?? "";
  if (/filter|blacklist/.test(finish) || choice?.message?.refusal || isCannedRefusal(text)) {
    return { outcome: "refusal", usage };
  }
  if (!text) return { outcome: "empty", usage };
  return finish === "stop" ? { outcome: "ok", text, usage } : { outcome: "cut_off", usage };
}

/** One request, never repeated here. Error bodies go no further, since they can echo the key or the prompt. */
export async function complete(
  provider: Provider,
  model: Model,
  prompt: Prompt<unknown>,
  timeoutSeconds: number,
): Promise<Completion> {
  const signal = AbortSignal.timeout(timeoutSeconds * 1000);
  let response: Response;
  let body: string;
  try {
    response = await fetch(`${provider.url}/chat/completions`, {
      method: "POST",
      headers: { ...provider.headers, "content-type": "application/json" },
      body: JSON.stringify(requestBody(provider, model, prompt)),
      redirect: "error",
      signal,
    });
    body = await response.text();
  } catch {
    return { outcome: signal.aborted ? "timeout" : "unreachable" };
  }
  if (response.ok) return interpret(body);
  const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
  return { outcome: failureOf(response.status, body), retryAfterSeconds };
}
