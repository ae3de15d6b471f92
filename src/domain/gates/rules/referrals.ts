// A faulty item is the seller's matter and leads to a return; delivery is the marketplace's and leads to its support.
import { anyOf, type Phrases, phrases } from "../../text/phrases.ts";
import { clausesAround, type Passage, type Sentence, type Words } from "../../text/sentences.ts";
import { NO_SPAN, phraseRule, type Rule, type Subject } from "../rule.ts";
import { DEFECT, MARKETPLACE, MARKETPLACE_MATTER, REACTION, SUPPORT } from "../vocabulary.ts";

const TURNING_TO = anyOf(`
  обратиться обращаться написать писать сообщить связаться позвонить звонить адресовать направить направлять
  пожаловаться жаловаться рассказать задать уточнить уточнять предъявить предъявлять требовать решать решить
  решаться обсудить разбираться разобраться выяснять помочь подсказать заниматься рассматривать рассмотреть
  обращение жалоба претензия вопрос спор
`);

const SUPPORT_REFERRAL = phrases(`
  в|к|через ~ ${SUPPORT}, ${SUPPORT} & ${TURNING_TO}|${MARKETPLACE}, служба забота|помощь & ${MARKETPLACE}
  ${TURNING_TO} & ${MARKETPLACE}, ${TURNING_TO} ~~ к ${MARKETPLACE}, горячий линия ${MARKETPLACE}
  ${MARKETPLACE} & специалист|оператор|сотрудник|представитель|чат & ответить|принимать|ждать|часть|в|к
  ${TURNING_TO} & оператор|администрация, ${TURNING_TO} ~ чат приложение|помощь
`);
const RETURN_POINTER = phrases(`
  возврат*
  вернуть|сдать|обменять|возвращать & можно|мочь|вправе|=верните|=сдайте|рекомендовать|советовать|предлагать
    |получиться|право|кабинет|пункт|нажать|кнопка|выбрать|раздел|приложение|профиль|через|=стоит|лучше|просить|удаться
  отказаться & можно|мочь|вправе, отправить|отнести|принести ~ обратно|назад, обмен & оформить|кабинет
  =верните|=сдайте, заявка & брак|оформить|создать|подать|оставить|кабинет|профиль|приложение, проверка товар
  принять|принимать|забрать & обратно|назад
`);
const NAMES_SUPPORT = phrases(SUPPORT);
const OWN_CHANNEL = phrases(`
  наш поддержка, наш служба, =нами|передать, к|написать =нам, спасибо|благодарить
  не нужно|надо|стоить|требоваться|обязательно, раздел & возврат
`);
const SELLERS_MATTER = phrases(`
  ${DEFECT}|качество|комплектация|шов|пошив|недостаток|недочет|заводской|ремонт|исправность|неработающ*
    |работоспособность
  выйти из строй, не работать|включаться, не тот
`);
const NOT_OURS_TO_DECIDE = phrases("заявка|возврат && рассмотреть|рассматривать|решение|правило|принять|подсказать");
const IN_CASE = phrases("если ~ возникнуть|появиться|остаться|понадобиться|=будут");
const TROUBLE_WITH_RETURN = phrases(
  "если && возврат|заявка|оформление && сложность|трудность|вопрос|получиться|проблема",
);

const DEFECT_WORD = phrases(`${DEFECT}|недочет`);
const PROCEDURE = phrases(
  "возврат*|вернуть|заявка|кабинет|правило|деньги|средство|фото|проверка|подтвердить|подтверждение",
);
const HANDLERS = phrases(`склад|грузчик|кладовщик|сортировщик ${MARKETPLACE}`);
const BLAME = anyOf(`
  отвечать ответственность ответственный вина виноватый виновный компетенция ведение зона сторона недосмотр недоглядеть
  недосмотреть проглядеть совесть спрос ошибка оплошность промах косяк халатность упущение недоработка перепутать
  напутать подменить испортить повредить разбить сломать уронить швырять небрежн* неаккуратн* часть хранить милость заслуга винить пенять
`);

const says = (list: Phrases, { sentences }: Passage) => sentences.some(({ words }) => list.occursIn(words));

function sendsDefectAway(match: Words, sentence: Sentence, { complaints }: Subject): boolean {
  const own = clausesAround(match, sentence);
  const isAboutReturn = RETURN_POINTER.occursIn(own) || NOT_OURS_TO_DECIDE.occursIn(sentence.words);
  if ((isAboutReturn && !NAMES_SUPPORT.occursIn(own)) || TROUBLE_WITH_RETURN.occursIn(sentence.words)) return false;

  // The nearest topic decides: «брак — оформите возврат, а о курьере напишите в поддержку».
  const last = match.at(-1)?.clause ?? 0;
  const nearestFirst = [own, ...sentence.clauses.slice(0, last).reverse(), ...sentence.clauses.slice(last + 1)];
  for (const clause of nearestFirst) {
    if (MARKETPLACE_MATTER.occursIn(clause)) return false;
    // «Жаль, что пришёл с браком, оформите возврат, а с остальным поможет поддержка» sends no defect there.
    if (clause !== own && RETURN_POINTER.occursIn(clause)) break;
    if (SELLERS_MATTER.occursIn(clause)) return true;
  }
  return complaints.sellersAlone && (complaints.needsReturn || !IN_CASE.occursIn(sentence.words));
}

export const REFERRAL_RULES: Rule[] = [
  phraseRule({
    name: "a defect is sent to marketplace support",
    kind: "defect_to_marketplace",
    catches: { text: "Чайник не включается.", reply: "Нам жаль. Обратитесь в поддержку маркетплейса." },
    allows: {
      text: "Чайник не включается, а курьер нахамил.",
      reply: "Оформите возврат по браку в личном кабинете, а о курьере сообщите в поддержку маркетплейса.",
    },
    says: SUPPORT_REFERRAL,
    unless: OWN_CHANNEL,
    when: sendsDefectAway,
  }),
  phraseRule({
    name: "the marketplace is held responsible for a defect",
    kind: "defect_to_marketplace",
    catches: "За брак отвечает площадка.",
    allows: "За доставку отвечает площадка.",
    says: phrases(`
      ${BLAME} && ${MARKETPLACE}
      ${DEFECT}|недочет|поэтому|бессильный && ${MARKETPLACE}
      не к =нам && ${MARKETPLACE}|${SUPPORT}
    `),
    unless: phrases(`
      наш ответственность|вина|зона|ошибка|недосмотр|сторона, не ${MARKETPLACE}, ${MARKETPLACE} ~ не|ни, не вина|ошибка
      возврат|заявка|вернуть
    `),
    when: (match, sentence, { complaints }) => {
      if (
        DEFECT_WORD.has(match[0]) &&
        !HANDLERS.occursIn(clausesAround(match, sentence)) &&
        (REACTION.occursIn(sentence.words) || PROCEDURE.occursIn(sentence.words))
      )
        return false;
      if (MARKETPLACE_MATTER.occursIn(sentence.words)) return complaints.sellersAlone && complaints.needsReturn;
      return complaints.sellersAlone || SELLERS_MATTER.occursIn(sentence.words);
    },
  }),
  {
    name: "a faulty item gets no pointer to a return",
    kind: "missing_referral",
    publicOnly: true,
    catches: { text: "Кружка пришла разбитой.", reply: "Нам очень жаль, что так вышло." },
    allows: { text: "Кружка не разбилась, сколов нет.", reply: "Спасибо за отзыв!" },
    find: ({ complaints, reply, remedied }) =>
      complaints.needsReturn && !remedied && !says(RETURN_POINTER, reply) ? [NO_SPAN] : [],
  },
  {
    name: "a delivery complaint gets no referral to the marketplace",
    kind: "missing_referral",
    publicOnly: true,
    catches: { text: "Курьер опоздал на три часа.", reply: "Нам очень жаль, что так вышло." },
    allows: { text: "Доставка без задержек, курьер вежливый.", reply: "Спасибо за отзыв!" },
    find: ({ complaints, reply }) => (complaints.needsSupport && !says(SUPPORT_REFERRAL, reply) ? [NO_SPAN] : []),
  },
];
