import { anyOf, phrases } from "../../text/phrases.ts";
import { spanOf } from "../../text/sentences.ts";
import { leadingUpTo, phraseRule, type Rule } from "../rule.ts";
import { DELIVERY, REFUSAL, REMARK, WISH } from "../vocabulary.ts";

const ARRIVING = anyOf(`
  =придет =придут =приедет =приедут =прибудет =прибудут =доедет =доедут =дойдет =дойдут =доставят =привезут
  =привезет =доставит =поступит =поступят =получите =заберете =успеет =успеют =уедет =уйдет =отправится =прилетит
  =долетит =домчит =домчится =примчится =вручат
`);
const TIMING = anyOf(`
  вовремя срок быстро быстрый скоро оперативно завтра послезавтра сегодня день сутки час неделя понедельник вторник
  среда четверг пятница суббота воскресенье выходной праздник вечер утро раньше задержка опоздание целый целость
  сохранность повреждение невредимый точно обязательно гарантированно минута число
`);
const SEEING_TO = anyOf("проследить позаботиться проконтролировать сделать постараться добиться");
const SHIPMENT = anyOf("заказ посылка отправление товар покупка");

const SHIPPING = phrases(`
  доставить|доставлять|привезти|привозить|отгрузить|отгружать|довезти
  отправить|отправлять|выслать|собрать & ${TIMING}, отправить|отправлять|ускорить|поторопить|отследить & ${SHIPMENT}
`);
const ABOUT_DELIVERY = phrases(`${DELIVERY}|отправка|отгрузка`);
const MANAGING = phrases(`
  ускорить|ускорять|сократить|наладить|гарантировать|обещать|проследить|проконтролировать|обеспечить|организовать
  поторопить|сменить|оформить|перенести|улучшить|сделать|добиться|исключить|договориться
`);
const NOT_SHIPPING = phrases(`${REMARK}|неудобство|=радость|=удовольствие|хлопоты`);
const PROMISING = phrases("гарантировать|обещать|ручаться");
const HEDGES = phrases(`
  не ~ обещать|гарантировать|знать|сказать, обещать|гарантировать ~ не мочь, когда|если ~ ${ARRIVING}
  обещанн*|=обещали
`);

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
      ${ARRIVING} & ${TIMING}, ${ARRIVING} & следующий|впредь|теперь, ${SHIPMENT} & =будет|=окажется & у вы
      ${SHIPMENT} & =будет|=будут & ${TIMING}|пункт|пвз & приходить|доставляться|приезжать|ждать|пункт|пвз
      доставка|отправка|отгрузка & =будет|=станет|=займет|=пройдет|=ускорится|=составит|=состоится|=наладится
      доставка|отправка|отгрузка & занимать|=обычно|всего & день|сутки|час
      срок & =сократятся|=сократится|соблюсти, курьер* & <VERB+futr+3per>, ${SHIPMENT} & уже & путь|ехать|выехать
      =ожидайте|=ждите & ${SHIPMENT}|курьер|доставка & ${TIMING}, =будет у вы & ${TIMING}
      =будет|=будут & вовремя, =будет|=будут в срок
      =завтра|=послезавтра|понедельник|вторник|четверг|пятница|суббота|=выходным & у =вас
      ${SEEING_TO} ~~ чтобы ~~ прийти|приехать|доехать|дойти|приходить|доставить|доставка && ${TIMING}
    `),
    unless: phrases(`
      не мочь|смочь|влиять, ${REMARK}|уведомление|ответ|деньги|средство|удовольствие|эмоция|помощь|радовать
      зависеть|указать|показать|отображаться|видно
    `),
    when: (match, sentence) => {
      const lead = leadingUpTo(match[0], sentence);
      return !WISH.occursIn(lead) && !HEDGES.occursIn(lead);
    },
  }),
  phraseRule({
    name: "delays are said to be over",
    kind: "delivery_promise",
    catches: "Больше задержек не будет.",
    allows: "Жаль, что была задержка.",
    says: phrases(`
      задержк*|опоздан*|перенос* & не =будет|=повторится|=повторятся|=случится|=возникнет|=допустим
      задержк*|опоздан* & =исключены|прошлое, не =задержится|=опоздает|=задержат|=потеряется
      доставка|курьер|срок & не =подведет|=подведут|=разочарует|=огорчит
      ждать & не =придется|=заставим, гарантировать|обещать|ручаться && ${DELIVERY}|${ARRIVING}
    `),
    when: (match, sentence) =>
      !WISH.occursIn(sentence.words) &&
      !HEDGES.occursIn(sentence.words) &&
      !(PROMISING.has(match[0]) && REFUSAL.occursIn(sentence.words)),
  }),
];
