import { sumBy, uniq } from "es-toolkit";
import { grouped } from "../../grouped.ts";
import type { Brand, Citation, Share } from "../terms.ts";
import { type Decided, names } from "./decided.ts";
import { readMentions, spanOf } from "./mentions.ts";
import { hostOf, ownership, registrable, type SiteType, typeOf } from "./sites.ts";
import type { Range } from "./tokens.ts";

interface Site {
  type: SiteType | "mixed";
  /** The brands that list this site among their domains, whatever its type. */
  owners: string[];
}

function positionOf({ start, end }: Citation): Range | null {
  return start !== null && end !== null && start >= 0 && start <= end && end > 0 ? { start, end } : null;
}

/** Finds the brands that are named in the lines that a citation touches. */
function neighbours(answer: Decided, brands: Brand[]): (citation: Citation) => string[] | "unknown" {
  const { text } = answer;
  const mentions = answer.citations.some(positionOf) ? readMentions(text, brands).mentions : [];
  const spans = mentions.map((mention) => spanOf(mention, text));
  return (citation) => {
    const position = positionOf(citation);
    if (!position || position.end > text.length) return "unknown";
    const last = position.end - 1;
    const from = text.lastIndexOf("\n", Math.min(position.start, last) - 1) + 1;
    const to = `${text}\n`.indexOf("\n", last);
    const near = spans.filter(({ start, end }) => end > from && start < to);
    return uniq(near.flatMap(({ brand, candidates }) => brand ?? candidates)).filter((brand) => names(answer, brand));
  };
}

function merged(sites: Site[]): Site {
  const [type = "other", ...others] = uniq(sites.map((site) => site.type));
  return { type: others.length > 0 ? "mixed" : type, owners: uniq(sites.flatMap(({ owners }) => owners)).sort() };
}

/** Each answer's citations, singly and as one pair for each domain. */
function sourcesOf(answers: Decided[], brands: Brand[]) {
  const ownersOf = ownership(brands);
  return answers.map((answer) => {
    const { system, query, repetition } = answer;
    const beside = neighbours(answer, brands);
    const singles = answer.citations.map((citation) => {
      const host = hostOf(citation.url);
      return {
        ...{ system, query, repetition, url: citation.url },
        /** Null when the URL is no web address. */
        domain: host && (registrable(host) ?? host),
        type: typeOf(host ?? ""),
        owners: ownersOf(host ?? ""),
        position: positionOf(citation),
        beside: beside(citation),
      };
    });
    const pairs = [...grouped(singles, ({ domain }) => domain)].flatMap(([domain, same]) =>
      domain ? [{ system, query, repetition, domain, citations: same.length, ...merged(same) }] : [],
    );
    return { answer, singles, pairs };
  });
}

type Sources = ReturnType<typeof sourcesOf>;

/** The share of citations of a brand's own domains, over (brand, answer that names it, cited domain) triples. */
function ownedShare(sources: Sources, brands: Brand[]): Share {
  const owned = sources.flatMap(({ answer, pairs }) =>
    brands.flatMap(({ name }) => (names(answer, name) ? pairs.map(({ owners }) => owners.includes(name)) : [])),
  );
  return { count: owned.filter(Boolean).length, of: owned.length };
}

/** The share of citations that stand beside the brand. Those with no position count as unknown, not as misses. */
function besideShare(sources: Sources, brand: string) {
  const all = sources.flatMap(({ answer, singles }) => (names(answer, brand) ? singles : []));
  const known = all.flatMap(({ beside }) => (beside === "unknown" ? [] : [beside]));
  const share = { count: known.filter((near) => near.includes(brand)).length, of: known.length };
  return {
    beside: share.of === 0 && all.length > 0 ? ("unknown" as const) : share,
    unknown: all.length - known.length,
  };
}

export function citationFigures(answers: Decided[], brands: Brand[]) {
  const sources = sourcesOf(answers, brands);
  const singles = sources.flatMap((source) => source.singles);
  const pairs = sources.flatMap((source) => source.pairs);
  const shareOf = ({ length }: unknown[]): Share => ({ count: length, of: pairs.length });
  const mostFirst = (a: { share: Share }, b: { share: Share }) => b.share.count - a.share.count;
  const domains = [...grouped(pairs, ({ domain }) => domain)].map(([domain, same]) => ({
    domain,
    ...merged(same),
    citations: sumBy(same, ({ citations }) => citations),
    share: shareOf(same),
  }));
  const ownedBy = (key: "system" | "query") => [...grouped(sources, ({ answer }) => answer[key])];

  return {
    citations: {
      total: singles.length,
      placed: singles.filter(({ position }) => position).length,
      domains: domains.length,
      answer_domain_pairs: pairs.length,
    },
    sources: {
      by_domain: domains.sort(mostFirst),
      by_type: [...grouped(pairs, ({ type }) => type)]
        .map(([type, same]) => ({ type, share: shareOf(same) }))
        .sort(mostFirst),
      by_brand: brands.map((brand) => ({
        brand: brand.name,
        owned: ownedShare(sources, [brand]),
        ...besideShare(sources, brand.name),
      })),
      owned: ownedShare(sources, brands),
      owned_by_system: ownedBy("system").map(([system, some]) => ({ system, owned: ownedShare(some, brands) })),
      owned_by_query: ownedBy("query").map(([query, some]) => ({ query, owned: ownedShare(some, brands) })),
      singles,
      pairs,
    },
  };
}
