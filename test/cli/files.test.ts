import { mkdtemp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, it } from "vitest";
import { startModels } from "../../src/sandbox/models/server.ts";
import { jsonLines, otklik } from "../support/command.ts";
import { rowsOf } from "../support/workbook.ts";

const ROWS = [
  { id: 7, rating: 5, buyer_name: "ольга", text: "Отличный чайник" },
  { rating: 1, text: "Обожгла руку паром, была у врача" },
  { rating: 4, buyer_name: "Ёжик", text: null },
  { marketplace: "ozon", rating: 5 },
  { kind: "question", card: "Мощность: 2200 Вт", text: "Какая мощность?" },
  { kind: "question", card: "Мощность: 2200 Вт", text: "Внутри сталь?" },
  { id: "blank" },
];

let models;
let cwd;
const save = (name, rows) => writeFile(join(cwd, name), rows.map((row) => JSON.stringify(row)).join("\n"));

beforeAll(async () => {
  models = await startModels();
  cwd = await mkdtemp(join(tmpdir(), "otklik-files-"));
  await save("reviews.jsonl", ROWS);
  await save("replies.jsonl", [
    { id: "a", rating: 2, text: "Не понравилось", seller_reply: "Жаль! Мы проверим партию." },
    { id: "b", rating: 5, text: "Хорошо", reply: "Спасибо за отзыв!" },
  ]);
});
afterAll(() => Promise.all([models.close(), rm(cwd, { recursive: true })]));

it("draft decides each row as an auto shop would, in order, with no store", async () => {
  const { status, stdout } = await otklik(["draft", "reviews.jsonl", "--json"], { cwd, env: models.vendorSettings });
  const model = "yandex:aliceai-llm-flash";
  expect(status).toBe(0);
  expect(jsonLines(stdout)).toMatchObject([
    { id: "7", decision: "publish", greeting_name: "Ольга", reasons: [], model },
    { id: "2", decision: "review", reasons: ["health"], reply: expect.any(String) },
    { id: "3", decision: "publish", greeting_name: null, model: null, cost_rub: 0 },
    { id: "4", decision: "skip", reply: null, cost_rub: 0 },
    { id: "5", decision: "publish", reply: expect.stringContaining("2200 Вт") },
    { id: "6", decision: "ask_seller", reply: null, reasons: ["no_data"] },
    { id: "blank", decision: "review", reply: null, reasons: ["no_data"] },
  ]);
  expect(jsonLines(stdout)[0].cost_rub).toBeGreaterThan(0);
  expect(await readdir(cwd)).not.toContain("data");
});

it("draft with no model still gives templates, names and triage, and saves a table", async () => {
  const { stdout } = await otklik(["draft", "reviews.jsonl", "--json", "--out", "drafts.csv"], { cwd });
  expect(jsonLines(stdout).map(({ decision, reasons }) => [decision, ...reasons].join())).toEqual([
    "review,no_model",
    "review,health,no_model",
    "publish",
    "skip",
    "ask_seller,no_model",
    "ask_seller,no_model",
    "review,no_data",
  ]);
  expect(await readFile(join(cwd, "drafts.csv"), "utf8")).toContain(
    "1;7;ольга;5;Отличный чайник;;Проверьте сами;• Модель не подключена",
  );
});

it("draft --json decides a row that has a reply, and marks it", async () => {
  await save("mixed.jsonl", [{ rating: 5, reply: "Спасибо!" }, { rating: 5 }]);
  const lines = jsonLines((await otklik(["draft", "mixed.jsonl", "--json"], { cwd })).stdout);
  expect(lines.map(({ decision, has_reply }) => [decision, has_reply])).toEqual([
    ["publish", true],
    ["publish", undefined],
  ]);
});

it("draft saves a workbook in the seller's language, and shows progress apart from the result", async () => {
  const run = await otklik(["draft", "replies.jsonl", "--out", "drafts.xlsx", "--language", "en"], { cwd });
  expect(run).toMatchObject({
    status: 0,
    stdout: expect.stringMatching(/^Rows: 2 /),
    stderr: expect.stringContaining("2 of 2"),
  });
  expect(await rowsOf(await readFile(join(cwd, "drafts.xlsx")))).toMatchObject([
    { ID: "a", Rating: 2, Text: "Не понравилось", Verdict: "Already answered" },
    { ID: "b" },
  ]);
});

it("check quotes each violation, and a fact check that fails is no pass", async () => {
  expect(jsonLines((await otklik(["check", "replies.jsonl", "--json"], { cwd })).stdout)).toEqual([
    {
      id: "a",
      ok: false,
      violations: [{ kind: "invented_action", quote: expect.stringContaining("проверим партию") }],
    },
    { id: "b", ok: true, violations: [] },
  ]);
  models.script = () => ({ text: "не знаю" });
  const run = await otklik(["check", "replies.jsonl", "--json", "--with-model"], { cwd, env: models.vendorSettings });
  expect(jsonLines(run.stdout)[1]).toMatchObject({ ok: false, violations: [{ kind: "check_failed" }] });
});

it.each([
  [["draft", "missing.csv"], "missing.csv"],
  [["draft", "reviews.jsonl", "--out", "./reviews.jsonl"], "input file"],
  [["draft", "reviews.jsonl", "--out", "."], "is a folder"],
  [["check", "replies.jsonl", "--with-model"], "needs a model"],
])("%j fails and names the cause", async (args, cause) => {
  expect(await otklik(args, { cwd })).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(cause) });
});
