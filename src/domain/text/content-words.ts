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

/** Undefined for a word that says nothing of what its text is about. */
export function contentLemma(word: string): string | undefined {
  const [reading] = readingsOf(word);
  const lemma = reading?.known ? reading.lemma : word;
  return FILLER.has(lemma) || GRAMMAR.some((tag) => reading?.tags.has(tag)) ? undefined : lemma;
}

/** The roots of the words that say what a text is about. */
export function contentWords(text: string): Set<string> {
  const words = fold(text).text.match(/\p{L}{2,}/gu) ?? [];
  return new Set(words.flatMap((word) => contentLemma(word)?.slice(0, ROOT_LENGTH) ?? []));
}

export function countShared<Item>(one: ReadonlySet<Item>, other: ReadonlySet<Item>): number {
  let shared = 0;
  for (const item of one) if (other.has(item)) shared++;
  return shared;
}
