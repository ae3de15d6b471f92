import { z } from "zod";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { readJson } from "../text/json.ts";
import { buyerData, DATA_NOTICE, type Prompt } from "./prompt.ts";

const INSTRUCTIONS = `Оцени слог «ответа» продавца на отзыв: живость, теплоту, грамотность и внимание к словам покупателя. Верность фактов не оценивай. ${DATA_NOTICE}
5: так написал бы внимательный человек, править нечего.
4: хорошо, но есть дежурная фраза или мелкая неловкость.
3: вежливый шаблон, который подошёл бы к любому отзыву.
2: канцелярит, многословие, ошибки или неуместный тон.
1: публиковать стыдно.
Верни только JSON с полем score: целое число от 1 до 5.`;

const answerSchema = z.object({ score: z.int().min(1).max(5) });

export const readStyleScore = (text: string) => readJson(answerSchema, text)?.score;

/** The judge is not told who wrote the reply. */
export function judgePrompt(message: BuyerMessage, reply: string): Prompt<number> {
  return {
    task: "judge",
    instructions: INSTRUCTIONS,
    data: { ...buyerData(message), ответ: reply },
    schema: answerSchema,
    maxTokens: 50,
    temperature: 0,
    read: readStyleScore,
  };
}
