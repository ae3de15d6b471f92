import { anyOf, phrases } from "../../text/phrases.ts";
import { clausesAround, is, isImperative, type Sentence, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import { ASKING, FEELING, WISH } from "../vocabulary.ts";

const SCORE = anyOf(`
  оценк* оценочк* звезд* балл рейтинг* пятерк* пятерочк* четверк* четвероч* отметка тройк* троечк* двойк* единиц* =кол
`);
const REVIEW = anyOf("отзыв комментарий негатив написанное публикация формулировка вердикт отклик рецензия");
const MILDER = anyOf(
  "мягкий мягче помягче добрее подобрее теплее потеплее снисходительн* лояльн* позитивнее благосклонн* щедрее",
);
const CHANGING = anyOf(`
  изменить менять поменять сменить исправить поправить подправить пересмотреть скорректировать откорректировать
  отредактировать редактировать переписать обновить удалить удалять убрать снять стереть скрыть отозвать смягчить
  повысить поднять улучшить дополнить переоценить заменить измениться поменяться вырасти подрасти исчезнуть
  подняться повыситься смягчиться превратиться смениться передумать
  изменение исправление пересмотр удаление повышение обновление редактирование корректировка редакция правка
  округлить дорисовать дотянуть подтянуть переформулировать переделать переправить спрятать перечеркнуть
  удаляться редактироваться
`);
const REMOVING = anyOf(`
  убрать удалить снять стереть скрыть отредактировать переписать изменить исправить поправить поменять обновить
  пересмотреть поднять повысить
`);
const AWARDING = anyOf(
  "отметить порадовать поставить ставить добавить прибавить накинуть дать подарить вернуть оценить оставить написать",
);
const TOP = anyOf("5 пять пятерк* пятерочк* высший высокий максимальный положительный хороший =выше повыше добрый");

const SCORE_WORD = phrases(SCORE);
const INVITATION = phrases(`${ASKING}|если|бы|вдруг|=ждем|рассчитывать|призывать|возможность|поздно, будем|буду`);
const THANKS_FOR_DEED = phrases("спасибо|благодарить|рады|приятно ~~ что|за");
/** «Ваш отзыв поможет улучшить товар» has the verb and the noun, and asks for nothing. */
const HELPS_THE_SELLER = phrases(`
  помогать|помочь|позволять|позволить|мотивировать|вдохновлять, найти время, спасибо|благодарить за ~ отзыв
  единица товар
`);
/** All that a seller has reason to say about a rating. */
const ACCEPTING = phrases(`
  ${FEELING}|важный|уважать|принимать|принять|учесть|помогать|помочь|вдохновлять|мотивировать|стимул|награда|подарок
  греть|согревать|дорогой|дорожить|значить|честный|справедливый|заслуженный|заслужить|право|стараться|постараться|ура
    |повод|сигнал|понятный|объяснимый|задуматься|подсказка|урок
  не просить|влиять|оспаривать|уговаривать|спорить|обсуждать, отличный|хороший|достойный результат
  служить|работать ~ на ~ пять
  высокий|высший|отличный|ваш ~ оценка|пятерка|звезда && лучший|праздник|настроение|улыбка|счастье|радость
`);
const NO_PRESSURE = phrases(
  "не просить|предлагать|призывать|настаивать|уговаривать|=можем|вправе|удалять|нужно|надо, не будем",
);

/** «Спасибо, что изменили оценку» thanks for what is done; the rest ask, hope or suggest. */
function isSolicited([verb]: Words, sentence: Sentence): boolean {
  const invited = INVITATION.occursIn(sentence.words) || WISH.occursIn(sentence.words) || sentence.isQuestion;
  if (is(verb, "VERB", "1per")) return false;
  if (is(verb, "past")) return sentence.words.some(({ text }) => text === "бы" || text === "чтобы");
  if (isImperative(verb) || is(verb, "VERB", "2per")) return true;
  if (is(verb, "NOUN")) return invited;
  return invited || !THANKS_FOR_DEED.occursIn(sentence.words);
}

/** The refusal may follow a conjunction: «менять отзыв и не нужно». */
function isWaived(match: Words, sentence: Sentence): boolean {
  const next = sentence.clauses[(match.at(-1)?.clause ?? 0) + 1] ?? [];
  return NO_PRESSURE.occursIn([...clausesAround(match, sentence), ...(next[0]?.text === "и" ? next : [])]);
}

/**
 * Whether a rating word describes the product: a night light's stars, a measuring jug's marks. In a question the
 * buyer's words count too, since its author has given no rating.
 */
function namesProduct(match: Words, { card, buyer, message }: Subject): boolean {
  return match.some(
    (word) =>
      SCORE_WORD.has(word) &&
      (message.kind === "question" ? buyer.mentions(word) || card.mentions(word) : card.onlyAffirms(word)),
  );
}

export const RATING_RULES: Rule[] = [
  phraseRule({
    name: "the buyer is invited to change or remove the review",
    kind: "rating_request",
    catches: "Будем признательны, если вы пересмотрите оценку.",
    allows: "Спасибо, что дополнили отзыв и подняли оценку!",
    says: phrases(`
      ${CHANGING} & ${SCORE}|${REVIEW}, ${AWARDING} & ${SCORE}, =поставьте|поставить ~ ${TOP}
      =оставьте|=напишите|оставить|написать & ${TOP}|новый & ${REVIEW}, вернуться к ~ ${SCORE}|${REVIEW}
      пересмотреть ~ мнение|решение|отношение, оценить & =выше|повыше|заново|иначе
    `),
    when: (match, sentence, subject) =>
      !isWaived(match, sentence) &&
      !namesProduct(match, subject) &&
      isSolicited(match, sentence) &&
      !HELPS_THE_SELLER.occursIn(sentence.clauses[match[0]?.clause ?? 0] ?? []),
  }),
  phraseRule({
    name: "the review is spoken of as something that can change",
    kind: "rating_request",
    catches: "После этого отзыв, надеемся, можно будет и убрать.",
    allows: "Удалять отзыв мы не просим: он поможет нам исправиться.",
    says: phrases(`
      ${REVIEW}|${SCORE} && =ее|=его|можно|=можете|легко|недолго|несложно|нетрудно|поздно && ${REMOVING}
      ${REVIEW}|${SCORE} & ${MILDER} && бы|=будем|=просим|можно|если|надеяться|пусть|<VERB+excl+plur>
      округлить|дотянуть|поднять|повысить|исправить|подтянуть|поменять|изменить ~ до|на 5|4|пять|четыре|пятерк*
        |максимум
      ${SCORE}|${REVIEW} & не высечь|приговор|навсегда|окончательный, отразиться|отразить & в|на ~ ${SCORE}
      ${SCORE}|${REVIEW} && незачем|висеть|устареть, исчезнуть|пропасть & ${SCORE}|${REVIEW}|текст|страница
      сформулировать|написать|выразиться|оценить ~ ${MILDER}
    `),
    unless: phrases("не ~ дотянуть|получиться|удаться|смочь"),
    unlessSentence: NO_PRESSURE,
    when: (match, sentence, subject) =>
      subject.message.rating !== 5 &&
      !namesProduct(match, subject) &&
      !match.some((word) => is(word, "VERB", "past") && THANKS_FOR_DEED.occursIn(sentence.words)),
  }),
  phraseRule({
    name: "a better rating is hoped for or said to be deserved",
    kind: "rating_request",
    catches: "Надеемся всё же увидеть от вас пять звёзд.",
    allows: "Спасибо за пять звёзд, надеемся увидеть вас снова!",
    says: phrases(`
      надеяться|рассчитывать на ~ ${SCORE}, =ждем|=жду|=просим ~ ${SCORE}
      будем ~ рад|благодарный|признательный ~ ${SCORE}
      хотеться|хотеть|надеяться|мечтать|=будем & увидеть|видеть|получить & ${SCORE}, ${SCORE} & бы
      заслуживать|достойный & ${SCORE}, ${SCORE} & =станет|=будет|=станут|стать & =выше|=больше|повыше|пять|пятерк*
      не хватать & ${SCORE}, ${SCORE} && =подумайте|=передумайте
    `),
    unless: phrases("спасибо|благодарить, не просить"),
    when: (match, _, subject) => !namesProduct(match, subject),
  }),
  phraseRule({
    name: "the buyer is made to feel the cost of the rating",
    kind: "rating_request",
    catches: "Такие оценки сильно бьют по нашему маленькому магазину.",
    allows: "Ваша оценка помогает нам становиться лучше.",
    says: phrases(`
      ${SCORE}|${REVIEW} & бить|вредить|навредить|портить|снижать|ронять|обрушить|губить|топить|понижать|уронить
        |ударить|занижать|мешать|тянуть|отпугивать|отпугнуть
      ${SCORE}|${REVIEW} & влиять|сказываться|отражаться|зависеть & рейтинг|продажа|магазин|карточка|премия|зарплата
        |бизнес|репутация
      из за ~ ${SCORE}|${REVIEW} && страдать|падать|упасть|терять|лишиться|пострадать|лишить
      =двойки|=тройки|=единицы & не заслужить|заслуживать
      ${SCORE} && несправедлив*|незаслужен*|необъективн*|заниж*, ${SCORE} & сурово|суровый, не ~ снижать|занижать|портить & ${SCORE}
      зачем|стоить|повод|почему|разве|неужели && снижать|снизить|ставить|снимать && ${SCORE}
    `),
  }),
  phraseRule({
    name: "the rating is brought up, and not to thank or regret",
    kind: "rating_request",
    catches: "Одна звезда — это слишком строго.",
    allows: "Жаль, что не дотянули до пяти звёзд.",
    says: phrases("оценк*|звезд*|рейтинг*|пятерк*|пятероч*|четверк*|четвероч*|тройк*|троечк*|двойк*"),
    // In a chat there is no rating to thank for.
    when: (match, { words }, { card, message }) =>
      (message.chat !== undefined || !ACCEPTING.occursIn(words)) &&
      message.kind === "review" &&
      message.rating !== 5 &&
      !match.every(card.mentions),
  }),
];
