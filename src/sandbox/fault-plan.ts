import { z } from "zod";

/** How many calls a fault strikes. */
export const faultTimes = z.union([z.int().positive(), z.literal(Infinity)]).default(1);

/** Faults waiting to strike, in the order they were planned. */
export class FaultPlan<Rule extends { times: number }> {
  #rules: Rule[] = [];

  add(rule: Rule): void {
    this.#rules.push({ ...rule });
  }

  /** Spends one strike of the first rule that applies. */
  take(applies: (rule: Rule) => boolean): Rule | undefined {
    const rule = this.#rules.find((candidate) => candidate.times > 0 && applies(candidate));
    if (rule) rule.times -= 1;
    return rule;
  }

  clear(): void {
    this.#rules = [];
  }
}
