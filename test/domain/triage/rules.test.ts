import { describe, expect, it } from "vitest";
import { Passage } from "../../../src/domain/triage/passage.ts";
import { firstHit } from "../../../src/domain/triage/rule.ts";
import { TRIAGE_RULES } from "../../../src/domain/triage/triage.ts";
import { reasonsFor } from "./message.ts";

describe.each(TRIAGE_RULES)("$kind rules", ({ rules }) => {
  describe.each(rules)("$name", (rule) => {
    const kind = rule.only ?? "review";
    const rating = rule.exampleRating ?? null;
    const product = rule.exampleProduct ?? "";

    it(`catches «${rule.catches}»`, () => {
      expect(firstHit(rule, new Passage(rule.catches, { kind, rating, product }))).toBeDefined();
    });

    it(`allows «${rule.allows}»`, () => {
      expect(reasonsFor({ kind, rating, product, text: rule.allows })).toEqual([]);
    });
  });
});
