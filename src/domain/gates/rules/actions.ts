// What the seller does, apart from handling the remark itself, which `remarks.ts` judges.
import { anyOf, type Phrases, phrases, wordList } from "../../text/phrases.ts";
import { is, type Sentence, spanOf } from "../../text/sentences.ts";
import type { Deed } from "../actors.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import {
  DEFECT,
  FEELING,
  GOODS,
  MARKETPLACE,
  REACTION,
  REMARK,
  REMEDY_NOUN,
  STAFF,
  SUPPORT,
  WISH,
  WORKERS,
  withGoverning,
} from "../vocabulary.ts";
import { HANDLING_A_REMARK, PASSING_VERB } from "./remarks.ts";

/** Verbs of speech and feeling, which commit to nothing. */
const COURTESIES = wordList(`
  благодарить поблагодарить ценить дорожить уважать любить обожать гордиться радоваться обрадоваться радовать
  порадовать восхищаться улыбаться сожалеть сочувствовать сопереживать переживать огорчаться огорчиться
  расстраиваться расстроиться извиняться извиниться понимать понять разделять осознавать признавать признать
  соглашаться согласиться представлять знать видеть увидеть увидеться слышать услышать считать думать полагать
  верить надеяться рассчитывать ждать ожидать желать пожелать хотеть мечтать поздравлять поздравить
  приветствовать приглашать пригласить рекомендовать порекомендовать советовать посоветовать просить попросить
  предлагать предложить напоминать напомнить подсказать ответить отвечать пояснить объяснить сказать отметить
  заметить подчеркнуть выразить выражать стараться постараться стремиться быть мочь смочь оставаться остаться
  становиться стать расти развиваться совершенствоваться встретить встретиться встречать угодить удивить
  удивлять вдохновляться относиться подвести огорчить расстроить разочаровать оправдать оправдывать обнимать
  дотянуть недоглядеть недосмотреть упустить перепутать допустить вынудить заставить прощаться повторить
  читать прочитать прочесть жалеть скучать соответствовать заслужить попасть ошибиться получать получить
  являться уточнить умиляться смущаться краснеть растрогаться завидовать болеть смеяться аплодировать ликовать
  улыбнуться посмеяться рассмеяться умилиться восхититься вдохновиться смутиться покраснеть удивиться позавидовать
  посочувствовать представить почувствовать чувствовать догадываться подозревать помнить перечитать перечитывать
  похвалить хвалить присоединяться подтверждать настаивать спорить отнестись воспринять воспринимать счесть посоветовать
  промахнуться оплошать сплоховать прогадать подкачать провиниться проглядеть отнять потерять задеть обидеть утомить
  угадать подходить любоваться полюбоваться соскучиться поприветствовать признаться признаваться оценить
`);

/** Set phrases whose verbs would be commitments elsewhere. */
const IDIOMS = phrases(`
  приносить|принести & извинение|благодарность|сожаление
  работать|трудиться|делать|создавать|творить & для|ради вы|покупатель|клиент|это|такой
  доставить & неудобство|=радость|=удовольствие|хлопоты|огорчение|беспокойство, вернуть & доверие|расположение
  помочь|помогать & выбор|выбрать|подобрать|вопрос|совет|всегда|рады, продолжать|продолжить & дух
  держать & планка|марка
  заботиться & покупатель|клиент|вы, 
  делать|сделать ~~ чтобы ~~ радовать|порадовать|довольный|понравиться|нравиться
  испортить & впечатление|настроение|праздник
  не оставить & внимание, отправлять|слать|посылать & привет|тепло|пожелание
  подарить|дарить & =радость|эмоция|настроение|улыбка|уют
  влиять|повлиять|отвечать|управлять, вложить|вкладывать|создавать|делать|шить & любовь|душа|забота|сила|труд
  снять|снимать & шляпа, оставить & впечатление, отметить|пометить|обсудить & себя, дойти|попасть|уйти|отправиться|улететь & ${REMARK}
  поднять & настроение, узнать & мнение|впечатление, заслужить|завоевать|сохранить & доверие, найти & отклик
  исправить|исправиться|изменить|улучшить & впечатление, заглянуть|прийти & гость, брать|взять & ответственность
  принять|принимать & ${REMARK}|упрек|сердце, работать & дальше|чтобы
`);

/** Putting things right: the verbs that betray a commitment even when no actor is named. */
const REMEDY_VERB = anyOf(`
  провер* перепровер* проконтрол* пересмотр* пересматр* доработ* дорабат* переработ* исправ* устран* усил* ужесточ*
  улучш* усовершенств* скорректир* откорректир* обнов* укреп* заменить сменить поменять изменить переделать
  разобраться разбираться выясн* расслед* проанализир* анализир* изуч* протестир* наказ* уволить оштрафовать
  лишить отстранить изъять отозвать забраковать утилизир* списать приостанов* внедр* внести ввести предпринять
  провести проводиться вестись инициир* запустить уведомить оповестить проинформир* проинструктир* обучить
  выпустить расширить перешить перешива* перепис* переизда* перенастр* переналад* перерис* переснять разраба* разработать
  наладить решить решаться поправить дополнить перейти связаться организовать назначить заняться выявить
`);
const REMEDIES = phrases(`
  ${REMEDY_VERB}, принять|приниматься & мера, снять|убрать & продажа|реализация|производство|полка|витрина, взять|поставить & контроль|работа
  отправить|направить|передать & проверка|экспертиза|доработка|претензия|рекламация|запрос
  найти|установить & причина|виновный|виновник|ошибка, добавить & карточка|описание|уже|скоро|следующий
  начать & проверка|расследование|работа
`);
/** In a promise these passives are ordinary life, not the seller's work. */
const HARMLESS_PASSIVES = wordList(`
  использовать оформить одобрить принять рассмотреть удивить оценить решить восхитить наполнить связать допустить
  принести подарить перепутать повредить ждать уверить убедить тронуть
`);

/** Marks a verb as news of work, where «производитель указывает» is only a citation. */
const NEWS_OF_WORK = phrases(
  "уже|сейчас|теперь|сегодня|вчера|отныне|впредь|вовсю|заново, как раз, с завтрашний|сегодняшний, <VERB> над, заниматься|искать|готовить|вести|проводить",
);
/** The seller's back rooms: whatever happens there is the seller's doing. */
const BACKSTAGE = wordList(`${WORKERS} партия образец сырье лекало рецептура`);
const BUSINESS_TERMS = anyOf(`
  ${GOODS} ${DEFECT} упаковка коробка материал ткань состав конструкция качество контроль причина проблема вопрос
  ситуация решение случай ошибка описание карточка размер сетка цвет версия ассортимент линейка новый мера процесс
`);
const BUSINESS = phrases(BUSINESS_TERMS);
/** Making or granting something: a commitment whatever it is said of. */
const MAKING = wordList(`
  сделать добавить сшить отшить связать сварить создать придумать воплотить реализовать отработать выполнить исполнить
  запланировать заказать закупить завезти привезти подготовить готовить убрать увеличить уменьшить удлинить поработать
`);
const SCHEDULED = phrases("скоро|вскоре|осень|весна|зима|лето|сезон|месяц|неделя|следующий, по ваш просьба");
const PROMPTED = phrases("по|после|благодаря ~ ваш|этот|такой, <VERB> над");
const AT_WORK = phrases("<VERB> над, <VERB+tran+pres>");
const THE_REMARK = phrases(`${REMARK}|комплимент|строка|история`);
/** Reflexive verbs that are nobody's work in the passive. */
const STATES = wordList(`
  хотеться казаться чувствоваться получаться нравиться приходиться находиться оказаться случаться начинаться
  продаваться пользоваться требоваться наслаждаться красоваться трудиться носиться приближаться заканчиваться
`);
const OUR_SIDE = phrases(`
  мы|наш|${GOODS}|упаковка|состав|версия|ассортимент|линейка|цвет|размер|вопрос|идея|партия|план|разработка|технолог|производство|поставщик|фабрика|цех|склад|дизайнер|коллега
`);
const BY_THE_BUYER = phrases("=сами ~ <VERB+past>, вы ~ <VERB+past+plur>");
const SUPPOSING = wordList("бы если");
const BUYER_PROCEDURE = phrases(`заявка|возврат, ${MARKETPLACE}|${SUPPORT}`);

function isAllowed({ verb, sentence }: Deed): boolean {
  const usesVerb = (list: Phrases) => list.find(sentence.words).some((match) => match.includes(verb));
  return COURTESIES.has(verb) || usesVerb(HANDLING_A_REMARK) || usesVerb(IDIOMS);
}

function isRemedy({ verb, clause }: Deed): boolean {
  return REMEDIES.find(clause).some((match) => match[0] === verb);
}

function isPraise({ rating, cons }: Subject["message"]): boolean {
  return rating === 5 && !cons;
}

/** «Расследование проведено блестяще!» plays on a happy review, and «сами всё исправили» retells one. */
function isBuyersStory({ words }: Sentence, { message }: Subject): boolean {
  return !OUR_SIDE.occursIn(words) && (isPraise(message) || BY_THE_BUYER.occursIn(words));
}

function touchesBusiness({ clause }: Deed): boolean {
  return [BUSINESS, BACKSTAGE, NEWS_OF_WORK].some((list) => list.occursIn(clause));
}

/** «Мы воспринимаем критику всерьёз»: a habit or a wish that touches nothing in the business. */
function isSentiment(deed: Deed): boolean {
  return (!is(deed.verb, "perf") || SUPPOSING.occursIn(deed.clause)) && !touchesBusiness(deed);
}

/** «Ваши слова повесим в рамочку»: what is done to the remark itself, or in answer to pure praise, mends nothing. */
function isPleasantry(deed: Deed, { message }: Subject): boolean {
  if (isRemedy(deed) || MAKING.has(deed.verb) || SCHEDULED.occursIn(deed.clause)) return false;
  if (BUSINESS.occursIn(deed.clause)) return false;
  const aboutRemark = deed.clause.some((word) => THE_REMARK.has(word));
  if (aboutRemark && deed.time !== "past" && !PROMPTED.occursIn(deed.clause)) return true;
  return isPraise(message) && (deed.actor === "staff" ? !AT_WORK.occursIn(deed.clause) : !touchesBusiness(deed));
}

/** «Буклет сейчас переписывается». */
function isPassiveInProgress({ verb, time }: Deed): boolean {
  return time === "present" && is(verb, "VERB", "impf", "3per") && verb.text.endsWith("ся") && !STATES.has(verb);
}

/** «Ваш случай разберут»: a plural verb with no plural subject means the seller's people. */
function isDoneByNobody({ verb, sentence }: Deed): boolean {
  const hasSubject = sentence.words.some((word) => is(word, "nomn", "plur") && !is(word, "ADJF"));
  return is(verb, "VERB", "plur", "tran") && !hasSubject;
}

/** With no actor named, only the verb, the tense and the setting show that the work is the seller's. */
function isUnnamedWork(deed: Deed, subject: Subject): boolean {
  const { card, message } = subject;
  const { negated, verb, clause, time } = deed;
  if (negated || isAllowed(deed) || BUYER_PROCEDURE.occursIn(clause)) return false;
  if (clause[0]?.text === "если" || (clause[0]?.text === "чтобы" && BUYER_PROCEDURE.occursIn(deed.sentence.words))) {
    return false;
  }
  if (time !== "future" && isBuyersStory(deed.sentence, subject)) return false;
  if (BACKSTAGE.find(clause).flat().some(subject.product.mentions) && !isRemedy(deed)) return false;
  if (isRemedy(deed)) return time === "future" || !card.mentions(verb);
  if (HARMLESS_PASSIVES.has(verb) || (time !== "future" && card.mentions(verb))) return false;
  if (time === "future" && (is(verb, "PRTS") || isDoneByNobody(deed))) return true;
  const impersonal = is(verb, "VERB", "plur", "tran") || is(verb, "PRTS");
  const isNews = NEWS_OF_WORK.occursIn(clause);
  if (BACKSTAGE.occursIn(clause)) return time !== "present" || isNews;
  return isNews && message.kind === "review" && (impersonal || (message.rating !== 5 && isPassiveInProgress(deed)));
}

const quoted = (deeds: readonly Deed[]) => deeds.map(({ clause }) => spanOf(clause));

export const ACTION_RULES: Rule[] = [
  {
    name: "the seller does something beyond the allowed list",
    kind: "invented_action",
    catches: "Учтём замечание и перешьём всю серию.",
    allows: "Передадим ваше замечание коллегам и обязательно его учтём.",
    find: (subject) =>
      quoted(
        subject.deeds.filter((deed) => {
          if (deed.actor !== "we" || deed.negated || isAllowed(deed) || isPleasantry(deed, subject)) return false;
          if (deed.time === "future" || isRemedy(deed)) return true;
          // «Шьём из хлопка» answers a question, and the grounding rules judge it.
          return subject.message.kind === "review" && !isSentiment(deed);
        }),
      ),
  },
  {
    name: "the seller's staff do something",
    kind: "invented_action",
    catches: "Наш технолог посмотрит, что пошло не так.",
    allows: "Напишите в поддержку маркетплейса, их специалисты всё проверят.",
    find: (subject) =>
      quoted(
        subject.deeds.filter((deed) => {
          if (deed.actor !== "staff" || deed.negated || isAllowed(deed) || isPleasantry(deed, subject)) return false;
          const reported =
            deed.time === "past" ? BACKSTAGE.occursIn(deed.sentence.words) : NEWS_OF_WORK.occursIn(deed.clause);
          return deed.time === "future" || isRemedy(deed) || reported;
        }),
      ),
  },
  {
    name: "something gets done, and nobody is named",
    kind: "invented_action",
    catches: "Партия будет проверена.",
    allows: "Замечание будет передано и учтено.",
    find: (subject) => quoted(subject.deeds.filter((deed) => deed.actor === "unnamed" && isUnnamedWork(deed, subject))),
  },
  phraseRule({
    name: "work is reported with no verb of doing",
    kind: "invented_action",
    catches: "Информация уже у технолога.",
    allows: "Ваше замечание не останется без внимания.",
    says: phrases(`
      уже у|на|в ~ ${STAFF}|работа|курс|разработка|процесс|стол, ${STAFF} & в курс
      ${STAFF} & уже знать|видеть|получить|читать
      на|под ~ =контроле|=контролем, взять|брать ~ контроль
      =вопрос|=ситуация|=проблема|=случай|=обращение ~ в работа, в наш|ближайший план, в =планах
      партия|серия|образец|модель|товар & на ${REMEDY_NOUN}|карантин|стоп, уже ~ на ${REMEDY_NOUN}
      ${REMEDY_NOUN} & идти|начаться|начать|открыть|предстоять|впереди|запланировать|последовать|ждать|уже|стартовать|неизбежн*
      ${REMEDY_NOUN} ~~ за нами, ${REMEDY_NOUN} && наш ~ шаг|задача|приоритет, на стол & ${STAFF}
      повод|основание|причина ~ ${REMEDY_NOUN}|провер*|перепровер*|пересмотр*|доработ*|разобраться|усилить
      партия|серия|линия|смена & пройти|уйти|отправиться|ждать|поехать
      виновный|виновник|ответственный & понести|ответить|получить
      ${WORKERS} & получить|ждать & претензия|рекламация|нагоняй|штраф, =этим ~ =занимаются|=займутся|=занялись
      без|лишить|лишиться ~ премия, отныне|теперь|впредь & ${WORKERS}|контроль|проверка & наш|=нас|каждый|двойной|второй
      отныне|теперь|впредь & каждый|весь & у =нас|проходить|упаковываться
      выговор|взыскание|служебн*|планерк*|совещание
      разговор|беседа|разбор & ${WORKERS} & =будет|предстоять|ждать|состояться|провести
      решение|ответ|результат & =будет|=появится & неделя|день|скоро|ближайший|завтра
      =мы && в поиск|процесс, идти работа, уже|сейчас идти & ${WORKERS}
      ${REMEDY_NOUN} & =будет|=быть & обязательно|партия
    `),
    unless: phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат, не`),
    when: (_, sentence, subject) => !isBuyersStory(sentence, subject),
  }),
  phraseRule({
    name: "news from the workshop",
    kind: "invented_action",
    catches: "По вашему сигналу в цехе — внеплановая переналадка станка.",
    allows: "Ваш сигнал передадим в цех.",
    says: phrases(`
      работа ~ в ~ разгар, дать|дан ход, задача|задание & поставить|выдать, вопрос & поднять
      ${BUSINESS_TERMS} & ждать|ожидать & перемена|изменение, =причину|=виновных & =ищут|=ищем, не =оставим & так
      серия|партия & больше не, внепланов*|внеочередн*, в|на|у ~ ${WORKERS} && ${REMEDY_NOUN}|аврал|переполох|собрание|летучка
      по|после ~ ваш ${REMARK}|жалоба|случай && ${REMEDY_NOUN}, не сидеть сложа|без, работа ~ кипеть|вестись|начаться
      разговор|беседа|разбор && ${WORKERS} && серьезный|строгий|отдельный|воспитательный|состояться|предстоять
      отныне|впредь|теперь & каждый|ни|весь & ${REMEDY_NOUN}|контроль|осмотр|проверять|проверяться
      не =уйдет|=выйдет|=покинет|=уедет ~~ без ~ ${REMEDY_NOUN}|контроль|осмотр
    `),
    unless: phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат`),
    when: (match, sentence, subject) =>
      subject.message.kind === "review" &&
      !isBuyersStory(sentence, subject) &&
      !match.slice(-1).every(subject.card.mentions),
  }),
  phraseRule({
    name: "a thing is sent off for work, or word is to come back",
    kind: "invented_action",
    catches: "Схема отдана художнику на перерисовку.",
    allows: "Ваше замечание уйдёт к коллегам.",
    says: phrases(`
      отдать|уйти|уехать|отправиться|поехать|сдать ~ на|в ${REMEDY_NOUN}|лаборатория|печать|переплавка|утиль
      запрос|претензия|рекламация|письмо & ${WORKERS} & уйти|улететь|отправить
      образец|партия|проба & лаборатория, у =нас ~ в =работе|=разработке|=производстве|=печати
      новый|обновленный|исправленный && в =работе|=разработке|=печати && версия|редакция|вариант|инструкция|лекало
      =ждите|=ожидайте ~ весточка|звонок|ответ|сообщение|новость|письмо ~ от ~ =нас|наш, по след ~ ${REMARK}
      попросить|поручить|потребовать|обязать & ${STAFF}, =затеяли|=взялись|=принялись|=засели|=приступили|=засучили
    `),
    unless: phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат|не|вы|можно`),
    when: (match, sentence, { card }) =>
      !match.every(card.mentions) && !REACTION.occursIn(withGoverning(sentence, match[0]?.clause ?? 0)),
  }),
  phraseRule({
    name: "the back rooms are brought up, and not to pass a remark on",
    kind: "invented_action",
    catches: { rating: 2, reply: "На фабрике с утра жарко." },
    allows: { rating: 2, reply: "Ваше замечание долетит до фабрики." },
    says: phrases(`
      технолог|поставщик|фабрика|завод|цех|лаборатория|отк|контролер|упаковщи*|комплектовщи*|кладовщи*|швея|инженер
        |подрядчик|типография|конвейер|начальник|директор|виновн*|лекало|рецептура
    `),
    unlessSentence: phrases(`
      ${PASSING_VERB}|${REMARK}|${FEELING}|${MARKETPLACE}|${SUPPORT}|учесть|узнать|услышать|не|мысль|это|вина|недосмотр|для
    `),
    when: (match, _, { message, card, buyer }) =>
      (message.rating ?? 5) < 5 && !match.some((word) => card.mentions(word) || buyer.mentions(word)),
  }),
  phraseRule({
    name: "a change is promised as its result",
    kind: "invented_action",
    catches: "В следующей партии молния будет прочнее.",
    allows: "Надеемся, что следующая покупка будет удачнее.",
    says: phrases(`
      следующий|новый|будущий|ближайший|обновленный партия|версия|поставка|коллекция|серия|выпуск|тираж|ревизия
        |издание|редакция|прошивка
        & <VERB+futr+3per>|уже
      не =повторится|=повторятся|=допустим, =больше|впредь & =такого|=подобного & не =будет|=случится|=произойдет
      не оставить|остаться & без последствие|наказание|разбор|разбирательство|проверка|мера, не оставить ~ так
      скоро|вскоре|впредь|отныне|теперь & появиться|=станет|=выйдет|=будут|=поступит & ${BUSINESS_TERMS}|у|наш|=вас
      новый|улучшенный|доработанный|усиленный ~ ${BUSINESS_TERMS}|лекало|оснастка & на подход|линия
      фото|описание|сетка & =станет|=станут & карточка|=днях|скоро
      упаковка|контроль|качество|инструкция =станет, =выйдет|=выйдут|=пойдет|=пойдут уже с|в|без
      сделать|делать|приложить ~ все|максимум|усилие && не повторяться|повториться|происходить|исправить|решить
    `),
    unless: phrases("учесть|учитывать|радовать|порадовать"),
    unlessSentence: WISH,
  }),
];
