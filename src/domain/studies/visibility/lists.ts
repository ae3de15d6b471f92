import { memoize } from "es-toolkit";
import { readingsOf } from "../../text/morphology.ts";
import { ATTRIBUTE, CATEGORY, ENGLISH_STEP, LIST_OF, NO_ORDER, RANKING } from "./cues.ts";
import type { Line, List } from "./outline.ts";
import type { Group } from "./prose.ts";
import { keyOf } from "./tokens.ts";

/** `details` are the points under one offer. */
type Purpose = "advice" | "warnings" | "facts" | "details" | "unclear";

export interface ListReading {
  purpose: Purpose;
  /** The list's numbers are ranks. */
  ranked: boolean;
  /** It is called a ranking in so many words. */
  declared: boolean;
}

const KINDS = ["warnings", "facts", "advice", "description", "options"] as const;
const LONGEST_LABEL = 300;
const MOST_WORDS_BEFORE_NAME = 4;
const HEAD_END = /\s[—–-]\s|[:|(;]|[.!?]\s|,\s(?=\p{Ll})/u;
/** What may follow a name that stands alone: a model name at most, and no verb. */
const NAME_ALONE = /^(?: [\p{Lu}\d][\p{L}\d+-]*){0,3}[»"”]?(?:$|[.,;]| [—–(])/u;
const WITH_UNKNOWN_BRAND = /(?:\s(?:и|или|либо|and|or|vs\.?)\s|\s?\/\s?|,\s)[«"“]?\p{Lu}/u;

const wordsOf = (line: Line, end = line.from + LONGEST_LABEL) => line.text.slice(line.from, end);

function isStep(line: Line): boolean {
  const text = keyOf(wordsOf(line)).trimStart();
  // «Сравните» is also a future tense, so any reading will do.
  const commands = readingsOf(/^[а-я]*/.exec(text)?.[0] ?? "").some(
    ({ tags, known }, rank) =>
      known && (tags.has("impr") ? tags.has("plur") || rank === 0 : rank === 0 && tags.has("INFN")),
  );
  return commands || ENGLISH_STEP.test(text) || /^шаг \d/.test(text);
}

/** The names that an item is about, and whether they alone head it. */
export function subjectOf(line: Line, groups: Group[]): { group: Group; alone: boolean } | null {
  const [group] = groups;
  if (!group || group.stance === "yardstick" || group.start - line.from > LONGEST_LABEL) return null;
  const parts = wordsOf(line, group.start).split(HEAD_END);
  const lead = parts.pop() ?? "";
  const words = lead.match(/[\p{L}\d-]+/gu)?.length ?? 0;
  if (parts.length > 0) {
    // «Для дома: Acme» offers Acme, and «Гарантия: у Acme два года» doesn't.
    const bare = words === 0 && NAME_ALONE.test(line.text.slice(group.end, group.end + LONGEST_LABEL));
    const label = keyOf(parts.join(" "));
    const labelled = line.kind === "row" || CATEGORY.test(label) || (bare && !isStep(line) && !ATTRIBUTE.test(label));
    return labelled && parts.length <= 2 && words <= 1
      ? { group, alone: line.kind === "row" && line.number !== null && isAlone(line, group) }
      : null;
  }
  if (words > MOST_WORDS_BEFORE_NAME || (words > 0 && isStep(line))) return null;
  return { group, alone: isAlone(line, group, lead, groups[1]) };
}

function isAlone(line: Line, group: Group, lead = "", next?: Group): boolean {
  const [rest = ""] = line.text.slice(group.end, group.end + LONGEST_LABEL).split(HEAD_END);
  const [brand, ...others] = new Set(group.mentions.map((mention) => mention.brand));
  const rival = next && next.start < group.end + rest.length && next.stance !== "yardstick";
  if (others.length > 0 || (rival && next.mentions[0]?.brand !== brand)) return false;
  return !WITH_UNKNOWN_BRAND.test(`${lead}N`) && !WITH_UNKNOWN_BRAND.test(rest.split(/\s\p{Ll}{4}/u)[0] ?? "");
}

/** Reads what the lists of one answer are for. `groups` has the names in each line. */
export function listReader(groups: Map<Line, Group[]>): (list: List) => ListReading {
  const textOf = memoize((line: Line | null | undefined) => keyOf(line?.text ?? ""));
  // The last sentence says what follows: «Дешёвых избегайте. Вот хорошие:».
  const kindOf = memoize((line: Line | null | undefined) => {
    const closing =
      textOf(line)
        .trim()
        .split(/(?<=[.!?]) /)
        .at(-1) ?? "";
    const said = closing.replace(/(?:чтобы|помо[гж]\p{L}*) (?:\p{L}+ )?\p{L}+|, (?:so as )?to avoid|^to avoid/gu, "");
    return KINDS.find((kind) => LIST_OF[kind].test(said));
  });
  const deniesOrder = memoize((line: Line | null | undefined) => NO_ORDER.test(textOf(line)));
  const isOffer = memoize((line: Line) => line.kind !== "prose" && subjectOf(line, groups.get(line) ?? []) !== null);

  function purposeOf({ items, intro, header }: List, above: Line[]): Purpose {
    const [parent] = above;
    const numbered = items.every(({ number }) => number !== null);
    const own = kindOf(intro) ?? kindOf(parent);
    if (own === "warnings") return "warnings";
    if (parent?.list && isOffer(parent)) return "details";
    if (own === "facts" || items.filter(isStep).length * 2 > items.length) return "facts";
    if (kindOf(intro) === "advice") return "advice";
    const outer = above
      .flatMap((line) => [kindOf(line), kindOf(line.list?.intro)])
      .find((kind) => kind && kind !== "options");
    if (outer === "warnings") return "warnings";
    if (own === "description") return header && numbered && outer === "advice" ? "advice" : "facts";
    const sorted = [intro, parent].some((line) => line && CATEGORY.test(textOf(line)));
    if (parent?.list && !own && !sorted) return "details";
    if (outer === "advice" || numbered) return "advice";
    if (header) return "facts";
    return own || sorted || !(intro ?? parent) ? "advice" : "unclear";
  }

  return memoize((list: List) => {
    const above: Line[] = [];
    for (let line = list.items[0]?.parent; line; line = line.parent) above.push(line);
    const purpose = purposeOf(list, above);
    const around = [list.intro, list.outro, ...above, ...above.map((line) => line.list?.intro)];
    const numbers = new Set(list.items.map(({ number }) => number));
    const counted = numbers.size === list.items.length && numbers.has(1) && !numbers.has(null) && !numbers.has(0);
    return {
      purpose,
      ranked: purpose === "advice" && counted && !above[0]?.list && !around.some((line) => deniesOrder(line)),
      declared: RANKING.test(textOf(list.intro ?? above[0])),
    };
  });
}
