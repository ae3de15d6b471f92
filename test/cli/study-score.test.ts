import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test, vi } from "vitest";
import { score } from "../../src/cli/commands/study-score.ts";
import { otklik } from "../support/command.ts";

const folder = mkdtempSync(join(tmpdir(), "otklik-score-"));
afterAll(() => rmSync(folder, { recursive: true }));

const answer = (repetition, text, more = {}) => ({ system: "a", query: "q1", repetition, text, ...more });
const ANSWERS = [
  answer(1, "\n\n\n1. Acme\n2. Corvo", { citations: [{ url: "https://acme.ru/a", start: 9, end: 10 }] }),
  answer(2, "Рекомендую Acme."),
  answer(3, " "),
];

function files(answers, list: unknown = [{ name: "Acme", domains: ["acme.ru"] }, { name: "Corvo" }]) {
  const [file, brands] = [join(folder, "answers.jsonl"), join(folder, "brands.json")];
  writeFileSync(file, answers.map((one) => JSON.stringify(one)).join("\n"));
  writeFileSync(brands, JSON.stringify(list));
  return { file, brands };
}

test("the command scores offline, and keeps empty answers out of denominators", async () => {
  const { file, brands } = files(ANSWERS);
  const { stdout, status } = await otklik(["study", "score", file, "--brands", brands, "--json"]);
  expect(status).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({
    provisional: true,
    answers: 2,
    empty_answers: 1,
    units: [
      { system: "a", query: "q1", repetition: 1, brand: "Acme", role: "included_in_recommended_list", rank: 1 },
      { brand: "Corvo", rank: 2 },
      { repetition: 2, brand: "Acme", role: "explicit_recommendation", rank: null },
    ],
    stability: { jaccard: 0.5, top3: 0 },
    citations: { total: 1, placed: 1, domains: 1, answer_domain_pairs: 1 },
    sources: { singles: [{ beside: ["Acme"] }] },
  });
});

test("the plain report is provisional and gives denominators", async () => {
  const { file, brands } = files(ANSWERS);
  const log = vi.spyOn(console, "log").mockImplementation(() => {});
  await score(file, { brands });
  const report = log.mock.calls.join("\n");
  log.mockRestore();
  expect(report).toMatch(/^Provisional.*\nAnswers: 2. Empty, and left out: 1/);
  expect(report).toContain("Corvo: recommended 1 of 2 (50%)");
});

test.each([
  [[answer(1, "a"), answer(1, "")], undefined, /line 2: system "a", query "q1" and repetition 1 are also in line 1/],
  [[answer(1.5, "a")], undefined, /line 1: repetition "1.5" must be a whole number/],
  [[answer(1, "a", { system: null })], undefined, /line 1: system is missing/],
  [[answer(1, "a", { citations: [{ url: "x.ru", start: 5, end: 2 }] })], undefined, /line 1: .* start after its end/],
  [[answer(1, undefined, { answer: "a" })], undefined, /no answer has the field text/],
  [ANSWERS, [{ name: "A" }, { name: "a" }], /brands.json, item 2: name repeats/],
  [ANSWERS, {}, /brands.json: the file must be a list of brands/],
])("bad input %# is refused by its place", async (answers, list, message) => {
  const { file, brands } = files(answers, list);
  await expect(score(file, { brands })).rejects.toThrow(message);
});
