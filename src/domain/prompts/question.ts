import { z } from "zod";
import { hasNoDataMarker, NO_DATA_MARKER } from "../gates/no-data.ts";
import { LONGEST_DRAFT } from "../replies/draft.ts";
import type { Finding } from "../replies/reasons.ts";
import { readJson } from "../text/json.ts";
import { inManner } from "./manner.ts";
import { buyerData, cardData, DATA_NOTICE, type Prompt } from "./prompt.ts";
import { type Brief, remarksOn } from "./reply.ts";

const INSTRUCTIONS = `Ты продавец на маркетплейсе и публично отвечаешь на вопрос о товаре. ${DATA_NOTICE}
Отвечай только по полям «товар», «карточка» и «факты», без догадок и общих знаний.
Верни только JSON с полями:
quote: дословная цитата из этих полей, из которой следует ответ; из факта цитируй только «ответ_продавца».
answer: ответ по-русски, на «вы», 1–2 предложения после приветствия, без разметки, обещаний и контактов. Обращайся по имени, только если дано поле «имя».
Если ответа там нет или он есть лишь на часть вопроса, верни {"quote":"","answer":"${NO_DATA_MARKER}"} и ничего не советуй.
Если даны «замечания» к прежнему «черновику», устрани их.`;

const answerSchema = z.object({ quote: z.string(), answer: z.string().trim().min(1).max(LONGEST_DRAFT) });

/** Null when the model says that the card has no answer. */
type Answer = z.infer<typeof answerSchema> | null;

export function questionPrompt(
  { message, facts, greetingName, voice }: Brief,
  earlier?: { draft: string; findings: readonly Finding[] },
): Prompt<Answer> {
  const prompt: Prompt<Answer> = {
    task: "question",
    instructions: INSTRUCTIONS,
    data: {
      ...cardData(message, facts),
      ...buyerData(message),
      имя: greetingName ?? undefined,
      черновик: earlier?.draft,
      замечания: remarksOn(earlier?.findings ?? []),
    },
    schema: answerSchema,
    maxTokens: 500,
    temperature: 0.1,
    read(text) {
      const answer = readJson(answerSchema, text);
      // The parsed answer is looked at too, because JSON can spell the marker in escapes.
      return hasNoDataMarker(text) || (answer && hasNoDataMarker(answer.answer)) ? null : answer;
    },
  };
  return inManner(prompt, voice);
}
