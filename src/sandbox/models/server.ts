import { Hono } from "hono";
import { z } from "zod";
import { PROVIDERS } from "../../domain/models/catalogue.ts";
import { listen } from "../listen.ts";
import { admit, cloudruRow, FOLDER, failure, KEYS, objectSchema, offers, splitSchema } from "./accounts.ts";
import { atHome } from "./assistants.ts";
import { Engine, taskOf } from "./engine.ts";
import { OpenRouter } from "./openrouter.ts";
import { type Quirk, refusalOf, responseOf } from "./quirks.ts";
import { yandexNative } from "./yandex-native.ts";

const requestSchema = z.object({
  model: z.string(),
  messages: z.array(z.object({ role: z.enum(["system", "user", "assistant"]), content: z.string() })).min(1),
  max_tokens: z.number().int().positive(),
  temperature: z.number().min(0).max(2).optional(),
  reasoning_effort: z.enum(["none", "low", "medium", "high"]).optional(),
  response_format: z
    .union([
      z.object({ type: z.literal("json_schema"), json_schema: z.object({ name: z.string(), schema: objectSchema }) }),
      z.strictObject({ type: z.literal("json_object") }),
    ])
    .optional(),
});

/** Yandex AI Studio, Cloud.ru, OpenRouter and an admin's own endpoint, each under its own path, all with simulated answers. */
export async function startModels({ port = 0, yandexConcurrency = 10, realNames = true } = {}) {
  const sandbox = Object.assign(new Engine(), {
    offered: offers(realNames),
    polls: [],
    quirks: [] as Quirk[],
    refused: 0,
  });
  const openrouter = new OpenRouter();
  const app = new Hono();
  let turn = 0;

  // Whatever is measured here is marked as simulated in reports.
  app.use(async (context, next) => {
    await next();
    context.header("x-simulated", "true");
  });
  app.route("/yandex", yandexNative(sandbox, sandbox));
  app.route("/openrouter", openrouter.routes);
  app.get("/cloudru/v1/models", (context) =>
    context.json({
      object: "list",
      data: sandbox.offered.filter(({ provider }) => provider === "cloudru").map(cloudruRow),
    }),
  );

  app.post("/:provider{yandex|cloudru|own}/v1/chat/completions", async (context) => {
    const provider = z.enum(PROVIDERS).parse(context.req.param("provider"));
    const request = requestSchema.safeParse(await context.req.json().catch(() => null)).data;
    if (!request) return failure(context, 400, "Invalid request");
    const model = admit(context, sandbox.offered, provider, request.model);
    if (typeof model !== "string") return model;

    const format = request.response_format;
    const { instructions, schema: described } = splitSchema(request.messages[0]?.content ?? "");
    const schema = format?.type === "json_schema" ? format.json_schema.schema : described;
    const asked = {
      format: format?.type,
      schema,
      reasoningOff: request.reasoning_effort === "none",
      maxTokens: request.max_tokens,
    };
    const refusal = refusalOf(sandbox.quirks, asked);
    if (refusal) {
      sandbox.refused++;
      return failure(context, refusal.status, refusal.message);
    }
    const fields = Object.keys(schema?.properties ?? {});
    if (provider === "yandex" && fields.some((field) => !schema?.required.includes(field))) {
      return failure(context, 400, "Invalid JSON Schema: all fields must be required");
    }
    if (provider === "yandex" && sandbox.running.yandex >= yandexConcurrency)
      return failure(context, 429, "quota limit exceed");

    const prompt = request.messages.at(-1)?.content ?? "";
    // Every task's prompt has instructions, so a lone message is a study's.
    const said =
      request.messages.length === 1 && request.max_tokens > 1 ? atHome(prompt, turn++, openrouter.brands) : undefined;
    const generated = await sandbox.generate(
      {
        provider,
        api: "openai",
        model,
        task: taskOf(instructions, fields),
        instructions,
        prompt,
        maxTokens: request.max_tokens,
        reasoningOff: asked.reasoningOff,
        headers: context.req.header(),
      },
      fields,
      said,
    );
    if (generated instanceof Response) return generated;
    return context.json({
      object: "chat.completion",
      model: provider === "yandex" ? `gpt://${model}/latest` : model,
      ...responseOf(sandbox.quirks, asked, generated),
    });
  });

  const { url, close } = await listen(app, port);
  const cloudruSettings = { CLOUDRU_API_URL: `${url}/cloudru/v1`, CLOUDRU_API_KEY: KEYS.cloudru };
  return Object.assign(sandbox, {
    close,
    ownUrl: `${url}/own/v1`,
    cloudruSettings,
    openrouter,
    openrouterSettings: { OPENROUTER_API_URL: `${url}/openrouter/v1`, OPENROUTER_API_KEY: KEYS.openrouter },
    /** The settings that point both vendors here. */
    vendorSettings: {
      YANDEX_API_URL: `${url}/yandex/v1`,
      YANDEX_API_KEY: KEYS.yandex,
      YANDEX_FOLDER_ID: FOLDER,
      ...cloudruSettings,
    },
  });
}
