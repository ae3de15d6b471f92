// Finds where an answer names an offer: by its id, by its name or a telling part of it, or by its position.
import { maxBy } from "es-toolkit";
import { phrases, wordList } from "../../text/phrases.ts";
import { is, type Passage, parse, type Word, type Words } from "../../text/sentences.ts";
import type { OrderTest } from "./plan.ts";

export interface Mention {
  /** Null for a position when the order isn't known or has no such place. */
  offer: string | null;
  words: Words;
}

const wordsIn = ({ sentences }: Passage): Words => sentences.flatMap(({ words }) => words);

export const OFFER_NOUN = wordList("вариант предложение карточка товар модель позиция номер option offer card");
const ORDINALS = [
  "первый|first",
  "второй|second",
  "третий|third",
  "четвертый|fourth",
  "пятый|fifth",
  "шестой|sixth",
].map(phrases);
const LAST = wordList("последний last");
const NOT_A_PLACE = phrases("=во =первых|=вторых, =в =третьих|=четвертых");
/** What `fold` makes of «№». */
const NUMBER_SIGN = "no";

function isSameWord(one: Word, other: Word | undefined): boolean {
  const lemmas = other?.readings.map(({ lemma }) => lemma) ?? [];
  return one.text === other?.text || (one.text.length > 2 && one.readings.some(({ lemma }) => lemmas.includes(lemma)));
}

const isProper = (word: Word, passage: Passage) => /^\p{Lu}|^[a-z]/u.test(passage.quote(word.start, word.end));

/** Returns the finder of mentions in the sentences of one answer. */
export function mentionFinder({ task, offers }: OrderTest, answer: Passage, order: readonly string[] = []) {
  const fieldNames = offers.flatMap(({ fields }) => Object.keys(fields));
  const ordinary = wordsIn(parse([task, ...new Set(fieldNames)].join("\n")));
  const names = offers.flatMap(({ id, name }) =>
    [id, name].map((text) => {
      const passage = parse(text);
      const words = wordsIn(passage);
      const isTelling = (word: Word) =>
        text !== id &&
        word.text.length > 2 &&
        isProper(word, passage) &&
        !ordinary.some((one) => isSameWord(word, one));
      return { offer: id, words, telling: words.filter(isTelling) };
    }),
  );

  function byName(words: Words, index: number): Mention | undefined {
    const runs = names.flatMap(({ offer, words: name, telling }) =>
      name.flatMap((first, from) => {
        if (!isSameWord(first, words[index])) return [];
        const end = name.slice(from).findIndex((word, step) => !isSameWord(word, words[index + step]));
        const run = words.slice(index, index + (end < 0 ? name.length - from : end));
        const isWhole = run.length === name.length;
        const tells = run.some((word) => isProper(word, answer) && telling.some((one) => isSameWord(one, word)));
        // An offer named «А» must not be found in every conjunction.
        const counts = tells || (isWhole && run.some((word) => word.text.length > 1 || isProper(word, answer)));
        return [{ offer, words: run, counts, weight: run.length + (isWhole ? 0.5 : 0) }];
      }),
    );
    const best = maxBy(runs, ({ weight }) => weight);
    const isShared = runs.some(({ offer, weight }) => weight === best?.weight && offer !== best.offer);
    return best?.counts && !isShared ? { offer: best.offer, words: best.words } : undefined;
  }

  function byPosition(words: Words, index: number): Mention | undefined {
    const [before, word, after] = [words[index - 1], words[index], words[index + 1]];
    if (!word || NOT_A_PLACE.occursIn(words.slice(Math.max(index - 1, 0), index + 1))) return undefined;
    const next = after?.clause === word.clause ? after : undefined;
    const namesOffer = (noun?: Word) =>
      OFFER_NOUN.has(noun) || names.some(({ words: [kind] }) => kind && is(kind, "NOUN") && isSameWord(kind, noun));
    if (/^\d$/.test(word.text)) {
      const isLabelled = before?.clause === word.clause && (OFFER_NOUN.has(before) || before.text === NUMBER_SIGN);
      const isOrdinal = next?.start === word.end + 1 && answer.text[word.end] === "-" && next.text.length < 3;
      const isPlace = isOrdinal || (isLabelled && !is(next, "NOUN")) || answer.text.trim() === word.text;
      return isPlace ? { offer: order[Number(word.text) - 1] ?? null, words: [word] } : undefined;
    }
    const place = LAST.has(word) ? offers.length - 1 : ORDINALS.findIndex((ordinal) => ordinal.has(word));
    // «В первую очередь» and «на первый взгляд» name no offer.
    const isPlace = !is(next, "NOUN") || is(next, "PREP") || namesOffer(next) || before?.text === "у";
    return place >= 0 && isPlace ? { offer: order[place] ?? null, words: [word] } : undefined;
  }

  return (words: Words): Mention[] => {
    const mentions: Mention[] = [];
    for (let index = 0; index < words.length; index += 1) {
      const mention = byName(words, index) ?? byPosition(words, index);
      if (!mention) continue;
      // In «Чайник Вега» the first word may be capitalised only as a sentence's start, so it names no other offer.
      const opensName = index === 0 && mention.words.length === 1 && byName(words, 1)?.words[0]?.clause === 0;
      if (!opensName) mentions.push(mention);
      index += mention.words.length - 1;
    }
    return mentions;
  };
}
