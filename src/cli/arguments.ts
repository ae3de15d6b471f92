import { InvalidArgumentError, Option } from "commander";
import { LARGEST_BUDGET_ROUBLES, parseRoubles } from "../domain/models/budget.ts";

export const choice = (flags: string, description: string, values: readonly string[]) =>
  new Option(flags, description).choices(values);

/** Turns a reader that gives undefined for a bad value into commander's kind. */
export function valid<Value>(read: (written: string) => Value | undefined, expected: string) {
  return (written: string): Value => {
    const value = read(written.trim());
    if (value === undefined) throw new InvalidArgumentError(`Expected ${expected}.`);
    return value;
  };
}

export const wholeFrom = (least: number, most: number) =>
  valid(
    (written) => (/^\d+$/.test(written) && +written >= least && +written <= most ? +written : undefined),
    `a whole number from ${least} to ${most}`,
  );

export const roubles = valid((written) => {
  const amount = parseRoubles(written);
  return amount && amount <= LARGEST_BUDGET_ROUBLES ? amount : undefined;
}, "roubles, such as 50 or 12.50");

/** For an argument or option that is given several times, or as a list with commas. */
export function several<Value>(read: (written: string) => Value) {
  return (written: string, earlier: Value[] = []) => [...earlier, ...written.split(",").map(read)];
}

export const calendarDay = valid(
  (written) =>
    /^\d{4}-\d\d-\d\d$/.test(written) && new Date(written).toJSON()?.startsWith(written) ? written : undefined,
  "a date such as 2027-03-31",
);
