import { readAnswers, readBrands } from "../../app/studies/answer-files.ts";
import type { Share } from "../../domain/studies/terms.ts";
import {
  type BrandFigures,
  type VisibilityFigures,
  visibilityFigures,
} from "../../domain/studies/visibility/figures.ts";
import { propose } from "../../domain/studies/visibility/propose.ts";
import { print, printJson } from "../output.ts";

const DOMAINS_SHOWN = 10;

const share = ({ count, of }: Share) => `${count} of ${of}${of > 0 ? ` (${Math.round((100 * count) / of)}%)` : ""}`;

function standing({ recommended, first, top3, mean_rank: { sum, count }, uncertain }: BrandFigures): string {
  const rank = count > 0 ? `mean rank ${(sum / count).toFixed(2)} over ${count}` : "never ranked";
  const doubt = uncertain.count > 0 ? `, uncertain ${share(uncertain)}` : "";
  return `recommended ${share(recommended)}, first ${share(first)}, top three ${share(top3)}, ${rank}${doubt}`;
}

function brandLines({ by_brand, by_system, sources }: VisibilityFigures): string[] {
  return by_brand.flatMap((figures) => {
    const { brand } = figures;
    const systems = by_system.filter((row) => row.brand === brand);
    const cited = sources.by_brand.filter((row) => row.brand === brand && row.owned.of > 0);
    return [
      `${brand}: ${standing(figures)}`,
      ...(systems.length > 1 ? systems.map((row) => `  in ${row.system}: ${standing(row)}`) : []),
      ...cited.map(({ owned, beside, unknown }) => {
        const near =
          beside === "unknown" ? beside : `${share(beside)}${unknown > 0 ? `, ${unknown} more unknown` : ""}`;
        return `  own sources ${share(owned)}; citations beside its name: ${near}`;
      }),
    ];
  });
}

function report(figures: VisibilityFigures, empty: number): string[] {
  const { stability, citations, sources } = figures;
  const { jaccard, top3, pairs, cells } = stability;
  return [
    "Provisional: rules proposed these results, and no person has checked them.",
    `Answers: ${figures.answers}. Empty, and left out: ${empty}.`,
    "",
    ...brandLines(figures),
    "",
    jaccard === null || top3 === null
      ? "Stability: unknown, as no system answered a query twice."
      : `Stability: Jaccard ${jaccard.toFixed(2)}, top-three overlap ${top3.toFixed(2)} (pairs of repeats: ${pairs}, cells of system and query: ${cells}).`,
    `Citations: ${citations.total}, with a position: ${citations.placed}. Domains: ${citations.domains}. Answer-domain pairs: ${citations.answer_domain_pairs}.`,
    ...sources.by_domain.slice(0, DOMAINS_SHOWN).map((site) => {
      const owned = site.owners.length > 0 ? `, owned by ${site.owners.join(", ")}` : "";
      return `  ${site.domain}: ${share(site.share)}, type ${site.type}${owned}`;
    }),
    "",
    "Answers through an API are not the consumer apps' answers, and a citation is not a cause.",
    "--json adds each query, domain, proposal and span.",
  ];
}

export async function score(file: string, options: { brands: string; json?: boolean }): Promise<void> {
  const brands = await readBrands(options.brands);
  const { answers, empty } = await readAnswers(file);
  const proposals = answers.map((answer) => ({ answer, ...propose(answer, brands) }));
  const units = proposals.flatMap((proposal) => proposal.units);
  const figures = visibilityFigures(answers, units, brands);
  if (!options.json) return print(...report(figures, empty));
  const spans = proposals.flatMap(({ answer: { system, query, repetition }, spans }) =>
    spans.map((span) => ({ system, query, repetition, ...span })),
  );
  printJson({ provisional: true, empty_answers: empty, ...figures, units, spans });
}
