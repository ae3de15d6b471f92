import type { Figures } from "../app/analytics/reports/figures.ts";
import type { Messages } from "./messages.ts";
import { duration, share, whole } from "./numbers.ts";

/** Each share comes with its two counts, and one with nothing to divide by says so. */
export function figureLines(t: Messages, figures: Figures): string[] {
  const { figures: words } = t.reports;
  const { reviews, questions, published, sending, decided, medianSeconds, slowSeconds } = figures;
  if (reviews + questions === 0) return [words.nothing];
  const times =
    medianSeconds === null || slowSeconds === null
      ? words.noTimes
      : words.times(duration(t, medianSeconds), duration(t, slowSeconds));
  const received = [
    words.received(whole(t, reviews), whole(t, figures.lowRatings), whole(t, questions)),
    ...(figures.imported > 0 ? [t.shopHistory.inStats(whole(t, figures.imported))] : []),
  ];
  if (figures.answerable === 0) return received;
  return [
    ...received,
    `${words.coverage}: ${share(t, published + figures.elsewhere, figures.answerable)}`,
    ...(sending > 0 ? [`${words.sending}: ${whole(t, sending)}`] : []),
    `${words.time}: ${times}`,
    `${words.automatic}: ${share(t, figures.automatic, published) ?? words.noReplies}`,
    ...(decided === 0
      ? [`${words.verdicts}: ${words.noVerdicts}`]
      : (["edited", "rejected"] as const).map(
          (verdict) => `${words[verdict]}: ${share(t, figures[verdict], decided)}`,
        )),
  ];
}
