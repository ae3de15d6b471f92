import { expect, it } from "vitest";
import { named } from "../../src/domain/metrics/names.ts";
import { periodAgainst, periodName, periodOf } from "../../src/domain/metrics/periods.ts";

const TODAY = "2028-03-15";

it.each([
  ["2027", "2027-01-01..2027-12-31"],
  ["2028-Q1", "2028-01-01..2028-03-31"],
  ["2028-01..2028-02", "2028-01-01..2028-02-29"],
  ["this_month", "2028-03-01..2028-03-15"],
  ["last_week", "2028-03-06..2028-03-12"],
  ["last_quarter", "2027-10-01..2027-12-31"],
  ["last_7_days", "2028-03-08..2028-03-14"],
  ["last_3_months", "2027-12-01..2028-02-29"],
  ...["2027-02-29", "2028-13", "2028-03..2028-01", "2028..", "март", "last_0_days"].map((written) => [
    written,
    undefined,
  ]),
])("the period %s is %s", (written, expected) => {
  const period = periodOf(written, TODAY);
  expect(period && periodName(period)).toBe(expected);
});

it.each([
  ["2028-02", "year_before", "2027-02-01..2027-02-28"],
  ["2029-02", "year_before", "2028-02-01..2028-02-29"],
  ["2028-02", "previous", "2028-01-01..2028-01-31"],
  ["2027-Q3", "previous", "2027-04-01..2027-06-30"],
  ["this_month", "previous", "2028-02-01..2028-02-15"],
  ["this_year", "previous", "2027-01-01..2027-03-15"],
  ["2028-03-05..2028-03-11", "previous", "2028-02-27..2028-03-04"],
])("%s against %s is %s", (written, against, expected) => {
  expect(periodName(periodAgainst(periodOf(written, TODAY), against, TODAY))).toBe(expected);
});

it.each([
  ["кружка 300 МЛ", ["Кружка 300 мл"]],
  ["кружки", ["Кружка 300 мл", "Кружка 450 мл"]],
  ["кружки на 450", ["Кружка 450 мл"]],
  ["чайник", ["Чайник"]],
  ["и", []],
])("the name «%s» means %j", (written, expected) => {
  expect(named(["Кружка 300 мл", "Кружка 450 мл", "Чайник", "Чайник заварочный"], written, (name) => [name])).toEqual(
    expected,
  );
});
