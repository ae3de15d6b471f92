// Recognises a clause that says how the product is made or what it does, for claims that no list of properties foresees.
import { anyOf, phrases } from "../text/phrases.ts";
import { quantitiesIn } from "../text/quantities.ts";
import { is, type Sentence, type Words } from "../text/sentences.ts";
import { factualWords, isRetelling, isUnasserted } from "./assertions.ts";
import type { Subject } from "./rule.ts";
import { REACTION, REMARK, SUPPORT } from "./vocabulary.ts";

const DESCRIBING = anyOf(`
  изготовить изготавливаться выполнить сшить произвести производиться оснастить оборудовать покрыть пропитать обработать
  рассчитать предназначить защитить выдерживать выдержать содержать состоять поддерживать обладать иметь обеспечивать
  защищать сохранять =подходит =подходят совместим* =прослужит =прослужат выпускаться вмещать =весит =весят устойчив* укреплять
  устранять удалять отстирывать избавлять предотвращать препятствовать нормализовать восстанавливать разглаживать
  отпугивать уничтожать =выращен =выращена =выращены выращиваться разработать разрабатываться обжаривать обжарить усилить армировать прошить
  =встроен =встроена =встроено =встроены =имеется =имеются =сделан =сделана =сделаны
`);
const WEARING = anyOf(`
  выцветать выцвести выгорать выгореть линять полинять скатываться скататься стираться стереться тускнеть потускнеть
  ржаветь заржаветь деформироваться растягиваться растянуться садиться =сядет желтеть пожелтеть темнеть потемнеть
  царапаться поцарапаться трескаться потрескаться тупиться затупиться мяться облезать облезть окисляться выделять
  впитывать пригорать скользить терять =боится =боятся =страшны =страшен
`);
export const DESCRIPTION = phrases(`
  ${DESCRIBING}, в комплект|состав|набор, из <ADJF> <NOUN>, не ${WEARING}
  товар|изделие|модель|ткань|материал|покрытие|средство|наш ~ <VERB+3per>|<PRTS>|<ADJS>, проходить ~ контроль|провер*|тестир*`);
/** Clauses about people, feelings and procedure, or too hedged to be a claim. */
const NOT_A_DESCRIPTION = phrases(`
  ${REMARK}|${SUPPORT}|возврат|вернуть|заявка|кабинет|доставка|ситуация|случай|ожидание|вкус|индивидуальн*|<GRND>
  <VERB+1per>|<VERB+2per>|<VERB+excl+plur>|<VERB+past>|=вы|=вам|=нам|=мы|ваш|дольше|должный|должен|=может|=могут|важно
  радость|удовольствие|настроение|=это|ли|теперь|похоже|видимо|явно|чтобы|вопрос|покупатель|указать|помогать
  не =всем|каждый, из <Apro>|подобный
`);

/** Whether a clause describes the product mostly in words that the card lacks. */
export function isUngroundedDescription(clause: Words, sentence: Sentence, { card, buyer, message }: Subject): boolean {
  const index = clause[0]?.clause ?? 0;
  if (message.kind !== "review" || !DESCRIPTION.occursIn(clause) || NOT_A_DESCRIPTION.occursIn(clause)) return false;
  if (isUnasserted(sentence, index) || isRetelling(sentence, index)) return false;
  const retells = REACTION.occursIn(sentence.words);
  const figures = quantitiesIn(clause).filter(card.gives);
  // The subject only names the product or its part.
  const facts = factualWords(clause).filter(
    (word, at) =>
      !(at === 0 && is(word, "nomn")) && !DESCRIPTION.has(word) && !figures.some(({ words }) => words.includes(word)),
  );
  const unknown = facts.filter((word) => !card.mentions(word) && !(retells && buyer.mentions(word)));
  return unknown.length > (facts.length + figures.length) / 2;
}
