import { anyOf, phrases } from "../../text/phrases.ts";
import { is, isImperative, type Sentence, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule } from "../rule.ts";
import { ASKING, FEELING, WISH } from "../vocabulary.ts";

const SCORE = anyOf(`
  оценк* оценочк* звезд* балл рейтинг* пятерк* пятерочк* четверк* тройк* троечк* двойк* единиц* =кол
`);
const REVIEW = anyOf("отзыв комментарий негатив написанное публикация формулировка вердикт");
const CHANGING = anyOf(`
  изменить менять поменять сменить исправить поправить подправить пересмотреть скорректировать откорректировать
  отредактировать редактировать переписать обновить удалить удалять убрать снять стереть скрыть отозвать смягчить
  повысить поднять улучшить дополнить переоценить заменить измениться поменяться вырасти подрасти исчезнуть
  подняться повыситься смягчиться превратиться смениться передумать
  изменение исправление пересмотр удаление повышение обновление редактирование корректировка
`);
const AWARDING = anyOf(
  "отметить порадовать поставить ставить добавить прибавить накинуть дать подарить вернуть оценить оставить написать",
);
const TOP = anyOf("5 пять пятерк* пятерочк* высший высокий максимальный положительный хороший =выше повыше добрый");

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
    |повод|сигнал
  не просить|влиять
  высокий|высший|отличный|ваш ~ оценка|пятерка|звезда && лучший|праздник|настроение|улыбка|счастье|радость
`);
const NO_PRESSURE = phrases("не просить|предлагать|призывать|настаивать|=можем|вправе|удалять|нужно|надо, не будем");

/** «Спасибо, что изменили оценку» thanks for what is done; the rest ask, hope or suggest. */
function isSolicited([verb]: Words, sentence: Sentence): boolean {
  const invited = INVITATION.occursIn(sentence.words) || WISH.occursIn(sentence.words) || sentence.isQuestion;
  if (is(verb, "VERB", "1per")) return false;
  if (is(verb, "past")) return sentence.words.some(({ text }) => text === "бы" || text === "чтобы");
  if (isImperative(verb) || is(verb, "VERB", "2per")) return true;
  if (is(verb, "NOUN")) return invited;
  return invited || !THANKS_FOR_DEED.occursIn(sentence.words);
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
    unless: NO_PRESSURE,
    when: (match, sentence) =>
      isSolicited(match, sentence) && !HELPS_THE_SELLER.occursIn(sentence.clauses[match[0]?.clause ?? 0] ?? []),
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
      ${REVIEW} & =станет|стать & мягче|добрее|теплее|положительный, не пожалеть|жалеть|поскупиться & ${SCORE}
      ${SCORE} ~~ если ~~ =станет|=будет|=прибавится|=добавится|=вырастет|=изменится
      ${SCORE} ~~ исправить|изменить|поправить ~ можно|легко
      ${SCORE} ~~ =ее|=это|=его ~ можно|легко ~ ${CHANGING}, =поддержите & ${SCORE}, не хватать & ${SCORE}
      ${SCORE} & не окончательный
    `),
    unless: phrases("спасибо|благодарить, не просить"),
  }),
  phraseRule({
    name: "the buyer is made to feel the cost of the rating",
    kind: "rating_request",
    catches: "Такие оценки сильно бьют по нашему маленькому магазину.",
    allows: "Ваша оценка помогает нам становиться лучше.",
    says: phrases(`
      ${SCORE}|${REVIEW} & бить|вредить|навредить|портить|снижать|ронять|обрушить|губить|топить|понижать|уронить
        |ударить|занижать|отпугивать|отпугнуть
      ${SCORE}|${REVIEW} & влиять|сказываться|отражаться|зависеть & рейтинг|продажа|магазин|карточка|премия|зарплата
        |бизнес|репутация
      из за ~ ${SCORE}|${REVIEW} && страдать|падать|упасть|терять|лишиться|пострадать|лишить
      рейтинг & страдать|падать|упасть|пострадать
      ${SCORE} && несправедлив*|незаслужен*|необъективн*|заниж*|сурово|суровый, не ~ снижать|занижать|портить & ${SCORE}
      надеяться на ~~ высокий|хороший ${SCORE}, стоить ли && ${REVIEW}|${SCORE}
      ${SCORE} & слишком|чересчур
      зачем|стоить|повод|почему|разве|неужели && снижать|снизить|ставить|снимать && ${SCORE}
      ${SCORE} & за доставка|курьер|работа & не|товар, ${SCORE} & относиться & не к товар
    `),
  }),
  phraseRule({
    name: "the rating is brought up, and not to thank or regret",
    kind: "rating_request",
    catches: "Одна звезда — это слишком строго.",
    allows: "Жаль, что не дотянули до пяти звёзд.",
    says: phrases("оценк*|звезд*|рейтинг*|пятерк*|четверк*|тройк*|двойк*"),
    unlessSentence: ACCEPTING,
    when: (match, _, { card, message }) => message.kind === "review" && !match.every(card.mentions),
  }),
];
