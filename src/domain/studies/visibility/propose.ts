import { grouped } from "../../grouped.ts";
import { type Answer, type Brand, type Role, recommends, type Span, type Unit } from "../terms.ts";
import { LIST_OF } from "./cues.ts";
import { type ListReading, listReader, subjectOf } from "./lists.ts";
import { readMentions, spanOf } from "./mentions.ts";
import type { Line, List } from "./outline.ts";
import { groupsOf, type Stance, warnsOfSubject } from "./prose.ts";
import { keyOf } from "./tokens.ts";

type Verdict = Stance | "listed";
type Places = Map<string, number>;

const IN_LIST: Partial<Record<ListReading["purpose"], Verdict>> = {
  advice: "listed",
  warnings: "warned",
  unclear: "unclear",
};
const FOOTNOTE = /^\s*\[\^?\d+\]|^(?:источники?|sources?):/i;

/** An answer that both advises a brand and warns against it is left to a person. */
function roleOf(verdicts: Set<Verdict>): Role {
  const favoured = verdicts.has("advised") || verdicts.has("listed");
  if (verdicts.has("warned")) return favoured ? "uncertain" : "negative_or_discouraged";
  if (favoured) return verdicts.has("advised") ? "explicit_recommendation" : "included_in_recommended_list";
  if (verdicts.has("unclear")) return "uncertain";
  return verdicts.has("faulted") ? "negative_or_discouraged" : "neutral_mention";
}

/** Several numbered lists prove an order only if they agree, or if just one is called a ranking. */
function agreedPlaces(rankings: { places: Places; declared: boolean }[]): Places {
  const all: Places = new Map();
  const holders = new Map<number, string>();
  const agree = rankings.every(({ places }) =>
    [...places].every(([brand, rank]) => {
      const fits = (all.get(brand) ?? rank) === rank && (holders.get(rank) ?? brand) === brand;
      all.set(brand, rank);
      holders.set(rank, brand);
      return fits;
    }),
  );
  if (agree) return all;
  const [only, ...others] = rankings.filter(({ declared }) => declared);
  return only && others.length === 0 ? only.places : new Map();
}

/** Prose under a heading such as «Чего избегать». */
const isUnderWarning = ({ kind, parent }: Line) =>
  kind === "prose" && parent?.kind === "heading" && LIST_OF.warnings.test(keyOf(parent.text.slice(0, 200)));

/** What the rules make of one answer: every span, and one unit for each brand that a span could name. */
export function propose(answer: Answer, brands: Brand[]): { spans: Span[]; units: Unit[] } {
  const { lines, mentions } = readMentions(answer.text, brands);
  const groups = new Map([...grouped(mentions, ({ line }) => line)].map(([line, found]) => [line, groupsOf(found)]));
  const readList = listReader(groups);
  const verdicts = new Map<string, Set<Verdict>>();
  const rankings = new Map<List, { places: Places; declared: boolean }>();
  const warnedBelow = new Set(
    lines
      .filter((line) => line.parent?.list && !groups.has(line) && warnsOfSubject(line.text))
      .map(({ parent }) => parent),
  );

  for (const [line, found] of groups) {
    const reading = line.list && readList(line.list);
    const subject = reading && subjectOf(line, found);
    const quoted = line.kind === "code" || FOOTNOTE.test(line.text);
    for (const group of found) {
      let verdict: Verdict = quoted ? "named" : group.stance;
      if (reading && group === subject?.group && verdict !== "warned") {
        const warned = warnedBelow.has(line) || warnsOfSubject(line.text.slice(group.end, found[1]?.start));
        verdict = warned ? "warned" : (IN_LIST[reading.purpose] ?? verdict);
      } else if (group === found[0] && ["named", "faulted"].includes(verdict) && isUnderWarning(line))
        verdict = "warned";
      else if (verdict === "advised" && reading?.purpose === "facts" && line.number !== null) verdict = "unclear";
      for (const { brand } of group.mentions) {
        if (brand === null) continue;
        verdicts.set(brand, (verdicts.get(brand) ?? new Set()).add(verdict));
        if (verdict !== "listed" || !subject?.alone || !reading?.ranked || !line.list || line.number === null) continue;
        const ranking = rankings.get(line.list) ?? { places: new Map(), declared: reading.declared };
        ranking.places.set(brand, Math.min(line.number, ranking.places.get(brand) ?? line.number));
        rankings.set(line.list, ranking);
      }
    }
  }

  const places = agreedPlaces([...rankings.values()]);
  const { system, query, repetition } = answer;
  const named = new Set(mentions.flatMap(({ brand, candidates }) => brand ?? candidates));
  const units = [...named].map((brand): Unit => {
    const role = roleOf(verdicts.get(brand) ?? new Set(["unclear"]));
    return { system, query, repetition, brand, role, rank: recommends(role) ? (places.get(brand) ?? null) : null };
  });
  return { spans: mentions.map((mention) => spanOf(mention, answer.text)), units };
}
