import type { Recorded } from "../app/studies/decisions.ts";
import type { Proposal } from "../domain/studies/decisions.ts";
import type { Protocol } from "../domain/studies/protocol.ts";
import { spansOf } from "../domain/studies/spans.ts";
import type { StudySummary } from "../domain/studies/summary.ts";
import type { Share } from "../domain/studies/terms.ts";
import { dayText } from "./figures.ts";
import type { Messages } from "./messages.ts";
import { decimal, share } from "./numbers.ts";

// Plain lines, which the command line and the analyst use too.

const MOST_BRANDS = 10;

export const shareText = (t: Messages, { count, of }: Share) => share(t, count, of) ?? "–";

export const pText = (t: Messages, p: number) => decimal(t, p, p < 0.01 ? 4 : 2);

export function standingLines(
  t: Messages,
  { simulated, provisional, open }: Pick<StudySummary, "simulated" | "provisional" | "open">,
): string[] {
  return [...(simulated ? [t.evals.simulated] : []), provisional ? t.studies.provisional(open) : t.studies.decided];
}

/** Paragraphs. */
export function summaryText(t: Messages, summary: StudySummary): string[][] {
  const { studies: words } = t;
  const opening = [
    `${words.kinds[summary.kind]}: ${summary.name}`,
    `№${summary.id} · ${dayText(summary.day)}`,
    words.valid(shareText(t, summary.valid)),
  ];
  const body =
    summary.kind === "visibility"
      ? [
          summary.brands
            .slice(0, MOST_BRANDS)
            .map(
              ({ brand, own, recommended, first }) =>
                `${own ? "⭐" : "•"} ${words.brandLine(brand, shareText(t, recommended), shareText(t, first))}`,
            ),
          summary.jaccard === null ? [] : [words.stability(decimal(t, summary.jaccard, 2))],
        ]
      : summary.systems.map(({ system, verdict, p, byOffer, byPosition, gaps }) => [
          `${system}: ${words.orderVerdicts[verdict]} (p = ${pText(t, p)})`,
          ...byOffer.map(({ name, chosen }) => `• ${name}: ${shareText(t, chosen)}`),
          words.byPosition(byPosition.map(({ count }) => count).join(" · ")),
          ...(gaps.length > 0 ? [words.addToCard(gaps.join(", "))] : []),
        ]);
  return [opening, standingLines(t, summary), ...body, [words.caveat]].filter(({ length }) => length > 0);
}

export const offerName = (protocol: Protocol, id: string) =>
  (protocol.kind === "order" && protocol.offers.find((offer) => offer.id === id)?.name) || id;

export const queryText = (protocol: Protocol, { subject }: Recorded) =>
  protocol.kind === "visibility" ? (protocol.queries.find(({ id }) => id === subject)?.text ?? subject) : protocol.task;

export function verdictText(t: Messages, protocol: Protocol, { verdict, rank, offer }: Proposal): string {
  return [t.studies.verdicts[verdict], rank && t.studies.review.rank(rank), offer && offerName(protocol, offer)]
    .filter(Boolean)
    .join(", ");
}

export const suspicionLines = (t: Messages, { reading }: Recorded) =>
  reading?.outcome?.suspects.map(({ quote, why }) => `«${quote}»: ${t.studies.suspicions[why]}`) ?? [];

/** From the words that were found, through the proposal, to each decision. */
export function traceLines(t: Messages, protocol: Protocol, answer: Recorded, brand?: string): string[] {
  return answer.items
    .filter(({ item }) => brand === undefined || item === brand)
    .map(({ item, proposal, history }) => {
      const spans = spansOf(answer, item).map(({ text, start, end }) => `«${text}» ${start}–${end}`);
      const decisions = history.map(
        (one) => `${verdictText(t, protocol, one)} (#${one.id}, ${one.author ?? t.models.commandLine})`,
      );
      return `${item && `${item} [${spans.join(", ")}]: `}${[proposal ? verdictText(t, protocol, proposal) : "–", ...decisions].join(" → ")}`;
    });
}
