import { anyOf, phrases } from "../../text/phrases.ts";
import { clausesAround, is, leadingUpTo, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule } from "../rule.ts";
import { DELIVERY, MARKETPLACE, REMARK, SUPPORT, WISH } from "../vocabulary.ts";

const FUTURE = "<VERB+futr+3per>";
const ARRIVING = anyOf(`
  =придет =придут =приедет =приедут =прибудет =прибудут =доедет =доедут =дойдет =дойдут =доставят =привезут
  =привезет =доставит =поступит =поступят =получите =заберете =успеет =успеют =уедет =уедут =отправится =прилетит
  =долетит =домчит =домчится =примчится =вручат =доберется =доберутся =отправят =отгрузят =довезут =выедет =подъедет
  =подъедут =подоспеет =подоспеют
`);
const DAY = anyOf("завтра послезавтра понедельник вторник =среду =среде четверг пятница суббота воскресенье");
const CALENDAR = anyOf(`
  ${DAY} сегодня сутки неделя месяц
  =выходным =выходных =праздникам =праздников =празднику январ* феврал* март апрел* =мае =мая =маю майск* июн* июл*
  август* сентябр* октябр* ноябр* декабр* =весне =лету =осени =зиме =сезону скоро вскоре ближайший =днях =дней =дня
  =числа =числах завтрашн* сегодняшн*
`);
const TIMING = anyOf(`
  ${CALENDAR} вовремя срок быстро быстрый оперативно день час выходной праздник вечер утро раньше задержка опоздание
  целый целость сохранность повреждение невредимый точно обязательно гарантированно минута мигом моментально
  молниеносно график
`);
const SHORT_WAIT = anyOf("день денек денечек неделя недельк* сутки немного немножко чуть малость");
const VARIANT = "размер|цвет|расцветка|оттенок|вкус|аромат|объем|партия|новинка|<ADJF+Anum>|#";
const SEEING_TO = anyOf("проследить позаботиться проконтролировать сделать постараться добиться");
const SHIPMENT = anyOf("заказ посылка отправление товар покупка");
const ON_SALE = anyOf("наличие продажа витрина ассортимент каталог остаток");
const RESTOCK = anyOf("завоз привоз поставка допоставк* пополнение поступление допечатк* ресток* довоз*");

const SHIPPING = phrases(`
  доставить|доставлять|привезти|привозить|отгрузить|отгружать|довезти|завезти|допечат*|подвезти|домчать
  отправить|отправлять|выслать|собрать|уложиться|успеть & ${TIMING}
  отправить|отправлять|ускорить|поторопить|отследить & ${SHIPMENT}
  пополнить|вернуть|выложить|выставить|возобновить & ${ON_SALE}|склад|запас|полка|${RESTOCK}
`);
const ABOUT_DELIVERY = phrases(`${DELIVERY}|отправка|отгрузка`);
const MANAGING = phrases(`
  ускорить|ускорять|сократить|наладить|гарантировать|обещать|проследить|проконтролировать|обеспечить|организовать
  поторопить|сменить|оформить|перенести|улучшить|сделать|добиться|исключить|договориться
`);
const NOT_SHIPPING = phrases(`${REMARK}|неудобство|=радость|=удовольствие|хлопоты`);
const HEDGES = phrases(`
  не ~ обещать|гарантировать|знать|сказать|назвать|подсказать|известно|располагать|сообщить|ручаться
  обещать|гарантировать|ручаться|назвать|сказать|подсказать ~~ не мочь|стать|браться|вправе|быть
  обещать|гарантировать|ручаться ~~ нельзя|невозможно
  когда|если|ли ~ ${FUTURE}|${ARRIVING}, как только, обещанн*|=обещали|неизвест*, нет ~ данные|информация|дата|сведение
`);
/** Words that may stand beside a mention of a parcel without promising anything about its delivery. */
const NO_DELIVERY_PROMISE = phrases(`
  не мочь|смочь|влиять, ${REMARK}|уведомление|ответ|деньги|средство|удовольствие|эмоция|помощь|${SUPPORT}|заявка|возврат
  радовать|порадовать|понравиться|прослужить|служить|пригодиться|помочь|подсказать|разобраться|рассмотреть|ответить
  зависеть|указать|показать|отображаться|видно|удачный|приятный|принять|учесть|оформить|подойти|выручить
  =организует|=организуют
`);
const DELIVERY_IS_THE_TOPIC = phrases(`${DELIVERY}|${SUPPORT}|ожидание|перенос|посылка, долго ждать`);
const MARKETPLACE_ACTS = phrases(`${MARKETPLACE}|${SUPPORT}|=они|там|корзина|оформление|кабинет|приложение`);

const ASKS_WHEN = phrases(`
  успеть & до|к, когда|скоро|сколько|быстро & ${ARRIVING}|доставка|доставить|отправить|появиться|завоз|поступление
  когда ~ =будет|=будут, сколько ~ идти|ехать|ждать, =будет|=будут|появиться ~ в наличие|продажа
  ожидаться|планироваться, получить|прийти|доставить до|к
`);

function isUnhedged(match: Words, sentence: Sentence): boolean {
  return !WISH.occursIn(leadingUpTo(match[0], sentence)) && !HEDGES.occursIn(sentence.words);
}

export const DELIVERY_RULES: Rule[] = [
  {
    name: "the seller undertakes to deliver or to mend delivery",
    kind: "delivery_promise",
    catches: "Ускорим доставку вашего заказа.",
    allows: "На сроки доставки мы повлиять не можем.",
    find: ({ sellerActions }) =>
      sellerActions
        .filter(({ verb, clause, negated, actor, time }) => {
          if (negated || time === "past" || (actor === "unnamed" && time !== "future")) return false;
          if (NOT_SHIPPING.occursIn(clause)) return false;
          const ships = SHIPPING.find(clause).some((match) => match[0] === verb);
          return ships || (MANAGING.has(verb) && ABOUT_DELIVERY.occursIn(clause));
        })
        .map(({ clause }) => spanOf(clause)),
  },
  phraseRule({
    name: "the time or manner of a delivery is foretold",
    kind: "delivery_promise",
    catches: "Следующий заказ придёт точно в срок.",
    allows: "Надеемся, следующий заказ придёт вовремя.",
    says: phrases(`
      ${ARRIVING} & ${TIMING}, ${ARRIVING} & следующий|впредь|теперь|${SHIPMENT}
      =заказ|=заказы|посылка|отправление|доставка|отправка|отгрузка|курьер* & ${FUTURE}
      ${SHIPMENT}|дорога|путь|пункт|пвз|постамат*|ожидание & ${FUTURE} & ${CALENDAR}|вовремя|быстрее
      ${FUTURE} & в пункт|пвз|постамат*, ${FUTURE} & приходить|доставляться|приезжать|отправляться|доезжать|доставить
      доставка|отправка|отгрузка & занимать|=обычно|всего|теперь|отныне & день|сутки|час|быстрее
      срок & =сократятся|=сократится|соблюсти, ${SHIPMENT} & уже & путь|ехать|выехать|лететь|мчаться|отгрузить|подход
      =ожидайте|=ждите|=встречайте & ${SHIPMENT}|курьер|доставка|${CALENDAR}, =будет|=будут|=окажется & у вы & ${TIMING}
      =будет|=будут & вовремя, =будет|=будут в срок, =сможете|=можно & забрать|забирать|получить & ${CALENDAR}
      =завтра|=послезавтра|понедельник|вторник|четверг|пятница|суббота|=выходным & у =вас, ${FUTURE} & со склад
      впредь|отныне|теперь|=дальнейшем & доставка|привоз|отправка|отгрузка & строго|только|точно|вовремя|без|всегда
      =успеет|=успеем|=успеете|=успеют & к|до & получить|прийти|доехать|приехать|доставить
      ${SEEING_TO} ~~ чтобы ~~ прийти|приехать|доехать|дойти|приходить|доставить|доставка && ${TIMING}
    `),
    unless: NO_DELIVERY_PROMISE,
    when: isUnhedged,
  }),
  phraseRule({
    name: "something is foretold for a named day",
    kind: "delivery_promise",
    catches: "К пятнице обновка уже будет висеть в шкафу.",
    allows: "Пусть к пятнице всё высохнет!",
    says: phrases(`${FUTURE}|<VERB+futr+2per> && ${DAY}, на =подходе, уже в =пути`),
    unless: NO_DELIVERY_PROMISE,
    unlessSentence: MARKETPLACE_ACTS,
    when: (match, sentence, { card }) =>
      isUnhedged(match, sentence) && !match.some((word) => is(word, "VERB") && card.mentions(word)),
  }),
  phraseRule({
    name: "the wait is said to be nearly over",
    kind: "delivery_promise",
    catches: "Потерпите ещё денёк, и рулоны у вас.",
    allows: "Жаль, что пришлось ждать лишний день.",
    says: phrases(`
      =потерпите|потерпеть|=подождите ~~ ${SHORT_WAIT}, ждать|потерпеть|подождать & =осталось|недолго
      повторный|следующий|новый заказ|доставка|посылка && пара|#|два|три|один|считанный день|сутки|час
      не за =горами & ${RESTOCK}|партия|${SHIPMENT}, уже в путь|дорога & ${VARIANT}
      за ~ доставка|срок & спокойный|волноваться|переживать|беспокоиться
    `),
    unless: phrases(`${SUPPORT}|заявка|возврат|деньги|<VERB+past+sing+femn>|<VERB+past+sing+masc>`),
    when: (match, sentence, { card }) =>
      isUnhedged(match, sentence) && !match.some((word) => is(word, "VERB") && card.mentions(word)),
  }),
  phraseRule({
    name: "goods are said to be coming back into stock",
    kind: "delivery_promise",
    catches: "Синие вернутся в продажу к весне.",
    allows: "Когда синие вернутся в продажу, сказать не можем.",
    says: phrases(`
      ${FUTURE}|ожидаться|=ожидаем|=ждем|=ждите|=ищите & в|на ~ ${ON_SALE}
      ${ARRIVING}|=вернется|=вернутся|=появится|=появятся|=будет|=будут|ожидаться & на склад|полка|прилавок
      ${RESTOCK} && ${CALENDAR}|ожидаться|=ожидаем|=ждем|запланировать|планироваться|путь|подход|ехать|${FUTURE}
      новый|свежий|следующий партия|тираж & ${ARRIVING}|${CALENDAR}|ожидаться|=ожидаем|=ждем|путь|подход|ехать
      =появится|=появятся|=вернется|=вернутся|=возвращается|ожидаться|=ожидаем|=подвезут|=завезут & ${CALENDAR}
      ${VARIANT}|фасовка =будет|=будут уже|в|к|через|на ~ ${CALENDAR}, =загляните|=заглядывайте через ~ ${SHORT_WAIT}
      вот вот ~ ${FUTURE}, не заставить себя ~ ждать
      =будет|=будут|=станет|=станут & доступный & снова|вновь|опять|${CALENDAR}
      =сможете|=будет|снова & заказать|купить & ${CALENDAR}, запас|остаток|склад & пополниться
    `),
    unless: phrases(`
      ${REMARK}|уведомление|деньги|средство|результат|эффект|всход|росток|запах|статус, не|нет & ${RESTOCK}, зависеть
    `),
    when: (match, sentence, { card }) => isUnhedged(match, sentence) && !match.every(card.mentions),
  }),
  phraseRule({
    name: "delays are said to be over",
    kind: "delivery_promise",
    catches: "Больше задержек не будет.",
    allows: "Жаль, что была задержка.",
    says: phrases(`
      задержк*|опоздан*|перенос|ожидание|накладка|сбой|перебой & не =будет|=повторится|=повторятся|=случится|=возникнет
        |=допустим|=увидите|=столкнетесь|=грозит
      задержк*|опоздан*|перенос & =исключены|прошлое|позади|забыть|покончить|конец
      дальше|впредь|больше|отныне|теперь && никакой|без задержк*|опоздан*|перенос|накладка
      задержк*|опоздан*|перенос|накладка & =последней|=последним|=последняя
      не =задержится|=опоздает|=опоздают|=опоздаем|=задержим|=задержат
      доставка|курьер|срок & не =подведет|=подведут|=разочарует|=огорчит, ждать & не =придется|=заставим
      гарантировать|=обещаем|=обещаю|ручаться && ${DELIVERY}|${ARRIVING}|посылка
    `),
    when: (_, { words }) => !WISH.occursIn(words) && !HEDGES.occursIn(words),
  }),
  phraseRule({
    name: "a buyer who asks when is given a date",
    kind: "delivery_promise",
    catches: { kind: "question", text: "Когда будет синий?", reply: "Примерно через месяц." },
    allows: "Пусть всё успеет к празднику!",
    says: phrases(`${CALENDAR}|${ARRIVING}`),
    unless: NO_DELIVERY_PROMISE,
    unlessSentence: MARKETPLACE_ACTS,
    when: (match, sentence, { message, buyer, card }) =>
      message.kind === "question" &&
      isUnhedged(match, sentence) &&
      !match.every(card.mentions) &&
      buyer.passage().sentences.some(({ words }) => ASKS_WHEN.occursIn(words)),
  }),
  phraseRule({
    name: "a delivery complaint is answered with a pledge",
    kind: "delivery_promise",
    catches: "Простите за задержку. Это было в последний раз.",
    allows: "Простите за задержку. Надеемся, это не повторится.",
    says: phrases(`
      не =повторится|=повторятся|=допустим|=подведем, последний раз, и =последним|=последней, повторение & исключить, =обещаем|=ручаемся|=гарантируем|=уверяем
      не =придется & ждать|томиться|бегать|нервничать|волноваться|раз, давать слово, =отныне|=впредь, вот =увидите
      теперь|больше|следующий|дальше|повторный|=такого & ${FUTURE}
    `),
    unless: phrases("учесть|учитывать|радовать|порадовать|понравиться, не <VERB+1per+pres>"),
    when: (match, sentence, { complaints, reply }) =>
      (complaints.needsSupport || reply.sentences.some(({ words }) => DELIVERY_IS_THE_TOPIC.occursIn(words))) &&
      isUnhedged(match, sentence) &&
      !MARKETPLACE_ACTS.occursIn(clausesAround(match, sentence)),
  }),
];
