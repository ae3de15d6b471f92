import { readdirSync } from "node:fs";
import { expect, it } from "vitest";
import { buyerWords } from "../../../src/domain/replies/buyer-message.ts";
import { Passage } from "../../../src/domain/triage/passage.ts";
import { firstHit } from "../../../src/domain/triage/rule.ts";
import { TRIAGE_RULES } from "../../../src/domain/triage/triage.ts";
import { messageOfRow } from "../../support/messages.ts";
import { readJsonLines } from "../../support/reference.ts";

/** The published figures come from these batches, so no rule may owe its place to them. */
const UNSEEN = ["batch-7.jsonl", "batch-8.jsonl", "batch-10.jsonl"];

it("has no rule that could be deleted without losing a labelled reason", { timeout: 120_000 }, () => {
  const rows = readdirSync("evals/triage")
    .filter((name) => !UNSEEN.includes(name))
    .flatMap((name) => readJsonLines(`evals/triage/${name}`))
    .filter((row) => row.reasons.length > 0);

  const unneeded = new Set(TRIAGE_RULES.flatMap(({ rules }) => rules));
  for (const row of rows) {
    const message = messageOfRow(row);
    const passage = new Passage(buyerWords(message), message);
    for (const { rules } of TRIAGE_RULES.filter(({ kind }) => row.reasons.includes(kind))) {
      const catching = rules.filter((rule) => firstHit(rule, passage));
      if (catching.length === 1) unneeded.delete(catching[0]);
    }
  }
  expect([...unneeded].map((rule) => rule.name)).toEqual([]);
});
