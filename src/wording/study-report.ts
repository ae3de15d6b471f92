import type { Results } from "../app/studies/results.ts";
import type { Chart } from "../documents/chart.ts";
import type { Block, Document } from "../documents/document.ts";
import { fieldsOf, valueIn } from "../domain/studies/order/offers.ts";
import type { RunStatus } from "../domain/studies/runs.ts";
import { ORDER_OUTCOMES, type Share } from "../domain/studies/terms.ts";
import type { BrandFigures } from "../domain/studies/visibility/figures.ts";
import { dayText } from "./figures.ts";
import type { Messages } from "./messages.ts";
import { ifSimulated } from "./models.ts";
import { decimal, whole } from "./numbers.ts";
import { offerName, pText, queryText, shareText, standingLines, suspicionLines, traceLines } from "./studies.ts";

type Of<Kind> = Extract<Results, { kind: Kind }>;

const CHARTED = { brands: 8, series: 6 };
const MOST_DOMAINS = 50;
const format = (fraction: number) => `${Math.round(100 * fraction)}%`;
const fractionOf = (share?: Share) => (share?.of ? share.count / share.of : null);

/** The first is the one for the chat. */
export function chartsOf(t: Messages, results: Results): Chart[] {
  const { report: words } = t.studies;
  const titled = (title: string) => (results.simulated ? `${ifSimulated(t, true).trim()} ${title}` : title);
  if (results.kind === "order") {
    const series = results.systems
      .slice(0, CHARTED.series)
      .map(({ system: name, byPosition }) => ({ name, values: byPosition.map(fractionOf) }));
    return [
      {
        kind: "bars",
        title: titled(words.positionChart),
        labels: results.protocol.offers.map((_, at) => `${at + 1}`),
        series,
        format,
      },
    ];
  }
  const { figures, protocol, trend } = results;
  const own = (brand: string) => +(protocol.brands.find(({ name }) => name === brand)?.own === true);
  const leading = figures.by_brand
    .toSorted((a, b) => own(b.brand) - own(a.brand) || b.recommended.count - a.recommended.count)
    .slice(0, CHARTED.brands);
  const labels = leading.map(({ brand }) => brand);
  const bySystem = protocol.systems.slice(0, CHARTED.series).map(({ name }) => ({
    name,
    values: labels.map((brand) =>
      fractionOf(figures.by_system.find((row) => row.system === name && row.brand === brand)?.recommended),
    ),
  }));
  const overTime = labels.slice(0, CHARTED.series).map((name) => ({
    name,
    values: trend.map(({ shares }) => fractionOf(shares.find(({ brand }) => brand === name)?.recommended)),
  }));
  const charts: (Chart | false)[] = [
    {
      kind: "bars",
      title: titled(words.chart),
      labels,
      series: [{ name: words.all, values: leading.map(({ recommended }) => fractionOf(recommended)) }],
      format,
    },
    bySystem.length > 1 && { kind: "bars", title: titled(words.bySystem), labels, series: bySystem, format },
    trend.length > 0 && {
      kind: "lines",
      title: titled(words.trend),
      labels: trend.map(({ at }) => dayText(at.toISOString().slice(5, 10))),
      series: overTime,
      format,
    },
  ];
  return charts.flatMap((chart) => chart || []);
}

function visibilityBlocks(t: Messages, results: Of<"visibility">): Block[] {
  const { report: words } = t.studies;
  const { columns } = words;
  const { figures, protocol, trend } = results;
  const { citations, sources } = figures;
  const head = [columns.recommended, columns.first, columns.top3, columns.meanRank, columns.uncertain];
  const cells = ({ recommended, first, top3, mean_rank: { sum, count }, uncertain }: BrandFigures) => [
    ...[recommended, first, top3].map((one) => shareText(t, one)),
    count > 0 ? `${decimal(t, sum / count, 2)} (${sum}/${count})` : "–",
    shareText(t, uncertain),
  ];
  const figure = (value: number | null) => (value === null ? "–" : decimal(t, value, 2));
  const trendRows = trend.map(({ id, at, provisional, shares }) => [
    `№${id} ${dayText(at.toISOString().slice(0, 10))}${provisional ? " ⚠️" : ""}`,
    ...shares.map(({ recommended }) => shareText(t, recommended)),
  ]);
  return [
    { heading: words.recommendations },
    { charts: chartsOf(t, results) },
    { head: [columns.brand, ...head], rows: figures.by_brand.map((row) => [row.brand, ...cells(row)]) },
    ...(trend.length > 0
      ? [{ heading: words.trend }, { head: ["", ...protocol.brands.map(({ name }) => name)], rows: trendRows }]
      : []),
    { heading: words.bySystem },
    {
      head: [columns.brand, columns.system, ...head],
      rows: figures.by_system.map((row) => [row.brand, row.system, ...cells(row)]),
    },
    { heading: words.byQuery },
    { list: protocol.queries.map(({ id, text }) => `${id}: ${text}`) },
    {
      head: [columns.brand, columns.query, ...head],
      rows: figures.by_query.map((row) => [row.brand, row.query, ...cells(row)]),
    },
    { heading: words.stability },
    { text: words.stabilityNote },
    {
      head: [columns.system, columns.jaccard, columns.overlap, columns.pairs, columns.cells],
      rows: [{ system: words.all, ...figures.stability }, ...figures.stability_by_system].map(
        ({ system, jaccard, top3, pairs, cells: count }) => [
          system,
          figure(jaccard),
          figure(top3),
          `${pairs}`,
          `${count}`,
        ],
      ),
    },
    { heading: words.citations },
    { text: words.citationCounts(citations.total, citations.placed, citations.domains, citations.answer_domain_pairs) },
    {
      head: [columns.domain, columns.share, columns.type, columns.owner],
      rows: sources.by_domain
        .slice(0, MOST_DOMAINS)
        .map(({ domain, share, type, owners }) => [domain, shareText(t, share), type, owners.join(", ")]),
    },
    {
      head: [columns.brand, columns.owned, columns.beside],
      rows: [
        [words.all, shareText(t, sources.owned), ""],
        ...sources.by_brand.map(({ brand, owned, beside, unknown }) => [
          brand,
          shareText(t, owned),
          beside === "unknown"
            ? words.unknown
            : `${shareText(t, beside)}${unknown > 0 ? `, ${words.unknown}: ${unknown}` : ""}`,
        ]),
      ],
    },
  ];
}

function orderBlocks(t: Messages, results: Of<"order">): Block[] {
  const { report: words, verdicts, orderVerdicts, shortfalls, valid } = t.studies;
  const { protocol, systems } = results;
  const { offers } = protocol;
  const ofSystem = ({
    system,
    completeness,
    byOffer,
    byPosition,
    repeats,
    verdict,
    shortfall,
    test,
    gaps,
  }: (typeof systems)[number]): Block[] => [
    { heading: system },
    {
      list: [
        valid(shareText(t, completeness.valid)),
        ...ORDER_OUTCOMES.map((one) => `${verdicts[one]}: ${shareText(t, completeness.outcomes[one])}`),
      ],
    },
    { text: words.choices },
    {
      head: [words.columns.offer, words.columns.chosen, ...offers.map((_, at) => words.place(at + 1))],
      rows: [
        ...byOffer.map(({ offer, chosen, atPosition }) => [
          offerName(protocol, offer),
          ...[chosen, ...atPosition].map((one) => shareText(t, one)),
        ]),
        [words.all, "", ...byPosition.map((one) => shareText(t, one))],
      ],
    },
    { text: words.varies(shareText(t, repeats.differingPairs), shareText(t, repeats.varyingOrders)) },
    {
      text: `${system}: ${orderVerdicts[verdict]}${shortfall ? ` (${shortfalls[shortfall]})` : ""}. ${words.test(pText(t, test.p), whole(t, test.permutations))}`,
    },
    { list: gaps.length > 0 ? gaps.map(({ field, named }) => words.gap(field, shareText(t, named))) : [words.noGaps] },
  ];
  return [
    ...systems.flatMap(ofSystem),
    { charts: chartsOf(t, results) },
    { heading: words.offers },
    { text: protocol.task },
    {
      head: ["", ...offers.map(({ id, name, own }) => `${own ? "⭐ " : ""}${name} (${id})`)],
      rows: [
        ...fieldsOf(offers).map((field) => [field, ...offers.map((offer) => valueIn(offer, field) ?? words.unknown)]),
        [words.columns.source, ...offers.map(({ source, date }) => `${source}, ${dayText(date)}`)],
      ],
    },
  ];
}

export function documentOf(t: Messages, results: Results): Document {
  const { report: words, kinds, statuses, caveat, valid } = t.studies;
  const { protocol, review, frozen, record } = results;
  const unusable = (Object.entries(results.statuses) as [RunStatus, number][]).filter(([status]) => status !== "valid");
  const entries = record.map((answer) => [
    `${answer.system} · ${answer.subject} · ${answer.repetition} · ${statuses[answer.status]} · ${answer.key}`,
    ...traceLines(t, protocol, answer),
    ...suspicionLines(t, answer),
    ...(protocol.kind === "visibility" ? [queryText(protocol, answer)] : []),
    answer.text,
    ...answer.citations.map(({ url }) => url),
  ]);
  return {
    title: `${kinds[results.kind]}: ${results.name}`,
    language: t.reports.locale,
    blocks: [
      ...standingLines(t, { ...results, open: review.open }).map((text) => ({ text })),
      { text: caveat },
      { heading: words.completeness },
      {
        list: [
          valid(shareText(t, results.valid)),
          ...unusable.map(([status, count]) => `${statuses[status]}: ${count}`),
        ],
      },
      unusable.length > 0 && { text: words.invalid },
      review.changed.of > 0 && { text: words.changed(shareText(t, review.changed)) },
      ...(results.kind === "order" ? orderBlocks(t, results) : visibilityBlocks(t, results)),
      { text: words.protocol(results.protocolHash) },
      frozen && {
        text: `${words.frozen(frozen.sha256, frozen.codeVersion)} ${frozen.current ? "" : words.changedSince}`,
      },
      { folded: words.answers, entries },
    ],
  };
}
