import { memoize } from "es-toolkit";
import { z } from "zod";
import type { Prompt } from "../prompts/prompt.ts";
import type { Usage } from "./cost.ts";

/** What is sent, in no provider's terms. Plain data, so that a trial can freeze it. */
export interface ModelRequest {
  task: string;
  messages: { role: "system" | "user"; content: string }[];
  /** A JSON Schema. */
  schema?: Record<string, unknown>;
  maxTokens: number;
  temperature?: number;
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

export function lengthOf({ messages }: Pick<ModelRequest, "messages">): number {
  return messages.reduce((sum, { content }) => sum + content.length, 0);
}

/** Worth another try at once. */
const TRANSIENT = ["unreachable", "timeout", "throttled", "server_error"] as const;
/** Will go on until an admin acts. */
export const LASTING = ["unauthorized", "no_money", "unknown_model"] as const;
export type Lasting = (typeof LASTING)[number];
/** The model is up, but gave nothing usable for this prompt. */
type BadAnswer = "bad_request" | "refusal" | "empty" | "cut_off" | "malformed";

/** `no_async` is Yandex's asynchronous mode being absent, and is followed by a synchronous call. */
export type Failure = (typeof TRANSIENT)[number] | Lasting | BadAnswer | "no_async";
export type Outcome = "ok" | Failure;

export const isTransient = (outcome: Outcome) => TRANSIENT.some((one) => one === outcome);
export const isLasting = (outcome: Outcome): outcome is Lasting => LASTING.some((one) => one === outcome);

export interface Completion {
  outcome: Outcome;
  /** Empty when there is none. Only `ok` makes it usable. */
  text: string;
  usage?: Usage;
  retryAfterSeconds?: number;
  /** The provider's body, unless it is an error: those can echo the key. */
  response?: string;
  /** It came from a stand-in. */
  simulated?: boolean;
}
