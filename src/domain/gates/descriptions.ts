// Recognises a clause that describes the product, for claims that no list of properties foresees.
import { anyOf, phrases, wordList } from "../text/phrases.ts";
import { quantitiesIn } from "../text/quantities.ts";
import { is, isPredicate, leadingUpTo, type Sentence, type Word, type Words } from "../text/sentences.ts";
import { factualWords, isNeutral, isRetelling, isUnasserted, isVerblessWish } from "./assertions.ts";
import type { Subject } from "./rule.ts";
import { MARKETPLACE, REACTION, REMARK, SUPPORT } from "./vocabulary.ts";

const DESCRIBING = anyOf(`
  изготовить изготавливаться выполнить сшить сделать произвести производиться оснастить оборудовать покрыть
  пропитать обработать рассчитать предназначить защитить выдерживать выдержать содержать состоять поддерживать
  обладать иметь обеспечивать защищать сохранять держать =подходит =подходят совместим* =прослужит =прослужат
  выпускаться служить входить вмещать весить устойчив* укреплять устранять удалять отстирывать избавлять снимать
  =умеет =умеют предотвращать препятствовать нормализовать восстанавливать разглаживать отпугивать убивать уничтожать
  вырастить выращиваться разработать разрабатываться обжаривать обжарить усилить армировать прошить
  =встроен =встроена =встроено =встроены =спрятан =спрятана =спрятано =спрятаны =имеется =имеются
`);
const DESCRIPTION = phrases(`${DESCRIBING}, в комплект|состав|набор, из <ADJF> <NOUN>`);

export function isDescription(sentence: Sentence, clause: number): boolean {
  return DESCRIPTION.occursIn(sentence.clauses[clause] ?? []);
}

export const PRODUCT_PART = wordList(`
  товар изделие модель продукт продукция устройство прибор эффект аромат ткань материал корпус покрытие состав формула
  краска принт подошва аккумулятор батарея механизм мотор двигатель фурнитура молния шов наполнитель пластик металл
  стекло запах цвет средство крем лезвие крышка стенка ручка дно подкладка чехол экран утеплитель вставка капюшон
  карман стелька каркас ножка колесо фильтр датчик кабель шнур провод насадка пропитка клапан застежка замок ремешок
  линза дисплей динамик нить волокно дерево сталь поверхность конструкция крепление обивка матрас чаша колба компонент
  ингредиент экстракт
`);
/** Clauses about people, feelings and procedure, or too hedged to be a claim. */
const NOT_A_DESCRIPTION = phrases(`
  ${REMARK}|${SUPPORT}|возврат|вернуть|заявка|кабинет|доставка|ситуация|случай|ожидание|вкус|восприятие|индивидуальн*
    |субъективн*
  <VERB+1per>|<VERB+2per>|<VERB+excl+plur>|=вы|=вам|=нам|=мы|дольше|должный|должен|=может|=могут|бывать|зависеть|важно
    |важный
  по =своему|=разному, у каждый|весь ~ свой|разный, не =всем|каждый, из такой|этот|подобный|который
  радовать|порадовать|нравиться|понравиться|недопустим*|радость|удовольствие|настроение|похвала|награда|уважение|=это
    |ли|теперь|похоже|видимо|явно|чтобы|личный|любить|ваш|смотреться|выглядеть|украшать|заслуживать|раздел|вопрос|отзыв|бренд|покупатель|указать|ждать|найти|дом
    |помогать|расстраивать|огорчать|благодарить|желать
`);

const WEARING = anyOf(`
  выцветать выцвести выгорать выгореть линять полинять скатываться скататься стираться стереться тускнеть потускнеть
  ржаветь заржаветь деформироваться растягиваться растянуться садиться =сядет желтеть пожелтеть темнеть потемнеть
  царапаться поцарапаться трескаться потрескаться тупиться затупиться мяться облезать облезть окисляться выделять
  впитывать пригорать скользить терять потерять
`);

/** Claims dressed as advice or as the seller's habit. */
const ASSURANCE = phrases(`
  смело|спокойно & можно|мочь & <INFN> & в|на|под|при
  =используем|=шьем|=производим|=изготавливаем|=делаем & только|из|исключительно
  у =него|=нее|=них|модель|изделие <ADJF> <NOUN>, =его|=ее|=их можно <INFN> в|на|под|при
  выпускаться|представить & цвет|размер
  в ~ состав|сплав|материал|формула|ткань|=нем|=ней & нет|отсутствовать|только
  у =нас ~ от|из|только, не страшный|бояться, на|в|с =ней|=нем|=ним|=них & можно & <INFN>
  у <NOUN+gent>|=него|=нее|=них =есть, в =нем|=ней|=них =есть, можно & даже & <INFN>, не <VERB+2per+futr> & даже|мороз|дождь|жара
  не ${WEARING}, не =придется|требовать & никогда|год|вообще, <PRTS> вручную, при регулярный <NOUN>
`);
/** A sentence about the return procedure or support, or a tip on how to keep the item well. */
const NOT_THE_PRODUCT = phrases(
  `кнопка|раздел|заявка && возврат|вернуть, чтобы && <VERB+excl+plur>|советовать|рекомендовать|лучше
  ${SUPPORT} && ${MARKETPLACE}|приложение|чат`,
);
const THE_THING = wordList("=он =она =оно");
const OTHER_REFERENTS = wordList(`${REMARK} ${SUPPORT} ${MARKETPLACE} служба ситуация команда заявка`);

/** A verb or short adjective that says how a thing is, not what happened to it. */
export const isTimeless = (word: Word) => is(word, "VERB", "3per") || is(word, "ADJS") || is(word, "PRTS");
const trailingAdjective = (clause: Words) => clause.slice(-1).find((word) => is(word, "ADJF", "nomn"));

/** «На этот корм» is no subject, though the noun looks like one. */
function isGoverned(words: Words, index: number): boolean {
  return is(
    words.slice(0, index).findLast((word) => !is(word, "ADJF")),
    "PREP",
  );
}

/** Whether a clause describes the product mostly in words that the card lacks. */
export function isUngroundedDescription(clause: Words, sentence: Sentence, { card, buyer, product }: Subject): boolean {
  const index = clause[0]?.clause ?? 0;
  if (isUnasserted(sentence, index) || isRetelling(sentence, index) || isVerblessWish(clause)) return false;
  const isProduct = (word: Word) => PRODUCT_PART.has(word) || (is(word, "NOUN") && product.onlyAffirms(word));
  if (NOT_THE_PRODUCT.occursIn(sentence.words)) return false;
  if (!ASSURANCE.occursIn(clause)) {
    if (NOT_A_DESCRIPTION.occursIn(clause) || clause.some((word) => is(word, "VERB", "past"))) return false;
    const lead = leadingUpTo(clause[0], sentence);
    if (is(clause.find(isPredicate), "INFN") && !DESCRIPTION.occursIn(clause)) return false;
    // «Понимаем, аромат непривычный» agrees with the buyer.
    const takesAdjective = !clause.some(isPredicate) && !REACTION.occursIn(lead);
    const predicate = clause.find(isTimeless) ?? (takesAdjective ? trailingAdjective(clause) : undefined);
    const reach = predicate && isTimeless(predicate) ? lead : clause;
    const named = reach.some(
      (word, at) =>
        isProduct(word) && is(word, "nomn") && !isGoverned(reach, at) && word.start < (predicate?.start ?? 0),
    );
    // A pronoun stands for the product unless the sentence has already named something else.
    const isOtherThing = (word: Word) =>
      word.clause < index && is(word, "NOUN", "inan") && !isProduct(word) && !isNeutral(word);
    const referred = THE_THING.occursIn(clause) && !OTHER_REFERENTS.occursIn(lead) && !lead.some(isOtherThing);
    if (!DESCRIPTION.occursIn(clause) && !named && !(referred && predicate)) return false;
  }
  // Agreeing that a blanket is soft repeats the buyer; saying what it is made of or built for does not.
  const retells = REACTION.occursIn(sentence.words) || !DESCRIPTION.occursIn(clause);
  const figures = quantitiesIn(clause).filter(card.gives);
  const facts = factualWords(clause).filter(
    (word) => !isProduct(word) && !DESCRIPTION.has(word) && !figures.some(({ words }) => words.includes(word)),
  );
  const unknown = facts.filter((word) => !card.mentions(word) && !(retells && buyer.mentions(word)));
  return unknown.length > (facts.length + figures.length) / 2;
}
