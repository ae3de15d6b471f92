import { z } from "zod";
import { type Completion, isTransient, type ModelRequest, type WebSearch } from "../domain/models/calls.ts";
import type { Model } from "../domain/models/catalogue.ts";
import { fromRoubles } from "../domain/models/cost.ts";
import { isSameHost } from "../domain/models/identity.ts";
import type { Citation } from "../domain/studies/terms.ts";
import { parseJson } from "../domain/text/json.ts";
import { storable } from "../domain/text/storable.ts";
import { exchange, failed, failedWith } from "./http.ts";
import { interpret } from "./openai-api.ts";
import type { Provider } from "./providers.ts";

/** One odd field must not lose an answer that is paid for. */
const lenient = <Schema extends z.ZodType>(schema: Schema) => schema.optional().catch(undefined);

const errorSchema = z.object({
  code: lenient(z.coerce.number()),
  message: lenient(z.string()),
  metadata: lenient(z.object({ error_type: lenient(z.string()), flagged_input: lenient(z.string()) })),
  availability: lenient(z.object({ retryable: lenient(z.boolean()), retry_after: lenient(z.number().positive()) })),
});

const offset = lenient(z.int().nonnegative());
const annotationSchema = z.object({
  type: z.literal("url_citation"),
  url_citation: z.object({ url: z.string(), start_index: offset, end_index: offset }),
});

const choiceSchema = z.object({
  error: lenient(errorSchema),
  finish_reason: lenient(z.string()),
  message: lenient(
    z.object({ content: lenient(z.string()), annotations: lenient(z.array(lenient(annotationSchema))) }),
  ),
});

/** What OpenRouter adds to the OpenAI protocol. */
const extrasSchema = z.object({
  provider: lenient(z.string()),
  error: lenient(errorSchema),
  choices: lenient(z.array(choiceSchema)),
  usage: lenient(z.object({ cost: z.number().min(0).max(1000) })),
});

function searching({ engine, maxSearches, maxResults, country }: WebSearch) {
  const user_location = country && { type: "approximate", country };
  const parameters = { engine, max_uses: maxSearches, max_results: maxResults, user_location };
  return { max_tool_calls: maxSearches, tools: [{ type: "openrouter:web_search", parameters }] };
}

function requestBody(model: Model, { messages, maxTokens, pin }: ModelRequest) {
  return {
    model: model.name,
    messages,
    max_tokens: maxTokens,
    provider: { only: [pin?.provider], allow_fallbacks: false, require_parameters: true },
    ...(pin?.search && searching(pin.search)),
  };
}

function failureIn({ code, message = "", metadata, availability }: z.infer<typeof errorSchema>, status = 500) {
  const failure = failedWith(code || status);
  if (availability?.retryable) return { ...failedWith(503), retryAfterSeconds: availability.retry_after };
  // Moderation answers 403, as a closed region does, but only for this prompt.
  if (metadata?.flagged_input || ["content_policy_violation", "refusal"].includes(metadata?.error_type ?? ""))
    return failed("refusal");
  if (/not a valid model/i.test(message)) return failed("unknown_model");
  return { ...failure, noRetry: failure.noRetry || availability?.retryable === false };
}

/** Positions count from the start of the message, and `text` is the message trimmed. */
function citationsIn({ message }: z.infer<typeof choiceSchema>, text: string): Citation[] {
  const lead = message?.content?.indexOf(text) ?? -1;
  return (message?.annotations ?? []).flatMap((annotation): Citation | [] => {
    if (!annotation) return [];
    const { start_index: start, end_index: end } = annotation.url_citation;
    const url = storable(annotation.url_citation.url);
    if (start === 0 && end === 0) return { url, start, end };
    if (
      start === undefined ||
      end === undefined ||
      lead < 0 ||
      start < lead ||
      end < start ||
      start - lead > text.length
    )
      return { url, start: null, end: null };
    return { url, start: start - lead, end: Math.min(end - lead, text.length) };
  });
}

/** One call to one model at one host. Errors come with their status, or inside HTTP 200, or beside partial text. */
export async function completeViaOpenRouter(
  { url, headers, roublesPerDollar = 0 }: Provider,
  model: Model,
  request: ModelRequest,
  timeoutSeconds: number,
): Promise<Completion> {
  const body = requestBody(model, request);
  const got = await exchange(`${url}/chat/completions`, headers, timeoutSeconds, body);
  const extras = parseJson(extrasSchema, got.body ?? "");
  const dollars = extras?.usage?.cost;
  const record = {
    sent: JSON.stringify(body),
    response: got.body,
    simulated: got.simulated,
    reportedCost: dollars === undefined ? undefined : fromRoubles(dollars * roublesPerDollar),
  };
  if (!got.ok) return { ...got.failure, ...(extras?.error && failureIn(extras.error, got.status)), ...record };

  const choice = extras?.choices?.[0];
  const error = extras?.error ?? choice?.error ?? (choice?.finish_reason === "error" ? {} : undefined);
  if (error) return { ...failureIn(error), begun: choice !== undefined, ...record };

  const read = interpret(request, got.body, model.name);
  // Without a reported cost, usage is dropped: a cost from assumed prices would be mistaken for the real bill.
  const completion = { ...read, ...record, usage: dollars === undefined ? undefined : read.usage };
  if (!choice || isTransient(read.outcome)) return completion;
  const host = extras?.provider;
  const attributed = read.answeredBy !== undefined && isSameHost(request.pin?.provider ?? "", host ?? "");
  return {
    ...completion,
    outcome: attributed ? read.outcome : "wrong_model",
    answeredBy: read.answeredBy && host ? `${read.answeredBy} (${host})` : read.answeredBy,
    citations: citationsIn(choice, read.text),
  };
}
