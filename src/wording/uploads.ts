// What is said of a person's file and of their export, in the bot and in the pages alike.

import { parse } from "node:path";
import { compact, countBy } from "es-toolkit";
import type { FileClosing, FileJob } from "../app/uploads/file-jobs.ts";
import type { draftingQuote } from "../app/uploads/manage-files.ts";
import type { ExportKind } from "../domain/history.ts";
import type { DraftedRow, FileCounts } from "../domain/review-files.ts";
import { type Place, type Problem, shown, wordProblem } from "../tables/file-problem.ts";
import { day } from "./dates.ts";
import type { Messages } from "./messages.ts";
import { roubles, whole } from "./numbers.ts";
import { placeText } from "./sales-imports.ts";
import { verdictOf } from "./workbooks.ts";

export function problemText(t: Messages, problem: Problem, place?: Place): string {
  return `${t.files.refused}${place ? ` (${placeText(t, place)})` : ""}: ${wordProblem(t.files.problems, problem)}`;
}

/** A line for each label whose count is not zero. */
function countLines<Key extends string>(
  t: Messages,
  labels: Record<Key, string>,
  counts: Partial<Record<NoInfer<Key>, number>>,
) {
  return (Object.keys(labels) as Key[]).flatMap((key) =>
    counts[key] ? `• ${labels[key]}: ${whole(t, counts[key])}` : [],
  );
}

/** What a file of reviews holds, and what drafting it would cost. */
export function offerLines(
  t: Messages,
  counts: FileCounts,
  quote: Awaited<ReturnType<typeof draftingQuote>>,
): string[] {
  const { files } = t;
  const { rows, marketplaces, model, unreadColumns = [] } = counts;
  const { shops, estimate, allowance, noModel } = quote;
  return [
    files.rows(marketplaces.map((name) => t.marketplaces[name]).join(", "), whole(t, rows)),
    ...countLines(t, files.needs, counts),
    "",
    ...compact([
      unreadColumns.length > 0 && files.unreadColumns(unreadColumns.map(shown).join(", ")),
      noModel ? files.noModel : estimate > 0 || model > 0 ? files.estimate(roubles(t, estimate)) : files.onlyRatings,
      estimate > allowance && files.shortOfMoney(roubles(t, allowance)),
      files.nothingPublished,
      shops.some((shop) => shop.canPublish && marketplaces.includes(shop.marketplace)) && files.mayDouble,
    ]),
  ];
}

export function progressLines(t: Messages, job: FileJob, { written, cost }: { written: number; cost: number }) {
  const { files } = t;
  const texts = job.counts?.model ?? 0;
  return compact([
    files.working,
    texts > 0 && files.progress(whole(t, written), whole(t, texts), roubles(t, cost)),
    job.failingSince !== null && files.waitingForModels,
  ]);
}

export function resultLines(t: Messages, job: FileJob, rows: DraftedRow[], cost: number): string[] {
  const { files } = t;
  const counts = countBy(rows, verdictOf);
  return compact([
    files.endings[counts.left ? (job.ending ?? "stopped") : "done"],
    ...countLines(t, files.verdicts, counts),
    files.spent(roubles(t, cost)),
    counts.left > 0 && files.toFinish,
  ]);
}

export function closingText(t: Messages, { sales }: FileJob, closing: FileClosing): string {
  if (closing.why === "problem") return problemText(t, closing.problem, closing.place);
  const texts = {
    not_for_sales: t.salesFiles.ownersAndAnalysts,
    not_for_reviews: t.refusals.not_your_role,
    not_for_knowledge: t.knowledge.table.ownersOnly,
    no_access: t.refusals.no_access,
    nothing_to_answer: t.files.nothingToAnswer,
    lapsed: t.files.lapsed,
    failed: t.files.failed,
    import_cut_off: (sales?.format === "knowledge" ? t.knowledge.table : t.salesFiles).cutOff,
  };
  return texts[closing.why];
}

export const draftsName = (t: Messages, { name }: FileJob) => `${parse(name).name}-${t.files.suffix}`;

/** An export's first and last day. The end itself is no part of the period. */
export function exportDays(span: { receivedFrom: Date | null; receivedUntil: Date }, timeZone: string) {
  return {
    from: span.receivedFrom && day(span.receivedFrom, timeZone),
    until: day(new Date(span.receivedUntil.getTime() - 1), timeZone),
  };
}

export const exportName = (
  t: Messages,
  kind: ExportKind,
  { from, until }: ReturnType<typeof exportDays>,
  part?: number,
) => compact([kind === "replies" ? t.history.file : t.caseReports.export.files[kind], from, until, part]).join("-");
