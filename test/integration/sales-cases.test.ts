import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { otklik } from "../support/command.ts";
import { referenceDir } from "../support/reference.ts";
import { useRig } from "../support/rig.ts";
import { fileShop } from "../support/sales.ts";

describe.skipIf(!referenceDir)("the reference files of sales, through the command line", () => {
  const rig = useRig({ telegram: false, marketplaces: [] });

  async function imported(file, marketplace) {
    const { name } = await fileShop(rig.app, { marketplace });
    const run = (...args) => otklik([...args, "--shop", name, "--json"], { env: rig.env });
    const { status, stdout, stderr } = await run("sales", "import", join(referenceDir, "cases/files", file));
    const metric = async (words) => JSON.parse((await run("metric", ...words.split(" "))).stdout);
    return { status, stderr, summary: stdout && JSON.parse(stdout), metric };
  }

  const twoSales = { value: 2569.12, components: { orders: 2 } };
  it.each([
    ["sales-with-chart.xlsx", "wildberries", 2, { "revenue --period 2026": twoSales }],
    ["sales-iso-dates.xlsx", "wildberries", 2, { "revenue --from 2026-03-02 --to 2026-04-01": twoSales }],
    ["ozon-times-are-utc.csv", "ozon", 2, { "orders --period 2026-04 --orders placed": { value: 2 } }],
    [
      "ozon-nothing-delivered.csv",
      "ozon",
      0,
      {
        "orders --from 2026-05-11 --to 2026-05-14": {
          completeUntil: null,
          notes: [{ days: [{ from: "2026-05-11", to: "2026-05-14" }] }],
        },
      },
    ],
    ["ozon-price-renamed.csv", "ozon", 1, { "revenue --period 2026-06 --money price": { value: 800 } }],
    ["ozon-2020-header.csv", "ozon", 1, { "units --period 2020-06": { value: 2 } }],
    [
      "yandex-cabinet.xlsx",
      "yandex_market",
      2,
      { "units --period 2026-03": { value: 3 }, "revenue --period 2026-03": { value: 950 } },
    ],
  ])("%s gives its figures", async (file, marketplace, sales, figures) => {
    const { summary, metric } = await imported(file, marketplace);
    expect(summary).toMatchObject({ sales });
    for (const [words, figure] of Object.entries(figures)) expect(await metric(words)).toMatchObject(figure);
  });

  it("a real weekly report of Wildberries has no bad row", async () => {
    const { summary } = await imported("../../data/wb_weekly_report_2022.xlsx", "wildberries");
    expect(summary).toMatchObject({
      sales: 85,
      bad: 0,
      coverage: { sales: [{ from: "2022-10-24", to: "2022-10-28" }] },
    });
  });

  it("cells in dollars are refused", async () => {
    expect(await imported("sales-dollar-cells.xlsx", "wildberries")).toMatchObject({
      status: 1,
      stderr: expect.stringContaining("is not a sum in roubles"),
    });
  });
});
