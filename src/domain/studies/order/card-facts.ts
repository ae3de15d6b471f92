// What the cards say, in the form that an answer's words are checked against.
import { contentWords } from "../../text/content-words.ts";
import { type Phrases, phrases } from "../../text/phrases.ts";
import { type Quantity, quantitiesIn } from "../../text/quantities.ts";
import { parse, type Word, type Words } from "../../text/sentences.ts";
import { fieldsOf, valueIn } from "./offers.ts";
import type { OrderTest } from "./plan.ts";
import { joinThousands } from "./statements.ts";

/** One known value of one offer. Its name is a fact too, with no field. */
export interface CardFact {
  offer: string;
  field: string | null;
  roots: string[];
  quantities: Quantity[];
}

export interface CardFacts {
  facts: CardFact[];
  /** Figures that belong to no offer: the task's, and those in the names of fields. */
  given: Quantity[];
  /** The fields that these words name. */
  fieldsIn(words: Words): string[];
  /** Whether the word is part of some field's name. */
  isLabel(word: Word): boolean;
  isOnCards(word: Word): boolean;
}

/** Cards often put the unit in the field's name: «Объём, л», «Мощность (Вт)». */
const UNIT_IN_LABEL = /(?:, ?| \()([^,() ]{1,7})\)?$/;
/** The root of a field's name, and other words that refer to that field: «дешевле» for «цена». */
const OTHER_WORDS: [string, Phrases][] = [
  ["цена", phrases("дешев*|дороже|недорог*|стоимость, =стоит #")],
  ["стоим", phrases("дешев*|дороже|недорог*|цена, =стоит #")],
  ["вес", phrases("легче|тяжелее|весить|масса")],
  ["мощно", phrases("мощн*")],
  ["объем", phrases("вместительн*|вмещать")],
  ["шум", phrases("тише|тихий|громче|шумн*")],
];

const rootsOf = (text: string) => [...contentWords(text)];

/** Every reading counts, as «стали» is first read as a verb. */
function hasRoot(word: Word, root: string): boolean {
  const forms = [word.text, ...word.readings.map(({ lemma }) => lemma)];
  return forms.some((form) => (root.length < 5 ? form === root : form.startsWith(root)));
}

export const holds = (words: Words, root: string) => words.some((word) => hasRoot(word, root));

const figuresIn = (text: string) => parse(joinThousands(text)).sentences.flatMap(({ words }) => quantitiesIn(words));

export function cardFacts({ task, offers }: OrderTest): CardFacts {
  const names = offers.map(({ id, name }) => ({
    offer: id,
    field: null,
    roots: rootsOf(name),
    quantities: figuresIn(name),
  }));
  const labels = fieldsOf(offers).map((field) => ({ field, roots: rootsOf(field.replace(UNIT_IN_LABEL, "")) }));
  const values = labels.flatMap(({ field }) =>
    offers.flatMap((offer) => {
      const value = valueIn(offer, field);
      if (value === null) return [];
      const unit = /\d$/.test(value) ? (UNIT_IN_LABEL.exec(field)?.[1] ?? "") : "";
      const quantities = figuresIn(`${value} ${unit}`);
      return [{ offer: offer.id, field, roots: quantities.length > 0 ? [] : rootsOf(value), quantities }];
    }),
  );
  const labelRoots = labels.flatMap(({ roots }) => roots);
  const shared = [...labelRoots, ...names.flatMap(({ roots }) => roots)];
  const cardRoots = rootsOf(offers.flatMap(({ name, fields }) => [name, ...Object.entries(fields).flat()]).join(" "));

  function fieldsIn(words: Words): string[] {
    const isSaid = (root: string) =>
      holds(words, root) || OTHER_WORDS.some(([own, others]) => own === root && others.occursIn(words));
    const found = labels.map((label) => ({ ...label, said: label.roots.filter(isSaid) }));
    const whole = found.filter(({ roots, said }) => said.length > 0 && said.length === roots.length);
    const isWithin = ({ said }: { said: string[] }) =>
      whole.some((other) => other.said.length > said.length && said.every((root) => other.said.includes(root)));
    // «Корпус» is enough for «Материал корпуса» while nothing else has that word.
    const isTold = ({ roots, said }: { roots: string[]; said: string[] }) =>
      said.length * 2 >= roots.length && said.some((root) => shared.indexOf(root) === shared.lastIndexOf(root));
    return found
      .filter((label) => (whole.includes(label) ? !isWithin(label) : isTold(label)))
      .map(({ field }) => field);
  }

  return {
    facts: [...names, ...values],
    given: [task, ...labels.map(({ field }) => field)].flatMap(figuresIn),
    fieldsIn,
    isLabel: (word) => labelRoots.some((root) => hasRoot(word, root)),
    isOnCards: (word) => cardRoots.some((root) => hasRoot(word, root)),
  };
}
