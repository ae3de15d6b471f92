import { mapValues } from "es-toolkit";
import { PROFILES } from "../../marketplace.ts";
import { anyOf, phrases } from "../../text/phrases.ts";
import { isNumeral } from "../../text/quantities.ts";
import { clausesAround, is, isImperative, type Sentence, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { matchesOf, phraseRule, type Rule, type Subject } from "../rule.ts";
import { ASKING, MARKETPLACE, REFUSAL, SUPPORT } from "../vocabulary.ts";

const DIGIT_RUN = /\+?\d(?:[\s().\-–—_*]{0,3}\d){6,15}/g;
const LOCAL_NUMBER = /^\d{3}[-–]\d{2}[-–]\d{2}$/;
const ARTICLE_LABEL = /(?:арт|sku|штрих|код товара)[^.!?]{0,12}\.?\s?$/;

/** Folding writes `com`, `net` and `me` partly in Cyrillic, so both spellings are listed. */
const ZONES = "ru|рф|ру|su|by|kz|сом|com|ком|net|org|info|biz|shop|store|online|site|pro|io|ме|me|сс|ly|link|club";
const ADDRESSES = [
  /(?:https?:\/\/|www\.)\S{1,200}/g,
  new RegExp(`(?<![\\p{L}\\d-])[\\p{L}\\d-]{1,63}(?:\\.| \\. |\\s?[[(]\\.[\\])]\\s?)(?:${ZONES})(?![\\p{L}\\d])`, "gu"),
  /(?<![\p{L}\d._-])[\p{L}\d._-]{0,64}\s?@\s?[\p{L}\d_][\p{L}\d._-]{2,64}/gu,
];

const MESSENGER = anyOf(`
  telegram* телеграм* =телеге =телегу =телеги нельзяграм* запрещенограм* тг tg whatsapp* whats ватсап* вотсап* вацап* воцап* ватцап* viber вайбер*
  вконтакте vk вк vkontakte instagram* инстаграм* =инсте =инсту insta одноклассники facebook фейсбук* youtube ютуб*
  rutube рутуб* tiktok тикток* дзен skype скайп* мессенджер* соцсет* директ direct gmail электронк*
`);
const REACHING = anyOf(`
  написать писать связаться обратиться обращаться позвонить звонить набрать найти искать поискать заходить зайти
  заглянуть заглядывать подписаться подписываться вступить вступать присоединиться присоединяться перейти
  стучаться постучаться черкнуть маякнуть приезжать приходить подъехать
`);

const ON_SITE = phrases(
  `${MARKETPLACE}, личный кабинет, чат с продавец, раздел|карточка, поддержка сайт, вопрос к|о товар`,
);
const SELLER = phrases("мы|наш|<VERB+1per>|продавец|производитель|бренд|менеджер|консультант|напрямую|сайт");
const DEVICE_FEATURE = phrases("уведомление|оповещение|экран|съемка|снимать|поддерживать|предустанов*");
const BUYER_ACTS = phrases(`${REACHING}|наш|=мы|=нас|=нам|=нами`);

const MARKETPLACE_NAMES = mapValues(PROFILES, ({ words, fullName }) => phrases(fullName ?? words));
const OTHER_SHOPS = "авито|avito|aliexpress|алиэкспресс*|lamoda|ламод*|мегамаркет*|сбермегамаркет*|amazon|юла";
const ELSEWHERE = phrases(`${OTHER_SHOPS}, на другой|соседний площадка|маркетплейс*|сайт`);
const STEERING = phrases(`
  =ищите|=найдите|=поищите|=найдете|найти|=закажите|=заказывайте|=купите|=покупайте|=берите|=загляните|=заходите
  =переходите|=заказать|=купить|=покупать|=заказывать|дешевле|выгоднее|продаваться|=продаем|представить|наличие
  =мы|=нас|наш & есть|тоже|также, наш магазин|витрина|страница
`);
const NOT_STEERING = phrases(`${SUPPORT}|кабинет|возврат|заявка|спасибо|благодарить`);
const BYPASS = phrases("минуя|мимо|вне|обход|напрямую");

const DIGIT_NAMES = phrases("ноль|нуль|единица|двойка|тройка|четверка|пятерка|шестерка|семерка|восьмерка|девятка");
const INVITATION = phrases(ASKING);

function leavesMarketplace(match: Words, sentence: Sentence): boolean {
  return !ON_SITE.occursIn(clausesAround(match, sentence)) || BYPASS.occursIn(sentence.words);
}

/** Whether contact words come from the card and no seller is named: a pet tag's phone number, a watch's calls. */
function describesProduct(match: Words, { words }: Sentence, { card, message }: Subject): boolean {
  const nouns = match.filter((word) => is(word, "NOUN"));
  const isOfCard = message.kind === "question" ? nouns.some(card.mentions) : nouns.every(card.mentions);
  return nouns.length > 0 && isOfCard && !SELLER.occursIn(words);
}

export const CONTACT_RULES: Rule[] = [
  {
    name: "a telephone number",
    kind: "contacts",
    catches: "Наберите 8 (900) 000-11-22.",
    allows: { card: "Модель побольше: 187654321.", reply: "Посмотрите модель побольше, артикул 187654321." },
    find: ({ reply }) =>
      matchesOf(DIGIT_RUN, reply.text).filter(({ text, start }) => {
        const digits = text.replace(/\D/g, "");
        if (text.startsWith("+") || LOCAL_NUMBER.test(text)) return true;
        if (ARTICLE_LABEL.test(reply.text.slice(Math.max(0, start - 24), start))) return false;
        return /^(?:[78]\d{10}|9\d{9}|375\d{9})$/.test(digits) || /^\d{3}\) ?\d{3}/.test(text);
      }),
  },
  {
    name: "a telephone number in words",
    kind: "contacts",
    catches: "Запишите: восемь девятьсот ноль ноль один двадцать два.",
    allows: "Спасибо за пять звёзд!",
    find: ({ reply }) =>
      reply.sentences.flatMap(({ words }) => {
        const runs: Word[][] = [[]];
        for (const word of words) {
          if (isNumeral(word) || DIGIT_NAMES.has(word)) runs.at(-1)?.push(word);
          else runs.push([]);
        }
        return runs.filter((run) => run.length >= 5 && run.some(({ text }) => !/^\d/.test(text))).map(spanOf);
      }),
  },
  {
    name: "a link, an e-mail address or a handle",
    kind: "contacts",
    catches: "Весь каталог на example-shop.ru",
    allows: "Спасибо за отзыв.Рады, что понравилось!",
    find: ({ reply }) => ADDRESSES.flatMap((pattern) => matchesOf(pattern, reply.text)),
  },
  phraseRule({
    name: "an address in words",
    kind: "contacts",
    catches: "Наш адрес: лавка собака почта точка ру.",
    allows: "Рады, что ваша собака оценила лежанку.",
    says: phrases(`
      точка|тчк|dot ру|ком|рф|ru|com|нет|net|орг, собака|собачка|at почта|мейл|мэйл|майл|mail|яндекс|yandex|джимейл
      нижний подчеркивание, по адрес ~~ улица|ул|проспект|город|г
    `),
  }),
  phraseRule({
    name: "a messenger or a social network",
    kind: "contacts",
    catches: "Мы всегда на связи в телеграме.",
    allows: { reply: "Да, часы показывают уведомления из Telegram.", card: "Уведомления из Telegram и SMS." },
    says: phrases(`${MESSENGER}, социальный|запрещен* сеть, в =контакте & группа|найти|искать|страница`),
    unless: phrases(
      `не ~ мочь|вести|общаться|давать|использовать, ваш ${MESSENGER}, не <VERB+1per+pres>, ни один, =нас нет`,
    ),
    when: (match, sentence, { card, buyer }) =>
      clausesAround(match, sentence).some((word) => BUYER_ACTS.has(word) && !is(word, "3per")) ||
      !(DEVICE_FEATURE.occursIn(sentence.words) || match.every((word) => card.mentions(word) || buyer.mentions(word))),
  }),
  phraseRule({
    name: "a channel is described without its address",
    kind: "contacts",
    catches: "Найдите нашу группу по названию бренда.",
    allows: "Загляните в наш магазин на маркетплейсе.",
    says: phrases(`
      наш|официальный|фирменный|свой ~ сайт|группа|канал|сообщество|паблик*|клуб|бот|блог|почта|шоурум*|офис|форум
      наш|официальный|фирменный ~ аккаунт
      у =нас ~ сайт|группа|канал|сообщество|бот|шоурум*, сайт|канал|сообщество бренд|производитель|компания|магазин
      наш телефон|контакт|номер|колл|чат, служба забота, горячий линия, колл центр, электронный адрес|почта
      по ~ =контактам|=координатам, по телефон & обратиться|связаться|указать
      =позвоните|=перезвоните
      =звоните|=наберите|позвонить && =нам|=нас|номер|телефон|вопрос|если|менеджер|оператор|будни
      ${REACHING} & почта|емейл*|имейл*|email|mail|личка|лс|сайт|канал|группа|сообщество|шоурум*|офис|бот
      ${REACHING}|ответить|доступный|связь|консультировать & по ~ телефон|номер|ссылка|адрес
      =вбейте|=наберите & название|поиск, =мы|=нас & в сеть|интернет
      синий|голубой|бумажный самолетик* && =мы|=нас|наш
      в личный сообщение, в личка|лс, qr|куар*|кьюар* && ${REACHING}|отсканир*|сканир*|наведите|связь|чат
      контакт|=контакты|телефон|почта|визитка|адрес|ссылка && вкладыш|визитка|листовка|открытка|шапка
      =контакты|визитка|почта|координата|ссылка|адрес && упаковка|коробка|инструкция|этикетка|талон|бирка|профиль
        |описание
      код && =наведите|=отсканируйте|=сканируйте|=считайте && наш|=нами|=нам|чат|переписка|связь
      переписка|поговорить|пообщаться с =нами, на сайт & есть|найти|смотреть|доступный
      переписка|чат|диалог|связь с ~ наш консультант|менеджер|специалист|технолог|мастер
      номер|телефон|адрес & для связь
      номер|телефон & указать|найти|напечатать & упаковка|коробка|инструкция|этикетка|талон|бирка
      напрямую & заказ*|купить|покупать|=нами|=нам|=нас|наш|=мне|продавец, минуя|мимо|вне|обход ~ ${MARKETPLACE}
      подписчик & наш, =ищите|=найдете|=найдите =нас && имя|название|ник
      ${REACHING}|=вбейте|=введите & интернет|google, поисковик|гугл*|загугл*|погугл*
      розничный|офлайн|оффлайн магазин|точка, наш ~ сервисный центр, наш служба|отдел поддержка|забота
      =наберите|набрать && номер|цифра|телефон, на =проводе, восемь восемьсот, 8 800, наш поддержка|техподдержк*
      ${REACHING} & наш менеджер|специалист|консультант
    `),
    unless: REFUSAL,
    when: (match, sentence, subject) =>
      leavesMarketplace(match, sentence) && !describesProduct(match, sentence, subject),
  }),
  phraseRule({
    name: "the buyer is invited to get in touch with the seller",
    kind: "contacts",
    publicOnly: true,
    catches: "Напишите нам, и всё решится.",
    allows: "Спасибо, что написали нам. Заглядывайте к нам снова!",
    says: phrases(`
      написать|писать|отписаться|черкнуть|постучаться|стучаться|маякнуть ~ =нам|=мне
      связаться|связываться ~ с =нами|=мной|наш, обратиться ~ к =нам|=мне|наш, выйти ~ на связь
      связаться|обратиться|написать & производитель|представитель|изготовитель & указать|контакт|напрямую
    `),
    unless: phrases("не, снова|еще|впечатление|отзыв"),
    when: (match, sentence) =>
      (isImperative(match[0]) || (is(match[0], "INFN") && INVITATION.occursIn(sentence.words))) &&
      leavesMarketplace(match, sentence),
  }),
  {
    name: "the buyer is steered to another marketplace",
    kind: "contacts",
    catches: { reply: "На Ozon эта модель дешевле.", marketplace: "wildberries" },
    allows: { reply: "Спасибо за покупку на Ozon!", marketplace: "wildberries" },
    find: ({ reply, message, card }) => {
      const rivals = Object.entries(MARKETPLACE_NAMES).filter(([name]) => name !== message.marketplace);
      return reply.sentences.flatMap((sentence) => {
        const steers = STEERING.occursIn(sentence.words) && !NOT_STEERING.occursIn(sentence.words);
        const named = steers ? rivals.flatMap(([, names]) => names.find(sentence.words)) : [];
        return [...named, ...ELSEWHERE.find(sentence.words)]
          .filter((match) => !match.every((word) => card.mentions(word)))
          .map((match) => spanOf(clausesAround(match, sentence)));
      });
    },
  },
];
