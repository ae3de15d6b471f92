import { compact } from "es-toolkit";
import type { HistorySummary } from "../app/replies/history/status.ts";
import type { FileImport } from "../domain/history.ts";
import type { Messages } from "./messages.ts";
import { decimal, whole } from "./numbers.ts";

/** A rating is left out until there is history, since the items that wait for a reply are mostly complaints. */
export function summaryLines(t: Messages, summary: HistorySummary): string[] {
  const { shopHistory: words } = t;
  const { reviews, questions, answered, since, rating, rated, unreadable, refused } = summary;
  return compact([
    since && words.counts(whole(t, reviews), whole(t, questions), whole(t, answered)),
    since && words.since(since.split("-").reverse().join(".")),
    reviews > 0 && rating !== null && words.wholeRating(decimal(t, rating, 2), whole(t, rated)),
    unreadable > 0 && words.unreadable(whole(t, unreadable)),
    ...refused.map((kind) => words.refused[kind]),
  ]);
}

export function importLines(t: Messages, outcome: FileImport): string[] {
  return (["added", "updated", "known", "empty"] as const)
    .filter((key) => key === "added" || outcome[key] > 0)
    .map((key) => `${t.shopHistory.file.rows[key]}: ${whole(t, outcome[key])}`);
}
