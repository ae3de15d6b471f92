import type { Held } from "../app/analytics/sales/doubles.ts";
import type { BadRows, Imported } from "../app/analytics/sales/import.ts";
import type { Days } from "../domain/days.ts";
import { type LineCounts, type LineKind, totalLines } from "../domain/sales/line.ts";
import { type Place, shown, wordProblem } from "../tables/file-problem.ts";
import type { Messages } from "./messages.ts";

const MOST_SPANS = 12;

export function placeText({ files: { places } }: Messages, { sheet, unit, number }: Place): string {
  return `${sheet === undefined ? "" : `${places.sheet} ${shown(sheet)}, `}${places[unit]} ${number}`;
}

export function formatName(t: Messages, format: Imported["format"]): string {
  return format === "plain" ? t.salesFiles.plain : t.salesFiles.export(t.marketplaces[format]);
}

const spanText = ({ salesFiles: { day } }: Messages, { from, to }: Days) =>
  from === to ? day(from) : `${day(from)} – ${day(to)}`;

function spansText(t: Messages, spans: readonly Days[]): string {
  const { noDays, more } = t.salesFiles;
  const first = spans.slice(0, MOST_SPANS).map((span) => spanText(t, span));
  return `${first.join(", ") || noDays}${spans.length > MOST_SPANS ? ` ${more(spans.length - MOST_SPANS)}` : ""}`;
}

export function coverageLine(t: Messages, kind: LineKind, spans: readonly Days[] | null): string {
  const { covered, cannotCover } = t.salesFiles;
  return spans ? `${covered[kind]}: ${spansText(t, spans)}` : cannotCover[kind];
}

export function countsText(
  { salesFiles: words }: Messages,
  { sales, returns, underWay, cancelled }: LineCounts,
): string {
  return `${words.lines(sales, returns)}${underWay + cancelled > 0 ? ` ${words.notSold(underWay, cancelled)}` : ""}`;
}

export function badRowLines(t: Messages, { count, first }: BadRows): string[] {
  const rows = first.map(({ place, problem }) => `• ${placeText(t, place)}: ${wordProblem(t.files.problems, problem)}`);
  return count > first.length ? [...rows, t.salesFiles.more(count - first.length)] : rows;
}

export function outcomeLines(t: Messages, imported: Imported): string[] {
  const { salesFiles: words } = t;
  const { sales, underWay, cancelled, added, changed, repeats, skipped, coverage, returnsUnlisted } = imported;
  const nothingSold = coverage.sale?.length === 0 && sales === 0 && underWay + cancelled > 0;
  const sold = imported.schemesUnknown ? words.schemesUnknown : coverageLine(t, "sale", coverage.sale);
  return [
    `${formatName(t, imported.format)}. ${countsText(t, imported)}`,
    words.stored(added, changed, totalLines(imported) - added - changed),
    ...(repeats > 0 ? [words.repeats(repeats)] : []),
    ...(skipped.length > 0 ? [words.skipped(skipped.map(({ reason, rows }) => `${reason}: ${rows}`).join("; "))] : []),
    nothingSold ? words.nothingSold : sold,
    returnsUnlisted ? words.returnsUnlisted : coverageLine(t, "return", coverage.return),
  ];
}

export function heldText(t: Messages, held: Held): string {
  const { held: words } = t.salesFiles;
  const unmatched = held.lines - held.renumbered;
  const causes = [
    held.renumbered > 0 && words.renumbered(held.renumbered),
    unmatched > 0 && words.unmatched(unmatched),
  ];
  return [...causes.filter(Boolean), words.meanwhile(spanText(t, held))].join(" ");
}

/** What could make a figure wrong. */
export function warningLines(t: Messages, imported: Imported): string[] {
  const { differing, unpaid, unpriced, future, held, alike, bad, lacking } = imported;
  const { salesFiles: words } = t;
  const numbers = differing.first.map(({ number }) => number).join(", ");
  const warnings = [
    differing.count > 0 &&
      words.differing(differing.count, differing.count > differing.first.length ? `${numbers}…` : numbers),
    unpaid > 0 && words.unpaid(unpaid),
    unpriced > 0 && words.unpriced(unpriced),
    future > 0 && words.future(future),
    held && heldText(t, held),
    alike > 0 && words.alike(alike),
    bad.count > 0 && lacking.length > 0 && words.lacking(spansText(t, lacking)),
    bad.count > 0 && words.leftOut(bad.count),
  ];
  return [...warnings.flatMap((warning) => (warning ? `⚠️ ${warning}` : [])), ...badRowLines(t, bad)];
}
