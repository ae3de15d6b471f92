import { type Hit, wordIn } from "./finders.ts";
import { isAdjective, isFiniteVerb, isInfinitive, isPreposition, isVerb, mayBeGenitive } from "./grammar.ts";
import { isContrast, type Passage } from "./passage.ts";
import type { Exception } from "./rule.ts";

const REACH = 8;

const isNot = wordIn("не ни невозможно нереально");
const isImpossible = wordIn("невозможно нереально нельзя сложно трудно негде нечем");
const isWithout = wordIn("без нет нету ни никакой отсутствие ноль");
const isAbsent = wordIn("нет нету ноль никакого никакой никаких отсутствовать исключен исключена небыло");
/** «Аллергии, к счастью, не было». */
const endsAside = wordIn("счастью богу кстати тьфу вроде удивлению");
const isAlmost = wordIn("чуть едва чудом");

/** Verbs that pass their negation on: «не вызвал сыпи» denies the rash, «не проходит сыпь» does not. */
const isLinkingVerb = wordIn(`
  быть бывать стать являться оказаться вызывать вызвать провоцировать спровоцировать давать дать оставлять оставить
  остаться оставаться появиться появляться возникнуть возникать случиться последовать проявиться начаться произойти
  заметить замечать наблюдать наблюдаться обнаружить выявить увидеть видеть встречать почувствовать чувствовать ощущать
  испытывать получить иметь содержать причинять доставлять наносить страдать пойти идти собираться планировать хотеть
  хотеться похож похожий пахнуть назвать считать сказать бояться потребоваться понадобиться прийтись дойти доходить
  писать подавать обращаться жаловаться наблюдалось вызывая пугать грозить успеть
`);

const isFiller = wordIn(`
  и или же уже еще даже вообще совсем совершенно абсолютно точно вроде пока тоже также так то это особо сильно ничего
  никто никакой какой либо нибудь раз разу никогда у в на к с за от из я мы он она они себя вы там тут что бы ли
  слава богу счастью кстати тьфу удивлению дешевый очередной
`);

/** «Аллергии не вызвало», «без ожогов», «кожа не чешется», but not «чуть не загорелся». */
export const denied: Exception = (hit, passage) => {
  if ([...passage.before(hit, 4, "clause"), ...hit.skipped].some(isAlmost)) return false;
  return deniedInside(hit) || deniedBefore(hit, passage) || deniedAfter(hit, passage);
};

function deniedInside({ skipped }: Hit): boolean {
  const at = skipped.findLastIndex((word) => isNot(word) || isWithout(word));
  return at >= 0 && skipped.slice(at + 1).every((word) => isFiller(word) || isLinkingVerb(word) || isAdjective(word));
}

function deniedBefore(hit: Hit, passage: Passage): boolean {
  const own = passage.words[hit.first];
  if (!own || isContrast(own)) return false;
  // A genitive may end a list, commas and all: «без зуда, сыпи и покраснений».
  const genitive = mayBeGenitive(own);
  // A verb with a subject of its own takes no negation from another: «не заметила трещину и обожглась».
  const independent = passage.wordsOf(hit).some(isFiniteVerb);
  let reachesHit = true;
  let following = own;
  for (const word of passage.before(hit, REACH, genitive ? "sentence" : "clause")) {
    const attached = word.clause === following.clause;
    if (isWithout(word) && genitive) return attached;
    if (isNot(word)) return attached && reachesHit;
    if (isLinkingVerb(word) && !independent) reachesHit = true;
    else if (isVerb(word) || isContrast(word)) return false;
    else if (!isFiller(word)) reachesHit = false;
    following = word;
  }
  return false;
}

function deniedAfter(hit: Hit, passage: Passage): boolean {
  const own = passage.wordsOf(hit);
  // A phrase with its own verb is complete, and a later «не» belongs to another: «пошла сыпь не было сил».
  if (own.some(isFiniteVerb)) return false;
  const genitive = own.some(mayBeGenitive);
  const ahead = passage.after(hit, REACH, genitive ? "sentence" : "clause");
  for (const [at, word] of ahead.entries()) {
    const opensClause = word.clause !== (ahead[at - 1] ?? own.at(-1))?.clause;
    const endsClause = ahead[at + 1]?.clause !== word.clause;
    if (isAbsent(word)) return endsClause || (genitive && !opensClause);
    if (isImpossible(word)) return !opensClause && own.some(isInfinitive);
    if (word.text === "не") return (!opensClause || endsAside(ahead[at - 1])) && isLinkingVerb(ahead[at + 1]);
    if (opensClause && isPreposition(word) && !endsAside(ahead[at + 1])) return false;
    if (isFiller(word) || isInfinitive(word)) continue;
    if (!genitive || isVerb(word) || isContrast(word)) return false;
    if (opensClause && !mayBeGenitive(word) && !isAdjective(word)) return false;
  }
  return false;
}
