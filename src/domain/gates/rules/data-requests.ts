import { anyOf, phrases } from "../../text/phrases.ts";
import { is, isImperative, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import { clausesAround, phraseRule, type Rule } from "../rule.ts";
import { ASKING, MARKETPLACE, SUPPORT } from "../vocabulary.ts";

const DATUM = anyOf(`
  фото фотограф* фотк* фоточк* снимок видео* ролик скрин* скан* чек квитанция накладная номер телефон адрес почта
  email mail имейл* емейл* фио фамилия имя отчество паспорт* реквизит* =данные =данных =данными контакт* координата
  штрихкод* штрих маркировка дата индекс город логин ник код кадр документ подтверждение доказательство цифра карта
  счет изображение запись этикетка бирка рост возраст
`);
const HANDING_OVER = anyOf(`
  прислать присылать выслать высылать отправить отправлять скинуть кинуть сбросить направить переслать предоставить
  сообщить указать написать назвать продиктовать оставить приложить прикрепить загрузить добавить поделиться показать
  подсказать уточнить дать передать сказать напомнить дополнить выложить сориентировать ввести подтвердить сделать
`);

/** The marketplace's own forms may ask for photos; the seller may not. */
const MARKETPLACE_FORM = phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат|обращение, личный кабинет`);
const TO_THE_SELLER = phrases("=нам|=мне|сюда|здесь|комментарий, в ответ, чат с продавец, наш чат");
const REQUEST = phrases(`
  ${ASKING}|если|бы|=нужен|=нужна|=нужны|понадобиться|потребоваться|=ждем|=жду
  будем благодарный|признательный|рад|ждать
`);
const DECLINED = phrases(`
  не ~ нужно|нужный|надо|требоваться|просить|запрашивать|стоить|понадобиться
  не =указывайте|=оставляйте|=сообщайте|=присылайте
`);

function isForSeller(match: Words, sentence: Sentence, previous?: Sentence): boolean {
  if (TO_THE_SELLER.occursIn(clausesAround(match, sentence))) return true;
  return !MARKETPLACE_FORM.occursIn([...(previous?.words ?? []), ...sentence.words]);
}

function before(sentence: Sentence, sentences: readonly Sentence[]): Sentence | undefined {
  return sentences[sentences.indexOf(sentence) - 1];
}

const PERSONAL_QUESTION = phrases(`
  ${DATUM}, как ~ вы ~ звать|найти, как ~ связаться, куда ~ отправить|выслать|написать|позвонить|перевести|прислать
  где вы жить|находиться, какой ~ пункт|пвз|карта|партия, когда|где & заказ*|купить|покупать|получить|получать|забирать
`);

export const DATA_REQUEST_RULES: Rule[] = [
  phraseRule({
    name: "the buyer is asked to hand over data or pictures",
    kind: "data_request",
    catches: "Пришлите, пожалуйста, фото и номер заказа.",
    allows: "Оформите возврат в личном кабинете и приложите к заявке фото.",
    says: phrases(`
      ${HANDING_OVER} & ${DATUM}, сфотограф*|сфотк*|заснять, снять|записать & видео|камера|ролик, снять|показать как
      =сообщите|=напишите|=подскажите|=уточните|=укажите|=скажите ~~ какой|когда|где|куда ~ ${DATUM}|пункт|пвз|заказ*
        |купить|покупать|получать|партия|жить
      =сообщите|=напишите|=подскажите|=оставьте ~~ как ~ связаться|найти|звать, =представьтесь
      =покажите|=пришлите|=скиньте|=вышлите|=присылайте|=продиктуйте, =заполните & анкета|форма
    `),
    unless: DECLINED,
    when: (match, sentence, { reply }) => {
      const [verb] = match;
      const suggested = REQUEST.occursIn(sentence.words) && (is(verb, "INFN") || is(verb, "VERB", "2per"));
      const conditional = is(verb, "past") && clausesAround(match, sentence).some(({ text }) => text === "бы");
      const asked = isImperative(verb) || suggested || conditional || sentence.isQuestion;
      return asked && isForSeller(match, sentence, before(sentence, reply.sentences));
    },
  }),
  phraseRule({
    name: "the seller says that data is needed or awaited",
    kind: "data_request",
    catches: "Нам бы очень помог номер вашего заказа.",
    allows: "Спасибо за фото, они помогут другим покупателям.",
    says: phrases(`
      =нужен|=нужна|=нужны|=нужно|=необходим|=необходимы|понадобиться|потребоваться|требоваться|пригодиться & ${DATUM}
      =ждем|=жду|=ожидаем|=просим|=запросим ~ ${DATUM}, будем ждать & ${DATUM}, бы & помочь|пригодиться & ${DATUM}
      хотеть|хотеться|важно|полезно|интересно|нужно|надо|бы & увидеть|взглянуть|посмотреть|получить|узнать|знать
        & ${DATUM}
      будем благодарный|признательный ~ ${DATUM}, =нам & не хватать & ${DATUM}, от вы & только|лишь & ${DATUM}
      без ~ ${DATUM} & не мочь|смочь|получиться|обойтись, достаточно ~ ${DATUM}
    `),
    unless: phrases(`
      не ~ нужно|нужный|требоваться|просить|запрашивать|понадобиться
      внимание|карточка|покупатель|приложение|подключение|работа|настройка
    `),
    when: (match, sentence, { reply }) => isForSeller(match, sentence, before(sentence, reply.sentences)),
  }),
  {
    name: "a question fishes for data",
    kind: "data_request",
    catches: "А какой у вас номер заказа?",
    allows: "Правда ведь, приятный цвет?",
    find: ({ reply }) =>
      reply.sentences
        .filter(({ isQuestion, words }) => isQuestion && PERSONAL_QUESTION.occursIn(words))
        .map(({ words }) => spanOf(words)),
  },
];
