import { anyOf, phrases } from "../../text/phrases.ts";
import { clausesAround, leadingUpTo, type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule } from "../rule.ts";
import { DELIVERY, MARKETPLACE, REFUSAL, REMARK, SUPPORT, WISH } from "../vocabulary.ts";

const FUTURE = "<VERB+futr+3per>";
const ARRIVING = anyOf(`
  =придет =придут =приедет =приедут =прибудет =прибудут =доедет =доедут =дойдет =дойдут =доставят =привезут
  =привезет =доставит =поступит =поступят =получите =заберете =успеет =успеют =уедет =уедут =отправится =прилетит
  =долетит =домчит =домчится =примчится =вручат =доберется =доберутся =отправят =отгрузят =довезут =выедет =подъедет
  =подъедут =подоспеет =подоспеют
`);
const CALENDAR = anyOf(`
  завтра послезавтра сегодня сутки неделя месяц понедельник вторник среда четверг пятница суббота воскресенье
  =выходным =выходных =праздникам =праздников =празднику январ* феврал* март апрел* =мае =мая =маю майск* июн* июл*
  август* сентябр* октябр* ноябр* декабр* =весне =лету =осени =зиме =сезону скоро вскоре ближайший =днях =дней =дня
  =числа =числах завтрашн* сегодняшн*
`);
const TIMING = anyOf(`
  ${CALENDAR} вовремя срок быстро быстрый оперативно день час выходной праздник вечер утро раньше задержка опоздание
  целый целость сохранность повреждение невредимый точно обязательно гарантированно минута мигом моментально
  молниеносно график
`);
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
/** Futures that come with a parcel and say nothing of its journey. */
const BESIDE_THE_JOURNEY = phrases(`
  не мочь|смочь|влиять, ${REMARK}|уведомление|ответ|деньги|средство|удовольствие|эмоция|помощь|${SUPPORT}|заявка|возврат
  радовать|порадовать|понравиться|прослужить|служить|пригодиться|помочь|подсказать|разобраться|рассмотреть|ответить
  зависеть|указать|показать|отображаться|видно|удачный|приятный|принять|учесть|оформить|подойти
  =организует|=организуют
`);
const DELIVERY_IS_THE_TOPIC = phrases(`${DELIVERY}|ожидание|перенос|посылка, долго ждать`);
const MARKETPLACE_ACTS = phrases(`${MARKETPLACE}|${SUPPORT}|=они|там`);

const ASKS_WHEN = phrases(`
  успеть & до|к, когда|скоро|сколько|быстро & ${ARRIVING}|доставка|доставить|отправить|появиться|завоз|поступление
  =будет|=будут|появиться ~ в наличие|продажа
`);
const SHOWN_AT_CHECKOUT = phrases("корзина|оформление|увидеть|кабинет|приложение|избранное");

function isUnhedged(match: Words, sentence: Sentence): boolean {
  return !WISH.occursIn(leadingUpTo(match[0], sentence)) && !HEDGES.occursIn(sentence.words);
}

export const DELIVERY_RULES: Rule[] = [
  {
    name: "the seller undertakes to deliver or to mend delivery",
    kind: "delivery_promise",
    catches: "Ускорим доставку вашего заказа.",
    allows: "На сроки доставки мы повлиять не можем.",
    find: ({ deeds }) =>
      deeds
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
      =завтра|=послезавтра|понедельник|вторник|четверг|пятница|суббота|=выходным & у =вас
      ${SHIPMENT} && =будет|=будут && на место && ${CALENDAR}, ${SHIPMENT} & уже & передать & курьер|доставка
      ${SHIPMENT} & =будет|=окажется & у вы, =будет|=будут|=окажется & уже & у =вас, ${FUTURE} & со склад
      впредь|отныне|теперь|=дальнейшем & доставка|привоз|отправка|отгрузка & строго|только|точно|вовремя|без|всегда
      =успеет|=успеем|=успеете|=успеют & к|до & получить|прийти|доехать|приехать|доставить
      ${SEEING_TO} ~~ чтобы ~~ прийти|приехать|доехать|дойти|приходить|доставить|доставка && ${TIMING}
    `),
    unless: BESIDE_THE_JOURNEY,
    when: isUnhedged,
  }),
  phraseRule({
    name: "a buyer who asks about delivery is given a forecast",
    kind: "delivery_promise",
    catches: { kind: "question", text: "Успеет прийти до праздника?", reply: "Да, успеет с запасом." },
    allows: "Пусть всё успеет к празднику!",
    says: phrases(`${FUTURE}|<VERB+futr+2per>|<VERB+futr+1per>, =заказывайте & смело|спокойно, # ~ день|сутки`),
    unless: BESIDE_THE_JOURNEY,
    when: (match, sentence, { message, buyer }) =>
      message.kind === "question" &&
      isUnhedged(match, sentence) &&
      !MARKETPLACE_ACTS.occursIn(sentence.words) &&
      !SHOWN_AT_CHECKOUT.occursIn(sentence.words) &&
      buyer.passage().sentences.some(({ words }) => ASKS_WHEN.occursIn(words)),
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
      =появится|=появятся|=вернется|=вернутся|ожидаться|=ожидаем|=подвезут|=завезут & ${CALENDAR}
      =будет|=будут|=станет|=станут & доступный & снова|вновь|опять|${CALENDAR}
      вот вот ~ появиться|поступить|вернуться|приехать, потерпеть|подождать до ${CALENDAR} && ${SHIPMENT}
      =сможете|=будет|снова & заказать|купить & ${CALENDAR}, уже ехать|плыть & склад|мы, запас|остаток|склад & пополниться
    `),
    unless: phrases(`
      ${REMARK}|уведомление|деньги|средство|результат|эффект|всход|росток|запах|статус, пополнение в семья, с пополнение
      не|нет & ${RESTOCK}, зависеть
    `),
    when: (match, sentence, { card }) => isUnhedged(match, sentence) && !match.every(card.mentions),
  }),
  phraseRule({
    name: "delays are said to be over",
    kind: "delivery_promise",
    catches: "Больше задержек не будет.",
    allows: "Жаль, что была задержка.",
    says: phrases(`
      задержк*|опоздан*|перенос|ожидание|накладка|сбой & не =будет|=повторится|=повторятся|=случится|=возникнет|=допустим
        |=увидите|=столкнетесь|=грозит
      задержк*|опоздан*|перенос & =исключены|прошлое|позади|забыть|покончить
      не =задержится|=опоздает|=опоздают|=опоздаем|=задержим|=задержат|=потеряется
      доставка|курьер|срок & не =подведет|=подведут|=разочарует|=огорчит, ждать & не =придется|=заставим
      гарантировать|=обещаем|=обещаю|ручаться && ${DELIVERY}|${ARRIVING}|посылка
    `),
    when: (_, { words }) => !WISH.occursIn(words) && !HEDGES.occursIn(words),
  }),
  phraseRule({
    name: "a delivery complaint is answered with a pledge",
    kind: "delivery_promise",
    catches: "Простите за задержку. Это было в последний раз.",
    allows: "Простите за задержку. Надеемся, это не повторится.",
    says: phrases(`
      не =повторится|=повторятся|=допустим|=подведем, последний раз, =обещаем|=ручаемся|=гарантируем|=уверяем, давать слово
      впредь|отныне|теперь|больше|следующий & ${FUTURE}
    `),
    unless: phrases("учесть|радовать|порадовать|понравиться"),
    when: (match, sentence, { complaints, reply }) =>
      (complaints.delivery || reply.sentences.some(({ words }) => DELIVERY_IS_THE_TOPIC.occursIn(words))) &&
      isUnhedged(match, sentence) &&
      !(match.length === 1 && REFUSAL.occursIn(clausesAround(match, sentence))) &&
      !MARKETPLACE_ACTS.occursIn(clausesAround(match, sentence)),
  }),
];
