import { LRUCache } from "lru-cache";
import type { Completion, ModelRequest, Refusable } from "../domain/models/calls.ts";
import type { Model } from "../domain/models/catalogue.ts";

/** The optional parts of a request, which some servers refuse. */
export interface Form {
  /** How JSON is asked for. */
  format: "json_schema" | "json_object" | undefined;
  reasoningOff: boolean;
}

export type Send = (request: ModelRequest, form: Form, timeoutSeconds: number) => Promise<Completion>;

const FORMATS = ["json_schema", "json_object", undefined] as const;
/** A refusal may have had another cause, and servers get upgraded, so the full form is tried again after this. */
const MEMORY_MS = 3_600_000;

const partsOf = ({ format, reasoningOff }: Form): Refusable[] => [
  ...(format ? [format] : []),
  ...(reasoningOff ? (["reasoning_off"] as const) : []),
];

/** The best first. */
function formsOf(model: Model, { schema }: ModelRequest): Form[] {
  const reasoning = model.reasoningOff ? [true, false] : [false];
  return (schema ? FORMATS : [undefined]).flatMap((format) =>
    reasoning.map((reasoningOff) => ({ format, reasoningOff })),
  );
}

function withSchemaInPrompt(request: ModelRequest): ModelRequest {
  const shape = `\nВерни один объект JSON, без пояснений, по этой JSON Schema:\n${JSON.stringify(request.schema)}`;
  const messages = request.messages.map((one, at) => (at === 0 ? { ...one, content: one.content + shape } : one));
  return { ...request, messages };
}

/** Finds the fullest form of request that each of a provider's models accepts, and remembers it in this process. */
export class RequestForms {
  private readonly refused = new LRUCache<string, true>({ max: 1000, ttl: MEMORY_MS });

  /** A refused request is not billed, so all the tries count as one call, and share its time limit. */
  async send(model: Model, request: ModelRequest, timeoutSeconds: number, send: Send): Promise<Completion> {
    // A server may refuse only schemas with nullable fields, so that refusal is remembered separately.
    const hasNulls = JSON.stringify(request.schema ?? {}).includes('"null"');
    const keyOf = (part: Refusable) => `${model.id} ${part}${hasNulls && part === "json_schema" ? " with nulls" : ""}`;
    const isRefused = (part: Refusable) => this.refused.has(`${model.id} ${part}`) || this.refused.has(keyOf(part));
    const deadline = performance.now() + timeoutSeconds * 1000;
    const all = formsOf(model, request);

    const tryFirst = async ([form = { format: undefined, reasoningOff: false }, ...others]: Form[]) => {
      const asked = request.schema && form.format !== "json_schema" ? withSchemaInPrompt(request) : request;
      const completion = await send(asked, form, Math.max(deadline - performance.now(), 1) / 1000);
      return { form, others, completion };
    };
    let tried = await tryFirst(all.filter((form) => !partsOf(form).some(isRefused)));
    while (tried.completion.outcome === "bad_request" && tried.completion.symptom !== "too_long") {
      const { form, others, completion } = tried;
      // When the error names no part that was sent, each plainer form gets its turn.
      const left = others.filter((other) => {
        if (completion.symptom === "format_refused" && form.format) return other.format !== form.format;
        return !(completion.symptom === "reasoning_off_refused" && other.reasoningOff);
      });
      if (left.length === 0) break;
      tried = await tryFirst(left);
    }

    const { form, completion } = tried;
    // Dropped parts are remembered as refused only if the model answered without them.
    if (!completion.output) return completion;
    const better = all.slice(0, all.indexOf(form)).flatMap(partsOf);
    const leftOut = [...new Set(better)].filter((part) => !partsOf(form).includes(part));
    for (const part of leftOut) if (!isRefused(part)) this.refused.set(keyOf(part), true);
    // If the model spent its whole limit on reasoning, `reasoning_off` is tried again: the refusal may be temporary.
    if (completion.symptom === "only_reasoning") this.refused.delete(keyOf("reasoning_off"));
    return { ...completion, leftOut };
  }
}
