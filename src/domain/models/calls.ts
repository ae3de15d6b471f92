import { isPlainObject, mapValues, memoize, pick } from "es-toolkit";
import { z } from "zod";
import type { Prompt } from "../prompts/prompt.ts";
import type { Citation } from "../studies/terms.ts";
import type { Usage } from "./cost.ts";

export const SEARCH_ENGINES = ["auto", "native", "exa", "firecrawl", "parallel", "perplexity"] as const;

export interface WebSearch {
  engine: (typeof SEARCH_ENGINES)[number];
  maxSearches: number;
  maxResults: number;
  /** Where the buyer is. Only a model's native search heeds it. */
  country?: string;
}

/** Requires an answer that is attributable to one model. The fields apply only to OpenRouter. */
interface Pin {
  /** The slug of the one host that may serve it. */
  provider?: string;
  search?: WebSearch;
}

/** What is sent, in no provider's terms. Plain data, so that a trial can freeze it. */
export interface ModelRequest {
  task: string;
  messages: { role: "system" | "user"; content: string }[];
  /** A JSON Schema. */
  schema?: Record<string, unknown>;
  maxTokens: number;
  temperature?: number;
  pin?: Pin;
}

const jsonSchemaOf = memoize((shape: z.ZodType) => {
  const { $schema: _, ...schema } = z.toJSONSchema(shape);
  return schema;
});

export function requestOf({ task, instructions, data, schema, maxTokens, temperature }: Prompt<unknown>): ModelRequest {
  const messages: ModelRequest["messages"] = [
    { role: "system", content: instructions },
    { role: "user", content: JSON.stringify(data) },
  ];
  return { task, messages, schema: schema && jsonSchemaOf(schema), maxTokens, temperature };
}

/** A model writes fields in the schema's order. Postgres sorts a stored object's keys, and `required` keeps that order. */
export function withFieldsInOrder(request: ModelRequest): ModelRequest {
  const inOrder = (schema: Record<string, unknown>): Record<string, unknown> => {
    const { required } = schema;
    const parts = mapValues(schema, (part) => (isPlainObject(part) ? inOrder(part) : part));
    if (!isPlainObject(parts.properties) || !Array.isArray(required)) return parts;
    return { ...parts, properties: { ...pick(parts.properties, required), ...parts.properties } };
  };
  return request.schema ? { ...request, schema: inOrder(request.schema) } : request;
}

export function lengthOf({ messages }: Pick<ModelRequest, "messages">): number {
  return messages.reduce((sum, { content }) => sum + content.length, 0);
}

/** Worth another try at once. */
const TRANSIENT = ["unreachable", "timeout", "throttled", "server_error"] as const;
/** Will go on until an admin acts. */
export const LASTING = ["unauthorized", "no_money", "unknown_model"] as const;
export type Lasting = (typeof LASTING)[number];
/** The model is up, but gave nothing usable for this prompt. */
type BadAnswer = "bad_request" | "refusal" | "empty" | "cut_off" | "malformed" | "wrong_model";

/** `no_async` is Yandex's asynchronous mode being absent, and is followed by a synchronous call. */
export type Failure = (typeof TRANSIENT)[number] | Lasting | BadAnswer | "no_async";
export type Outcome = "ok" | Failure;

export const isTransient = (outcome: Outcome) => TRANSIENT.some((one) => one === outcome);
export const isLasting = (outcome: Outcome): outcome is Lasting => LASTING.some((one) => one === outcome);

/** A more specific cause of a failure, where it decides the remedy. */
export type Symptom = "only_reasoning" | "ambiguous" | "too_long" | "format_refused" | "reasoning_off_refused";

/** The optional parts of a request, which are dropped if a server refuses them. */
export type Refusable = "json_schema" | "json_object" | "reasoning_off";

export interface Completion {
  outcome: Outcome;
  /** Empty when there is none. Only `ok` makes it usable. */
  text: string;
  symptom?: Symptom;
  usage?: Usage;
  /** The provider reported no usage, so it was worked out from the lengths of the texts. */
  estimated?: boolean;
  /** All that the model wrote, its reasoning included. Absent when the provider gave an error. */
  output?: { characters: number; reachedLimit: boolean };
  /** What the request went without, because the server refuses it. */
  leftOut?: Refusable[];
  /** Nanoroubles, from a provider that says what it charged. */
  reportedCost?: number;
  /** It failed after the model had begun. */
  begun?: boolean;
  retryAfterSeconds?: number;
  /** The provider's trouble, but not of a kind that a trial tries again. */
  noRetry?: boolean;
  /** The body of a pinned request. Keys travel in headers, which are never kept. */
  sent?: string;
  /** The provider's body, without the key. An error's is kept only for a pinned request. */
  response?: string;
  /** The model, and the host, that the provider says answered a pinned request. */
  answeredBy?: string;
  citations?: Citation[];
  /** It came from a stand-in. */
  simulated?: boolean;
}
