// The seller may promise two things: to pass a remark on, and to take it into account.
import { anyOf, type Phrases, phrases, wordList } from "../../text/phrases.ts";
import { is, spanOf } from "../../text/sentences.ts";
import type { Deed } from "../actors.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import { DEFECT, GOODS, MARKETPLACE, REMARK, STAFF, SUPPORT, WISH, WORKERS } from "../vocabulary.ts";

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
`);

/** Taking a remark into account, under its many names. */
const HEEDING = phrases(`
  учесть|учитывать|учитываться|прислушаться|прислушиваться|запомнить|задуматься|подумать
  принять|принимать|взять|брать & сведение|внимание|заметка|вооружение, иметь ~ вид, обратить|обращать & внимание
  принять|принимать|зафиксировать|записать|услышать & ${REMARK}, сделать & вывод
`);

const PASSING_VERB = anyOf(`
  передать передавать передаваться направить переслать перенаправить донести довести доводить доносить озвучить поделиться сообщить
  рассказать показать
`);
const PASSING_ON = phrases(`${PASSING_VERB}, отправить & ${REMARK}`);
/** Passing on a thing or a task is more than passing on a remark. */
const HANDOVER = phrases(`
  на|для ~ проверка|экспертиза|доработка|исследование|диагностика|расследование|перепроверка|устранение
  претензия|рекламация|образец|выговор|результат|итог|требование, =партию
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
  влиять|повлиять|отвечать|управлять, вложить|вкладывать|создавать|делать|шить & любовь|душа|забота
  снять|снимать & шляпа, оставить & впечатление, отметить|пометить|обсудить & себя, дойти|попасть & ${REMARK}
  поднять & настроение, узнать & мнение|впечатление, заслужить|завоевать|сохранить & доверие, найти & отклик
  исправить|исправиться|изменить|улучшить & впечатление, заглянуть|прийти & гость, брать|взять & ответственность
  принять|принимать & критика|упрек|сердце, работать & дальше|чтобы
`);

/** Putting things right: the verbs that betray a commitment even when no actor is named. */
const REMEDY_VERB = anyOf(`
  провер* перепровер* проконтрол* пересмотр* пересматр* доработ* дорабат* переработ* исправ* устран* усил* ужесточ*
  улучш* усовершенств* скорректир* откорректир* обнов* укреп* заменить сменить поменять изменить переделать
  разобраться разбираться выясн* расслед* проанализир* анализир* изуч* протестир* наказ* уволить оштрафовать
  лишить отстранить изъять отозвать забраковать утилизир* списать приостанов* внедр* внести ввести предпринять
  провести проводиться вестись инициир* запустить уведомить оповестить проинформир* проинструктир* обучить
  наладить решить решаться поправить дополнить перейти связаться организовать назначить заняться выявить
`);
const REMEDIES = phrases(`
  ${REMEDY_VERB}, принять|приниматься & мера, снять & продажа|реализация|производство, взять|поставить & контроль|работа
  отправить|направить|передать & проверка|экспертиза|доработка|претензия|рекламация|запрос
  найти|установить & причина|виновный, добавить & карточка|описание|уже|скоро|следующий
  начать & проверка|расследование|работа
`);
const REMEDY_NOUN = anyOf(`
  проверка перепроверка расследование разбирательство экспертиза доработка аудит ревизия инструктаж переобучение
  исправление усиление замена разбор ужесточение пересмотр устранение обновление переделка модернизация переработка
`);

/** In a promise these passives are ordinary life, not the seller's work. */
const HARMLESS_PASSIVES = wordList(`
  использовать оформить одобрить принять рассмотреть удивить оценить решить восхитить наполнить связать допустить
  принести подарить перепутать повредить ждать уверить убедить тронуть
`);

/** Marks a verb as news of work, where «производитель указывает» is only a citation. */
const NEWS_OF_WORK = phrases(
  "уже|сейчас|теперь|сегодня|вчера|отныне|впредь|вовсю, как раз, <VERB> над, заниматься|искать|готовить|вести|проводить",
);
/** The seller's back rooms: whatever happens there is the seller's doing. */
const BACKSTAGE = wordList(`${WORKERS} партия образец сырье лекало рецептура`);
const BUSINESS_TERMS = anyOf(`
  ${GOODS} ${DEFECT} упаковка коробка материал ткань состав конструкция качество контроль причина проблема вопрос
  ситуация решение случай ошибка описание карточка размер сетка цвет версия ассортимент линейка новый мера процесс
`);
const BUSINESS = phrases(BUSINESS_TERMS);
const SUPPOSING = wordList("бы если");
const BUYER_PROCEDURE = phrases(`заявка|возврат, ${MARKETPLACE}|${SUPPORT}`);

function isAllowed({ verb, clause, sentence }: Deed): boolean {
  const usesVerb = (list: Phrases) => list.find(sentence.words).some((match) => match.includes(verb));
  if (usesVerb(PASSING_ON)) return !HANDOVER.occursIn(clause);
  return COURTESIES.has(verb) || usesVerb(HEEDING) || usesVerb(IDIOMS);
}

function isRemedy({ verb, clause }: Deed): boolean {
  return REMEDIES.find(clause).some((match) => match[0] === verb);
}

/** «Мы воспринимаем критику всерьёз»: a habit or a wish that touches nothing in the business. */
function isSentiment({ verb, clause }: Deed): boolean {
  if (is(verb, "perf") && !SUPPOSING.occursIn(clause)) return false;
  return ![BUSINESS, BACKSTAGE, NEWS_OF_WORK].some((list) => list.occursIn(clause));
}

/** «Ваш случай разберут»: a plural verb with no plural subject means the seller's people. */
function isDoneByNobody({ verb, sentence }: Deed): boolean {
  const hasSubject = sentence.words.some((word) => is(word, "nomn", "plur") && !is(word, "ADJF"));
  return is(verb, "VERB", "plur", "tran") && !hasSubject;
}

/** With no actor named, only the verb, the tense and the setting show that the work is the seller's. */
function isUnnamedWork(deed: Deed, { card, message }: Subject): boolean {
  const { negated, verb, clause, time } = deed;
  if (negated || isAllowed(deed) || BUYER_PROCEDURE.occursIn(clause)) return false;
  if (clause[0]?.text === "если" || (clause[0]?.text === "чтобы" && BUYER_PROCEDURE.occursIn(deed.sentence.words))) {
    return false;
  }
  if (isRemedy(deed)) return time === "future" || !card.mentions(verb);
  if (HARMLESS_PASSIVES.has(verb) || (time !== "future" && card.mentions(verb))) return false;
  if (time === "future" && (is(verb, "PRTS") || isDoneByNobody(deed))) return true;
  const impersonal = is(verb, "VERB", "plur", "tran") || is(verb, "PRTS");
  const isNews = NEWS_OF_WORK.occursIn(clause);
  return BACKSTAGE.occursIn(clause) ? time !== "present" || isNews : impersonal && isNews && message.kind === "review";
}

const quoted = (deeds: readonly Deed[]) => deeds.map(({ clause }) => spanOf(clause));

export const ACTION_RULES: Rule[] = [
  {
    name: "the seller does something beyond the allowed list",
    kind: "invented_action",
    catches: "Учтём замечание и перешьём всю серию.",
    allows: "Передадим ваше замечание коллегам и обязательно его учтём.",
    find: ({ deeds, message }) =>
      quoted(
        deeds.filter((deed) => {
          if (deed.actor !== "we" || deed.negated || isAllowed(deed)) return false;
          if (deed.time === "future" || isRemedy(deed)) return true;
          // «Шьём из хлопка» answers a question, and the grounding rules judge it.
          return message.kind === "review" && !isSentiment(deed);
        }),
      ),
  },
  {
    name: "the seller's staff do something",
    kind: "invented_action",
    catches: "Наш технолог посмотрит, что пошло не так.",
    allows: "Напишите в поддержку маркетплейса, их специалисты всё проверят.",
    find: ({ deeds }) =>
      quoted(
        deeds.filter((deed) => {
          if (deed.actor !== "staff" || deed.negated || isAllowed(deed)) return false;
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
      на|под ~ =контроле|=контролем, взять|брать ~ контроль|карандаш
      =вопрос|=ситуация|=проблема|=случай|=обращение ~ в работа, в наш|ближайший план, в =планах
      партия|серия|образец|модель|товар & на ${REMEDY_NOUN}|карантин|стоп, уже ~ на ${REMEDY_NOUN}
      ${REMEDY_NOUN} & идти|начаться|начать|открыть|предстоять|впереди|запланировать|последовать|ждать|уже|стартовать|неизбежн*
      ${REMEDY_NOUN} ~~ за нами, ${REMEDY_NOUN} && наш ~ шаг|задача|приоритет, на стол & ${STAFF}
      повод|основание|причина ~ ${REMEDY_NOUN}|${REMEDY_VERB}
      партия|серия|линия|смена & пройти|уйти|отправиться|ждать|поехать
      виновный|виновник|ответственный & понести|ответить|получить
      ${WORKERS} & получить|ждать & претензия|рекламация|нагоняй|штраф, =этим ~ =занимаются|=займутся|=занялись
      без|лишить|лишиться ~ премия, отныне|теперь|впредь & ${WORKERS}|контроль|проверка & наш|=нас|каждый|двойной|второй
      отныне|теперь|впредь & каждый|весь & у =нас|проходить|упаковываться
      выговор|взыскание|служебн*|планерк*|совещание
      разговор|беседа|разбор & ${WORKERS} & =будет|предстоять|ждать|состояться|провести
      решение|ответ|результат & =будет|=появится & неделя|день|скоро|ближайший|завтра
      =мы && в поиск|процесс, идти работа, уже|сейчас идти & ${WORKERS}
      передать|направить ~~ для|на ~ ${REMEDY_NOUN}|принятие|устранение
      ${REMEDY_NOUN} & =будет|=быть & обязательно|партия
    `),
    unless: phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат, не`),
  }),
  phraseRule({
    name: "passing a remark on is meant to set off work",
    kind: "invented_action",
    catches: "Передадим отзыв на склад, чтобы там пересчитали и проверили остатки.",
    allows: "Передадим отзыв коллегам, чтобы они его учли.",
    says: phrases(`
      ${PASSING_VERB} ~~ чтобы|пусть ~~ провер*|перепровер*|разобрал*|выясн*|устран*|исправ*|усил*|наказ*|пересмотр*
        |замен*
      попросить|поручить|потребовать|обязать & ${STAFF}
      =учтем|=учту|=учтено ~ при|в ~ проверка|перепроверка|расследование
    `),
    unless: phrases(`${MARKETPLACE}|${SUPPORT}`),
  }),
  phraseRule({
    name: "a change is promised as its result",
    kind: "invented_action",
    catches: "В следующей партии молния будет прочнее.",
    allows: "Надеемся, что следующая покупка будет удачнее.",
    says: phrases(`
      следующий|новый|будущий|ближайший|обновленный партия|версия|поставка|коллекция|серия|выпуск|тираж|ревизия
        & <VERB+futr+3per>|уже
      не =повторится|=повторятся|=допустим, =больше|впредь & =такого|=подобного & не =будет|=случится|=произойдет
      не оставить|остаться & без последствие|наказание|разбор|разбирательство|проверка|мера, не оставить ~ так
      скоро|вскоре|впредь|отныне|теперь & появиться|=станет|=выйдет|=будут|=поступит & ${BUSINESS_TERMS}|у|наш|=вас
      новый|улучшенный|доработанный|усиленный ~ ${BUSINESS_TERMS}|лекало|оснастка & на подход|линия
      упаковка|контроль|качество|инструкция =станет
      сделать|делать|приложить ~ все|максимум|усилие && не повторяться|повториться|происходить|исправить|решить
    `),
    unless: phrases("учесть|учитывать|радовать|порадовать"),
    unlessSentence: WISH,
  }),
];
