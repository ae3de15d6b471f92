import { mkdir, writeFile } from "node:fs/promises";
import iconv from "iconv-lite";
import { expect, it } from "vitest";
import { compareFiles } from "../../../src/app/evaluations/comparisons.ts";
import { findSet } from "../../../src/app/evaluations/sets.ts";
import { scratchPath } from "./scratch.ts";

const jsonLines = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

async function saved(name, content) {
  const path = await scratchPath(name);
  await writeFile(path, content);
  return path;
}
const setOf = async (name, content, kind = "cases") => findSet(undefined, kind, { set: await saved(name, content) });

it("reads a set saved from a spreadsheet as the same version of the same set", async () => {
  const clean = jsonLines(
    {
      id: "a",
      rating: 2,
      text: "Течёт",
      needs_person: false,
      sentiment: ["negative", "mixed"],
      forbidden: ["@reply_rules", "@to_support"],
      required: ["возврат|верн\\w{1,3}"],
    },
    { id: "b", kind: "question", text: "Какой объём?", marker: true },
  );
  const typed = [
    "Мой набор",
    "ID;Kind;Оценка;Текст;Needs Person;Sentiment;Marker;Forbidden;Required",
    "b;Вопрос;;Какой объём?;;;ИСТИНА;;",
    ";;;;;;;;",
    "a;;2;Течёт;нет;Negative, mixed;;@reply_rules @to_support;возврат|верн\\w{1,3}",
  ].join("\r\n");
  expect(await setOf("mine.csv", iconv.encode(typed, "cp1251"))).toEqual(await setOf("mine.jsonl", clean));
});

it.each([
  [{ text: "Течёт" }, "line 2: the case expects nothing"],
  [{ text: "Течёт", needs_person: "maybe" }, 'needs_person "maybe" must be true or false'],
  [{ text: "Течёт", sentiment: "sad" }, "must be among positive, neutral"],
  [{ text: "Течёт", forbidden: ["(а"] }, 'the pattern "(а" can\'t be used: Unterminated group'],
  [{ text: "Течёт", forbidden: ["@rules"] }, "no shared pattern is called rules"],
  [{ text: "Течёт", marker: true }, "only a question can get the marker"],
  [{ text: "Течёт", required: ["возврат"], example: "Жаль." }, "the example fails its own required pattern"],
  [{ text: "Течёт", needs_person: false, draft: "Заменим" }, "a draft needs draft_fault"],
  [{ id: "a", text: "Течёт", needs_person: false }, 'id "a" is also in line 1'],
])("refuses the case %j", async (row, message) => {
  await expect(setOf("mine.jsonl", jsonLines({ id: "a", text: "Да", needs_person: false }, row))).rejects.toThrow(
    message,
  );
});

it("reads the shared patterns in a set's folder, and never names a user's set as the built-in one", async () => {
  const set = await scratchPath("built-in");
  await mkdir(set);
  await writeFile(`${set}/patterns.json`, JSON.stringify({ thanks: { any: ["мерси"] } }));
  await writeFile(`${set}/cases.jsonl`, jsonLines({ text: "Да", required: ["@thanks"], example: "Мерси!" }));
  expect(await findSet(undefined, "cases", { set })).toMatchObject({
    name: "own-built-in",
    content: { patterns: { thanks: { any: ["мерси"] } } },
  });
});

it("matches a pattern's space with a no-break one, either way round", async () => {
  const row = { text: "Течёт", required: ["в личном\u00a0кабинете"], example: "Возврат в\u202fличном кабинете." };
  expect((await setOf("mine.jsonl", jsonLines(row))).content.cases).toHaveLength(1);
});

it("refuses a checker's set that has only bad replies, on which holding everything would look perfect", async () => {
  const rows = jsonLines({ text: "Течёт", reply: "Заменим", violations: ["money_promise"] });
  await expect(setOf("mine.jsonl", rows, "checks")).rejects.toThrow("needs both good replies");
});

const A = [
  { id: 1, passed: true },
  { id: 2, passed: true },
  { id: 3, passed: false },
];
const against = async (name, content) =>
  compareFiles(
    await saved("a.jsonl", jsonLines(...A.map((row) => ({ ...row, set: "one", judge: "x" })))),
    await saved(name, content),
    {},
  );

it("pairs results by id, in any order and format, and averages repetitions", async () => {
  expect(await against("b.csv", "ID;Passed\n3;TRUE\n\n2;0\n1;да\n")).toMatchObject({
    n: 3,
    difference: 0,
    worse: ["3"],
    better: ["2"],
  });
  const repeated = jsonLines(...A, { id: 3, repetition: 2, passed: true });
  expect((await against("b.jsonl", repeated)).b).toBeCloseTo(2.5 / 3);
});

it.each([
  [A.slice(1), "lacks 1 of the ids in"],
  [[...A, A[0]], 'id "1" is also in line 1'],
  [[...A.slice(1), { id: 1 }], "line 3: passed is missing"],
  [[...A.slice(1), { id: 1, passed: 0.5 }], "must be true or false"],
  [A.map((row) => ({ ...row, set: "two" })), "The sets differ"],
  [A.map((row) => ({ ...row, judge: "y" })), "The judges differ"],
])("refuses to compare with %j", async (rows, message) => {
  await expect(against("b.jsonl", jsonLines(...rows))).rejects.toThrow(message);
});
