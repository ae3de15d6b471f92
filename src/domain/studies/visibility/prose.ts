import {
  ADVICE_AFTER,
  ADVICE_BEFORE,
  anyWords,
  COMPARISON_CUE,
  CONDITION,
  cue,
  DOUBLE_DENIAL,
  FAULT,
  HEARSAY,
  NEGATION,
  REFUSED,
  WARNING,
} from "./cues.ts";
import type { Mention } from "./mentions.ts";
import { keyOf } from "./tokens.ts";

/** What a sentence does with a name. A fault, unlike a warning, may be a caveat to a recommendation. */
export type Stance = "advised" | "warned" | "faulted" | "unclear" | "yardstick" | "named";

/** Names that a sentence lists together, with its words up to the names before and after. */
export interface Group {
  mentions: Mention[];
  start: number;
  end: number;
  stance: Stance;
}

/** How many characters on each side can bear on a name. It keeps the time linear. */
const REACH = 160;
const MOST_WORDS_BETWEEN = 5;

const MODEL = String.raw`(?: [\p{Lu}\d][\p{L}\d+-]{0,20}){0,3}`;
const AND = String.raw`(?:, | ?[/&] ?|,? \(?(?:и|или|либо|ни|а также|and|or|nor) )`;
const STRANGERS = String.raw`(?:\p{Lu}[\p{L}\d-]{0,20}${MODEL}${AND}){0,4}`;
const TOGETHER = new RegExp(String.raw`^[»"”]?${MODEL}(?: \([^()]{0,30}\))?${AND}${STRANGERS}[«"“]?$`, "u");
const STRANGERS_BEFORE = new RegExp(`(?<= )${STRANGERS}$`, "u");

const ASIDE = new RegExp(
  `,? ${anyWords("например, пожалуй, конечно, скорее всего, в первую очередь, for example, for instance, however")},?|,(?= (?:как|так(?:ие|их) как|such as|like) )|\\[\\^?\\d+\\]`,
  "gu",
);
const BREAK = new RegExp(
  `[.!?](?= |$)|[;|]|,(?= )| ${anyWords("но, а, однако, зато, but, while, whereas, because, although")}`,
  "u",
);
/** «Рекомендую проверить гарантию Acme» advises the check. */
const OTHER_DEED = cue(`
  (?!(?:брать|взять|купить|покупать|выбрать|выбирать|рассмотреть|попробовать|обратить|начать|смотреть|посмотреть|стать|быть|кровать) )~[аеиоуыя]ть
  (?!buying|getting|choosing|going|trying|considering|starting|looking|something)[a-z]{3}~ing, что, that`);
const ABOUT_THE_ITEM =
  /^(?: (?:его|ее|их|брать|покупать|к покупке|it|them|this(?: one| brand| model)?|buying|этот бренд|эту модель))* ?$/u;

const wordsIn = (text: string) => text.match(/[\p{L}\d']+/gu) ?? [];
const plain = (text: string) => keyOf(text).replace(ASIDE, "").replace(DOUBLE_DENIAL, " recommend ");
const isDenied = (lead: string) => NEGATION.test(wordsIn(lead).slice(-4).join(" "));

interface Cue {
  warns: boolean;
  lead: string;
  words: string;
  rest: string;
}

/** In order. «не стоит брать» is one cue, and so is «советую избегать». */
function cuesIn(clause: string, advice: RegExp): Cue[] {
  const found = [WARNING, advice]
    .flatMap((pattern) =>
      Array.from(clause.matchAll(pattern), ({ 0: words, index }) => ({
        warns: pattern === WARNING,
        lead: clause.slice(0, index),
        words,
        rest: clause.slice(index + words.length),
      })),
    )
    .sort((a, b) => a.lead.length - b.lead.length);
  return found.filter(
    (one) =>
      one.warns ||
      !found.some(
        ({ warns, lead }) =>
          warns && lead.length >= one.lead.length && lead.length <= one.lead.length + one.words.length + 1,
      ),
  );
}

function stanceOf({ warns, lead, words }: Cue): Stance {
  if (warns) return isDenied(lead) ? "named" : "warned";
  if (HEARSAY.test(wordsIn(lead).slice(-3).join(" "))) return "unclear";
  if (!isDenied(lead) && !NEGATION.test(words)) return "advised";
  return /подойд/.test(words) ? "faulted" : "warned";
}

const isClose = (between: string) => wordsIn(between).length <= MOST_WORDS_BETWEEN && !OTHER_DEED.test(`${between} `);

function judge(before: string, after: string, follows: boolean, precedes: boolean): Stance {
  const leads = plain(before.replace(STRANGERS_BEFORE, "")).split(BREAK);
  const tails = plain(after).split(BREAK);
  const lead = leads.at(-1) ?? "";
  const tail = tails[0] ?? "";
  if (/^[^.!?]*\?/.test(after) && tails.length <= 2) return "named";
  if (REFUSED.test(lead) && wordsIn(lead).length <= 2) return "warned";

  const last = cuesIn(lead, ADVICE_BEFORE).at(-1);
  if (COMPARISON_CUE.test(lead) && last?.rest.trim() !== "") return "yardstick";
  // Between two names, a cue is about the second unless a conjunction parts it from that one.
  const mine =
    precedes && tails.length === 1 ? (/^.* (?:и|and) |^.*(?= (?:чем|than|over) )/u.exec(tail)?.[0] ?? "") : tail;
  const [first] = cuesIn(mine, ADVICE_AFTER);
  const stances = new Set<Stance>();
  const shared = follows && leads.length === 1 && /(?<!\p{L})(?:и|and)(?!\p{L})/u.test(last?.rest ?? "");
  if (last && isClose(last.rest) && !shared) stances.add(stanceOf(last));
  if (first && isClose(first.lead) && !/(?<!\p{L})(?:если|if)(?!\p{L})/u.test(lead)) {
    const stance = stanceOf(first);
    // «Acme helps avoid tangles» warns of tangles.
    const ofOther = first.warns && !ABOUT_THE_ITEM.test(first.rest) && !/^(?:не|not) /.test(first.words);
    if (!ofOther) stances.add(stance === "warned" && CONDITION.test(first.rest) ? "faulted" : stance);
  }
  stances.delete("named");
  if (stances.has("advised")) stances.delete("faulted");
  if (stances.size > 0) return stances.size > 1 ? "unclear" : ([...stances][0] ?? "unclear");
  const said = `${follows && leads.length === 1 ? "" : lead} ${mine}`;
  return FAULT.test(said) && !NEGATION.test(said) ? "faulted" : "named";
}

/** The mentions of one line, gathered into groups and judged by the clause that each stands in. */
export function groupsOf(mentions: Mention[]): Group[] {
  const groups: Group[] = [];
  const text = mentions[0]?.line.text ?? "";
  for (const mention of mentions) {
    const last = groups.at(-1);
    if (last && mention.start - last.end < REACH && TOGETHER.test(text.slice(last.end, mention.start))) {
      last.mentions.push(mention);
      last.end = mention.end;
    } else groups.push({ mentions: [mention], start: mention.start, end: mention.end, stance: "named" });
  }
  for (const [index, group] of groups.entries()) {
    const [previous, next] = [groups[index - 1], groups[index + 1]];
    const before = text.slice(Math.max(previous?.end ?? mentions[0]?.line.from ?? 0, group.start - REACH), group.start);
    const after = text.slice(group.end, Math.min(next?.start ?? text.length, group.end + REACH));
    group.stance = judge(before, after, previous !== undefined, next !== undefined);
  }
  return groups;
}

/** Whether words that name no brand warn against the thing that they describe: «Шумный, не рекомендую». */
export function warnsOfSubject(text: string): boolean {
  return plain(text.slice(0, 4 * REACH))
    .split(BREAK)
    .some((clause, index, all) => {
      const last = cuesIn(clause, ADVICE_BEFORE).at(-1);
      const conditional = CONDITION.test(
        `${clause} ${wordsIn(all[index + 1] ?? "")[0]} ${wordsIn(all[index - 1] ?? "")[0]}`,
      );
      return (
        last !== undefined &&
        stanceOf(last) === "warned" &&
        ABOUT_THE_ITEM.test(last.rest.replace(/\)/g, "")) &&
        !conditional
      );
    });
}
