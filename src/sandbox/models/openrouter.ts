import { type Context, Hono } from "hono";
import { z } from "zod";
import { SEARCH_ENGINES } from "../../domain/models/calls.ts";
import { CHARACTERS_PER_TOKEN } from "../../domain/models/cost.ts";
import { KEYS } from "./accounts.ts";
import { ASSISTANTS, SANDBOX_BRANDS } from "./assistants.ts";
import type { Scripted } from "./engine.ts";

const searchTool = z.strictObject({
  type: z.literal("openrouter:web_search"),
  parameters: z
    .strictObject({
      engine: z.enum(SEARCH_ENGINES),
      max_results: z.int().positive(),
      max_uses: z.int().positive(),
      user_location: z.strictObject({ type: z.literal("approximate"), country: z.string().length(2) }),
    })
    .partial(),
});

/** Stricter than the real one: no sampling parameter, no list of fallback models, and one pinned provider. */
const requestSchema = z.strictObject({
  model: z.string(),
  messages: z.tuple([z.strictObject({ role: z.literal("user"), content: z.string() })]),
  max_tokens: z.int().positive(),
  provider: z.strictObject({
    only: z.tuple([z.string()]),
    allow_fallbacks: z.literal(false),
    require_parameters: z.boolean().optional(),
  }),
  max_tool_calls: z.int().min(1).max(30).optional(),
  tools: z.tuple([searchTool]).optional(),
});

interface AssistantCall {
  model: string;
  prompt: string;
  body: z.infer<typeof requestSchema>;
}

const RETRIEVED_TOKENS = 3000;
const DOLLARS = { input: 1e-6, output: 4e-6, search: 0.007 };

const refuse = (context: Context, code: 400 | 401 | 404, error_type: string, message: string) =>
  context.json({ error: { code, message, metadata: { error_type } } }, code);

const tokens = (text: string) => Math.ceil(text.length / CHARACTERS_PER_TOKEN);

/** OpenRouter with simulated assistants. They cite sources only when they may search. */
export class OpenRouter {
  /** Those that were admitted. */
  readonly calls: AssistantCall[] = [];
  /** What the assistants recommend from. Only the first five have a share. */
  brands = SANDBOX_BRANDS;
  /** Dollars that a search adds to the bill. */
  searchFee = DOLLARS.search;
  /** Return undefined to let the simulated answer through. */
  script = (_call: AssistantCall): Scripted | undefined | Promise<Scripted | undefined> => undefined;
  readonly routes = new Hono()
    .use(async (context, next) =>
      context.req.header("authorization") === `Bearer ${KEYS.openrouter}`
        ? next()
        : refuse(context, 401, "authentication", "User not found."),
    )
    .get("/v1/key", (context) => context.json({ data: { limit_remaining: null } }))
    .post("/v1/chat/completions", (context) => this.complete(context));
  private readonly turns = new Map<string, number>();

  private async complete(context: Context): Promise<Response> {
    const { data: body, error } = requestSchema.safeParse(await context.req.json().catch(() => null));
    if (!body) return refuse(context, 400, "invalid_request", z.prettifyError(error));
    const { model, messages, provider, tools } = body;
    const assistant = ASSISTANTS[model];
    if (!assistant) return refuse(context, 400, "invalid_request", `${model} is not a valid model ID`);
    if (provider.only[0] !== assistant.provider)
      return refuse(context, 404, "not_found", "No allowed providers are available for the selected model.");

    const call = { model, prompt: messages[0].content, body };
    this.calls.push(call);
    const scripted = await this.script(call);
    if (scripted && "status" in scripted) return new Response(scripted.body ?? "{}", scripted);

    const searches = tools ? 1 : 0;
    const said = scripted ?? assistant.say(call.prompt, this.nextTurn(`${model} ${searches}`), this.brands);
    const content = said.text.slice(0, body.max_tokens * CHARACTERS_PER_TOKEN);
    const annotations = (("sources" in said && tools && said.sources) || []).map(({ url, start, end }) => ({
      type: "url_citation",
      url_citation: { url, title: new URL(url).hostname, start_index: start, end_index: end },
    }));
    const [input, output] = [tokens(call.prompt) + searches * RETRIEVED_TOKENS, tokens(content)];
    return context.json({
      id: `gen-${this.calls.length}`,
      model: assistant.answersAs ?? model,
      provider: assistant.provider.toUpperCase(),
      choices: [
        {
          index: 0,
          finish_reason: scripted?.finishReason ?? (content === said.text ? "stop" : "length"),
          message: { role: "assistant", content, ...(annotations.length > 0 && { annotations }) },
        },
      ],
      usage: {
        prompt_tokens: input,
        completion_tokens: output,
        total_tokens: input + output,
        cost: input * DOLLARS.input + output * DOLLARS.output + searches * this.searchFee,
        server_tool_use: { web_search_requests: searches },
      },
    });
  }

  private nextTurn(asked: string): number {
    const turn = this.turns.get(asked) ?? 0;
    this.turns.set(asked, turn + 1);
    return turn;
  }
}
