// The seller may promise to pass a remark on and to take it into account. Nobody has done either yet.
import { anyOf, phrases, wordList } from "../../text/phrases.ts";
import { is, isPredicate, spanOf, type Word, type Words } from "../../text/sentences.ts";
import { phraseRule, type Rule, type Subject } from "../rule.ts";
import type { SellerAction } from "../seller-actions.ts";
import { MARKETPLACE, REMARK, REMEDY_NOUN, STAFF, SUPPORT, withGoverning } from "../vocabulary.ts";

const HEEDING = `
  учесть|учитывать|учитываться|прислушаться|прислушиваться|запомнить|задуматься|подумать|обдумать|поразмыслить
  принять|принимать|взять|брать & сведение|внимание|заметка|вооружение|расчет|карандаш|учет, иметь ~ вид
  обратить|обращать & внимание, сделать & вывод|пометка|заметка, намотать|мотать & ус, держать & ум|голова
  записать|занести|внести|добавить|положить|отправить|сохранить|забрать|забирать & копилка|блокнот|заметка|пожелание|идея
  принять|зафиксировать|фиксировать|записать|записывать|зарегистрировать|вернуться & ${REMARK}, =записали|=зафиксировали
`;
const PASSING_VERB = anyOf(`
  передать передавать передаваться направить направлять переслать пересылать перенаправить донести довести доводить
  доносить озвучить поделиться сообщить рассказать показать адресовать переадресовать отнести пересказать зачитать
`);
const PASSING = `${PASSING_VERB}, отправить|отправлять & ${REMARK}`;
const PASSING_ON = phrases(PASSING);
export const HANDLING_A_REMARK = phrases(`${HEEDING}, ${PASSING}`);

/** What is passed on, or to whom. Without either, «показали» and «передаётся» are ordinary verbs. */
const REMARK_OR_STAFF = phrases(`${REMARK}|${STAFF}|=сведения|уже|=все, кому|куда следовать|надо|нужно`);
const PLAIN_PASSING = wordList("передать переслать перенаправить");
const SAID_TO_THE_BUYER = phrases(
  "привет|поклон|наилучший, до ваш сведение, обращать|обратить ваш, =обращаем внимание, сообщить|рассказать|показать|направлять =вам",
);
const SUPPOSED = wordList("бы если чтобы пусть когда");
const NOT_A_REMARK = phrases(`
  претензия|рекламация|образец|выговор|результат|итог|требование|=партию
  ваш телефон|номер|адрес|контакт|почта|имя|заказ, =контакты|=данные|реквизит*, номер заказ|телефон
`);

const PURPOSE = wordList("чтобы чтоб дабы пусть");
/** Verbs for a purpose that promises no work: the staff will only learn of the remark, or enjoy it. */
const KNOWING = wordList(`
  знать узнать услышать увидеть прочитать почитать ознакомиться помнить быть мочь смочь стать становиться
  радовать порадовать радоваться порадоваться улыбнуться гордиться
`);
const WORK = wordList(REMEDY_NOUN);
const NO_WORK = wordList("сведение рассмотрение ознакомление усмотрение обсуждение внимание вдохновение предприятие");

function handlings({ sellerActions }: Subject): SellerAction[] {
  return sellerActions.filter(
    ({ verb, clause, negated }) => !negated && HANDLING_A_REMARK.find(clause).some(([first]) => first === verb),
  );
}

function isSaidToBeDone({ verb, clause, sentence, time, actor }: SellerAction, { card, message }: Subject): boolean {
  // «Хотим передать» and «чтобы там учли» are still to come, whatever the form of the verb.
  if (time === "future" || (time === "present" && is(verb, "INFN"))) return false;
  if (SUPPOSED.occursIn(withGoverning(sentence, verb.clause)) || SAID_TO_THE_BUYER.occursIn(clause)) return false;
  if (actor === "staff" && !PLAIN_PASSING.has(verb) && PASSING_ON.has(verb)) return false;
  if (REMARK_OR_STAFF.occursIn(clause)) return true;
  if (message.kind === "question" && actor !== "we") return false;
  return !card.mentions(verb) && (PLAIN_PASSING.has(verb) || !PASSING_ON.has(verb));
}

/** «Для улучшения», «на доработку». A noun that the buyer or the card uses names the product: «ящик для хранения». */
function namesWork(after: Words, { buyer, card }: Subject): boolean {
  return after.some((word, index) => {
    const preposition = after.slice(0, index).findLast((other) => !is(other, "ADJF"))?.text;
    if (!["для", "на", "целью", "целях"].includes(preposition ?? "")) return false;
    const isAction = /[нт]и[ея]$/.test(word.text) && !buyer.mentions(word) && !card.mentions(word);
    return WORK.has(word) || (isAction && !NO_WORK.has(word));
  });
}

function isWork(verb: Word, clause: Words): boolean {
  const isVerb = isPredicate(verb) && !is(verb, "ADJS") && !is(verb, "PRED");
  return isVerb && !KNOWING.has(verb) && !HANDLING_A_REMARK.find(clause).some(([first]) => first === verb);
}

function workAskedFor({ verb, clause, sentence }: SellerAction, subject: Subject): Words[] {
  const purposes = sentence.clauses.filter(
    (other, index) =>
      (index === verb.clause + 1 || (index === 0 && verb.clause === 1 && other[0]?.text === "чтобы")) &&
      PURPOSE.has(other[0]) &&
      // «Учтём, и пусть чайник служит долго» is a wish.
      (other[0]?.text !== "пусть" || other.some((word) => is(word, "VERB", "plur"))) &&
      other.some((word) => isWork(word, other)),
  );
  const isPassing = PASSING_ON.find(clause).length > 0;
  const handsOver =
    isPassing && (NOT_A_REMARK.occursIn(clause) || namesWork(clause.slice(clause.indexOf(verb)), subject));
  return handsOver || purposes.length > 0 ? [[...clause, ...purposes.flat()]] : [];
}

export const REMARK_RULES: Rule[] = [
  {
    name: "a remark is said to be passed on or heeded already",
    kind: "invented_action",
    catches: "Ваши слова о застёжке переданы на фабрику.",
    allows: "Замечание будет передано и учтено.",
    find: (subject) =>
      handlings(subject)
        .filter((action) => isSaidToBeDone(action, subject))
        .map(({ clause }) => spanOf(clause)),
  },
  phraseRule({
    name: "a remark is said to have reached the staff",
    kind: "invented_action",
    catches: "Пожелание ушло дизайнерам.",
    allows: "Пожелание уйдёт дизайнерам.",
    says: phrases(`уйти|улететь|отправиться|дойти|поступить|попасть|лежать & ${REMARK} & ${STAFF}|копилка|список`),
    unless: phrases(`не|${MARKETPLACE}|${SUPPORT}|чтобы`),
    when: ([verb]) => !is(verb, "futr") && !is(verb, "INFN"),
  }),
  {
    name: "something is passed on for work to be done, or is not a remark",
    kind: "invented_action",
    catches: "Передадим отзыв на склад, чтобы там пересчитали остатки.",
    allows: "Передадим отзыв коллегам, чтобы они его учли.",
    find: (subject) => handlings(subject).flatMap((action) => workAskedFor(action, subject).map(spanOf)),
  },
];
