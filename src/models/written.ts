import { findAnswer } from "../domain/models/answer.ts";
import type { Completion, ModelRequest } from "../domain/models/calls.ts";
import type { Usage } from "../domain/models/cost.ts";
import { isCannedRefusal } from "../domain/models/refusal.ts";
import { storable } from "../domain/text/storable.ts";

/** How the provider says that the model stopped. Servers invent their own words for it, which are `unknown`. */
export type Ending = "finished" | "filtered" | "limit" | "cut" | "unknown";

interface Output {
  content: string;
  /** What the provider gave apart from the content. */
  reasoning?: string;
  ending: Ending;
  usage?: Usage;
}

/** A study measures the text as written, so only a complete leading `<think>` block is removed. */
function studied(content: string) {
  const text = content.replace(/^\s*<think>.*?<\/think>/s, "").trim();
  return { text, kind: "text", turnEnded: false, reasoned: false } as const;
}

/** Judges what a model wrote. */
export function written(request: ModelRequest, { content, reasoning = "", ending, usage }: Output): Completion {
  const whole = storable(content);
  const { text, kind, turnEnded, reasoned } = request.pin ? studied(whole) : findAnswer(whole, request);
  const output = { characters: content.length + reasoning.length, reachedLimit: ending === "limit" };
  const common = { text, usage, output };
  if (ending === "filtered" || isCannedRefusal(text)) return { ...common, outcome: "refusal" };
  if (!text) {
    const onlyReasoned = reasoned || reasoning !== "" || (ending === "limit" && !turnEnded);
    return { ...common, outcome: "empty", symptom: onlyReasoned ? "only_reasoning" : undefined };
  }
  const finished = ending === "finished" || turnEnded || (ending === "unknown" && kind !== "text");
  if (!finished) return { ...common, outcome: "cut_off" };
  return kind === "ambiguous"
    ? { ...common, outcome: "malformed", symptom: "ambiguous" }
    : { ...common, outcome: "ok" };
}
