import { type Place, shown, wordProblem } from "../../app/files/file-problem.ts";
import type { BadRows, Imported } from "../../app/sales/import.ts";
import type { Days } from "../../domain/days.ts";
import type { Messages } from "../messages/index.ts";

const MOST_SPANS = 12;

export function placeText({ files: { places } }: Messages, { sheet, unit, number }: Place): string {
  return `${sheet === undefined ? "" : `${places.sheet} ${shown(sheet)}, `}${places[unit]} ${number}`;
}

export function formatName(t: Messages, format: Imported["format"]): string {
  return format === "plain" ? t.salesFiles.plain : t.salesFiles.export(t.marketplaces[format]);
}

const spanText = ({ salesFiles: { day } }: Messages, { from, to }: Days) =>
  from === to ? day(from) : `${day(from)} – ${day(to)}`;

export function coverageLines(t: Messages, coverage: Imported["coverage"]): string[] {
  const { covered, noDays, cannotCover, more } = t.salesFiles;
  return (["sale", "return"] as const).map((kind) => {
    const spans = coverage[kind]?.map((span) => spanText(t, span));
    if (!spans) return cannotCover[kind];
    const rest = spans.length > MOST_SPANS ? ` ${more(spans.length - MOST_SPANS)}` : "";
    return `${covered[kind]}: ${spans.slice(0, MOST_SPANS).join(", ") || noDays}${rest}`;
  });
}

export function badRowLines(t: Messages, { count, first }: BadRows): string[] {
  const rows = first.map(({ place, problem }) => `• ${placeText(t, place)}: ${wordProblem(t.files.problems, problem)}`);
  return count > first.length ? [...rows, t.salesFiles.more(count - first.length)] : rows;
}

export function outcomeLines(t: Messages, imported: Imported): string[] {
  const { salesFiles: words } = t;
  const { sales, returns, added, changed, repeats, skipped } = imported;
  return [
    `${formatName(t, imported.format)}. ${words.lines(sales, returns)}`,
    words.stored(added, changed, sales + returns - added - changed),
    ...(repeats > 0 ? [words.repeats(repeats)] : []),
    ...(skipped.length > 0 ? [words.skipped(skipped.map(({ reason, rows }) => `${reason}: ${rows}`).join("; "))] : []),
    ...coverageLines(t, imported.coverage),
  ];
}

/** What could make a figure wrong. */
export function warningLines(t: Messages, { differing, unpaid, future, unmatched, bad }: Imported): string[] {
  const { salesFiles: words } = t;
  const numbers = differing.first.map(({ number }) => number).join(", ");
  const warnings = [
    differing.count > 0 &&
      words.differing(differing.count, differing.count > differing.first.length ? `${numbers}…` : numbers),
    unpaid > 0 && words.unpaid(unpaid),
    future > 0 && words.future(future),
    unmatched && words.unmatched(unmatched.lines, spanText(t, unmatched)),
    bad.count > 0 && words.leftOut(bad.count),
  ];
  return [...warnings.flatMap((warning) => (warning ? `⚠️ ${warning}` : [])), ...badRowLines(t, bad)];
}
