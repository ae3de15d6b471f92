import { setTimeout as pause } from "node:timers/promises";
import { z } from "zod";
import { type Completion, isTransient, type ModelRequest } from "../domain/models/calls.ts";
import type { Model } from "../domain/models/catalogue.ts";
import { parseJson } from "../domain/text/json.ts";
import { exchange, failed, failureOf } from "./http.ts";
import type { NativeApi } from "./providers.ts";
import type { Form } from "./request-forms.ts";
import { type Ending, written } from "./written.ts";

/** The vendor promises no time. Past this the call counts as timed out. */
export const ASYNC_WAIT_SECONDS = 600;
/** With eight operations at once, this keeps within the quotas of 10 submissions and 50 polls a second. */
const FIRST_POLL_SECONDS = 1;
const SLOWEST_POLL_SECONDS = 10;

/** Counts come as strings. */
const tokens = z.coerce.number().int().nonnegative().max(1e8).catch(0);

const resultSchema = z.object({
  alternatives: z.array(z.object({ message: z.object({ text: z.string().nullish() }).nullish(), status: z.string() })),
  usage: z.object({ inputTextTokens: tokens, completionTokens: tokens }).nullish(),
});

const operationSchema = z.object({
  id: z.string().regex(/^[\w-]+$/),
  done: z.boolean().default(false),
  response: resultSchema.nullish(),
  error: z.object({ code: z.number() }).nullish(),
});

const STATUS_OF_GRPC_CODE: Record<number, number> = { 3: 400, 7: 403, 8: 429, 16: 401 };

const ENDINGS: Record<string, Ending> = {
  ALTERNATIVE_STATUS_FINAL: "finished",
  ALTERNATIVE_STATUS_TRUNCATED_FINAL: "limit",
  ALTERNATIVE_STATUS_CONTENT_FILTER: "filtered",
};

function requestBody(api: NativeApi, model: Model, request: ModelRequest, form: Form) {
  const { messages, schema, maxTokens, temperature } = request;
  return {
    modelUri: api.address(model),
    completionOptions: {
      stream: false,
      temperature,
      maxTokens: `${model.outputCap ?? maxTokens}`,
      reasoningOptions: form.reasoningOff ? { mode: "DISABLED" } : undefined,
    },
    messages: messages.map(({ role, content }) => ({ role, text: content })),
    jsonSchema: form.format === "json_schema" ? { schema } : undefined,
    jsonObject: form.format === "json_object" || undefined,
  };
}

function interpret(
  request: ModelRequest,
  result: z.infer<typeof resultSchema> | null | undefined,
  sent: { body: string; simulated: boolean },
): Completion {
  if (!result) return failed("server_error");
  const [{ message, status = "" } = {}] = result.alternatives;
  const { inputTextTokens: inputTokens = 0, completionTokens: outputTokens = 0 } = result.usage ?? {};
  const usage = result.usage ? { inputTokens, cachedTokens: 0, outputTokens } : undefined;
  const output = { content: message?.text ?? "", ending: ENDINGS[status] ?? "cut", usage };
  return { ...written(request, output), response: sent.body, simulated: sent.simulated };
}

export async function completeNatively(
  api: NativeApi,
  model: Model,
  request: ModelRequest,
  form: Form,
  timeoutSeconds: number,
) {
  const url = `${api.url}/foundationModels/v1/completion`;
  const sent = await exchange(url, api.headers, timeoutSeconds, requestBody(api, model, request, form));
  return sent.ok
    ? interpret(request, parseJson(z.object({ result: resultSchema }), sent.body)?.result, sent)
    : sent.failure;
}

export async function completeLater(
  api: NativeApi,
  model: Model,
  request: ModelRequest,
  form: Form,
  timeoutSeconds: number,
) {
  const url = `${api.url}/foundationModels/v1/completionAsync`;
  const submitted = await exchange(url, api.headers, timeoutSeconds, requestBody(api, model, request, form));
  if (!submitted.ok) return submitted.status === 404 ? failed("no_async") : submitted.failure;
  const id = parseJson(operationSchema, submitted.body)?.id;
  if (!id) return failed("server_error");

  const deadline = performance.now() + ASYNC_WAIT_SECONDS * 1000;
  for (let wait = FIRST_POLL_SECONDS; performance.now() < deadline; wait = Math.min(1.5 * wait, SLOWEST_POLL_SECONDS)) {
    await pause(wait * 1000);
    const polled = await exchange(`${api.operationsUrl}/operations/${id}`, api.headers, timeoutSeconds);
    if (!polled.ok) {
      // The operation goes on and will be billed, so a failed poll is no reason to submit it again.
      if (isTransient(polled.failure.outcome)) continue;
      return polled.status === 404 ? failed("no_async") : polled.failure;
    }
    const { done, error, response } = parseJson(operationSchema, polled.body) ?? {};
    if (done)
      return error ? failed(failureOf(STATUS_OF_GRPC_CODE[error.code] ?? 500)) : interpret(request, response, polled);
  }
  return failed("timeout");
}
