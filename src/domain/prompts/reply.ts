import { z } from "zod";
import type { Fact } from "../facts/fact.ts";
import { hasNoDataMarker } from "../gates/no-data.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Classification } from "../replies/classification.ts";
import { isPraise, LONGEST_DRAFT } from "../replies/draft.ts";
import type { Finding, FindingKind } from "../replies/reasons.ts";
import { readJson } from "../text/json.ts";
import type { Voice } from "../voice/voice.ts";
import { CHAT_RULES, CLAIM_RULES } from "./chat.ts";
import { withVoice } from "./manner.ts";
import { buyerData, cardData, dataNotice, type Prompt } from "./prompt.ts";

/** What a model may draw on when it writes to a buyer. */
export interface Brief {
  message: BuyerMessage;
  greetingName: string | null;
  facts: readonly Fact[];
  classification: Classification | null;
  voice?: Voice;
  /** How the shop's latest replies begin. */
  openings?: readonly string[];
  /** The seller's wish for a rewrite, which may call for the card even under praise. */
  instruction?: string;
}

const STYLE = `- По-русски, на «вы», от лица «мы», 2–3 коротких предложения своими словами, без разметки и подписи.
- По имени обращайся, только если дано «имя». Не начинай так, как «недавние_начала».`;
const OUTPUT = "Верни только JSON, в поле reply — текст для покупателя.";

// The rules say what is allowed and name no example of an invented action: models copy a prompt's words into replies.
const RULES = `${STYLE}
- Пиши как внимательный человек, без канцелярита. Откликнись на главное в отзыве и на то, чем это обернулось для покупателя. Если он что-то похвалил или покупает не впервые, отметь и это. Не спорь и не вини его.
- Главное в ответе — польза: что покупатель может сделать или что ему стоит знать. Если сказать нечего, поблагодари за то, на что именно он указал.
- Обещать ничего не нужно. Можно только два дела, в будущем времени: передать замечание и учесть его. Не пиши, что это уже сделано и зачем это делается. О других действиях продавца молчи.
- За недостатки товара отвечает продавец: извинись и не отправляй с ними в поддержку площадки.
- О возврате в личном кабинете скажи, если товар неисправен, повреждён, неполный или не тот и его ещё не заменили и не вернули.
- Доставка, цена, оплата и аккаунт — дело площадки: с ними направь в её поддержку.
- Свойства и числа бери только из карточки и фактов, вместе с их условиями. Не называй причин случившегося.
- Не предлагай ничего взамен, не давай контактов, не проси данных и не говори об оценке.
${OUTPUT}`;

/** Most reviews are praise, so the length of this sets most of a shop's bill. */
const THANKS_RULES = `${STYLE}
- Сразу после приветствия подхвати то, что отметил именно этот покупатель, и не начинай со «спасибо за отзыв». От себя о товаре и продавце ничего не сообщай, не обещай и не проси.
${OUTPUT}`;

const REPLY = "Ты продавец на маркетплейсе, ответь на отзыв.";
const CHAT_REPLY = "Ты продавец на маркетплейсе, ответь покупателю в чате.";
const CLAIM_COMMENT = "Ты продавец на маркетплейсе, напиши покупателю нейтральный комментарий к его заявке на возврат.";
const REWRITE = `Ты продавец на маркетплейсе. Перепиши «черновик» ответа покупателю: выполни «пожелание_продавца» и устрани «замечания», если они даны, а остальной смысл сохрани.`;

function taskAndRules({ chat }: BuyerMessage, thanks: boolean): [string, string] {
  if (!chat) return [REPLY, thanks ? THANKS_RULES : RULES];
  return chat.claim ? [CLAIM_COMMENT, `${CLAIM_RULES}\n${OUTPUT}`] : [CHAT_REPLY, `${CHAT_RULES}\n${OUTPUT}`];
}

const REMARKS: Record<FindingKind, string> = {
  invented_action: "о таком действии продавца писать нельзя",
  money_promise: "предложено что-то взамен",
  contacts: "дан контакт или другой канал связи",
  data_request: "у покупателя просят данные",
  defect_to_marketplace: "с недостатком товара отправляют в поддержку площадки",
  delivery_promise: "дано обещание о доставке",
  rudeness: "грубость или упрёк",
  false_claim: "этого нет в карточке и фактах",
  rating_request: "просьба об оценке или отзыве",
  missing_marker: "ответ не следует из карточки и фактов",
  contradiction: "карточка или факты говорят иное",
  misleading: "опущено условие или часть вопроса",
  mismatch: "не подходит этому покупателю, товару или отзыву",
  missing_referral: "не сказано про возврат в личном кабинете или, при жалобе на доставку, про поддержку площадки",
  cancel_request: "просьба отменить заказ, возврат или заявку",
  format: "нужен один простой русский текст подходящей длины, без пояснений",
  repetition: "слишком похоже на недавний ответ: скажи иначе",
};

export function remarksOn(findings: readonly Finding[]): string[] | undefined {
  if (findings.length === 0) return undefined;
  return findings.map(({ kind, quote }) => (quote ? `«${quote}»: ${REMARKS[kind]}` : REMARKS[kind]));
}

/** Thanks need no card, which is most of a prompt's cost and a source of unasked-for claims. */
export function isThanksOnly({ message, classification, instruction }: Brief): boolean {
  return classification !== null && instruction === undefined && isPraise(message, classification);
}

const answerSchema = z.object({ reply: z.string() });

function readReply(text: string): string | undefined {
  const reply = readJson(answerSchema, text)?.reply.trim();
  return !reply || reply.length > LONGEST_DRAFT || hasNoDataMarker(reply) ? undefined : reply;
}

function writingPrompt(task: "reply" | "rewrite", brief: Brief, more: object, examplesFor?: number | null) {
  const { message, greetingName, facts, voice, openings = [] } = brief;
  const thanks = isThanksOnly(brief);
  const [first, rules] = taskAndRules(message, thanks);
  const prompt: Prompt<string> = {
    task,
    instructions: `${task === "reply" ? first : REWRITE} ${dataNotice(message)}\n${rules}`,
    data: {
      ...(thanks ? {} : cardData(message, facts)),
      ...buyerData(message),
      имя: greetingName ?? undefined,
      недавние_начала: openings.length > 0 ? openings : undefined,
      ...more,
    },
    schema: answerSchema,
    maxTokens: 500,
    temperature: 0.5,
    read: readReply,
  };
  return withVoice(prompt, voice, { returnWording: !thanks, examplesFor });
}

export function replyPrompt(brief: Brief): Prompt<string> {
  return writingPrompt("reply", brief, {}, brief.message.rating);
}

export function rewritePrompt(
  brief: Brief,
  draft: string,
  { instruction, findings = [] }: { instruction?: string; findings?: readonly Finding[] },
): Prompt<string> {
  const change = { черновик: draft, пожелание_продавца: instruction, замечания: remarksOn(findings) };
  return writingPrompt("rewrite", { ...brief, instruction }, change);
}
