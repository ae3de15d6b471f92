// Finds a figure of the card that a reply gives as another characteristic's: the box's height as the product's.
import { partition } from "es-toolkit";
import { isNegative } from "../text/negation.ts";
import { phrases } from "../text/phrases.ts";
import { isNumeral } from "../text/quantities.ts";
import { is, type Span, spanOf, type Word, type Words } from "../text/sentences.ts";
import { bySide, type Figure, favours, figuresOf, MOST_FIGURES, measuresIn, qualifiersIn } from "./characteristics.ts";
import type { Subject } from "./rule.ts";
import { hasRelated } from "./source.ts";

type Kind = "contradiction" | "false_claim";

const PACKAGE = phrases("упаков*|короб*|посылк*|брутто|транспортн*|пачка|пакет");
const UNPACKED = phrases("без|не ~ упаков*|короб*");
/** «Размер коробки» and «вес с упаковкой» measure the package, and «в упаковке 500 г» what is in it. */
const OF_PACKAGE = phrases("=упаковки|=коробки|=коробка|=посылки|брутто, с упаковка|коробка, вес|масса ~ в упаковка");
/** Sellers and buyers use either word of a pair for one measure. */
const ALIKE = /глубина толщина|вес нагрузка|(?:высота|длина) рост|работа служба/;

const isPacked = (words: Words) => PACKAGE.occursIn(words) && !UNPACKED.occursIn(words);
const namesPackage = (words: Words) => OF_PACKAGE.occursIn(words) && isPacked(words);
const overlap = (a: string[], b: string[]) => a.some((one) => b.includes(one));
const differ = (a: string[], b: string[]) =>
  a.length > 0 && b.length > 0 && !overlap(a, b) && !ALIKE.test([...a, ...b, ...a].join(" "));

function gives(given: Figure, { unit, values, quantities }: Figure): boolean {
  if (!unit || !given.unit)
    return quantities.every(({ value }) => given.quantities.some((each) => each.value === value));
  const isGiven = (value: number) => given.values.some((each) => Math.abs(each - value) < 1e-6);
  return given.unit.dimension === unit.dimension && values.every(isGiven);
}

/** The part that a measure is of: «рукава» in «длина рукава». */
function partIn(words: Words, { product }: Subject): Word | undefined {
  const at = words.findIndex((word) => is(word, "NOUN") && measuresIn([word]).length > 0);
  const next = words.slice(at + 1, at + 4).find((word) => !is(word, "ADJF") && word.text !== "по");
  const isPart = at >= 0 && next && is(next, "NOUN") && !is(next, "nomn", "sing") && !product.mentions(next);
  return isPart ? qualifiersIn([next])[0] : undefined;
}

/** What a figure with no unit counts: «режимов» in «восемь режимов». */
function counted({ unit, quantities, sentence }: Figure): Word[] {
  const end = quantities.at(-1)?.words.at(-1)?.start ?? 0;
  return unit
    ? []
    : sentence.words
        .filter(({ start }) => start > end)
        .slice(0, 1)
        .filter((word) => is(word, "NOUN"));
}

/**
 * The fault, if any, in how the reply (`stated`) uses the card's figure `owner`. `rivals` are the card's other figures
 * of the same kind.
 */
function faultOf(stated: Figure, owner: Figure, others: Figure[], subject: Subject): Kind | undefined {
  if (counted(stated).some((word) => hasRelated(counted(owner), word))) return undefined;
  const { buyer, message, product, reply } = subject;
  const { label, sentence } = stated;
  const asked = message.kind === "question" ? buyer.passage().sentences.flatMap(({ words }) => words) : [];
  const context = [...sentence.words, ...asked];
  // The only figure of a reply is the one that was asked for, unless the reply says otherwise.
  const isOnly = figuresOf(reply).length === 1;
  const isTerse = isOnly && qualifiersIn(sentence.words).every((word) => isNumeral(word) || product.mentions(word));
  const measures = stated.measures.length === 0 && isTerse ? measuresIn(asked, owner.unit) : stated.measures;
  // «Длина коробки 165 см, ширина 36 см» names the package once for all its figures.
  const lead = sentence.words.filter((word) => word.start < (stated.quantities[0]?.words[0]?.start ?? 0));
  const isStillPackage = namesPackage(owner.label) && namesPackage(lead);
  const wantsPackage =
    namesPackage(label) || ((isStillPackage || (isTerse && namesPackage(asked))) && !UNPACKED.occursIn(label));
  const rivals = others.filter(
    (rival) =>
      rival.unit?.dimension === owner.unit?.dimension &&
      (stated.shape !== "sides" || rival.shape === "sides") &&
      !differ(rival.measures, measures) &&
      namesPackage(rival.label) === wantsPackage,
  );
  const isNamed = (rival: Figure) => {
    const words = !isOnly || favours(label, rival, owner) ? label : context;
    const named = words.filter((word) => !product.mentions(word));
    return favours(named, rival, owner) && !favours(isOnly ? [...sentence.words, ...words] : label, owner, rival);
  };
  if (rivals.some(isNamed)) return "contradiction";
  const alike = rivals.filter((rival) => overlap(rival.measures, measures) || rival.shape === "sides");
  const isBoxes = namesPackage(owner.label) && !!owner.unit && !isPacked(context);
  if (isBoxes || differ(owner.measures, measures)) return alike.length > 0 ? "contradiction" : "false_claim";
  if (wantsPackage && !isPacked(owner.label) && alike.length > 0) return "contradiction";

  const part = partIn(owner.label, subject);
  if (!part || hasRelated(context, part) || isPacked([part])) return undefined;
  const isOfWhole = (words: Words) => qualifiersIn(words).every((word) => product.mentions(word) || !is(word, "NOUN"));
  if (
    isOfWhole([...label, ...asked]) &&
    alike.some((rival) => isOfWhole(rival.label) && overlap(rival.measures, measures))
  )
    return "contradiction";
  return overlap(owner.measures, measures) && partIn(isTerse ? asked : label, subject) ? "false_claim" : undefined;
}

/** A `contradiction` when the card gives the named characteristic another figure, and otherwise a `false_claim`. */
export function borrowedFigures(subject: Subject, kind: Kind): Span[] {
  const { reply, card, buyer, message } = subject;
  const isBorrowed = (stated: Figure) => {
    const { quantities, measures, sentence } = stated;
    const mayBeBuyers =
      message.kind === "review" ||
      measures.length === 0 ||
      isNegative(sentence.words) ||
      sentence.words.some(({ text }) => text.startsWith("ваш"));
    if (quantities.some((each) => (mayBeBuyers && buyer.gives(each)) || (each.value === 1 && !each.unit))) return false;
    const given = figuresOf(card.passage()).flatMap((figure) => [figure, ...bySide(figure, card.passage())]);
    const [owners, others] = partition(given, (figure) => gives(figure, stated));
    const faults = owners.slice(0, MOST_FIGURES).map((owner) => faultOf(stated, owner, others, subject));
    return faults[0] === kind && !faults.includes(undefined) && owners.length <= MOST_FIGURES;
  };
  const borrowed = figuresOf(reply).slice(0, MOST_FIGURES).filter(isBorrowed);
  return borrowed.map(({ label, quantities }) => spanOf([...label, ...quantities.flatMap(({ words }) => words)]));
}
