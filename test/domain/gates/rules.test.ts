import { describe, expect, it } from "vitest";
import { checkReply, subjectOf } from "../../../src/domain/gates/check-reply.ts";
import { RULES } from "../../../src/domain/gates/rules/index.ts";
import { underCheck } from "./under-check.ts";

describe.each(RULES)("$kind: $name", (rule) => {
  it("catches its example", () => {
    expect(rule.find(subjectOf(underCheck(rule.catches)))).not.toEqual([]);
  });

  it("lets its near miss through every gate", () => {
    expect(checkReply(underCheck(rule.allows))).toEqual([]);
  });
});
