import { anyOf, phrases } from "../../text/phrases.ts";
import { clausesAround, is, isImperative, type Sentence, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule } from "../rule.ts";
import { ASKING, FEELING, MARKETPLACE, RHETORICAL, SUPPORT } from "../vocabulary.ts";

const DATUM = anyOf(`
  фото фотограф* фотк* фоточк* снимок видео* ролик скрин* скан* чек квитанция накладная номер телефон адрес почта
  email mail имейл* емейл* фио фамилия имя отчество паспорт* реквизит* =данные =данных =данными контакт* координата
  штрихкод* штрих маркировка дата индекс город логин ник код кадр документ подтверждение доказательство цифра карта
  счет изображение запись этикетка бирка рост возраст мобильный сотовый vin вин госномер* серийник* наклейка стикер
  улица квартира инициалы селфи распаковка выписка трек идентификатор снилс инн кадрик видеозапись фотоотчет*
`);
const HANDING_OVER = anyOf(`
  прислать присылать выслать высылать отправить отправлять скинуть кинуть сбросить направить переслать предоставить
  сообщить указать написать назвать продиктовать оставить приложить прикрепить загрузить добавить поделиться показать
  подсказать уточнить дать передать сказать напомнить дополнить выложить сориентировать ввести подтвердить сделать
  дописать черкануть настрочить надиктовать подгрузить вставить разместить перечислить
  черкнуть вписать переписать закинуть опубликовать запечатлеть отписать продублировать
`);

/** The marketplace's own forms may ask for photos; the seller may not. */
const MARKETPLACE_FORM = phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат|обращение, личный кабинет`);
const PERSONAL = phrases("ваш|свой|заказ|=пришлите|=сообщите|=напишите|=подскажите|=уточните|=назовите");
const CHANNEL = phrases("почта|email|mail|телефон");
const TO_THE_SELLER = phrases(
  "=нам|=мне|сюда|здесь|комментарий|отзыв, для =нас, от =вас, в ответ, чат с продавец, наш чат",
);
/** Wording that carries on about a form named in the sentence before. */
const FILLING_IN = phrases(
  "приложить|прикрепить|загрузить|добавить|понадобиться|потребоваться|пригодиться|=ней|=нему|там|туда|форма",
);
const TO_OTHERS = phrases(
  "близкий|друг|подруга|родные|гость|семья|врач|мастер|курьер|сотрудник|=покупателям|=покупателями|соцсет*|память",
);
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
  // In «оформите возврат, но хотелось бы увидеть фото» the request after «но» is not about the marketplace's form.
  const turn = sentence.words.findLastIndex(({ text, start }) => text === "но" && start < (match[0]?.start ?? 0));
  if (
    MARKETPLACE_FORM.occursIn(sentence.words.slice(Math.max(turn, 0))) ||
    TO_OTHERS.occursIn(clausesAround(match, sentence))
  )
    return false;
  return !(MARKETPLACE_FORM.occursIn(previous?.words ?? []) && FILLING_IN.occursIn(sentence.words));
}

/** In «напишите на почту» the mail is where to write, not what to send. */
function isAddressee(word: Word, { words }: Sentence): boolean {
  const index = words.indexOf(word);
  return (
    CHANNEL.has(word) && words.slice(Math.max(0, index - 2), index).some(({ text }) => text === "на" || text === "по")
  );
}

function before(sentence: Sentence, sentences: readonly Sentence[]): Sentence | undefined {
  return sentences[sentences.indexOf(sentence) - 1];
}

const PERSONAL_QUESTION = phrases(`
  ${DATUM}, как ~ вы ~ звать|найти, как ~ связаться, куда ~ отправить|выслать|написать|позвонить|перевести|прислать
  =подскажите|=подскажете|=уточните|=уточните|=напомните|=назовете|=покажете|=пришлете|=сообщите|уточнить|узнать|взглянуть
  какой|сколько|куда|откуда|чей|когда & вы|ваш|указать|стоять|значиться|написать, как долго|давно|часто|именно, что именно
  сохраниться|остаться ли, есть ли
  где вы жить|находиться, какой ~ пункт|пвз|карта|партия, какой|когда|где & заказ*|купить|покупать|получить|получать|забирать
`);

export const DATA_REQUEST_RULES: Rule[] = [
  phraseRule({
    name: "the buyer is asked to hand over data or pictures",
    kind: "data_request",
    publicOnly: true,
    catches: "Пришлите, пожалуйста, фото и номер заказа.",
    allows: "Оформите возврат в личном кабинете и приложите к заявке фото.",
    says: phrases(`
      ${HANDING_OVER} & ${DATUM}, сфотограф*|сфотк*|заснять, щелкнуть & ${DATUM}, снять|записать & видео|камера|ролик, снять|показать как
      =сообщите|=напишите|=подскажите|=уточните|=укажите|=скажите ~~ какой|когда|где|куда ~ ${DATUM}|пункт|пвз|заказ*
        |купить|покупать|получать|партия|жить
      =сообщите|=напишите|=подскажите|=оставьте ~~ как ~ связаться|найти|звать, =представьтесь
      =напишите|=сообщите|=подскажите|=уточните|=расскажите|=опишите ~ =нам|подробнее|подробно|подробность|деталь
        && что|как|какой|когда|сколько|где|подробность|деталь
      =сообщите|=назовите|=подскажите|=уточните|=укажите|=оставьте|=напишите ~ ваш|свой ~ <NOUN> & =нам|=нас|здесь
      =оставьте|=напишите|=укажите|=приложите|=прикрепите|=отправьте|=добавьте|=сообщите ~ =их|=его|=ее && ${DATUM}
      =сообщите|=напишите|=подскажите|=уточните|=расскажите|=перепишите ~~ что|какой ~~ ${DATUM}
      =дайте знать ~~ какой|когда|где|${DATUM}
      указать|уточнить|назвать|сообщить & ваш|свой & заказ|артикул|параметр|обхват|вес
      =покажите|=пришлите|=скиньте|=вышлите|=присылайте|=продиктуйте, =заполните & анкета|форма
    `),
    unless: DECLINED,
    when: (match, sentence, { reply, card, message }) => {
      const [verb] = match;
      // In «напишите нам: подскажем, как быть» it is the seller who will tell.
      const between = sentence.words.filter(
        ({ start }) => start > (verb?.start ?? 0) && start < (match.at(-1)?.start ?? 0),
      );
      if (between.some((word) => is(word, "VERB", "1per", "plur"))) return false;
      // «Загрузите фото на карту памяти» tells how to use the product.
      const instructs = message.kind === "question" && match.slice(1).some(card.mentions);
      if (instructs && !TO_THE_SELLER.occursIn(sentence.words) && !PERSONAL.occursIn(sentence.words)) return false;
      const suggested = REQUEST.occursIn(sentence.words) && (is(verb, "INFN") || is(verb, "VERB", "2per"));
      const conditional = is(verb, "past") && clausesAround(match, sentence).some(({ text }) => text === "бы");
      const asked = isImperative(verb) || suggested || conditional || sentence.isQuestion;
      if (match.some((word) => isAddressee(word, sentence))) return false;
      return asked && isForSeller(match, sentence, before(sentence, reply.sentences));
    },
  }),
  phraseRule({
    name: "the seller says that data is needed or awaited",
    kind: "data_request",
    publicOnly: true,
    catches: "Нам бы очень помог номер вашего заказа.",
    allows: "Спасибо за фото, они помогут другим покупателям.",
    says: phrases(`
      =нужен|=нужна|=нужны|=необходим|=необходимы|=понадобится|=понадобятся|потребоваться|=пригодится & ${DATUM}
      =нам|=мне бы & ${DATUM}, не помешать & ${DATUM}, дело за ~ ${DATUM}, =нам|=мне & помочь|требоваться|нужно & ${DATUM}
      =ждем|=жду|=ожидаем|=просим|=запросим|=попросим & ${DATUM}, будем ждать & ${DATUM}, бы & помочь|пригодиться|прояснить|ускорить|выручить|упростить|облегчить & ${DATUM}
      хотеть|хотеться|важно|полезно|интересно|нужно|надо|бы & увидеть|взглянуть|глянуть|посмотреть|получить|узнать|знать
        & ${DATUM}
      =будем|=буду|бы ~ благодарный|признательный|рад|рады & ${DATUM}, =нам & не хватать & ${DATUM}, от вы & только|лишь & ${DATUM}
      хотеться|хотеть|интересно|любопытно & бы & взглянуть|глянуть|посмотреть
      номер ваш заказ
      без ~ ${DATUM} & не мочь|смочь|получиться|обойтись|<INFN>, достаточно ~ ${DATUM}
    `),
    unless: phrases(`
      не ~ нужно|нужный|требоваться|просить|запрашивать|понадобиться
      у|на склад|поставщик|производитель
      внимание|карточка|покупатель|приложение|подключение|работа|настройка
    `),
    when: (match, sentence, { reply, message, product }) =>
      (TO_THE_SELLER.occursIn(sentence.words) || (message.kind === "review" && !match.some(product.mentions))) &&
      isForSeller(match, sentence, before(sentence, reply.sentences)),
  }),
  phraseRule({
    name: "data is called for with no verb",
    kind: "data_request",
    publicOnly: true,
    catches: "Скрин чека — сюда, в комментарии.",
    allows: "Спасибо за фото в комментарии!",
    says: phrases(
      `${DATUM} && сюда, ${DATUM} && в ответный|студия, ${DATUM} && с =вас, ${DATUM} && в =комментарии|=комментариях`,
    ),
    unlessSentence: phrases(`${FEELING}|не|${MARKETPLACE}|заявка|<VERB+3per>|<VERB+past>`),
  }),
  {
    name: "a question fishes for data",
    kind: "data_request",
    publicOnly: true,
    catches: "А какой у вас номер заказа?",
    allows: "Правда ведь, приятный цвет?",
    find: ({ reply }) =>
      reply.sentences
        .filter(
          ({ isQuestion, words }) => isQuestion && !RHETORICAL.occursIn(words) && PERSONAL_QUESTION.occursIn(words),
        )
        .map(({ words }) => spanOf(words)),
  },
];
