import { contentWords } from "../text/content-words.ts";

const plain = (name: string) =>
  name
    .normalize("NFKC")
    .toLowerCase()
    .replaceAll("ё", "е")
    .replace(/[«»"\s]+/g, " ")
    .trim();

/** Numbers and short words tell «Кружка 300 мл» from «Кружка 450 мл», so they must be there as written. */
const marksOf = (name: string): string[] =>
  plain(name).match(/(?<![\p{L}\d])(?:\p{L}{0,3}\d[\p{L}\d]*|[a-z]+)(?![\p{L}\d])/gu) ?? [];

/** The items that go by this very name or, if none does, those whose name has all its words in any form. */
export function named<Item>(
  items: readonly Item[],
  written: string,
  namesOf: (item: Item) => [name: string, ...ids: string[]],
): Item[] {
  const wanted = plain(written);
  const exact = items.filter((item) => namesOf(item).some((name) => plain(name) === wanted));
  const [words, marks] = [[...contentWords(written)], marksOf(written)];
  if (exact.length > 0 || words.length + marks.length === 0) return exact;
  return items.filter((item) => {
    const [name] = namesOf(item);
    const own = contentWords(name);
    return words.every((word) => own.has(word)) && marks.every((mark) => marksOf(name).includes(mark));
  });
}
