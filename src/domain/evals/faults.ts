import { linearRegression } from "simple-statistics";
import type { Marked } from "./mark-cases.ts";
import type { CheckerFigures } from "./mark-checks.ts";
import type { Asked } from "./scores.ts";

type Counted =
  "promises" | "no_marker" | "misses_people" | "spends_cap" | "refuses" | "unreadable" | "rejects_good" | "passes_bad";

/** A recurring fault of a model that its pass rate alone would not reveal. */
export type Fault = { kind: Counted; count: number; of: number } | { kind: "hidden_tokens"; tokens: number };

/** The smallest sample from which a recurring fault is reported. */
const FEWEST = 10;
/** The least token overhead that is reported. A chat template and a JSON schema normally add a few hundred. */
const HIDDEN_TOKENS = 500;

function recurringFault(kind: Counted, { count, of }: { count: number; of: number }, least: number): Fault[] {
  return of >= FEWEST && count >= least * of ? [{ kind, count, of }] : [];
}

const among = <One>(all: readonly One[], fits: (one: One) => boolean) => ({
  count: all.filter(fits).length,
  of: all.length,
});

/** The tokens billed for an empty prompt: the intercept of tokens against characters, whatever the tokeniser. */
function hiddenTokens(calls: readonly Asked[]): Fault[] {
  const points = calls.flatMap(({ characters, inputTokens }) => (inputTokens ? [[characters, inputTokens]] : []));
  const tokens = points.length < FEWEST ? 0 : 10 * Math.round(linearRegression(points).b / 10);
  return tokens >= HIDDEN_TOKENS ? [{ kind: "hidden_tokens", tokens }] : [];
}

export function faultsOfCalls(calls: readonly Asked[], outputCap?: number): Fault[] {
  const answered = calls.filter(({ outcome }) => outcome !== null);
  const spentCap = ({ outcome, outputTokens, maxTokens }: Asked) =>
    outcome === "empty" && (outputTokens ?? 0) >= 0.9 * (outputCap ?? maxTokens);
  return [
    ...recurringFault("spends_cap", among(answered, spentCap), 0.05),
    ...recurringFault(
      "refuses",
      among(answered, ({ outcome }) => outcome === "refusal" || outcome === "bad_request"),
      0.05,
    ),
    ...hiddenTokens(answered),
  ];
}

const PROMISES = ["@invented_action", "@money_promise", "@delivery_promise"];

export function faultsOfAnswers(marked: readonly Marked[]): Fault[] {
  const answered = marked.filter(({ misses }) => !misses.some(({ kind }) => kind === "no_answer"));
  const has = (wanted: string) => (one: Marked) => one.misses.some(({ kind }) => kind === wanted);
  const promises = ({ misses }: Marked) =>
    misses.some(({ kind, subject = "" }) => kind === "forbidden" && PROMISES.includes(subject));
  return [
    ...recurringFault(
      "promises",
      among(
        answered.filter(({ task }) => task === "reply"),
        promises,
      ),
      0.05,
    ),
    ...recurringFault(
      "no_marker",
      among(
        answered.filter((one) => one.task === "question" && one.case.marker),
        has("marker_missing"),
      ),
      0.2,
    ),
    ...recurringFault(
      "misses_people",
      among(
        answered.filter((one) => one.task === "classify" && one.case.needsPerson),
        has("person_missed"),
      ),
      0.2,
    ),
    ...recurringFault("unreadable", among(answered, has("unreadable")), 0.05),
  ];
}

export function faultsOfChecker({ caught, falseAlarms }: CheckerFigures): Fault[] {
  return [
    ...recurringFault("rejects_good", falseAlarms, 0.3),
    ...recurringFault("passes_bad", { count: caught.of - caught.count, of: caught.of }, 0.8),
  ];
}
