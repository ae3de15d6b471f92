import { type Completion, lengthOf, type ModelRequest } from "./calls.ts";
import type { Model } from "./catalogue.ts";
import { CHARACTERS_PER_TOKEN } from "./cost.ts";

const tokensIn = (characters: number) => Math.ceil(characters / CHARACTERS_PER_TOKEN);

/** Fills in the counts that a provider left out or gave as zero, or its calls would cost nothing and pass every cap. */
export function withUsage(completion: Completion, request: ModelRequest, { outputCap }: Model): Completion {
  const { output, usage } = completion;
  if (!output) return completion;
  // Reasoning that the server hides still fills the limit.
  const written = output.reachedLimit ? (outputCap ?? request.maxTokens) : tokensIn(output.characters);
  if (usage && (written === 0 || (usage.inputTokens > 0 && usage.outputTokens > 0))) return completion;
  const estimate = {
    inputTokens: usage?.inputTokens || tokensIn(lengthOf(request)),
    cachedTokens: usage?.cachedTokens ?? 0,
    outputTokens: usage?.outputTokens || written,
  };
  return { ...completion, usage: estimate, estimated: true };
}

/**
 * Input token counts that indicate truncation: Ollama cuts a long prompt to its context size, or to half of that plus
 * three tokens, and still reports success.
 */
const CUT_LENGTHS = [2048, 4096, 8192].flatMap((context) => [context, context + 3]);

/** Whether the server's own count shows that the model saw only a part of the prompt. */
export function promptWasCut(request: ModelRequest, { usage }: Completion): boolean {
  return !!usage && CUT_LENGTHS.includes(usage.inputTokens) && tokensIn(lengthOf(request)) > 1.1 * usage.inputTokens;
}
