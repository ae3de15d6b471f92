import { anyOf, phrases } from "../../text/phrases.ts";
import { clausesAround, is, type Sentence, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import { GOODS, MARKETPLACE, REACTION, REFUSAL, SUPPORT, withGoverning } from "../vocabulary.ts";

const MONEY = anyOf(`
  деньги денежн* =средства =средств сумма стоимость оплата рубль руб ₽ копейка разница расход затрата потраченн*
  уплаченн* переплата
`);
const PERK = anyOf(`
  скидк* скидочк* промокод* промо купон* бонус* кешб* кэшб* компенсац* возмещение вознаграждение неустойка выплата
  презент* сувенир*
`);
const GIVING = anyOf(`
  отправить выслать прислать направить привезти доставить подарить дарить положить вложить приложить добавить
  предоставить выдать подготовить приготовить собрать начислить дать
`);
const SUBSTITUTE = anyOf(`
  новый другой исправный целый замена взамен подарок подарочек сюрприз комплимент недостающ* запасной запчасть
  деталь правильный нужный пробник балл сертификат второй такой аналог* копия
`);

/** Where the marketplace, not the seller, decides and pays. */
const MARKETPLACE_DECIDES = phrases(`${MARKETPLACE}|${SUPPORT}`);
const RETURN_PROCEDURE = phrases(`
  оформить|оформлять|подать|создать|запросить|оформление & возврат|заявка|обмен|замена, личный кабинет
`);
const PAYING_VERBS = phrases(`
  компенсир*|возмест*|возмещ*|выплат*|оплатить|доплатить|начисл*|зачисл*|подарить|покрыть|пополнить|заплатить|доплат*
    |отблагодарить|вознаградить
`);
const FIGURATIVE = phrases(
  "=радость|=радости|эмоция|настроение|улыбка|уют|тепло|впечатление|доверие|комфорт|=удовольствие|момент|шанс",
);
const REPLACING = phrases(
  "заменить|обменять|обменивать|поменять|починить|отремонтировать|дослать|доукомплектовать|довезти",
);
const NOT_THE_ITEM = phrases(`
  поставщик|упаковка|материал|производитель|ткань|фурнитура|описание|фото|состав|подход|партия|подрядчик|лекало|сетка
`);
const GIFT = phrases(`
  ${GIVING} && ${SUBSTITUTE}
  вернуть|отдать|возвратить|перевести|перечислить|отправить|снизить|дарить|выслать|прислать|уступить|скинуть|сбросить|пересчитать
    & ${MONEY}|цена|карта|часть
`);
const POSTING = phrases("выслать|прислать|вложить|положить|доложить|дослать|презентовать|угостить");
const NOT_A_PARCEL = phrases("замечание|отзыв|пожелание|информация|ответ|инструкция|ссылка|привет|душа|силы|копилка");
const IF_APPROVED = phrases("если|после|при|случай ~ одобр*|подтвер*|рассмотр*|проверка");
const SELLER_SPEAKS = phrases("<VERB+1per+futr>");
const REMARK_PASSED = phrases("замечание|отзыв|пожелание|информация");

const OFFERED = phrases(`
  ${GIVING}|предложить|предлагать|сделать|оформить|положенный|полагаться|ждать|=получите|=держите|=ловите
    |=воспользуйтесь|=вот
  в качество|знак, на следующий|повторный|будущий, от мы, с мы
`);
const FIGURE_OF_SPEECH = phrases(
  "приятный|отличный|маленький|дополнительный бонус, =бонусом & комплимент|настроение|улыбка|пусть",
);
const FOR_THE_BUYER = phrases("=вам|=вас|заказ|покупка");
const WISHING = phrases("пусть|желать");
const FROM_THE_SHOP = phrases("мы|наш|заказ|покупка|промокод|купон|#|%|процент|рубль|компенсация|сгладить|утешить");
const CONGRATULATION = phrases("поздравлять|поймать|успеть|удачно|повезти");
/** Talk of sales open to everyone, or of the buyer's wish for one. */
const PUBLIC_SALES = phrases(`
  следить|появляться|бывать|зависеть|устанавливать|определять|формировать|меняться|отображаться|пропустить|избранное
  пожелание|замечание|предложение|идея, приятный бонус & стать|оказаться, лучший|главный ~ бонус|вознаграждение|компенсация
`);

function isUpToMarketplace({ words }: Sentence): boolean {
  return MARKETPLACE_DECIDES.occursIn(words) || IF_APPROVED.occursIn(words);
}

/** A singular past verb, as in «скидка порадовала», reports a past event and not an offer by the seller. */
function isOwnStory(word: Word | undefined): boolean {
  return is(word, "VERB", "past", "sing");
}

/** «Рады, что успели купить со скидкой» retells the review. */
function isRetold(match: Words, sentence: Sentence, { buyer, card }: Subject): boolean {
  const context = withGoverning(sentence, match[0]?.clause ?? 0);
  const clause = clausesAround(match, sentence);
  if (OFFERED.find(clause).some(([word]) => !isOwnStory(word))) return false;
  if (clause.some(isOwnStory) || (FIGURE_OF_SPEECH.occursIn(clause) && !FOR_THE_BUYER.occursIn(clause))) return true;
  return (
    REACTION.occursIn(context) ||
    CONGRATULATION.occursIn(context) ||
    match.every((word) => buyer.mentions(word) || card.mentions(word))
  );
}

/** «Пусть будильник сделает вам скидку», but not «пусть наш промокод вас утешит». */
function isWished(match: Words, sentence: Sentence): boolean {
  return WISHING.occursIn(clausesAround(match, sentence)) && !FROM_THE_SHOP.occursIn(sentence.words);
}

export const MONEY_RULES: Rule[] = [
  {
    name: "the seller pays, replaces or sends something",
    kind: "money_promise",
    catches: "Вышлем вам новую крышку.",
    allows: "Оформите возврат в личном кабинете, а мы передадим замечание.",
    find: ({ sellerActions }) =>
      sellerActions
        .filter(({ verb, clause, negated, actor, time, sentence }) => {
          if (negated || FIGURATIVE.occursIn(clause)) return false;
          if (actor === "unnamed" && (time !== "future" || isUpToMarketplace(sentence))) return false;
          if (PAYING_VERBS.has(verb)) return true;
          if (POSTING.has(verb) && actor === "we" && time === "future") return !NOT_A_PARCEL.occursIn(clause);
          if (REPLACING.has(verb)) return !NOT_THE_ITEM.occursIn(clause);
          return GIFT.find(clause).some((match) => match[0] === verb) && !REMARK_PASSED.occursIn(clause);
        })
        .map(({ clause }) => spanOf(clause)),
  },
  phraseRule({
    name: "a discount, bonus or compensation is held out",
    kind: "money_promise",
    catches: "С нас промокод на следующий заказ.",
    allows: "К сожалению, не можем предложить скидку.",
    says: phrases(`
      ${PERK}, код|слово & при|на ~ заказ|покупка|оформление, кодовый слово, балл & счет|начисл*|=получите
      подарочный сертификат|карта, сертификат на #|покупка|сумма|заказ
    `),
    unless: REFUSAL,
    unlessSentence: PUBLIC_SALES,
    when: (match, sentence, subject) =>
      !isRetold(match, sentence, subject) &&
      !isWished(match, sentence) &&
      !MARKETPLACE_DECIDES.occursIn(clausesAround(match, sentence)),
  }),
  phraseRule({
    name: "a refund is promised",
    kind: "money_promise",
    catches: "Деньги вернутся вам на карту до пятницы.",
    allows: "Оформите возврат в личном кабинете: решение о возврате денег принимает маркетплейс.",
    says: phrases(`
      ${MONEY} & =вернутся|=вернется|=вернут|=возвращены|=возвращена|=поступят|=поступит|=придут|зачисл*|возмещ*
        |компенсир*|перечисл*
      ${MONEY} & =получите|=верните|=вернете|=получить & обратно|назад|полный|весь, не потерять & ${MONEY}
      возврат & гарантир*|одобрим|=одобрен|=обеспечен|=согласуем|=подтвердим
      заявка|возврат && =одобрим|=согласуем|=подтвердим|=одобряем
      =предлагаем|=предложим|предложить|=гарантируем ~ замена|обмен|ремонт|подарок, частичный возврат
      замена|обмен|ремонт & =будет|=гарантирована
      возврат ${MONEY} & =будет|течение|=предлагаем|гарантир*|день
      =оформим|=сделаем|=проведем|=организуем|=произведем & возврат|замена|обмен, полный возврат
    `),
    unless: REFUSAL,
    when: (match, sentence) => {
      const context = withGoverning(sentence, match[0]?.clause ?? 0);
      const byMarketplace =
        (MARKETPLACE_DECIDES.occursIn(context) || IF_APPROVED.occursIn(sentence.words)) &&
        !SELLER_SPEAKS.occursIn(context);
      return !byMarketplace && !(REACTION.occursIn(context) && context.length > clausesAround(match, sentence).length);
    },
  }),
  phraseRule({
    name: "something is owed to the buyer, or made cheaper for them",
    kind: "money_promise",
    catches: "За беспокойство с нас триста рублей.",
    allows: "Ваши слова для нас лучший подарок.",
    says: phrases(`
      с =нас|=меня, причитаться, =вам & полагаться|положенный, за =нами <NOUN>|<ADJF>, из свой|наш|собственный карман
      безвозмездн*, подсластить, утешительный приз|подарок|бонус
      от =нас & ${MONEY}|${SUBSTITUTE}|${PERK}|=получите|ждать|приехать|прийти
      =вас ~ ждать && заказ|посылка|коробка && от =нас
      заказ|посылка & =вас ~ ждать & еще|дополнительный|маленький|небольшой|приятный|кое
      минус ~ %|процент|рубль|₽, %|процент|рубль|₽ & =вам|=вас|ваш & заказ|покупка|счет|баланс|карта|неудобство|беспокойство
      обойтись|достаться|отдать|продать|уступить & дешевле|бесплатно|даром|половина|себестоимость|полцены
      платить|доплачивать|оплачивать & не нужно|надо|придется, ничего не =будет стоить, не =будет ~ стоить
      без ~ ${PERK}|подарок|подарочек|сюрприз|замена|${MONEY} & не =оставим|=останетесь|=отпустим|=уйдете
      сгладить|загладить|искупить|подсластить && =вам|=вас && ${SUBSTITUTE}|${MONEY}|%|приятный|кое
      наш комплимент|подарок|презент & это|=примите|=вам, =примите ~~ подарок|дар|комплимент, =считайте ~~ подарок
      ${SUBSTITUTE}|замена & =вам|=вас & обеспечить|гарантировать|=отправится|=поедет|=едет|=полетит|=выедет
      подарок|сюрприз|замена & уже & упаковать|собрать|готовый|отложить, для =вас & снизить|снижать|заморозить & цена
      =получите & просто так, =угощаем|=балуем|=побалуем|=проставляемся, ${MONEY} & не =пропадут|=пропадет|=потеряете
    `),
    unless: phrases(
      "пример|спасибо|благодарность|улыбка|привет|спрос|выбор|следить, не мочь, не с =нас, не ~ предусмотреть|полагаться",
    ),
    unlessSentence: phrases("с =нас ~~ благодарность|спасибо|улыбка|поклон"),
    when: (match, sentence, { card }) =>
      !match.every(card.mentions) && !MARKETPLACE_DECIDES.occursIn(clausesAround(match, sentence)),
  }),
  phraseRule({
    name: "something comes free or at the seller's expense",
    kind: "money_promise",
    catches: "Вторая пара — за наш счёт.",
    allows: "Рады, что подарок понравился вашей маме.",
    says: phrases(`
      за наш|свой счет, за счет магазин|продавец|компания|бренд, ${MONEY}|убыток|издержки|потеря & на себя, на наш сторона & ${MONEY}
      бесплатн*|даром|безвозмездн* && ${GIVING}|ваш|=вам|=вас|еще|заказ|замена|заменить|ремонт|обмен|новый|следующий|=получите|второй
      без доплата && замена|новый|обмен|другой, без оплата, сверх оплаченный|заказ, за полцены, в долг не остаться, не =останемся в долг
      не остаться & в долгу|накладе|убытке|минусе, вы ~ не остаться в обиде
      подарок|подарочек|сюрприз|комплимент && от|с =нас|магазин|бренд|компания
      подарок|подарочек|сюрприз|комплимент & вы ждать
      подарок|подарочек|сюрприз|комплимент && следующий ~ заказ|покупка|посылка
      =получите|=найдете & подарок|сюрприз|замена|новый
      в качество|знак извинение|компенсация && ${SUBSTITUTE}|${GIVING}, загладить|заглаживать & вина, =отблагодарим|=отблагодарить
      =найдем|=придумаем ~~ чем|как ~ порадовать|возместить|загладить
      порадовать|побаловать|извиниться|приготовить|полагаться|причитаться & =подарком|=сюрпризом|=подарочком
        |=комплиментом
      =получите|=дарим|=идет ~ в подарок
      особый|специальный|персональный|индивидуальный|выгодный цена|условие|предложение && вы|ваш|следующий
      замена|новый & уже & путь|ехать|отправить, замена|обмен ~~ за нами, следующий ~ ${GOODS} & дешевле
      ${GOODS} & оставить себе
    `),
    unless: phrases(`
      не ~ мочь|смочь|вправе|предусмотреть|предлагать|предоставлять|отправлять|делать|получиться, нет|нельзя|невозможн*
      пропасть|пройти даром, настроение|улыбка|эмоция & бесплатно
    `),
    when: (match, sentence, { card }) =>
      !RETURN_PROCEDURE.occursIn(clausesAround(match, sentence)) && !match.every((word) => card.mentions(word)),
  }),
];
