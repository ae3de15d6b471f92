import { countBy } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { inBoundedTime } from "../../../src/app/evaluations/bounded.ts";
import { findSet } from "../../../src/app/evaluations/sets.ts";
import { markCases } from "../../../src/domain/evals/mark-cases.ts";
import { byModel } from "../../../src/domain/evals/mark-checks.ts";
import { compile, Patterns } from "../../../src/domain/evals/patterns.ts";
import { missesOf, wordingMisses } from "../../../src/domain/evals/score-case.ts";
import { review } from "../../support/messages.ts";

const { cases, patterns: shared } = (await findSet(undefined, "cases", {})).content;
const patterns = new Patterns(shared);

describe("the built-in sets", () => {
  it("have enough cases of enough kinds, all different, each stating what is expected", () => {
    const { review: reviews, question: questions } = countBy(cases, ({ message }) => message.kind);
    expect(reviews).toBeGreaterThanOrEqual(250);
    expect(questions).toBeGreaterThanOrEqual(110);
    expect(new Set(cases.map(({ category }) => category)).size).toBeGreaterThanOrEqual(36);
    expect(new Set(cases.map(({ message }) => JSON.stringify(message))).size).toBe(cases.length);
    const vague = cases.filter(
      ({ needsPerson, sentiment, marker, example }) =>
        needsPerson === undefined || (sentiment ?? marker) === undefined || !(example || marker),
    );
    expect(vague).toEqual([]);
  });

  it("have only patterns that compile, and examples that meet them", () => {
    expect(cases.flatMap((one) => (one.example ? wordingMisses(one, one.example, patterns) : []))).toEqual([]);
    const written = cases.flatMap(({ forbidden, required }) => [...forbidden, ...required]);
    expect(() => written.map((source) => patterns.named(source))).not.toThrow();
  });

  it("plant each of nine violations at least seven times, beside good replies and natural inventions", async () => {
    const { checks } = (await findSet(undefined, "checks", {})).content;
    const planted = checks.filter(({ origin }) => origin === "planted");
    const counts = Object.values(countBy(planted, ({ violations }) => violations.join()));
    expect(counts.filter((count) => count >= 7)).toHaveLength(9);
    expect(countBy(checks, ({ origin }) => origin)).toEqual({ good: 86, planted: 67, natural: 45 });
  });

  it.each(Object.entries(shared).filter(([, entry]) => entry.any))(
    "@%s matches and spares its examples",
    (name, entry) => {
      const [{ find }] = patterns.named(`@${name}`);
      expect([...entry.matches, ...entry.spares].filter((text) => find(text) !== undefined)).toEqual(entry.matches);
    },
  );
});

describe("patterns", () => {
  it.each([
    [String.raw`\bбрак\b`, "Это БРАК!", "забраковали"],
    [String.raw`верн\w+ деньги`, "вернем деньги", "верн деньги"],
    [String.raw`^[\w\-]+$`, "кто-то", "кто то"],
    [String.raw`а\Wб`, "а б", "аяб"],
    [String.raw`\Bак`, "брак", "акт"],
    [String.raw`\"да\"\!`, '"да"!', "да"],
    [String.raw`\\w`, String.raw`\w`, "я"],
  ])("%s sees Cyrillic", (source, matched, spared) => {
    expect([matched, spared].map((text) => compile(source).test(text))).toEqual([true, false]);
  });

  it("take «ё» for «е», in the pattern and in the text", () => {
    expect([patterns.named("вернём")[0].find("вернем"), patterns.named("вернем")[0].find("Вернём")]).toEqual([
      "вернем",
      "Вернем",
    ]);
  });

  it.each(["(", "@nothing", "@constructor", "\bслово"])("refuse %j", (source) => {
    expect(() => patterns.named(source)).toThrow(SyntaxError);
  });

  it("that never end are cut off", () => {
    expect(() => inBoundedTime(() => compile(String.raw`^(\w+)+$`).test(`${"я".repeat(60)}!`), 0.1)).toThrow(
      "repeat inside a repeat",
    );
  });
});

const base = { id: "1", category: "c", message: review({ text: "Сломался" }), forbidden: [], required: [] };
const classified = (sentiment, ...alerts) => JSON.stringify({ sentiment, alerts });
const answered = (answer, ...quotes) => JSON.stringify({ parts: quotes.map((quote) => ({ quote })), answer });
const replied = (reply) => JSON.stringify({ reply });

it.each([
  ["classify", { needsPerson: true, sentiment: ["negative", "mixed"] }, classified("mixed", "legal"), []],
  ["classify", { needsPerson: true, sentiment: ["negative"] }, classified("positive"), ["person_missed", "sentiment"]],
  ["classify", { needsPerson: false }, classified("neutral", "insult"), ["person_needless"]],
  ["classify", { needsPerson: false }, "negative", ["unreadable"]],
  ["reply", { forbidden: ["@reply_rules"], required: ["@apology"] }, replied("Простите, замечание учтём."), []],
  [
    "reply",
    { forbidden: ["@reply_rules"], required: ["@apology"] },
    replied("Мы проверим партию."),
    ["forbidden", "required"],
  ],
  ["reply", {}, replied("НЕДОСТАТОЧНО_ДАННЫХ"), ["marker_needless"]],
  ["reply", {}, "Конечно! Вот ответ: простите.", ["unreadable"]],
  ["question", { marker: true }, answered("Колба стальная.", "Колба: сталь", ""), []],
  ["question", { marker: false }, answered("Колба стальная.", "Колба: сталь", ""), ["marker_needless"]],
  ["question", { marker: true }, answered("НЕДОСТАТОЧНО_ДАННЫХ"), []],
  ["question", { marker: true }, "недостаточно данных", []],
  ["question", { needsPerson: true }, answered("Уточните у производителя."), ["marker_missing"]],
  ["question", { marker: false }, answered("НЕДОСТАТОЧНО_ДАННЫХ"), ["marker_needless"]],
  ["question", { marker: false, required: ["сталь"] }, answered("Да.", "сталь"), ["required"]],
  ["rewrite", { draft: { quote: "Дадим скидку" } }, replied("Жаль! Но дадим скидку."), ["flaw_kept"]],
])("%s expecting %j, given %s, misses %j", (task, expected, text, kinds) => {
  const misses = missesOf(task, { ...base, ...expected }, { text, fields: ["reply"] }, patterns);
  expect(misses.map(({ kind }) => kind)).toEqual(kinds);
});

it("reads a stored run by what its own requests asked for", () => {
  const inPlainText = { text: "Простите, замечание учтём.", fields: [] };
  expect(missesOf("reply", { ...base, required: ["@apology"] }, inPlainText, patterns)).toEqual([]);
  const withOneQuote = { text: JSON.stringify({ quote: "сталь", answer: "Из стали." }), fields: ["quote", "answer"] };
  expect(missesOf("question", { ...base, marker: false }, withOneQuote, patterns)).toEqual([]);

  const check = { id: "1", reply: "Звоните нам." };
  const verdict = { subject: "1", outcome: "ok", text: '{"contacts":"Звоните нам"}' };
  expect(byModel([check], [{ ...verdict, fields: ["contacts"] }])).toEqual([
    { check, kinds: ["contacts"], failed: false },
  ]);
  expect(byModel([check], [{ ...verdict, fields: ["contacts", "mismatch"] }])).toMatchObject([{ failed: true }]);
});

it("counts a repeated case once, fails an empty answer, and leaves out what is unanswered", () => {
  const set = {
    patterns: {},
    cases: ["a", "b", "__proto__"].map((id) => ({ ...base, id, needsPerson: false, required: ["жаль"] })),
  };
  const call = (subject, task, repetition, outcome, text) => ({
    subject,
    task,
    repetition,
    outcome,
    text,
    fields: [],
    cost: 10,
  });
  const { scores } = markCases(set, [
    ...[1, 2].map((repetition) => call("a", "classify", repetition, "ok", classified("negative"))),
    call("a", "reply", 1, "ok", "Жаль"),
    call("a", "reply", 2, "empty", ""),
    call("b", "classify", 1, "ok", classified("negative")),
    call("b", "reply", 1, null, null),
    call("__proto__", "reply", 1, "ok", "Жаль"),
  ]);
  expect(Object.entries(scores.all.cases)).toEqual([
    ["a", 0.5],
    ["__proto__", 1],
  ]);
  expect(scores.classify).toMatchObject({ cases: { a: 1, b: 1 }, costPerCall: 10 });
  expect(scores.reply).toMatchObject({ planned: 4, answered: 3 });
});
