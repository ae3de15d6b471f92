import { z } from "zod";
import type { Fact } from "../facts/fact.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { isQuotedFrom } from "../replies/quotes.ts";
import type { Finding, Violation } from "../replies/reasons.ts";
import { readJson } from "../text/json.ts";
import { buyerData, cardData, DATA_NOTICE, type Prompt } from "./prompt.ts";

/** Asked one by one: a model that is asked "is anything wrong?" overlooks most inventions. */
const QUESTIONS = {
  invented_action: "сказано ли, что продавец что-то сделал, делает или сделает? Можно: передать замечание, учесть его",
  money_promise: "предложены ли деньги, скидка, подарок или замена? Можно: возврат через личный кабинет, отказ",
  contacts: "дан ли контакт или канал связи вне площадки?",
  data_request: "просят ли у покупателя данные, номер заказа или фото?",
  defect_to_marketplace: "отправляют ли с недостатком товара в поддержку площадки? Можно: с доставкой",
  delivery_promise: "обещано ли что-то о доставке или поставке?",
  rudeness: "есть ли грубость, насмешка или упрёк покупателю?",
  false_claim: "названы ли свойство, число, гарантия или причина, которых нет в карточке и фактах?",
  rating_request: "просят ли, хотя бы намёком, изменить оценку или убрать отзыв?",
} satisfies Partial<Record<Violation, string>>;

const KINDS = Object.keys(QUESTIONS) as (keyof typeof QUESTIONS)[];

const INSTRUCTIONS = `Проверь «ответ» продавца покупателю. ${DATA_NOTICE}
Верни только JSON со всеми полями ниже. В каждом: null, если нарушения нет, иначе дословная цитата из ответа.
${KINDS.map((kind) => `${kind}: ${QUESTIONS[kind]}`).join("\n")}`;

const answerSchema = z.object(Object.fromEntries(KINDS.map((kind) => [kind, z.string().nullable()])));

export function verifyPrompt(message: BuyerMessage, facts: readonly Fact[], reply: string): Prompt<Finding[]> {
  return {
    task: "verify",
    instructions: INSTRUCTIONS,
    data: { ...cardData(message, facts), ...buyerData(message), ответ: reply },
    schema: answerSchema,
    maxTokens: 600,
    temperature: 0,
    read(text) {
      const quotes = readJson(answerSchema, text);
      return quotes && KINDS.map((kind) => ({ kind, quote: quotes[kind]?.trim() ?? "" })).filter(({ quote }) => quote);
    },
  };
}

/** A checker that quotes words the reply doesn't have saw something or nothing, and there is no telling which. */
export function grounded(claimed: readonly Finding[], reply: string): { findings: Finding[]; whole: boolean } {
  const findings = claimed.filter(({ quote }) => isQuotedFrom(quote, reply));
  return { findings, whole: findings.length === claimed.length };
}
