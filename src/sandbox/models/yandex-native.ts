import { Hono } from "hono";
import { z } from "zod";
import { admit, failure, KEYS, type Offer, objectSchema, splitSchema } from "./accounts.ts";
import { type Engine, type Generated, taskOf } from "./engine.ts";
import { type Quirk, refusalOf } from "./quirks.ts";

const requestSchema = z.strictObject({
  modelUri: z.string(),
  completionOptions: z.strictObject({
    stream: z.literal(false),
    temperature: z.number().min(0).max(1).optional(),
    maxTokens: z.string().regex(/^\d+$/),
    reasoningOptions: z.strictObject({ mode: z.enum(["DISABLED", "ENABLED_HIDDEN"]) }).optional(),
  }),
  messages: z.array(z.strictObject({ role: z.enum(["system", "user", "assistant"]), text: z.string() })).min(1),
  jsonSchema: z.strictObject({ schema: objectSchema }).optional(),
  jsonObject: z.literal(true).optional(),
});

const STATUSES: Record<string, string> = { stop: "FINAL", length: "TRUNCATED_FINAL", content_filter: "CONTENT_FILTER" };

function resultOf({ text, finishReason, inputTokens, outputTokens }: Generated) {
  const status = `ALTERNATIVE_STATUS_${STATUSES[finishReason] ?? "UNSPECIFIED"}`;
  const usage = {
    inputTextTokens: `${inputTokens}`,
    completionTokens: `${outputTokens}`,
    totalTokens: `${inputTokens + outputTokens}`,
  };
  return { alternatives: [{ message: { role: "assistant", text }, status }], usage, modelVersion: "simulated" };
}

/** `polls` holds what the next polls get before the result: a status, `pending`, or a failed operation. */
export function yandexNative(
  engine: Engine,
  state: { offered: Offer[]; polls: (number | "pending" | "error")[]; quirks: Quirk[] },
): Hono {
  const operations: unknown[] = [];
  return new Hono()
    .post("/foundationModels/v1/:call{completion|completionAsync}", async (context) => {
      const request = requestSchema.safeParse(await context.req.json().catch(() => null)).data;
      if (!request) return failure(context, 400, "Invalid request");
      const model = admit(context, state.offered, "yandex", request.modelUri, "x-folder-id");
      if (typeof model !== "string") return model;
      if (/flash|qwen|deepseek/.test(model)) return failure(context, 400, "Model is not available via gRPC API");

      const api = context.req.param("call") === "completion" ? "native" : "async";
      const { messages, completionOptions: options } = request;
      const { instructions, schema: described } = splitSchema(messages[0]?.text ?? "");
      const schema = request.jsonSchema?.schema ?? described;
      const format = request.jsonSchema ? "json_schema" : request.jsonObject && "json_object";
      const reasoningOff = options.reasoningOptions?.mode === "DISABLED";
      const maxTokens = Number(options.maxTokens);
      const refusal = refusalOf(state.quirks, { format, schema, reasoningOff, maxTokens });
      if (refusal) return failure(context, 400, refusal.message);

      const fields = Object.keys(schema?.properties ?? {});
      const prompt = messages.at(-1)?.text ?? "";
      const generated = await engine.generate(
        {
          provider: "yandex",
          api,
          model,
          task: taskOf(instructions, fields),
          instructions,
          prompt,
          maxTokens,
          reasoningOff,
          headers: context.req.header(),
        },
        fields,
      );
      if (generated instanceof Response) return generated;
      if (api === "native") return context.json({ result: resultOf(generated) });
      return context.json({ id: `d7q${operations.push(resultOf(generated)) - 1}`, done: false, metadata: null });
    })
    .get("/operations/:id", (context) => {
      if (context.req.header("authorization") !== `Api-Key ${KEYS.yandex}`)
        return failure(context, 401, "Unknown api key");
      const id = context.req.param("id");
      const response = operations[Number(id.slice(3))];
      if (!response) return failure(context, 404, "No such operation");
      const next = state.polls.shift();
      if (typeof next === "number") return new Response("{}", { status: next });
      if (next === "error")
        return context.json({ id, done: true, error: { code: 13, message: "internal error", details: [] } });
      return context.json(next ? { id, done: false } : { id, done: true, response });
    });
}
