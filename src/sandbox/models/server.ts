import { type Context, Hono } from "hono";
import { z } from "zod";
import { KNOWN_MODELS, type ProviderName, TASKS, type Task } from "../../domain/models/routing.ts";
import { listen } from "../listen.ts";
import { simulatedAnswer } from "./simulated-writer.ts";

const KEYS = { yandex: "sandbox-yandex-key", cloudru: "sandbox-cloudru-key" };
const FOLDER = "b1gsandbox";
const CHARACTERS_PER_TOKEN = 3;

const objectSchema = z.object({
  properties: z.record(z.string(), z.unknown()),
  required: z.array(z.string()).default([]),
});
const requestSchema = z.object({
  model: z.string(),
  messages: z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })).min(1),
  max_tokens: z.number().int().positive(),
  temperature: z.number().min(0).max(2).optional(),
  response_format: z
    .object({ type: z.literal("json_schema"), json_schema: z.object({ name: z.enum(TASKS), schema: objectSchema }) })
    .optional(),
});

export interface ModelCall {
  provider: ProviderName;
  model: string;
  task: Task;
  instructions: string;
  prompt: string;
  headers: Record<string, string>;
}

/** An answer in place of the simulated one: text with HTTP 200, or any status and body. */
export type Scripted =
  { text: string; finishReason?: string } | { status: number; body?: string; headers?: Record<string, string> };

const failure = (context: Context, status: 400 | 401 | 404 | 429, message: string) =>
  context.json({ error: { message, type: "server_error" } }, status);

/** The model that a request names, or the way that its provider would turn it down. */
function admit(context: Context, provider: ProviderName, named: string): string | Response {
  const authorization = context.req.header("authorization");
  const isOffered = (name: string) => KNOWN_MODELS.some((model) => model.provider === provider && model.name === name);
  if (provider === "own") return named;
  if (provider === "cloudru") {
    if (authorization !== `Bearer ${KEYS.cloudru}`) return context.text("Unauthorized", 401);
    return isOffered(named) ? named : failure(context, 404, "No such model");
  }
  if (authorization !== `Api-Key ${KEYS.yandex}`) return failure(context, 401, `Unknown api key '${authorization}'`);
  const [, folder, name = ""] = /^gpt:\/\/([^/]+)\/([^/]+)(?:\/latest)?$/.exec(named) ?? [];
  if (!folder) return failure(context, 400, "Failed to parse model URI");
  if (folder !== FOLDER || context.req.header("openai-project") !== FOLDER) {
    return failure(context, 400, "The folder does not match with service account");
  }
  return isOffered(name) ? name : failure(context, 400, "Failed to get model");
}

/** Yandex AI Studio, Cloud.ru and an admin's own endpoint, each under its own path, all with simulated answers. */
export async function startModels({ port = 0, yandexConcurrency = 10 } = {}) {
  const calls: ModelCall[] = [];
  const running = { yandex: 0, cloudru: 0, own: 0 };
  const sandbox = {
    calls,
    /** The most calls that each provider has had at once. */
    peak: { ...running },
    /** Return undefined to let the simulated answer through. */
    script: (_call: ModelCall): Scripted | undefined | Promise<Scripted | undefined> => undefined,
  };
  const turns = new Map<Task, number>();

  const app = new Hono().post("/:provider{yandex|cloudru|own}/v1/chat/completions", async (context) => {
    const provider = z.enum(["yandex", "cloudru", "own"]).parse(context.req.param("provider"));
    const request = requestSchema.safeParse(await context.req.json().catch(() => null)).data;
    if (!request) return failure(context, 400, "Invalid request");
    const model = admit(context, provider, request.model);
    if (typeof model !== "string") return model;

    const format = request.response_format?.json_schema;
    const fields = Object.keys(format?.schema.properties ?? {});
    if (provider === "yandex" && fields.some((field) => !format?.schema.required.includes(field))) {
      return failure(context, 400, "Invalid JSON Schema: all fields must be required");
    }
    if (provider === "yandex" && running.yandex >= yandexConcurrency)
      return failure(context, 429, "quota limit exceed");

    const instructions = request.messages[0]?.content ?? "";
    const prompt = request.messages.at(-1)?.content ?? "";
    const task = format?.name ?? (instructions.includes("черновик") ? "rewrite" : "reply");
    const call = { provider, model, task, instructions, prompt, headers: context.req.header() };
    calls.push(call);
    sandbox.peak[provider] = Math.max(sandbox.peak[provider], ++running[provider]);
    const scripted = await Promise.resolve(sandbox.script(call)).finally(() => running[provider]--);
    if (scripted && "status" in scripted) return new Response(scripted.body ?? "{}", scripted);

    const turn = (turns.get(task) ?? 0) + 1;
    turns.set(task, turn);
    const whole = scripted?.text ?? simulatedAnswer(task, prompt, fields, turn);
    const content = whole.slice(0, request.max_tokens * CHARACTERS_PER_TOKEN);
    const tokens = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);
    const finish = scripted?.finishReason ?? (content === whole ? "stop" : "length");
    return context.json({
      object: "chat.completion",
      model: provider === "yandex" ? `gpt://${model}/latest` : model,
      choices: [{ index: 0, message: { role: "assistant", content }, finish_reason: finish }],
      usage: { prompt_tokens: tokens(instructions + prompt), completion_tokens: tokens(content) },
    });
  });

  const { url, close } = await listen(app, port);
  return Object.assign(sandbox, {
    close,
    ownUrl: `${url}/own/v1`,
    /** The settings that point both vendors here. */
    vendorSettings: {
      YANDEX_API_URL: `${url}/yandex/v1`,
      YANDEX_API_KEY: KEYS.yandex,
      YANDEX_FOLDER_ID: FOLDER,
      CLOUDRU_API_URL: `${url}/cloudru/v1`,
      CLOUDRU_API_KEY: KEYS.cloudru,
    },
  });
}
