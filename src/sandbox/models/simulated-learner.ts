import { z } from "zod";
import { MARKETPLACE_MATTER } from "../../domain/gates/vocabulary.ts";
import type { Worded } from "../../domain/prompts/learn.ts";
import { parseJson } from "../../domain/text/json.ts";
import { isImperative, parse } from "../../domain/text/sentences.ts";

// Takes each group's newest answer as it stands. It exercises the pipeline and says nothing of quality.

const answer = z.object({ вопрос: z.string().optional(), отзыв: z.string().optional(), ответ_продавца: z.string() });
const dataSchema = z.object({ группы: z.array(z.object({ n: z.int(), ответы: z.tuple([answer], answer) })) });

/** What a well-behaved model might make of groups of past answers. */
export function simulatedLearning(prompt: string): string {
  const entries = (parseJson(dataSchema, prompt)?.группы ?? []).map(({ n, ответы: [newest] }): Worded => {
    const said = newest.ответ_продавца;
    const words = parse(said).sentences.flatMap((sentence) => sentence.words);
    return {
      n,
      quote: said,
      outdated: [],
      kind: words.some(isImperative) ? "advice" : "fact",
      text: said,
      question: newest.вопрос ?? newest.отзыв ?? "",
      topic: "none",
      general: MARKETPLACE_MATTER.occursIn(words) || /возврат|вернуть|гаранти/i.test(said),
    };
  });
  return JSON.stringify({ entries });
}
