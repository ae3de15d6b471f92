import { z } from "zod";
import type { Completion, ModelRequest } from "../domain/models/calls.ts";
import type { Model } from "../domain/models/catalogue.ts";
import { isSameModel } from "../domain/models/identity.ts";
import { promptWasCut } from "../domain/models/usage.ts";
import { parseJson } from "../domain/text/json.ts";
import { exchange, failed, failedWith } from "./http.ts";
import type { Provider } from "./providers.ts";
import type { Form } from "./request-forms.ts";
import { type Ending, written } from "./written.ts";

const tokens = z.number().int().nonnegative().max(1e8).catch(0);
const errorSchema = z.union([z.object({ code: z.unknown().optional() }), z.string().min(1)]).nullish();

const optionalText = z.string().nullish().catch(null);

/** Mistral's thinking part holds a list of text parts, and others' a string. */
const partSchema = z.object({
  type: z.string().default("text"),
  text: optionalText,
  refusal: optionalText,
  thinking: z.union([z.string(), z.array(z.object({ text: optionalText }))]).catch(""),
});

const messageSchema = z
  .object({
    content: z.union([z.string(), z.array(partSchema)]).nullish(),
    refusal: z.string().nullish(),
    reasoning: optionalText,
    reasoning_content: optionalText,
  })
  .transform(({ content, refusal, reasoning, reasoning_content }) => {
    const parts = Array.isArray(content) ? content : [partSchema.parse({ text: content })];
    const isAnswer = ({ type }: { type: string }) => type === "text" || type === "output_text";
    const joined = (some: { text?: string | null }[]) => some.map(({ text }) => text ?? "").join("");
    const thoughts = parts
      .filter((part) => !isAnswer(part))
      .map(({ text, thinking }) => text ?? (typeof thinking === "string" ? thinking : joined(thinking)));
    return {
      content: joined(parts.filter(isAnswer)),
      reasoning: reasoning_content || reasoning || thoughts.join(""),
      refused: Boolean(refusal) || parts.some((part) => part.refusal),
    };
  });

const ENDINGS: [RegExp, Ending][] = [
  [/filter|blacklist|safety|refusal/i, "filtered"],
  [/length|max_(output_)?tokens|limit/i, "limit"],
  [/^(stop(_sequence)?|eo[st](_token)?|end(_turn)?|completed?|finished)$/i, "finished"],
  [/abort|cancel|error|timeout|insufficient|tool|function/i, "cut"],
];

const responseSchema = z.object({
  model: z.string().nullish().catch(null),
  error: errorSchema,
  choices: z
    .array(
      z.object({
        error: errorSchema,
        finish_reason: z.string().nullish(),
        message: messageSchema.nullish(),
      }),
    )
    .nullish(),
  usage: z
    .object({
      prompt_tokens: tokens,
      completion_tokens: tokens,
      prompt_tokens_details: z.object({ cached_tokens: tokens }).nullish().catch(null),
    })
    .transform((usage) => ({
      inputTokens: usage.prompt_tokens,
      cachedTokens: usage.prompt_tokens_details?.cached_tokens ?? 0,
      outputTokens: usage.completion_tokens,
    }))
    .nullish()
    .catch(null),
});

function requestBody(
  provider: Provider,
  model: Model,
  { task, messages, schema, ...request }: ModelRequest,
  form: Form,
) {
  const json_schema = form.format === "json_schema" ? { name: task, strict: true, schema } : undefined;
  return {
    model: provider.address(model),
    messages,
    max_tokens: model.outputCap ?? request.maxTokens,
    temperature: request.temperature,
    reasoning_effort: form.reasoningOff ? "none" : undefined,
    response_format: form.format && { type: form.format, json_schema },
  };
}

/** With `expected`, an answer that names another model is `wrong_model`. */
export function interpret(request: ModelRequest, body: string, expected?: string): Completion {
  const response = parseJson(responseSchema, body);
  if (!response) return { ...failed("server_error"), begun: expected !== undefined };
  const usage = response.usage ?? undefined;
  const choice = response.choices?.[0];
  const error = response.error ?? choice?.error;
  if (error)
    return failedWith(typeof error === "object" && typeof error.code === "number" ? error.code : 500, "", usage);
  const { content = "", reasoning, refused } = choice?.message ?? {};
  const [, ending = "unknown"] = ENDINGS.find(([words]) => words.test(choice?.finish_reason ?? "")) ?? [];
  const output = { content, reasoning, ending: refused ? "filtered" : ending, usage };
  const completion = { ...written(request, output), response: body };
  if (!expected || !response.model) return completion;
  const outcome = isSameModel(expected, response.model) ? completion.outcome : "wrong_model";
  return { ...completion, outcome, answeredBy: response.model };
}

export async function complete(
  provider: Provider,
  model: Model,
  request: ModelRequest,
  form: Form,
  timeoutSeconds: number,
): Promise<Completion> {
  const body = requestBody(provider, model, request, form);
  const sent = await exchange(`${provider.url}/chat/completions`, provider.headers, timeoutSeconds, body);
  const completion = sent.ok ? interpret(request, sent.body, request.pin && model.name) : sent.failure;
  const cut = model.provider === "own" && promptWasCut(request, completion);
  const raw = request.pin && { sent: JSON.stringify(body), response: sent.body };
  return {
    ...completion,
    ...(cut && { outcome: "bad_request", symptom: "too_long" }),
    ...raw,
    simulated: sent.simulated,
  };
}
