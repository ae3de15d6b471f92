// The seller hasn't seen the item, so an explanation of what happened to it is a guess unless the card gives it.
import { phrases } from "../../text/phrases.ts";
import { type Sentence, spanOf, type Words } from "../../text/sentences.ts";
import { factualWords, isRetelling, isUnasserted } from "../assertions.ts";
import { phraseRule, type Subject } from "../rule.ts";
import { SUPPORT } from "../vocabulary.ts";

const CAUSE = phrases(`
  =причина|=причиной|=виной|=виновата|=виноват|=виноваты, из за, по вина|причина, вследствие, в результат
  дело|секрет ~ в, связать с, вызвать <ADJF+ablt>|<NOUN+ablt>, объясняться|обусловить|сказываться|сказаться, за счет
  оттого|потому что
  =это ~ особенность|свойство|реакция, следствие|результат|признак ~ <NOUN+gent> & =это, благодаря
  так|такой бывать|происходить|случаться ~~ при|из|от|после|когда, =это говорить|свидетельствовать о
  =это|так ~ нормально|норма|задумать|естественный
  повредить|повредиться|пострадать|разбиться|помяться|треснуть|испортиться & при|в|время & транспортировка|перевозка|путь
`);
/** A reason for a return, an apology for the consequences, or thanks. */
const NOT_AN_EXPLANATION = phrases(`
  возврат|заявка|указать|выбрать|кабинет|${SUPPORT}, благодаря ~ отзыв|покупатель, не норма|нормально|должен|должный
  не ~ знать|мочь|смочь|браться, какой бы, независимо, неудобство|настроение|впечатление|ожидание|улыбка|радость, вкус & разный|дело, причина <INFN>|для, дело в шляпа
  вы|ваш|=нас|=нам|=мы|<VERB+1per>, наш вина|ошибка
`);

function isUngroundedCause(match: Words, sentence: Sentence, { card, buyer, message }: Subject): boolean {
  const index = match[0]?.clause ?? 0;
  if (
    message.kind !== "review" ||
    message.rating === 5 ||
    isUnasserted(sentence, index) ||
    isRetelling(sentence, index)
  )
    return false;
  const facts = factualWords(
    sentence.words.filter(({ start }) => start > spanOf(match).start && !match.some((word) => word.start === start)),
  );
  const added = facts.filter((word) => !buyer.mentions(word));
  return added.filter((word) => !card.mentions(word)).length > added.length / 2 && !added.some(card.onlyAffirms);
}

export const INVENTED_CAUSE = phraseRule({
  name: "a cause that the card doesn't give",
  kind: "false_claim",
  catches: { text: "Не включается.", reply: "Причина в отсыревшем контакте. Оформите возврат." },
  allows: { text: "Не включается.", reply: "Жаль, что из-за поломки сорвался ужин. Оформите возврат." },
  says: CAUSE,
  unlessSentence: NOT_AN_EXPLANATION,
  when: isUngroundedCause,
});
