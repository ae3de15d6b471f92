import type { Generated } from "./engine.ts";

/** The ways in which OpenAI-compatible servers are reported to differ from the protocol. */
export type Quirk =
  | "end_token"
  | "runs_on"
  | "untagged_reasoning"
  | "untagged_draft"
  | "closing_think_only"
  | "reasons_to_limit"
  | "finishes_with_eos"
  | "content_parts"
  | "no_usage"
  | "zero_usage"
  | "refuses_json_schema"
  | "refuses_json_object"
  | "refuses_nullable"
  | "refuses_reasoning_off"
  /** Its refusals don't say what is refused. */
  | "bare_errors";

interface Asked {
  format?: "json_schema" | "json_object";
  schema?: object;
  reasoningOff: boolean;
  maxTokens: number;
}

const THOUGHT = "Сначала прочитаю данные. Нужен объект вида {поле: значение}, без лишних слов.";
/** How many tokens `reasons_to_limit` reasons for before it answers. */
const REASONING_TOKENS = 2000;

/** How a server with these quirks turns the request down, if it does. */
export function refusalOf(quirks: readonly Quirk[], { format, schema, reasoningOff }: Asked) {
  const refusal = (status: 400 | 422, message: string) => ({
    status,
    message: quirks.includes("bare_errors") ? "Bad request" : message,
  });
  if (format && quirks.includes(`refuses_${format}`)) return refusal(400, "This response_format type is unavailable");
  if (format === "json_schema" && quirks.includes("refuses_nullable") && JSON.stringify(schema).includes('"null"'))
    return refusal(400, "Invalid JSON Schema: null is not supported");
  if (reasoningOff && quirks.includes("refuses_reasoning_off"))
    return refusal(422, "reasoning_effort must be low, medium or high");
  return undefined;
}

/** The choice and the usage of a response, as a server with these quirks gives them. */
export function responseOf(quirks: readonly Quirk[], { reasoningOff, maxTokens }: Asked, generated: Generated) {
  const has = (quirk: Quirk) => quirks.includes(quirk);
  let { text, finishReason, outputTokens } = generated;
  let reasoning_content: string | undefined;
  const draft = `Черновик: ${text.replace(/"([^"]+)":[\s\S]*/, '"$1":"черновик"}')}`;

  if (has("untagged_reasoning")) text = `${THOUGHT}\n\n${text}`;
  if (has("untagged_draft")) text = `${THOUGHT} ${draft}\n\n${text}`;
  if (has("closing_think_only")) text = `${THOUGHT} ${draft}\n</think>\n\n${text}`;
  if (has("end_token")) text += "<|im_end|>";
  if (has("runs_on")) {
    text += `<|im_end|>\n<|im_start|>user\nЕщё раз.<|im_end|>\n<|im_start|>assistant\n${draft}\nКонечно, вот`;
    [finishReason, outputTokens] = ["length", maxTokens];
  }
  if (has("reasons_to_limit") && !reasoningOff) {
    reasoning_content = THOUGHT;
    outputTokens += REASONING_TOKENS;
    if (outputTokens > maxTokens) [text, finishReason, outputTokens] = ["", "length", maxTokens];
  }
  if (has("finishes_with_eos") && finishReason === "stop") finishReason = "eos";

  const parts = [
    { type: "thinking", thinking: [{ type: "text", text: draft }] },
    { type: "text", text: text.slice(0, 5) },
    { type: "text", text: text.slice(5) },
  ];
  const message = { role: "assistant", content: has("content_parts") ? parts : text, reasoning_content };
  const [prompt_tokens, completion_tokens] = has("zero_usage") ? [0, 0] : [generated.inputTokens, outputTokens];
  return {
    choices: [{ index: 0, message, finish_reason: finishReason }],
    usage: has("no_usage") ? undefined : { prompt_tokens, completion_tokens },
  };
}
