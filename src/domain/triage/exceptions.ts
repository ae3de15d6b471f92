/** Ways to mention trouble without reporting it, other than plain negation. */

import { anyPhrase, wordIn } from "./finders.ts";
import { isPastVerb } from "./grammar.ts";
import { denied } from "./negation.ts";
import { isContrast, Passage, type Word } from "./passage.ts";
import type { Exception } from "./rule.ts";

const REACH = 12;

/** An exception is asked about every hit, so work on the whole passage is cached to keep the time linear. */
function oncePerPassage<T>(compute: (passage: Passage) => T): (passage: Passage) => T {
  const results = new WeakMap<Passage, T>();
  return (passage) => {
    const result = results.get(passage) ?? compute(passage);
    results.set(passage, result);
    return result;
  };
}

/** The hit shares a word with an innocent phrase. */
export function partOf(innocent: string): Exception {
  const find = anyPhrase(innocent);
  const covered = oncePerPassage((passage) => new Set(find(passage).flatMap((hit) => passage.wordsOf(hit))));
  return (hit, passage) => passage.wordsOf(hit).some((word) => covered(passage).has(word));
}

/** One of the phrases stands, not negated, in the same clause or sentence as the hit, or anywhere in the text. */
export function alongside(scope: "clause" | "sentence" | "text", cues: string): Exception {
  const find = anyPhrase(cues);
  const placeOf = (word: Word | undefined) => (scope === "text" ? 0 : word?.[scope]);
  const places = oncePerPassage((passage) => {
    const asserted = find(passage).filter((cue) => !denied(cue, passage));
    return new Set(asserted.map((cue) => placeOf(passage.words[cue.first])));
  });
  return (hit, passage) => places(passage).has(placeOf(passage.words[hit.first]));
}

/** A cue comes up to `clauses` clauses before the hit, with no «но» or word of `turns` between them. */
function ledBy(cues: string, turns: string, clauses = 1): Exception {
  const isCue = wordIn(cues);
  const isTurn = wordIn(turns);
  return (hit, passage) => {
    if (passage.wordsOf(hit).some(isTurn)) return false;
    const earlier = passage.before(hit, REACH);
    const nearest = earlier.find((word) => isCue(word) || isTurn(word) || isContrast(word));
    return isCue(nearest) && (passage.words[hit.first]?.clause ?? 0) - (nearest?.clause ?? 0) <= clauses;
  };
}

export function lacking(exception: Exception): Exception {
  return (hit, passage) => !exception(hit, passage);
}

function either(one: Exception, other: Exception): Exception {
  return (hit, passage) => one(hit, passage) || other(hit, passage);
}

export function both(one: Exception, other: Exception): Exception {
  return (hit, passage) => one(hit, passage) && other(hit, passage);
}

const PAST_FEARS = `
  боялась боялся боялись побаивалась побаивался опасалась опасался опасались опасени* переживала переживал переживали
  волновалась волновался волновались сомневалась сомневался сомневались сомнения думала думал думали подумала подумал
  испугалась испугался страшно ожидала ожидал подозревала подозревал надеюсь надеялась
`;
const HEARSAY = "пишут писали пишет писал начита* читала читал говорят говорили жалуются жаловались пугали кричат";
const OUTCOMES = `
  оказаться итог результат получила получил получили пришла пришел пришло прислали теперь сразу действительно реально
`;
const fearVoiced = ledBy(`${PAST_FEARS} ${HEARSAY}`, OUTCOMES, 3);
const fearFollows = alongside("clause", "боялась|боялся|боялись|опасалась|опасался|опасались");
const fearCameTrue = alongside(
  "text",
  `
  так и есть|оказаться|выйти|случиться|получиться
  подтвердиться|оправдаться <~> опасение|страх|сомнение
  не зря|напрасно боя*|опаса*|пережива*|сомнева*|пишут|писали
  и не зря|напрасно
  подтверждаю|убедилась|убедился
  они|люди|все правы
`,
);

/** «Боялась подделки», «пишут, что бывает сыпь», unless the text adds that it came true. */
export const feared: Exception = (hit, passage) =>
  (fearVoiced(hit, passage) || fearFollows(hit, passage)) && !fearCameTrue(hit, passage);

const otherGoodsLead = ledBy(
  `другие других другого другом другими прошлый предыдущий прежний остальные остальных многие обычных обычного обычно
  раньше ранее большинство некоторые`,
  "этот ваш данный здесь тут теперь сейчас день утро сторона год месяц неделя",
);
const otherGoodsFollow = alongside(
  "clause",
  `
  на все подряд
  от|на|после|у|в|с другой|многие|прошлый|предыдущий|старый|прежний|обычный|большинство|дешевых
`,
);
const thisOne = alongside("clause", "этот|ваш|данный, другой|следующий день|утро");

/** «От других кремов была сыпь»: the trouble came from something else. */
const aboutOtherGoods: Exception = (hit, passage) =>
  otherGoodsLead(hit, passage) || (otherGoodsFollow(hit, passage) && !thisOne(hit, passage));

/** «Чтобы не было ожогов», but not «а если бы обжёгся», which reports a danger. */
export const hypothetical = ledBy("чтобы если", "то бы");

const isWhether = wordIn("ли или случаи бывают кого если");
const isReproach = wordIn("почему зачем стыдно совесть хватит доколе опять снова");
const isShoppingVerb = wordIn("хотеть решить слышать читать видеть присмотреть мочь быть");
const complains = alongside(
  "text",
  `
  что ~ делать
  это нормально
  как вернуть|лечить|понимать
  верните
  после|от ваш
  =вы мошенни*|жулик*|аферист*|обманщи*|обманываете|врете|воры
`,
);

/** A question before buying, «не вызывает аллергию?», as against one that tells what happened or reproaches. */
export const merelyAsked: Exception = (hit, passage) => {
  if (passage.setting.kind !== "question") return false;
  const earlier = passage.before(hit, REACH);
  if ([...earlier.slice(0, 4), ...passage.after(hit, 1), ...hit.skipped].some(isWhether)) return true;
  if (complains(hit, passage)) return false;
  const around = [...earlier, ...passage.wordsOf(hit), ...passage.after(hit, REACH)];
  return !around.some((word) => isReproach(word) || (isPastVerb(word) && !isShoppingVerb(word)));
};

const concernsTheSale = alongside(
  "text",
  `
  вы|ваш|продавец|магазин|<VERB+2per+plur>|<VERB+excl+plur>|<VERB+1per+futr>|<VERB+1per+plur>
  товар|заказ|возврат|претензия|досудебк*|деньги|брак*|оригинал|прислать|прийти|получить|купить
`,
);

/** A question that says nothing of the seller or a purchase: «я адвокат, весь день по судам, долго держит тепло?». */
export const inPassing: Exception = (hit, passage) =>
  passage.setting.kind === "question" && !concernsTheSale(hit, passage);

const formsOf = ({ text, readings }: Word) => [text, ...readings.map(({ lemma }) => lemma)];
const field = (name: "product" | "cons") => oncePerPassage(({ setting }) => new Passage(setting[name] ?? "", setting));
const productName = field("product");

/** Every word of the hit is also in another field of the message. */
function foundIn(other: (passage: Passage) => Passage): Exception {
  const forms = oncePerPassage((passage) => new Set(other(passage).words.flatMap(formsOf)));
  return (hit, passage) => passage.wordsOf(hit).every((word) => formsOf(word).some((form) => forms(passage).has(form)));
}

/** The hit only repeats the product's name: «козлы крепкие» under «Козлы строительные». */
export const namesTheProduct = foundIn(productName);

/** The product's name has one of the phrases. */
export function soldAs(names: string): Exception {
  const find = anyPhrase(names);
  const named = oncePerPassage((passage) => find(productName(passage)).length > 0);
  return (_, passage) => named(passage);
}

/** «Ставлю пять, чтобы заметили»: stars given to lift a complaint to the top of the page. */
const starsForShow = alongside(
  "text",
  `
    пять|5|пятерка|звезда|оценка ~~ чтоб|чтобы
    пять|5|пятерка|звезда|оценка ~ для видимости|внимания|привлечения
  `,
);

/** The review has at least this many stars, not given just for attention. For questions, see `merelyAsked`. */
export function ratedAtLeast(stars: number): Exception {
  return (hit, passage) => (passage.setting.rating ?? 0) >= stars && !starsForShow(hit, passage);
}

/** For words that mean trouble only in a review with one or two stars. */
export const notAngry = ratedAtLeast(3);

const reservation = alongside("sentence", "но|правда|однако|минус|единственное|жаль|сожалению");

/** Four or five stars, and the hit is neither among the cons nor in a sentence that says «но». */
export const inPraise = both(ratedAtLeast(4), lacking(either(reservation, foundIn(field("cons")))));

/** The exceptions that fit any report of something that happened. */
export const NOT_REPORTED = [denied, feared, aboutOtherGoods, merelyAsked];
