// Reads a complaint from the buyer's words when no classifier has: `otklik check` with no model, and saved wording.
import type { BuyerMessage } from "../replies/buyer-message.ts";
import { anyOf, type Phrases, phrases, wordList } from "../text/phrases.ts";
import { clausesAround, is, isPredicate, type Passage, type Sentence, spanOf, type Words } from "../text/sentences.ts";
import { DEFECT, DELIVERY, MARKETPLACE, MARKETPLACE_MATTER } from "./vocabulary.ts";

const ARRIVED = anyOf("прийти приехать прислать привезти доставить положить получить выдать отправить оказаться");

const SIZE = anyOf("xs s m l xl xxl xxxl");
const FITTINGS = anyOf("деталь винт винтик болт гайка шуруп саморез крепеж запчасть фурнитура ножка");

const DAMAGE = phrases(`
  брак|бракован*|дефект*|неисправн*|нерабоч*|просрочен*|пересорт*|некомплект*|недокомплект*|плесень
  сломать|сломаться|поломать|поломаться|отломать|отломаться|отломить|отломиться|сломан*|поломан*
  разбить|разбиться|разбит*|битый|расколоть|расколоться|отколоть|отколоться|осколок|вдребезги
  треснуть|треснут*|трещин*|скол|лопнуть|вмятин*|погнут*|поврежд*
  порвать|порваться|порван*|рваный|разорван*|дырка|дыра|дыряв*|оторвать|оторваться|отвалиться|развалиться
  протекать|протечь|вытечь|подтекать|=течет|разлиться|сгореть|перегореть, шов & разойтись|расползтись
  черепок|крошево, подошва|покрытие|ручка ~ отойти|отходить|слезть|отпасть
  сдохнуть|заклинить|коротить|замкнуть|отклеиться|расклеиться|выпасть|вывалиться|протухнуть|тухлый|прокиснуть
    |заплесневе*
  строчка|шов & распускаться|расходиться|кривой, молния|замок & разойтись|расходиться|заедать
  срок & истечь|истекший|выйти
  ${ARRIVED} & =царапинами|поцарапан*|=пятном|=пятнами|грязный|=затяжками|ношеный
`);

/** Faults whose own wording holds the negation. */
const FAILURES = phrases(`
  не работать|включаться|заряжаться|включиться|запускаться|заработать|застегиваться|закрываться|крутиться
  перестать ~ работать|включаться|заряжаться|греть|светить|гореть|крутиться|реагировать
  =оба|=обе|два ~ левый|правый, вместо ~~ лежать|чужой|другой
  заказывать|заказать|просить|выбирать ~ <ADJF>|#|${SIZE} ~~ ${ARRIVED}|дать|внутри <ADJF>|#|${SIZE}
  недоложить|недостача|недоставать, <NUMR>|# ~ вместо <NUMR>|#, не хватать|доложить <NUMR>|#
  только|всего <NUMR>|#|один ~ из|вместо
  ${FITTINGS} & нет|отсутствовать, ${ARRIVED} без ${FITTINGS}, ${ARRIVED} только один|<NUMR>|#
  выйти из строй, ${ARRIVED} & не =тот|=та|=те|=того|=ту
  ${ARRIVED} ~ другой|чужой, ${ARRIVED} & вместо, перепутать & цвет|размер|товар|заказ|модель
  в набор|комплект ~ не быть|оказаться|хватать, ${ARRIVED} пустой
  не хватать|доложить|положить & ${FITTINGS}|комплект|часть|элемент|один|половина, неполный комплект*
`);

/** Faults when the rating is low. Under a high one they are more often a limit of the model, or praise. */
const MALFUNCTIONS = phrases(`
  не|невозможно собрать, вхолостую
  не заряжать|греться|греть|нагреваться|гореть|светить|светиться|загораться|загореться|переключаться|поворачиваться
    |вращаться|крутить|качать|реагировать|подключаться|выключаться|открываться|выкручиваться|двигаться|показывать
    |ловить|пишет|морозить|дуть
  нет|отсутствовать один|<NUMR>|#, сдуваться|сдуться|спускать
  вылететь|отлететь|отскочить|соскочить|открутиться|обломиться|обломаться|надломиться|расслоиться|раскрошиться
    |рассыпаться
  вскрыт*|распечатан*|использованный|надорван*, разный длина|размер|высота & ножка|рукав|штанина|ботинок|штора
  в кейс|коробка|пакет|упаковка|посылка ~ не быть|оказаться
  пустой & ячейка|гнездо|страница|флакон|внутри, проработать|прослужить|продержаться ~ день|неделя|час|минута
`);
const LOW_RATING = 3;
const LACK = phrases("не <VERB+3per+pres>, нет|никак|отсутствовать");
const OPINION = phrases(`
  нравиться|понравиться|подходить|подойти|=стоит|хватать|ожидать|думать|эффект|толк|смысл|вкус|запах|слишком|удобн*|неудобн*
  =я|=мне|мой|<VERB+1per>
`);

/** A reply that regrets a fault shows that the review told of one, in whatever words. */
const ADMITTED_FAULT = phrases(`
  ${DEFECT}|неработающ*|недостающ*|экземпляр|нехватка|негодность, не заработать|работать|включаться, выйти из строй
  неполный комплект*|набор
  путаница|перепутать|ошибка & цвет|размер|комплект*|товар|вложение|модель|сборка, не тот товар|цвет|размер
  ${ARRIVED} в такой вид|состояние
`);
const REGRET = phrases("жаль|сожалеть|извинить|извинение|простить|прощение|обидно|досадно|неприятно|огорчить|стыдно");

const PACKAGING = wordList("коробка коробочка упаковка пакет пленка");
const OF_CONTENTS = phrases(`${FITTINGS}|вместо|хватать|доложить|быть|оказаться`);
const CONTENTS = phrases("сам|внутри|содержимое, в|из коробка|пакет|упаковка");
const DENIAL = wordList("не без ни нет нету никакой ничего нигде");
const DENIAL_AFTER = phrases("нет|нету|отсутствовать, не <VERB>|<PRTS>|видно");
/** Fears, conditions, and stories about other things. */
const NOT_THIS_ITEM = phrases(`
  бояться|переживать|опасаться|думать|волноваться|надеяться|если|вдруг|чтобы|писать|читать
  старый|прошлый|предыдущий|прежний|взамен|выручить|выручать|спасти|спасать|=пробить|=проделать|=просверлить
`);

/** «Не работает без розетки» is a limit of the model, and «привезли в другой пункт» is the courier's slip. */
const BY_DESIGN = phrases(
  "без|пока|пвз|пункт|адрес|город|постамат*|ячейка|код|приложение|ждать|везти, другой день, не работать с|от|на|в",
);

const RETURNED = phrases(`
  =вернула|=вернул|=сдала|=сдал|=отказ|=отказалась|=отказался|=отказались|=возвращаю|=верну, =вернули & деньги
  =оформила|=оформил|=оформили|=сделала|=сделал|=подала|=подал|=одобрили & возврат|заявка
  =пришлось ~ вернуть|отказаться|сдать
`);
const NOT_TAKEN = phrases("не ~ выкупать|выкупить|=забирать");
const MENDED = phrases(`
  заменить|поменять|обменять|починить|отремонтировать|дослать|перезаказать, решить ~ вопрос|проблема
  прислать|выслать|оформить|сделать ~ замена|обмен|новый|недостающ*
`);

const BAD_SERVICE = anyOf(`
  опоздать опаздывать нахамить хам* нагрубить груб* нагл* ужасн* отвратительн* кошмар* безобраз*
  долго долгий медленн* задерж* перенес* перенос* бросить кинуть швыр* потерять сорвать подвести двигать сдвигать
  сдвинуть откладывать отложить плохой очередь закрыт* невежлив* орать накричать
`);
const DELIVERY_TROUBLE = phrases(`
  ${DELIVERY}|доставить|доставлять|везти & ${BAD_SERVICE}, пункт & ${BAD_SERVICE}
  заказ|посылка & задерж*|опоздать|перенес*|перенос*|потерять|потеряться|застрять, с опоздание|задержка
  =шел|=шла|=ехал|=ехала|=везли & долго|вечность, заказ|посылка|доставка & ждать|идти|ехать & =недели|=недель|месяц
  ${ARRIVED} & позже & срок|обещан*|день|неделя
`);
const COURIER_FAILURES = phrases(`
  курьер*|пвз|выдача & не ~ найти|выдать|позвонить|приехать|предупредить|поднять|донести
  курьер*|пвз|выдача && =нахамил|=нахамили|=нагрубил|=нагрубили|очередь, пвз|выдача & час|полчаса
`);

const ADMITTED_DELAY = phrases(
  "задержка|опоздание|задержаться|опоздать, долгий|час|неделя ожидание, позже|дольше ~ срок|обещан*",
);
/** A reply that regrets the delivery of a sound item shows that the delivery was poor. */
const ADMITTED_SERVICE = phrases(`${DELIVERY}, =пришлось ~ ждать`);
const OTHER_DELAYS = phrases("ответ|звук|сигнал|отклик|включение|срабатывание|если");

const TOUCHES_MARKETPLACE = wordList(`
  ${MARKETPLACE} дешевле дороже забрать доставлять везти привезти приложение ждать шел ехать возврат
  поддержка опоздать перенес* сотрудник заказ ячейка код трек* выдать склад водитель подъезд этаж домофон интервал чек дата
`);

export function guessComplaints(message: BuyerMessage, said: Passage, reply: Passage) {
  const isReview = message.kind === "review";
  const isRatedLow = (message.rating ?? LOW_RATING) <= LOW_RATING;
  const found = (list: Phrases, holds: (match: Words, sentence: Sentence) => boolean = () => true) =>
    said.sentences.flatMap((sentence) => list.find(sentence.words).filter((match) => holds(match, sentence)));
  const says = (...search: Parameters<typeof found>) => found(...search).length > 0;
  const admits = (list: Phrases, holds: (match: Words, sentence: Sentence) => boolean) =>
    said.sentences.length > 0 &&
    reply.sentences.some(
      (sentence) =>
        reply.sentences.some(({ words }) => REGRET.occursIn(words)) &&
        list.find(sentence.words).some((match) => isAffirmed(match.slice(0, 1), sentence) && holds(match, sentence)),
    );

  const faults = [
    ...found(DAMAGE, (match, sentence) => isAffirmed(match, sentence) && isAboutItem(match, sentence)),
    ...found(FAILURES, isFailure),
    ...(isRatedLow ? found(MALFUNCTIONS, isFailure) : []),
  ];
  // Under one or two stars, a thing that is missing or won't act is more often a fault than a matter of taste.
  const reportsLack =
    (message.rating ?? 5) <= 2 &&
    says(LACK, isFailure) &&
    ![OPINION, MARKETPLACE_MATTER, TOUCHES_MARKETPLACE].some((list) => says(list));
  const faultyItem = faults.length > 0 || reportsLack || admits(ADMITTED_FAULT, isFailure);
  // A fix counts only if it follows every fault: in «Поменяли батарейки, всё равно не работает» the fault remains.
  const isMended = found(MENDED, isAffirmed).some(
    (match) => is(match[0], "past") && faults.every((fault) => spanOf(fault).start < spanOf(match).start),
  );
  const delivery =
    says(DELIVERY_TROUBLE, isAffirmed) ||
    (isRatedLow && says(COURIER_FAILURES)) ||
    admits(ADMITTED_DELAY, isAboutDelivery) ||
    (!faultyItem && admits(ADMITTED_SERVICE, isAboutDelivery));
  const namesMarketplace =
    says(MARKETPLACE_MATTER) ||
    says(TOUCHES_MARKETPLACE) ||
    reply.sentences.some(({ words }) => MARKETPLACE_MATTER.occursIn(words));
  const dislikesItem = isRatedLow && said.sentences.length > 0 && !namesMarketplace;

  return {
    needsReturn: faultyItem && !isMended && !says(RETURNED, isAffirmed) && !says(NOT_TAKEN),
    needsSupport: delivery,
    sellersAlone: isReview && !delivery && (faultyItem || dislikesItem),
  };
}

function isFailure(match: Words, sentence: Sentence): boolean {
  return isAboutItem(match, sentence) && !BY_DESIGN.occursIn(clausesAround(match, sentence));
}

function isAboutDelivery(match: Words, sentence: Sentence): boolean {
  return !OTHER_DELAYS.occursIn(clausesAround(match, sentence));
}

function isAffirmed(match: Words, sentence: Sentence): boolean {
  const clause = clausesAround(match, sentence);
  return match.every((word) => {
    const at = clause.indexOf(word);
    // «без сколов, трещин и царапин» denies the whole list.
    const listed = is(word, "NOUN", "gent") && !clause.some((other) => is(other, "VERB"));
    const before = listed ? sentence.words.slice(0, sentence.words.indexOf(word)) : clause.slice(0, at);
    const after = listed ? sentence.words.slice(sentence.words.indexOf(word) + 1) : clause.slice(at + 1);
    const deniedAfter = is(word, "gent") && DENIAL_AFTER.occursIn(after.slice(0, 6));
    return !DENIAL.occursIn(before.slice(is(word, "gent") ? -5 : -2)) && !deniedAfter;
  });
}

function isAboutItem(match: Words, sentence: Sentence): boolean {
  const index = match[0]?.clause ?? 0;
  // A subject may stand several verbless clauses before its verb: «прошлый, другой фирмы, порвался».
  const lastWithVerb = sentence.clauses.slice(0, index).findLastIndex((clause) => clause.some(isPredicate));
  const withPrevious = sentence.clauses.slice(Math.max(0, Math.min(lastWithVerb + 1, index - 1)), index + 1).flat();
  if (is(match[0], "futr") || is(match[0], "INFN")) return false;
  const onlyPackaging =
    !match.some((word) => OF_CONTENTS.has(word)) &&
    PACKAGING.occursIn(clausesAround(match, sentence)) &&
    !CONTENTS.occursIn(clausesAround(match, sentence));
  return !onlyPackaging && !NOT_THIS_ITEM.occursIn(withPrevious);
}
