import { asc, eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { storeLines } from "../../src/app/analytics/sales/store.ts";
import { salesLines } from "../../src/db/schema/sales.ts";
import { useRig } from "../support/rig.ts";
import { fileShop, sale } from "../support/sales.ts";

const rig = useRig({ telegram: false, marketplaces: [] });
const stored = (id) =>
  rig.app.db.select().from(salesLines).where(eq(salesLines.shopId, id)).orderBy(asc(salesLines.lineId));

it("merges a line from several sources to the same row, in any order and however often", async () => {
  const [ordered, sold] = [new Date("2026-03-01"), new Date("2026-03-05")];
  const versions = [
    sale("a", { source: "orders", status: "ordered", occurredAt: ordered, orderedAt: ordered, price: 120 }),
    sale("a", { source: "statistics", occurredAt: sold, paid: 90, payout: 70 }),
    sale("a", { source: "finance", occurredAt: sold, paid: 100 }),
  ];
  for (const order of [
    [0, 1, 2],
    [2, 1, 0],
    [1, 0, 2],
  ]) {
    const { id } = await fileShop(rig.app);
    for (const at of order) await storeLines(rig.app.db, id, [versions[at]]);
    for (const line of versions) expect(await storeLines(rig.app.db, id, [line])).toEqual({ added: 0, changed: 0 });
    expect(await stored(id)).toMatchObject([
      { status: "sold", paid: 100, price: 120, payout: 70, occurredAt: sold, orderedAt: ordered },
    ]);
  }
});

it("marks second payments and lines that the marketplace reports too, and dates a return by a sale that comes later", async () => {
  const { id } = await fileShop(rig.app);
  const at = (minute) => new Date(Date.UTC(2026, 2, 1, 10, minute));
  await storeLines(rig.app.db, id, [
    sale("r", { kind: "return", orderId: "1", occurredAt: at(900) }),
    sale("x", { orderId: "2" }),
  ]);
  await storeLines(rig.app.db, id, [
    ...[0, 3, 30].map((minute, index) => sale(`s${index}`, { orderId: "1", occurredAt: at(minute) })),
    sale("y", { orderId: "2", source: "api" }),
  ]);
  const rows = await stored(id);
  expect(rows.map(({ twin }) => twin)).toEqual([null, null, "repeat", null, "shadow", null]);
  expect(rows[0].orderedAt).toEqual(at(0));
});
