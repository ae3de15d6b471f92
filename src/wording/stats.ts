import type { Figures } from "../app/analytics/reports/figures.ts";
import type { Stats } from "../app/analytics/reports/stats.ts";
import type { Messages } from "./messages.ts";
import { decimal, duration, roubles, share, whole } from "./numbers.ts";
import type { PageMessages } from "./page-messages.ts";

export function statsChart({ reports: { stats: t } }: Messages, { hourly, steps, total }: Stats) {
  const series = (name: string, colour: string, count: (figures: Figures) => number) => ({
    name,
    colour,
    values: steps.map(({ figures }) => (figures ? count(figures) : 0)),
  });
  return {
    kind: "stackedBars" as const,
    title: hourly ? t.byHour : t.byDay,
    labels: steps.map(({ label }) => label),
    series: [
      series(t.series.automatic, "#0072b2", ({ automatic }) => automatic),
      series(t.series.approved, "#56b4e9", ({ published, automatic }) => published - automatic),
      series(t.series.elsewhere, "#999999", ({ elsewhere }) => elsewhere),
      series(t.series.open, "#e69f00", ({ answerable, published, elsewhere }) => answerable - published - elsewhere),
      ...(total.imported > 0 ? [series(t.series.imported, "#d0d0d0", ({ imported }) => imported)] : []),
    ],
  };
}

/** Each share comes with its two counts, and one with nothing to divide by has no value and says why. */
export function statsTiles(t: PageMessages, { total, rating, cost }: Stats) {
  const { figures: words, outOf } = t.reports;
  const own = t.pages.stats;
  const tile = (title: string, value: string | null, note = "") => ({ title, value, note });
  const shareTile = (title: string, part: number, of: number, none: string) =>
    tile(title, share(t, part, of)?.split(" ")[0] ?? null, of > 0 ? outOf(whole(t, part), whole(t, of)) : none);
  const { published, decided, medianSeconds, slowSeconds } = total;
  const answering = [
    shareTile(words.coverage, published + total.elsewhere, total.answerable, ""),
    total.sending > 0 && tile(words.sending, whole(t, total.sending)),
    medianSeconds === null || slowSeconds === null
      ? tile(words.time, null, words.noTimes)
      : tile(words.time, duration(t, medianSeconds), own.median(duration(t, slowSeconds))),
    shareTile(words.automatic, total.automatic, published, words.noReplies),
    shareTile(words.edited, total.edited, decided, words.noVerdicts),
    shareTile(words.rejected, total.rejected, decided, words.noVerdicts),
  ];
  return [
    tile(t.analyst.metrics.reviews, whole(t, total.reviews), `1–3★: ${whole(t, total.lowRatings)}`),
    tile(t.analyst.metrics.questions, whole(t, total.questions)),
    total.imported > 0 && tile(own.imported, whole(t, total.imported), own.ofThose),
    rating && tile(t.analyst.metrics.rating, `${decimal(t, rating.stars, 2)}★`, t.pages.rated(whole(t, rating.rated))),
    ...(total.answerable > 0 ? answering : []),
    cost !== undefined && tile(words.cost, roubles(t, cost)),
  ].flatMap((one) => one || []);
}
