import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { checkReply } from "../../src/domain/gates/check-reply.ts";
import { triage } from "../../src/domain/triage/triage.ts";
import { messageOfRow } from "../support/messages.ts";
import { readJsonLines } from "../support/reference.ts";

// The rules were tuned on most of these rows, so this guards against regressions and measures nothing.
it.each([
  ["replies", "violations", (row) => checkReply({ reply: row.reply, message: messageOfRow(row) })],
  ["triage", "reasons", (row) => triage(messageOfRow(row))],
])("the labelled %s stay caught, with few false alarms", { timeout: 180_000 }, (set, labels, flagsOf) => {
  const rows = readdirSync(`evals/${set}`).flatMap((name) => readJsonLines(`evals/${set}/${name}`));
  const shareFlagged = (some) => some.filter((row) => flagsOf(row).length > 0).length / some.length;
  expect(shareFlagged(rows.filter((row) => row[labels].length > 0))).toBeGreaterThan(0.94);
  expect(shareFlagged(rows.filter((row) => row[labels].length === 0))).toBeLessThan(0.025);
});
