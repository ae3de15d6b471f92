import { range } from "es-toolkit";
import { addCoverage, storeLines } from "../../src/app/analytics/sales/store.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { addDays, dayIn } from "../../src/domain/days.ts";
import { entry, teach } from "./entries.ts";
import { daysAgo } from "./history.ts";
import { fileShop, sale } from "./sales.ts";

/** An article with everything that an address must encode. */
export const KETTLE = { productId: "Ч/1 50%25?", product: "Чайник «Утро», 1,7 л" };
const RUG = { productId: "77", product: "Плед <b>вязаный</b> из шерсти мериноса, 150 × 200 см" };

const BLANK = {
  kind: "review",
  buyerName: "Анна",
  text: "",
  pros: "",
  cons: "",
  tags: [],
  photos: [],
  fingerprint: "",
};
const complaint = (text, topic, owner = "seller") => ({
  ...{ rating: 2, text },
  classification: { sentiment: "negative", owner, topics: [topic], alerts: [] },
});
const question = (text) => ({ kind: "question", text, cardGap: true });

const ITEMS = [
  [KETTLE, 1, complaint("Течёт по шву, звоните +7 912 345-67-89", "defect")],
  [KETTLE, 2, complaint("Крышка отвалилась на второй день", "defect")],
  [KETTLE, 3, complaint("Не включается", "defect")],
  [KETTLE, 4, complaint("Коробка пришла рваная", "packaging")],
  [KETTLE, 20, complaint("Везли две недели", "delivery", "marketplace")],
  [KETTLE, 2, { ...complaint("Удалённый отзыв", "defect"), deletedAt: new Date() }],
  ...[5, 100, 130, 200, 230].map((days) => [
    KETTLE,
    days,
    { rating: 5, text: "Отличный", state: "answered_elsewhere" },
  ]),
  [KETTLE, 1, question("Какая длина шнура?")],
  [KETTLE, 6, question("Подскажите, какая длина шнура?")],
  [RUG, 2, complaint("Линяет после стирки", "quality")],
  [RUG, 3, question("Можно стирать в машинке?")],
];

/** The kettle has sold one a day at 1,000 ₽ for the last 20 days, which are all that the data covers. One came back. */
export async function reportedShop(app, name, { returns = true } = {}) {
  const shop = await fileShop(app, { name, createdAt: daysAgo(300) });
  const rows = ITEMS.map(([product, days, item], at) => ({
    ...{ ...BLANK, shopId: shop.id, externalId: `${at}`, state: "dismissed" },
    ...{ writtenAt: daysAgo(days), createdAt: daysAgo(days), ...product, ...item },
  }));
  await app.db.insert(replies).values(rows);
  await teach(app, shop, [
    entry("fact", "Длина шнура 80 см, он убирается в подставку.", { productId: KETTLE.productId }),
  ]);

  const line = (id, days, fields) =>
    sale(id, {
      sku: KETTLE.productId,
      product: KETTLE.product,
      category: "Посуда",
      paid: 100_000,
      occurredAt: daysAgo(days),
      ...fields,
    });
  await storeLines(app.db, shop.id, [
    ...range(1, 21).map((days) => line(`${days}`, days)),
    line("twin", 3, { sku: "twin", paid: 70_000 }),
    line("mug", 4, { sku: "mug", product: "Кружка", category: "Чашки", paid: 30_000 }),
    ...(returns ? [line("back", 2, { kind: "return", orderId: "5" })] : []),
  ]);
  const today = dayIn(shop.timeZone, new Date());
  for (const kind of returns ? ["sale", "return"] : ["sale"])
    await addCoverage(app.db, shop.id, kind, [{ from: addDays(today, -20), to: addDays(today, -1) }]);
  return shop;
}
