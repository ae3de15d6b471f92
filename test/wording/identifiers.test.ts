import { readdirSync, readFileSync } from "node:fs";
import { expect, it } from "vitest";
import { RELATIONS } from "../../src/domain/analyst/relations.ts";
import { worded } from "../../src/wording/identifiers.ts";
import { MESSAGES } from "../../src/wording/messages.ts";

const { evals, analyst } = MESSAGES.ru;

it("every bundled category of cases and every column of the analyst's tables has wording", () => {
  const categories = readdirSync("evals/cases")
    .filter((name) => name.endsWith(".jsonl"))
    .flatMap((name) => readFileSync(`evals/cases/${name}`, "utf8").trim().split("\n"))
    .map((line) => JSON.parse(line).category);
  expect(Object.keys(evals.categories)).toEqual(expect.arrayContaining(categories));
  expect(Object.keys(analyst.columns)).toEqual(expect.arrayContaining(Object.values(RELATIONS).flatMap(Object.keys)));
});

it("a name that has no wording is shown without its underscores", () => {
  const names = ["units_sold", "avg_basket", "constructor"];
  expect(names.map((name) => worded(analyst.columns, name))).toEqual(["Продано штук", "avg basket", "constructor"]);
});
