import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { Notation } from "../../../src/app/analytics/sales/files/cells.ts";
import { readLines } from "../../../src/app/analytics/sales/files/read-lines.ts";
import { openSalesFile } from "../../../src/app/analytics/sales/files/sales-file.ts";
import { draftRow } from "../../../src/app/replies/drafting/draft-file.ts";
import { readReviewFile } from "../../../src/app/replies/files/review-file.ts";
import { openSource } from "../../../src/tables/source.ts";
import { referenceDir } from "../../support/reference.ts";

const pathOf = (name) => join(referenceDir, "cases", "files", name);

async function salesIn(name) {
  const rows = [];
  const file = await openSalesFile(await openSource(pathOf(name)));
  for await (const [, content] of readLines(file, new Notation("Europe/Moscow"))) rows.push(content);
  return rows;
}

describe.skipIf(!referenceDir)("the reference files", () => {
  it("complaints in a column of comments need a person", async () => {
    const route = async () => ({ ok: false, cause: "no_model" });
    const rows = await readReviewFile(pathOf("comment-column.csv"));
    const drafts = await Promise.all(rows.map((row) => draftRow(row, 0, { route }, { cost: 0 })));
    expect(drafts.map(({ drafted }) => drafted.reasons.includes("legal"))).toEqual([false, true, true]);
  });

  it("stray quotes are refused with their line", async () => {
    await expect(readReviewFile(pathOf("stray-quote.csv"))).rejects.toThrow(/line 2: a quotation mark/);
  });

  it.each(["no-cell-references.xlsx", "with-table.xlsx"])("%s has one review", async (name) => {
    expect(await readReviewFile(pathOf(name))).toMatchObject([
      { message: { rating: 5, text: expect.stringMatching(/./) } },
    ]);
  });

  it.each(["sales-with-chart.xlsx", "sales-iso-dates.xlsx"])("%s has two sales", async (name) => {
    expect(await salesIn(name)).toMatchObject(Array(2).fill({ lines: [{ kind: "sale" }] }));
  });

  it("sums formatted as dollars are bad rows", async () => {
    const problem = ["bad_money", '"amount"', expect.stringContaining("$")];
    expect(await salesIn("sales-dollar-cells.xlsx")).toMatchObject(Array(2).fill({ problem }));
  });
});
