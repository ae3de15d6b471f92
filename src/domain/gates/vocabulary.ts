// Terms and phrases that several rules share. The notation is explained in `text/phrases.ts`.
import { PROFILES } from "../marketplace.ts";
import { anyOf, phrases } from "../text/phrases.ts";
import type { Sentence, Word } from "../text/sentences.ts";

export const MARKETPLACE = [
  anyOf("маркетплейс* площадка платформа"),
  ...Object.values(PROFILES).map(({ words }) => words),
].join("|");

export const SUPPORT = anyOf("поддержка техподдержк* саппорт*");

/** The seller's staff, departments and production sites. */
export const WORKERS = anyOf(`
  технолог специалист эксперт инженер мастер менеджер сотрудник работник коллега отдел служба руководство
  руководитель начальник директор производство поставщик фабрика завод цех склад лаборатория отк контролер
  упаковщик комплектовщик сборщик кладовщик швея дизайнер конструктор разработчик логист юрист бухгалтерия
  комиссия персонал смена ребята виновный виновник ответственный консультант
  упаковщиц* комплектовщиц* сборщиц* кладовщиц* фасовщи* закройщи* приемщи* закупщи* наладчик* тестировщик* грузчик
  бригада бригадир подрядчик типография конвейер станок модельер парфюмер химик снабженец товаровед
  иллюстратор верстальщик редактор программист переводчик корректор кондитер обжарщик
`);

/** Anyone on the seller's side. */
export const STAFF = anyOf(
  `${WORKERS} команда компания бренд магазин продавец представитель производитель изготовитель`,
);

export const GOODS = anyOf(`
  товар изделие модель продукт продукция вещь устройство прибор экземпляр комплект набор покупка заказ посылка
`);

export const REMARK = anyOf(`
  отзыв замечание пожелание мнение комментарий предложение слово информация связь идея наблюдение впечатление
  благодарность похвала критика сигнал обращение опыт оценка рекомендация отклик мысль просьба жалоба
`);

export const DELIVERY = anyOf(`
  доставка курьер* пвз постамат* логистик* логистическ* транспортировк* перевозк* перевозчик задержка опоздание
  выдача доставщик
`);

/** What the marketplace runs: delivery, prices, payment and the buyer's account. */
export const MARKETPLACE_MATTER = phrases(`
  ${DELIVERY}|доставить|пункт|посылка|коробка|упаковка|ожидание|задерж*|перенос*|сортиров*|статус|отслежив*|маршрут
  цена|стоимость|подорожа*|подешеве*|скидка|акция|промокод*|балл|кешбэк*|кэшбэк*|начисл*|хранение|отмен*|срок
  оплата|оплатить|платеж*|списать|списание|списаться|подписка|рассрочка|кошелек|аккаунт*|=плату|удержание
  в|по путь|дорога, с получение
`);

export const DEFECT = anyOf(`
  брак бракован* дефект* поломк* неисправн* неполадк* поврежд* скол трещина сломать сломаться разбить разбиться
  нерабоч* некачествен* пересорт* недокомплект* некомплект* недостач* протечк* дырка изъян
`);

/** Work that puts things right. */
export const REMEDY_NOUN = anyOf(`
  проверка перепроверка расследование разбирательство экспертиза доработка аудит ревизия инструктаж переобучение
  исправление усиление замена разбор ужесточение пересмотр устранение обновление переделка модернизация переработка
  переналадка перенастройка наладка калибровка пересчет инвентаризация сверка инспекция испытание тестирование отбраковка
  перерисовка пересъемка перешив перепечатка переиздание корректировка диагностика анализ
`);

/** Ways to ask the buyer for something, short of a bare imperative. */
export const ASKING = anyOf(`
  =просим =прошу =попросим =просили просьба =могли =можете =сможете =предлагаем =рекомендуем =советуем нужно надо
  необходимо =достаточно =стоит =следует =лучше можно
`);

/** The seller turning something down. */
export const REFUSAL = phrases(`
  не ~ мочь|смочь|вправе|предлагать|предоставлять|уполномочить|предусмотреть|предоставляться|действовать
    |планироваться|получиться|возможно
  не <VERB+1per>, не ~ наш компетенция|сила|власть|полномочие, нет|нельзя|невозможн*|запрещ*|недоступ*
    |отсутствовать
  не <VERB+3per+pres>
`);

export const FEELING = anyOf(`
  спасибо благодарить благодарный признательный рад рады радовать радоваться приятно здорово
  счастливый ценить ценно жаль жалко сожалеть обидно досадно неприятно грустно
  печально огорчить огорчать огорчительно расстроить понимать сочувствовать извинить простить извинение прощение
  =представляем разделять стыдно неловко лестно
`);

/** Wording that reacts to the buyer's story: what follows it is the buyer's claim, not the seller's. */
export const REACTION = phrases(`
  ${FEELING}, =вы ~ писать|отметить|упомянуть|описать|заметить|рассказать|оценить
  по ваш слово, судя по, =отлично|=замечательно|=прекрасно|=чудесно|=классно|=хорошо что|когда|слышать|знать
`);

/** Wording that wishes or supposes, and so asserts nothing. */
export const WISH = phrases("надеяться, надежда, желать, пусть, хотеться, верить");

/** Questions that expect no answer. */
export const RHETORICAL = phrases(`
  что может быть, правда|верно|=согласны|=согласитесь, не так ли, разве ~ не, как ~ не <INFN>, =знаете|=представляете
`);

const SUBORDINATORS = phrases(`
  что|чтобы|когда|как|если|раз|который|насколько|какой|каково|где|пока|хотя|хоть|почему|сколько
`);
const CONTINUATIONS = phrases("и|а|или|либо|да|но");

export function isSubordinate(clause: readonly Word[]): boolean {
  return SUBORDINATORS.occursIn(clause.slice(0, /^(?:и|а|но|за|из|о|в|с|на)$/.test(clause[0]?.text ?? "") ? 3 : 1));
}

/**
 * The clause together with those that govern it. In «рады, что чайник тихий и быстро греет» the last clause depends on
 * «рады»; in «спасибо, чайник из стали» it is independent.
 */
export function withGoverning(sentence: Sentence, index: number): Word[] {
  let first = index;
  while (first > 0) {
    const clause = sentence.clauses[first] ?? [];
    const continuesSubordinate = sentence.clauses.slice(0, first).some(isSubordinate) && CONTINUATIONS.has(clause[0]);
    if (!isSubordinate(clause) && !continuesSubordinate) break;
    first -= 1;
  }
  return sentence.clauses.slice(first, index + 1).flat();
}
