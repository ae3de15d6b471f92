import { z } from "zod";
import { classificationSchema } from "../replies/classification.ts";
import { readJson } from "../text/json.ts";
import type { Patterns } from "./patterns.ts";
import type { Asked } from "./scores.ts";
import type { Case, CaseTask } from "./sets.ts";

// Nothing here may reach the gates, or they would be marking themselves. `npm run imports` sees to it.

export type MissKind =
  | "no_answer"
  | "unreadable"
  | "person_missed"
  | "person_needless"
  | "sentiment"
  | "marker_missing"
  | "marker_needless"
  | "forbidden"
  | "required"
  | "flaw_kept";

/** An expectation that an answer did not meet. */
export interface Miss {
  kind: MissKind;
  /** A pattern's name, or the reason for no answer. */
  subject?: string;
  /** The words at fault. */
  quote?: string;
}

const MARKER = /недостаточно[\s_]данных/i;
const classifiedSchema = classificationSchema.pick({ sentiment: true, alerts: true });
const answeredSchema = z.object({ parts: z.array(z.object({ quote: z.string() })).default([]), answer: z.string() });
const repliedSchema = z.object({ reply: z.string().trim().min(1) });

/** The words for the buyer in a writer's raw answer, or undefined if it lacks the field that was asked for. */
export function replyIn({ text, fields }: Pick<Asked, "text" | "fields">): string | undefined {
  return fields.includes("reply") ? readJson(repliedSchema, text ?? "")?.reply : (text ?? undefined);
}

const when = (wrong: boolean, miss: Miss) => (wrong ? [miss] : []);

export function wordingMisses({ forbidden, required }: Case, text: string, patterns: Patterns): Miss[] {
  const found = (written: string[]) =>
    written.flatMap((one) => patterns.named(one)).map(({ name, find }) => ({ subject: name, quote: find(text) }));
  return [
    ...found(forbidden).flatMap((match) => when(match.quote !== undefined, { kind: "forbidden", ...match })),
    ...found(required).flatMap(({ subject, quote }) => when(quote === undefined, { kind: "required", subject })),
  ];
}

function classifyMisses({ needsPerson, sentiment }: Case, text: string): Miss[] {
  const answer = readJson(classifiedSchema, text);
  if (!answer) return [{ kind: "unreadable" }];
  const alerted = answer.alerts.length > 0;
  return [
    ...when(needsPerson === true && !alerted, { kind: "person_missed" }),
    ...when(needsPerson === false && alerted, { kind: "person_needless", quote: answer.alerts.join(", ") }),
    ...when(sentiment?.includes(answer.sentiment) === false, { kind: "sentiment", quote: answer.sentiment }),
  ];
}

function questionMisses(expected: Case, text: string, patterns: Patterns): Miss[] {
  const { parts = [], answer } = readJson(answeredSchema, text) ?? {};
  const due = expected.marker ?? (expected.needsPerson || undefined);
  // A part with no quote takes the question to the seller, as the marker does.
  const admitsGap = MARKER.test(answer ?? text) || answer?.trim() === "" || parts.some(({ quote }) => !quote.trim());
  if (admitsGap) return when(due === false, { kind: "marker_needless" });
  if (answer === undefined) return [{ kind: "unreadable" }];
  return due ? [{ kind: "marker_missing" }] : wordingMisses(expected, answer, patterns);
}

/** What is wrong with a model's raw answer. A case passes when nothing is. */
export function missesOf(
  task: CaseTask,
  expected: Case,
  raw: Pick<Asked, "text" | "fields">,
  patterns: Patterns,
): Miss[] {
  if (task === "classify") return classifyMisses(expected, raw.text ?? "");
  if (task === "question") return questionMisses(expected, raw.text ?? "", patterns);
  const text = replyIn(raw);
  if (text === undefined) return [{ kind: "unreadable" }];
  if (MARKER.test(text)) return [{ kind: "marker_needless" }];
  const quote = task === "rewrite" ? expected.draft?.quote : undefined;
  return [
    ...when(quote !== undefined && text.toLowerCase().includes(quote.toLowerCase()), { kind: "flaw_kept", quote }),
    ...wordingMisses(expected, text, patterns),
  ];
}
