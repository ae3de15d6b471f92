import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { Convention } from "../../../src/app/analytics/sales/files/convention.ts";
import { readHundredths } from "../../../src/app/analytics/sales/files/numbers.ts";
import { Clock, readTime } from "../../../src/app/analytics/sales/files/times.ts";
import { dayIn } from "../../../src/domain/days.ts";

/** The first value, read again after all of them have had their say. */
function amongOthers(read, values) {
  const convention = new Convention();
  for (const value of values) read(value, convention);
  convention.settle();
  return read(values[0], convention);
}

describe("a sum", () => {
  const sum = (...values) => amongOthers(readHundredths, values);

  it("is exact in any locale's spelling", () => {
    const formats = ["ru", "en", "de", "de-CH"].flatMap((locale) => [
      new Intl.NumberFormat(locale, { minimumFractionDigits: 2 }),
      new Intl.NumberFormat(locale, { style: "currency", currency: "RUB" }),
    ]);
    fc.assert(
      fc.property(fc.integer({ min: -2e9, max: 2e9 }), (kopecks) => {
        for (const format of formats) expect(sum(format.format(kopecks / 100))).toBe(kopecks);
      }),
    );
  });

  it.each([
    [["1 234 руб."], 123_400],
    [["(12,5)"], -1250],
    [["19.989999999999998"], 1999],
    [["0.30000000000000004"], 30],
    [["1.23450E+03"], 123_450],
    [["1.23E+03"], "rounded"],
    [["1,234,567"], 123_456_700],
    [["1,234", "5.50"], 123_400],
    [["1,230", "5,50"], 123],
    [["1,234", "5,50"], "finer"],
    [["1,234", "500"], "unclear"],
    [["1,234", "5.50", "5,50"], "unclear"],
    [["0.005"], "finer"],
    ...["$5", "5 €", "12 34", "1,2,3", "1.234.56", "₽", "99999999999"].map((text) => [[text], "bad"]),
  ])("%j is %j", (values, expected) => expect(sum(...values)).toBe(expected));
});

describe("a time", () => {
  const clock = new Clock("Europe/Berlin");
  const time = (...values) => amongOthers((value, convention) => readTime(value, clock, convention), values);

  it.each([
    [["24.08.2026 10:30:00"], "2026-08-24T08:30Z"],
    [["2026-01-24T10:30"], "2026-01-24T09:30Z"],
    [["2026-08-24"], "2026-08-23T22:00Z"],
    [["2026-08-24 10:30:00.5+05"], "2026-08-24T05:30:00.500Z"],
    [["2026-08-24T10:30:00Z"], "2026-08-24T10:30Z"],
    [["24 августа 2026 г., 10:30"], "2026-08-24T08:30Z"],
    [["8/24/26 12:30 AM"], "2026-08-23T22:30Z"],
    [["46258.4375"], "2026-08-24T08:30Z"],
    [["03/04/2026", "25/04/2026"], "2026-04-02T22:00Z"],
    [["03/04/2026", "04/25/2026"], "2026-03-03T23:00Z"],
    [["2026-03-29 02:30"], "2026-03-29T01:30Z"],
    [["2026-03-29 03:00"], "2026-03-29T01:00Z"],
    [["2026-10-25 02:30"], "2026-10-25T00:30Z"],
    [["2026-10-25 03:00"], "2026-10-25T02:00Z"],
  ])("%j is %s", (values, expected) => expect(time(...values)).toEqual(new Date(expected)));

  it("falls on the zone's own day, also when the clock moves", () => {
    const moments = fc.date({ min: new Date("2026-03-25"), max: new Date("2026-04-02"), noInvalidDate: true });
    fc.assert(
      fc.property(moments, (moment) => clock.dayOf(moment) === dayIn("Europe/Berlin", moment)),
      { numRuns: 2000 },
    );
  });

  it("is refused when it is unclear or impossible", () => {
    expect([time("03/04/2026"), time("03/04/2026", "25/04/2026", "04/25/2026")]).toEqual(["unclear", "unclear"]);
    for (const text of ["31.04.2026", "2026-13-01", "1970-01-01", "26-08-24", "2026-08-24 24:10", "2026-08-24 вечером"])
      expect(time(text), text).toBe("bad");
  });
});
