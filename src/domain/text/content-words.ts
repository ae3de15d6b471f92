import { fold } from "./fold.ts";
import { readingsOf } from "./morphology.ts";

const GRAMMAR = ["PREP", "CONJ", "PRCL", "INTJ", "NPRO", "Apro", "Ques", "PRED"];
/** What any question may hold, whatever it is about. */
const FILLER = new Set(
  `здравствуйте здравствовать добрый день вечер привет подсказать сказать уточнить пожалуйста спасибо вопрос
   быть мочь можно хотеть знать иметься товар данный сколько сделать`.split(/\s+/),
);
/** Short enough to join «сталь» and «стальной», long enough to part «стирка» and «стиль». */
const ROOT_LENGTH = 5;

/** The roots of the words that say what a text is about. */
export function contentWords(text: string): Set<string> {
  const roots = new Set<string>();
  for (const word of fold(text).text.match(/\p{L}{2,}/gu) ?? []) {
    const [reading] = readingsOf(word);
    const lemma = reading?.known ? reading.lemma : word;
    if (FILLER.has(lemma) || GRAMMAR.some((tag) => reading?.tags.has(tag))) continue;
    roots.add(lemma.slice(0, ROOT_LENGTH));
  }
  return roots;
}

export function countShared<Item>(one: ReadonlySet<Item>, other: ReadonlySet<Item>): number {
  let shared = 0;
  for (const item of one) if (other.has(item)) shared++;
  return shared;
}
