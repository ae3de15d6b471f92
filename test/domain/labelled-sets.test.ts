import { readdirSync } from "node:fs";
import { beforeAll, describe, expect, it } from "vitest";
import { checkReply, subjectOf } from "../../src/domain/gates/check-reply.ts";
import { RULES } from "../../src/domain/gates/rules/index.ts";
import { OFF_SCRIPT_RULES } from "../../src/domain/gates/rules/off-script.ts";
import { triage } from "../../src/domain/triage/triage.ts";
import { messageOfRow } from "../support/messages.ts";
import { readJsonLines } from "../support/reference.ts";

/** The published figure comes from this batch, so no rule may owe its place to it. */
const UNSEEN = "batch-16.jsonl";

const rowsOf = (set, leftOut) =>
  readdirSync(`evals/${set}`)
    .filter((name) => name !== leftOut)
    .sort((a, b) => a.localeCompare(b, "en", { numeric: true }))
    .flatMap((name) => readJsonLines(`evals/${set}/${name}`));

// The rules were tuned on most of these rows, so this guards against regressions and measures nothing.
describe.each([
  ["replies", "violations", (row) => checkReply({ reply: row.reply, message: messageOfRow(row) }), 0.025],
  // Batch 9 was written against the rules, and keeps the near misses that only the classifier can tell apart.
  ["triage", "reasons", (row) => triage(messageOfRow(row)), 0.05],
])("the labelled %s", (set, labels, flagsOf, mostAlarms) => {
  let verdicts;
  beforeAll(() => {
    verdicts = rowsOf(set).map((row) => ({
      id: row.id,
      isBad: row[labels].length > 0,
      kinds: [...new Set(flagsOf(row).map(({ kind }) => kind))].sort(),
    }));
  }, 300_000);

  // After a deliberate change, run `npx vitest run labelled-sets -u` and read the diff. A row that passes has no line.
  it("keep their pinned verdicts", async () => {
    const lines = verdicts.filter(({ kinds }) => kinds.length > 0).map(({ id, kinds }) => `${id} ${kinds.join(" ")}\n`);
    await expect(lines.join("")).toMatchFileSnapshot(`verdicts/${set}.txt`);
  });

  it("stay caught, with few false alarms", () => {
    const shareFlagged = (some) => some.filter(({ kinds }) => kinds.length > 0).length / some.length;
    expect(shareFlagged(verdicts.filter(({ isBad }) => isBad))).toBeGreaterThan(0.94);
    expect(shareFlagged(verdicts.filter(({ isBad }) => !isBad))).toBeLessThan(mostAlarms);
  });
});

it("every gate rule is alone in finding some labelled fault, so deleting it changes a pinned verdict", () => {
  const rows = rowsOf("replies", UNSEEN).filter(({ violations }) => violations.length > 0);
  const isNeeded = (rule) => {
    // A rule that yields to this one would take over from it, so it is asked directly.
    const others = [...RULES, ...OFF_SCRIPT_RULES].filter(({ kind, name }) => kind === rule.kind && name !== rule.name);
    return rows.some((row) => {
      if (!row.violations.includes(rule.kind)) return false;
      const subject = subjectOf({ reply: row.reply, message: messageOfRow(row) });
      return rule.find(subject).length > 0 && others.every((other) => other.find(subject).length === 0);
    });
  };
  expect(RULES.filter((rule) => !isNeeded(rule)).map(({ kind, name }) => `${kind}: ${name}`)).toEqual([]);
});
