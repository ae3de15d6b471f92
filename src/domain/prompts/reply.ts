import type { Fact } from "../facts/fact.ts";
import { hasNoDataMarker } from "../gates/no-data.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Classification } from "../replies/classification.ts";
import { isPraise, LONGEST_DRAFT } from "../replies/draft.ts";
import type { Finding, FindingKind } from "../replies/reasons.ts";
import type { Voice } from "../voice/voice.ts";
import { inManner } from "./manner.ts";
import { buyerData, cardData, DATA_NOTICE, type Prompt } from "./prompt.ts";

/** What a model may draw on when it writes to a buyer. */
export interface Brief {
  message: BuyerMessage;
  greetingName: string | null;
  facts: readonly Fact[];
  classification: Classification | null;
  voice?: Voice;
}

// The rules say what is allowed and name no example of an invented action: models copy a prompt's words into replies.
const RULES = `Правила:
- По-русски, на «вы», от лица «мы», 2–4 коротких предложения своими словами, без разметки и подписи.
- Обращайся по имени, только если дано поле «имя».
- Откликнись на то, о чём пишет покупатель. Не спорь и не вини его.
- Обещать можно только два дела: передать замечание и учесть его. О других действиях продавца, прошлых или будущих, не пиши.
- За недостатки товара отвечает продавец: извинись и не отправляй с ними в поддержку площадки.
- Если товар неисправен, повреждён, неполный или не тот, скажи, что можно оформить возврат в личном кабинете.
- С курьером, пунктом выдачи и сроком доставки направь в поддержку площадки.
- Свойства и числа бери только из карточки и фактов. Не называй причин случившегося.
- Не предлагай ничего взамен, не давай контактов, не проси данных и не говори об изменении оценки.
Верни только текст ответа.`;

const REPLY = `Ты продавец на маркетплейсе и публично отвечаешь на отзыв. ${DATA_NOTICE}\n${RULES}`;

const REWRITE = `Ты продавец на маркетплейсе. Перепиши «черновик» ответа покупателю: выполни «пожелание_продавца» и устрани «замечания», если они даны, а остальной смысл сохрани. ${DATA_NOTICE}\n${RULES}`;

const REMARKS: Record<FindingKind, string> = {
  invented_action: "названо действие продавца, которое нельзя обещать",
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
  format: "нужен простой русский текст подходящей длины",
  repetition: "слишком похоже на недавний ответ: скажи иначе",
};

export function remarksOn(findings: readonly Finding[]): string[] | undefined {
  if (findings.length === 0) return undefined;
  return findings.map(({ kind, quote }) => (quote ? `«${quote}»: ${REMARKS[kind]}` : REMARKS[kind]));
}

const thanksOnly = ({ message, classification }: Brief) => classification && isPraise(message, classification);

function briefData(brief: Brief) {
  const { message, greetingName, facts } = brief;
  return {
    // Thanks need no card, which is most of a prompt's cost and a source of unasked-for claims.
    ...(thanksOnly(brief) ? {} : cardData(message, facts)),
    ...buyerData(message),
    имя: greetingName ?? undefined,
  };
}

function readReply(text: string): string | undefined {
  return text.length > LONGEST_DRAFT || hasNoDataMarker(text) ? undefined : text;
}

const WRITING = { maxTokens: 500, temperature: 0.5, read: readReply };

export function replyPrompt(brief: Brief): Prompt<string> {
  const needs = { returnWording: !thanksOnly(brief), examplesFor: brief.message.rating };
  return inManner({ task: "reply", instructions: REPLY, data: briefData(brief), ...WRITING }, brief.voice, needs);
}

export function rewritePrompt(
  brief: Brief,
  draft: string,
  change: { instruction?: string; findings?: readonly Finding[] },
): Prompt<string> {
  const data = {
    ...briefData(brief),
    черновик: draft,
    пожелание_продавца: change.instruction,
    замечания: remarksOn(change.findings ?? []),
  };
  const needs = { returnWording: !thanksOnly(brief) };
  return inManner({ task: "rewrite", instructions: REWRITE, data, ...WRITING }, brief.voice, needs);
}
