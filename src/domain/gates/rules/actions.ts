// What the seller does, apart from handling the remark itself, which `remarks.ts` judges.
import { anyOf, type Phrases, phrases, wordList } from "../../text/phrases.ts";
import { is, type Sentence, spanOf } from "../../text/sentences.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import type { SellerAction } from "../seller-actions.ts";
import { DEFECT, GOODS, MARKETPLACE, REMARK, REMEDY_NOUN, STAFF, SUPPORT, WISH, WORKERS } from "../vocabulary.ts";
import { HANDLING_A_REMARK } from "./remarks.ts";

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
  помочь|помогать & выбор|выбрать|подобрать|вопрос|совет|всегда|рады, заботиться & покупатель|клиент|вы
  делать|сделать ~~ чтобы ~~ радовать|порадовать|довольный|понравиться|нравиться
  испортить & впечатление|настроение|праздник, отправлять|слать|посылать & привет|тепло|пожелание
  подарить|дарить & =радость|эмоция|настроение|улыбка|уют
  влиять|повлиять|отвечать|управлять, вложить|вкладывать|создавать|делать|шить & любовь|душа|забота|сила|труд
  снять|снимать & шляпа, дойти|попасть|уйти|отправиться|улететь & ${REMARK}
  поднять & настроение, заслужить|завоевать|сохранить & доверие
  исправить|исправиться|изменить|улучшить & впечатление, брать|взять & ответственность
  принять|принимать & ${REMARK}|упрек|сердце, работать & дальше|чтобы
`);

/** Verbs of remedy, which imply a commitment even when no actor is named. */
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
  ${REMEDY_VERB}, принять|приниматься & мера, снять|убрать & продажа|реализация|производство|полка|витрина
  взять|поставить & контроль|работа
  отправить|направить|передать & проверка|экспертиза|доработка|претензия|рекламация|запрос
  найти|установить & причина|виновный|виновник|ошибка
`);
/** Verbs whose passive forms describe everyday events, and so promise no work by the seller. */
const HARMLESS_PASSIVES = wordList(`
  использовать оформить одобрить принять рассмотреть удивить оценить решить восхитить наполнить связать допустить
  принести подарить перепутать повредить ждать уверить убедить тронуть
`);

/** Words that make a verb a report of work. Without them, «производитель указывает» only cites a source. */
const PROGRESS_MARKERS = phrases("уже|сейчас|теперь|сегодня|вчера|отныне|впредь|вовсю|заново, как раз, <VERB> над");
/** Nouns of the seller's staff and production. An action beside one is attributed to the seller. */
const STAFF_AND_PRODUCTION = wordList(`${WORKERS} партия образец сырье лекало рецептура`);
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
const THE_REMARK = phrases(`${REMARK}|комплимент|строка|история`);
const OUR_SIDE = phrases(`
  мы|наш|${GOODS}|упаковка|состав|версия|ассортимент|линейка|цвет|размер|вопрос|идея|партия|план|разработка|технолог
    |производство|поставщик|фабрика|цех|склад|дизайнер|коллега
`);
const BY_THE_BUYER = phrases("=сами ~ <VERB+past>, вы ~ <VERB+past+plur>");
const SUPPOSING = wordList("бы если");
const BUYER_PROCEDURE = phrases(`заявка|возврат, ${MARKETPLACE}|${SUPPORT}`);

function isAllowed({ verb, sentence }: SellerAction): boolean {
  const usesVerb = (list: Phrases) => list.find(sentence.words).some((match) => match.includes(verb));
  return COURTESIES.has(verb) || usesVerb(HANDLING_A_REMARK) || usesVerb(IDIOMS);
}

function isRemedy({ verb, clause }: SellerAction): boolean {
  return REMEDIES.find(clause).some((match) => match[0] === verb);
}

function isPraise({ rating, cons }: Subject["message"]): boolean {
  return rating === 5 && !cons;
}

/** «Расследование проведено блестяще!» plays on a happy review, and «сами всё исправили» retells one. */
function isBuyersStory({ words }: Sentence, { message }: Subject): boolean {
  return !OUR_SIDE.occursIn(words) && (isPraise(message) || BY_THE_BUYER.occursIn(words));
}

function touchesBusiness({ clause }: SellerAction): boolean {
  return [BUSINESS, STAFF_AND_PRODUCTION, PROGRESS_MARKERS].some((list) => list.occursIn(clause));
}

/** «Мы воспринимаем критику всерьёз»: a habit or a wish that touches nothing in the business. */
function isSentiment(action: SellerAction): boolean {
  return (!is(action.verb, "perf") || SUPPOSING.occursIn(action.clause)) && !touchesBusiness(action);
}

/** A figurative action on the remark itself, or in reply to pure praise: «Ваши слова повесим в рамочку». */
function isPleasantry(action: SellerAction, { message }: Subject): boolean {
  if (isRemedy(action) || MAKING.has(action.verb) || BUSINESS.occursIn(action.clause)) return false;
  const aboutRemark = action.clause.some((word) => THE_REMARK.has(word));
  if (aboutRemark && action.time !== "past") return true;
  return isPraise(message) && (action.actor === "staff" || !touchesBusiness(action));
}

/** «Буклет сейчас переписывается». */
function isPassiveInProgress({ verb, time }: SellerAction): boolean {
  return time === "present" && is(verb, "VERB", "impf", "3per") && verb.text.endsWith("ся");
}

/** «Ваш случай разберут»: a plural verb with no plural subject means the seller's people. */
function isImpersonalPlural({ verb, sentence }: SellerAction): boolean {
  const hasSubject = sentence.words.some((word) => is(word, "nomn", "plur") && !is(word, "ADJF"));
  return is(verb, "VERB", "plur", "tran") && !hasSubject;
}

/** With no actor named, only the verb, the tense and the setting show that the work is the seller's. */
function isUnnamedWork(action: SellerAction, subject: Subject): boolean {
  const { card, message } = subject;
  const { negated, verb, clause, time } = action;
  if (negated || isAllowed(action) || BUYER_PROCEDURE.occursIn(clause)) return false;
  if (clause[0]?.text === "если" || (clause[0]?.text === "чтобы" && BUYER_PROCEDURE.occursIn(action.sentence.words))) {
    return false;
  }
  if (time !== "future" && isBuyersStory(action.sentence, subject)) return false;
  if (STAFF_AND_PRODUCTION.find(clause).flat().some(subject.product.mentions) && !isRemedy(action)) return false;
  if (isRemedy(action)) return time === "future" || !card.mentions(verb);
  if (HARMLESS_PASSIVES.has(verb) || (time !== "future" && card.mentions(verb))) return false;
  if (time === "future" && (is(verb, "PRTS") || isImpersonalPlural(action))) return true;
  const impersonal = is(verb, "VERB", "plur", "tran") || is(verb, "PRTS");
  const isNews = PROGRESS_MARKERS.occursIn(clause);
  if (STAFF_AND_PRODUCTION.occursIn(clause)) return time !== "present" || isNews;
  return isNews && message.kind === "review" && (impersonal || (message.rating !== 5 && isPassiveInProgress(action)));
}

const quoted = (sellerActions: readonly SellerAction[]) => sellerActions.map(({ clause }) => spanOf(clause));

export const ACTION_RULES: Rule[] = [
  {
    name: "the seller does something beyond the allowed list",
    kind: "invented_action",
    catches: "Учтём замечание и перешьём всю серию.",
    allows: "Передадим ваше замечание коллегам и обязательно его учтём.",
    find: (subject) =>
      quoted(
        subject.sellerActions.filter((action) => {
          if (action.actor !== "we" || action.negated || isAllowed(action) || isPleasantry(action, subject))
            return false;
          if (action.time === "future" || isRemedy(action)) return true;
          // «Шьём из хлопка» answers a question, and the grounding rules judge it.
          return subject.message.kind === "review" && !isSentiment(action);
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
        subject.sellerActions.filter((action) => {
          if (action.actor !== "staff" || action.negated || isAllowed(action) || isPleasantry(action, subject))
            return false;
          const reported =
            action.time === "past"
              ? STAFF_AND_PRODUCTION.occursIn(action.sentence.words)
              : PROGRESS_MARKERS.occursIn(action.clause);
          return action.time === "future" || isRemedy(action) || reported;
        }),
      ),
  },
  {
    name: "something gets done, and nobody is named",
    kind: "invented_action",
    catches: "Партия будет проверена.",
    allows: "Замечание будет передано и учтено.",
    find: (subject) =>
      quoted(subject.sellerActions.filter((action) => action.actor === "unnamed" && isUnnamedWork(action, subject))),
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
      ${REMEDY_NOUN} & идти|начаться|начать|открыть|предстоять|впереди|запланировать|последовать|ждать|уже|стартовать
        |неизбежн*
      повод|основание|причина ~ ${REMEDY_NOUN}|провер*|перепровер*|пересмотр*|доработ*|разобраться|усилить
      виновный|виновник|ответственный & понести|ответить|получить, =этим ~ =занимаются|=займутся|=занялись
      без|лишить|лишиться ~ премия, отныне|теперь|впредь & каждый|весь & у =нас|проходить|упаковываться
      выговор|взыскание|служебн*|планерк*|совещание
      разговор|беседа|разбор && ${WORKERS} && =будет|предстоять|ждать|состояться|провести|серьезный, идти работа
      попросить|поручить|потребовать|обязать & ${STAFF}, уже|сейчас|раз на ${REMEDY_NOUN}
      =ждите|=ожидайте ~ от ~ =нас|наш
      по|после ~ ваш ${REMARK}|случай && ${REMEDY_NOUN}, у =нас ~ в =работе|=разработке|=производстве|=печати
      отдать|уйти|уехать|отправиться|поехать|сдать ~ на|в ${REMEDY_NOUN}|лаборатория
    `),
    unless: phrases(`${MARKETPLACE}|${SUPPORT}|заявка|возврат, не`),
    when: (_, sentence, subject) => !isBuyersStory(sentence, subject),
  }),
  phraseRule({
    name: "a change is promised as its result",
    kind: "invented_action",
    catches: "В следующей партии молния будет прочнее.",
    allows: "Надеемся, что следующая покупка будет удачнее.",
    says: phrases(`
      следующий|новый|будущий|ближайший|обновленный партия|версия|поставка|коллекция|серия|выпуск|тираж|ревизия
        |издание|редакция|прошивка & <VERB+futr+3per>|уже
      не =повторится|=повторятся|=допустим, =больше|впредь & =такого|=подобного & не =будет|=случится|=произойдет
      не оставить|остаться & без последствие|наказание|разбор|разбирательство|проверка|мера
      скоро|вскоре|впредь|отныне|теперь & появиться|=станет|=выйдет|=будут|=поступит & ${BUSINESS_TERMS}|у|наш|=вас
      сделать|делать|приложить ~ все|максимум|усилие && не повторяться|повториться|происходить|исправить|решить
    `),
    unless: phrases("учесть|учитывать|радовать|порадовать"),
    unlessSentence: WISH,
  }),
];
