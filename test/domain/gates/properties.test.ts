import fc from "fast-check";
import { expect, it } from "vitest";
import { checkReply } from "../../../src/domain/gates/check-reply.ts";
import { RULES } from "../../../src/domain/gates/rules/index.ts";
import { underCheck } from "./under-check.ts";

const RUNS = { seed: 1, numRuns: 200 };
const INPUTS = RULES.flatMap(({ catches, allows }) => [catches, allows]).map(underCheck);
const TWINS = { а: "a", е: "e", о: "o", р: "p", с: "c", х: "x", у: "y", В: "B", Н: "H", К: "K", М: "M", Т: "T" };

const DISGUISES = {
  "letter case": (letter) => letter.toUpperCase(),
  "ё and е": (letter) => ({ ё: "е", е: "ё" })[letter] ?? letter,
  "Latin look-alikes": (letter) => TWINS[letter] ?? letter,
  "invisible characters": (letter) => `${letter}\u200b\u00ad`,
};

const kindsOf = (input) => [...new Set(checkReply(input).map(({ kind }) => kind))];

it.each(Object.entries(DISGUISES))("%s change no verdict", (_, disguise) => {
  // Invisible characters do count towards a marketplace's length limit.
  const short = fc.constantFrom(...INPUTS.filter(({ reply }) => reply.length < 300));
  const mask = fc.array(fc.boolean(), { minLength: 1, maxLength: 12 });
  fc.assert(
    fc.property(short, mask, (input, chosen) => {
      const reply = [...input.reply].map((letter, at) => (chosen[at % chosen.length] ? disguise(letter) : letter));
      expect(kindsOf({ ...input, reply: reply.join("") })).toEqual(kindsOf(input));
    }),
    RUNS,
  );
});

it("any text gets distinct findings that quote it verbatim", () => {
  const word = fc.constantFrom(...INPUTS.flatMap(({ reply }) => reply.split(" ").slice(0, 20)));
  const text = fc
    .array(fc.oneof({ arbitrary: word, weight: 5 }, { arbitrary: fc.string({ unit: "binary" }), weight: 1 }))
    .map((parts) => parts.join(" "));
  const example = fc.record({ reply: text, text, card: text, kind: fc.constantFrom("review", "question") });
  fc.assert(
    fc.property(example, (fields) => {
      const findings = checkReply(underCheck(fields));
      for (const { quote } of findings) expect(fields.reply).toContain(quote);
      expect(new Set(findings.map((finding) => JSON.stringify(finding))).size).toBe(findings.length);
    }),
    RUNS,
  );
});
