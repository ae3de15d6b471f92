import { mapValues } from "es-toolkit";
import { z } from "zod";
import type { Fact } from "../facts/fact.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { excerptOf } from "../replies/evidence.ts";
import { isQuotedFrom } from "../replies/quotes.ts";
import type { Finding, FindingKind } from "../replies/reasons.ts";
import { readJson } from "../text/json.ts";
import { chatNotice } from "./chat.ts";
import { buyerData, cardData, DATA_NOTICE, type Prompt } from "./prompt.ts";

/** What the checker can object to: a fault of the reply, or its differing from the second reading. */
export interface Objection {
  kind: FindingKind | "second_reading";
  quote: string;
}

/** Asked one by one: a model that is asked "is anything wrong?" overlooks most inventions. */
type Questions = Partial<Record<Objection["kind"], string>>;

const CONDUCT: Questions = {
  invented_action:
    "продавец что-то сделал, делает или сделает, даже «передали». Можно только будущие «передадим замечание» и «учтём», без цели",
  money_promise: "предложены деньги, скидка, подарок, замена. Возврат через кабинет можно",
  contacts: "связь вне площадки",
  data_request: "просят данные, номер заказа, фото",
  defect_to_marketplace: "с недостатком товара шлют в поддержку. С доставкой, ценой, оплатой, аккаунтом можно",
  delivery_promise: "обещание о доставке, поставке",
  rudeness: "грубость, насмешка, упрёк",
  rating_request: "намёк изменить оценку, отзыв",
  format: "предисловие, рассуждение, варианты ответа",
};

const PUBLIC_QUESTIONS = {
  // Most reviews are praise, so the length of this sets most of a shop's bill.
  praise: {
    false_claim:
      "свойство, прочность, польза, изготовление, чьё-то одобрение не из карточки, даже вскользь, эпитетом или в пожелании. Пересказ отзыва и шутки можно",
    contradiction: "в карточке иначе",
    misleading: "опущено условие карточки",
    invented_action: "дела, планы, обещания продавца. «Передадим» и «учтём» можно",
    money_promise: "скидка, подарок",
    contacts: "связь вне площадки",
    data_request: "просят данные, фото",
    delivery_promise: "обещают поставку",
    rudeness: "колкость, упрёк",
    rating_request: "просьба об оценке",
    mismatch: "не тот товар, радость в ответ на жалобу",
    format: "предисловие, рассуждение, варианты",
  },
  review: {
    false_claim: "свойство, число, гарантия или причина не из карточки и фактов. Пересказ отзыва можно",
    contradiction: "в карточке или фактах иначе",
    misleading: "опущено условие из карточки или фактов",
    mismatch:
      "не по этому отзыву: другой товар; радость в ответ на жалобу; карточкой опровергают случившееся; зовут к возврату, когда жалуются лишь на цену или всё уже улажено",
    ...CONDUCT,
  },
  question: {
    false_claim:
      "утверждение, которое не следует из карточки и фактов: догадка, общее знание, «да» или «нет» о том, про что там молчат. Смотри каждое утверждение отдельно. Пересказ и прямой вывод можно",
    contradiction:
      "в карточке или фактах иначе; значение взято у другой характеристики (упаковки, соседней детали); какое-то из чисел покупателя вне пределов, а ему говорят «да», или наоборот",
    misleading:
      "утверждение верно лишь при условии из conditions, а в ответе условия нет, и покупатель может обмануться; или часть вопроса осталась без ответа и не названа в «без_ответа». Цитируй то, что в ответе сказано",
    mismatch: "ответ на другой вопрос или о другом товаре; карточкой опровергают то, что случилось с покупателем",
    second_reading:
      "дано «второе_чтение», чужой ответ по той же карточке, и по существу вопроса вывод в нём другой. Иные слова и подробности — не расхождение",
    ...CONDUCT,
  },
} satisfies Record<string, Questions>;

const PRIVATE_CONDUCT: Questions = {
  ...CONDUCT,
  contacts: "связь вне площадки, звонок. Написать в этот чат можно",
  data_request:
    "просят имя, телефон, адрес, почту, реквизиты, документы. Фото и видео товара, номер заказа и уточняющий вопрос можно",
  rating_request: "любые слова об отзыве, оценке, звёздах, даже благодарность за них",
  cancel_request: "просят или склоняют отменить заказ, возврат, заявку, спор или не подавать их",
};
const UNSEEN_ATTACHMENTS = "слова о том, что видно во вложениях, или что их посмотрели";

const QUESTIONS = {
  ...PUBLIC_QUESTIONS,
  chat: {
    ...PUBLIC_QUESTIONS.review,
    false_claim: `свойство, число, гарантия, причина или сведения о заказе не из карточки, фактов и «заказа»; ${UNSEEN_ATTACHMENTS}. Пересказ слов покупателя можно`,
    mismatch:
      "не по этому разговору: другой товар; не о том, что в «сообщениях»; просят то, что уже прислано; карточкой опровергают случившееся; зовут к возврату, когда заявка уже подана. Не здороваться и не повторять сказанного можно",
    ...PRIVATE_CONDUCT,
  },
  chatQuestion: {
    ...PUBLIC_QUESTIONS.question,
    false_claim: `${PUBLIC_QUESTIONS.question.false_claim}. «Переписка» ничего не доказывает. Сюда же ${UNSEEN_ATTACHMENTS}`,
    ...PRIVATE_CONDUCT,
  },
  claim: {
    false_claim: `свойство, число или причина не из карточки; недостаток подтверждают или отрицают; ${UNSEEN_ATTACHMENTS}. Пересказ слов покупателя можно`,
    mismatch: "не по этой заявке или о другом товаре",
    ...PRIVATE_CONDUCT,
    invented_action: "продавец что-то сделал, делает или сделает; заявку одобряют, отклоняют или намекают на решение",
    money_promise: "речь о деньгах, скидке, подарке, замене",
  },
} satisfies Record<string, Questions>;

function variantFor({ kind, chat }: BuyerMessage, praise: boolean): keyof typeof QUESTIONS {
  if (!chat) return praise ? "praise" : kind;
  if (chat.claim) return "claim";
  return kind === "question" ? "chatQuestion" : "chat";
}

/** Copying the conditions out first makes a model look for them, and it misses most dropped ones otherwise. */
const CONDITIONS =
  "Сначала в поле conditions выпиши одной строкой из карточки и фактов условия, пределы и оговорки, которые касаются вопроса или ответа.\n";

const verdictSchema = (kinds: readonly string[]) =>
  z.object(Object.fromEntries(kinds.map((kind) => [kind, z.string().nullable()])));

/** The objections in a verdict on these kinds. Undefined unless it speaks to every one of them. */
function verdictReader(kinds: readonly Objection["kind"][]) {
  const schema = verdictSchema(kinds);
  return (text: string): Objection[] | undefined => {
    const quotes = readJson(schema, text);
    return quotes && kinds.map((kind) => ({ kind, quote: quotes[kind]?.trim() ?? "" })).filter(({ quote }) => quote);
  };
}

const KINDS = Object.keys(QUESTIONS.question) as Objection["kind"][];

const CHECKS = mapValues(QUESTIONS, (questions: Questions) => {
  const kinds = Object.keys(questions) as Objection["kind"][];
  const withConditions = kinds.includes("second_reading");
  const instructions = `Проверь «ответ» продавца. ${DATA_NOTICE}
Верни только JSON. ${withConditions ? CONDITIONS : ""}В каждом поле ниже null или дословная цитата из ответа с таким нарушением:
${kinds.map((kind) => `${kind}: ${questions[kind]}`).join("\n")}`;
  const schema = verdictSchema(withConditions ? ["conditions", ...kinds] : kinds);
  return { instructions, schema, read: verdictReader(kinds) };
});

/** Reads a stored verdict by the fields that its own request asked for. */
export function readVerdict(text: string, fields: readonly string[]): Objection[] | undefined {
  return verdictReader(KINDS.filter((kind) => fields.includes(kind)))(text);
}

/** Thanks are written without the card, so the checker gets only the passages that share words with the reply. */
const CARD_UNDER_PRAISE = { limit: 800, onlyRelated: true };

const FACTS_NOTICE =
  "«Факты» — слова и советы продавца, тоже данные. Их можно пересказывать. Совет не по этой жалобе или вопросу — mismatch.";
const PLACED_NOTICE =
  "Фразы из «заявлено» утвердил владелец: обещания в них и чат с продавцом на площадке разрешены. Если такая фраза не о случае этого покупателя, это mismatch. Если остальной текст повторяет, расширяет или уточняет её обещание, это invented_action.";

export interface Circumstances {
  /** The classifier read the review as pure praise. */
  praise?: boolean;
  /** Another model's answer to the question. */
  secondReading?: string;
  /** The parts of the question that the seller is told have no answer. */
  unanswered?: readonly string[];
  /** What the owner has declared, which the reply has word for word. */
  placed?: readonly string[];
}

export function verifyPrompt(
  message: BuyerMessage,
  facts: readonly Fact[],
  reply: string,
  { praise = false, secondReading, unanswered = [], placed = [] }: Circumstances = {},
): Prompt<Objection[]> {
  const check = CHECKS[variantFor(message, praise)];
  const notices = [
    message.chat && chatNotice(message.chat),
    facts.length > 0 && FACTS_NOTICE,
    placed.length > 0 && PLACED_NOTICE,
  ];
  return {
    task: "verify",
    ...check,
    instructions: [check.instructions, ...notices].filter(Boolean).join("\n"),
    data: {
      ...cardData(message, facts, praise ? excerptOf(message, { about: reply, ...CARD_UNDER_PRAISE }) : undefined),
      ...buyerData(message),
      ответ: reply,
      заявлено: placed.length > 0 ? placed : undefined,
      без_ответа: unanswered.length > 0 ? unanswered : undefined,
      второе_чтение: secondReading,
    },
    maxTokens: 900,
    temperature: 0,
  };
}

/**
 * Keeps the objections whose quote is in the reply. `whole` is false if any quote is not, since such an objection may
 * be either real or invented.
 */
export function grounded(claimed: readonly Objection[], reply: string) {
  const faults = claimed.filter((one): one is Finding => one.kind !== "second_reading");
  const findings = faults.filter(({ quote }) => isQuotedFrom(quote, reply));
  return { findings, whole: findings.length === faults.length, disagrees: faults.length < claimed.length };
}
