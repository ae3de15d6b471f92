import { asc, eq } from "drizzle-orm";
import { range } from "es-toolkit";
import iconv from "iconv-lite";
import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { clearSales, shopHoldings } from "../../src/app/analytics/sales/holdings.ts";
import { LINES_AT_ONCE, storeLines } from "../../src/app/analytics/sales/store.ts";
import { changeShop } from "../../src/app/shops/shop-settings.ts";
import { fileJobs } from "../../src/db/schema/files.ts";
import { salesLines, salesProducts } from "../../src/db/schema/sales.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { labels } from "../support/chat.ts";
import { useRig } from "../support/rig.ts";
import { fileShop, importContent, sale } from "../support/sales.ts";
import { workbookOf } from "../support/workbook.ts";

const rig = useRig({ marketplaces: [] });

const HEADER = "kind;line_id;order_id;sku;product;category;customer_id;quantity;amount;occurred_at;ordered_at";
const MARCH = { from: "2026-03-01", to: "2026-03-31" };
const row = (id, amount = 100, at = "2026-03-10", product = "Чайник") =>
  `sale;${id};${id};K;${product};;;1;${amount};${at};`;
const plain = (...rows) => [HEADER, ...rows].join("\r\n");

const load = (shop, content, options, name) =>
  importContent(rig.app, shop, content, { allSchemes: true, ...options }, name);

const stored = ({ id }) =>
  rig.app.db
    .select()
    .from(salesLines)
    .where(eq(salesLines.shopId, id))
    .orderBy(asc(salesLines.lineId), asc(salesLines.kind));

const workbook = (rows) => workbookOf({ Лист: rows });

describe("the plain table", () => {
  it("is read in the shop's zone past titles and totals, and a second time changes nothing", async () => {
    const shop = await fileShop(rig.app, { timeZone: "Asia/Omsk" });
    const file = [
      "Продажи за март",
      `${HEADER.toUpperCase()};Seller Price;payout;status`,
      "Продажа;a;1;;Чайник;Кухня;c1;2;1 234,56 руб.;02.03.2026 10:30:00;2020-01-01;1300;1000,5;",
      "Итого за день;;;;;;;2;1 234,56;;;;;",
      "",
      "возврат;b;1;;Чайник;;NULL;1;-617,28;2026-03-30T00:00:00Z;01.03.2026;;;",
      "sale;c;2;K;;;;1;5;2026-03-29;;;;cancelled",
      "return;d;2;K;;;;1;5;2026-03-29;;;;ordered",
      ";;;;;;;5;627,28;;;;;",
    ].join("\n");
    expect(await load(shop, file)).toMatchObject({
      added: 3,
      coverage: { sale: [MARCH], return: [MARCH] },
      skipped: [{ rows: 1 }],
    });
    const [lines, soldAt] = [await stored(shop), new Date("2026-03-02T04:30Z")];
    expect(lines).toMatchObject([
      {
        sku: "Чайник",
        quantity: 2,
        paid: 123_456,
        price: 130_000,
        payout: 100_050,
        occurredAt: soldAt,
        orderedAt: soldAt,
      },
      { kind: "return", customerId: null, paid: 61_728, price: null, orderedAt: new Date("2026-02-28T18:00Z") },
      { status: "cancelled" },
    ]);
    expect(await load(shop, iconv.encode(file, "win1251"))).toMatchObject({ added: 0, changed: 0 });
    expect(await stored(shop)).toEqual(lines);
  });

  it("with bad rows imports nothing and lists twenty, unless told to skip them", async () => {
    const shop = await fileShop(rig.app);
    const bad = [
      row("b", "1,234"),
      row("c", -5),
      row("d", 1, "03/04/2026"),
      row("e", ""),
      row("f", 1, "2026-03-10", "a;b"),
    ];
    const file = plain(row("a"), ...bad, ...range(20).map(() => row("")));
    await expect(load(shop, file)).rejects.toThrow(
      /Bad rows: 25.*line 3: "amount" "1,234" could be.*line 4: .*negative.*line 5: .*day or the month.*line 6: "amount" is empty.*line 7: the row has more.*line 22: [^\n]*\n +… and 5 more$/s,
    );
    expect(await shopHoldings(rig.app, OPERATOR, shop.id)).toMatchObject({
      sales: 0,
      coverage: { sale: [] },
      unfinished: [],
    });
    expect(await load(shop, file, { skipBad: true, period: MARCH })).toMatchObject({
      added: 1,
      bad: { count: 25 },
      coverage: { sale: [] },
    });
    expect(await load(shop, plain(row("a", "1,234"), row("b", "0.5")))).toMatchObject({ added: 1, changed: 1 });
    expect(await stored(shop)).toMatchObject([{ paid: 123_400 }, { paid: 50 }]);
    await expect(load(shop, "line_id;amount;kind\n1;2;sale")).rejects.toThrow(
      'lacks "order_id", "sku" / "product", "quantity", "occurred_at"',
    );
  });

  it("streams, keeps the first of each id, and is marked until an import of it ends", async () => {
    const shop = await fileShop(rig.app);
    // Over a megabyte, whose only Russian word is at its end.
    const many = range(LINES_AT_ONCE).map((id) => row(id, 1, "2026-03-10", "x".repeat(500)));
    const file = iconv.encode(plain(...many, many[0], row(1, 999), row("last")), "win1251");
    const onProgress = () => expect.unreachable("cut off");
    await expect(load(shop, file, { onProgress })).rejects.toThrow("cut off");
    await load(shop, plain(row("other")), {}, "other.csv");
    expect(await shopHoldings(rig.app, OPERATOR, shop.id)).toMatchObject({ unfinished: ["sales.csv"] });

    expect(await load(shop, file)).toMatchObject({
      added: 1,
      changed: 0,
      repeats: 2,
      differing: { first: [{ number: LINES_AT_ONCE + 3 }] },
    });
    expect((await stored(shop)).find(({ lineId }) => lineId === "1").paid).toBe(100);
    expect(await rig.app.db.select().from(salesProducts)).toMatchObject([{ title: "Чайник" }]);
    expect(await shopHoldings(rig.app, OPERATOR, shop.id)).toMatchObject({ sales: LINES_AT_ONCE + 2, unfinished: [] });

    const neighbour = await fileShop(rig.app);
    await load(neighbour, plain(row("a")));
    await clearSales(rig.app, OPERATOR, shop.id);
    expect(await shopHoldings(rig.app, OPERATOR, shop.id)).toMatchObject({
      sales: 0,
      coverage: { sale: [], return: [] },
      unfinished: [],
    });
    expect(await shopHoldings(rig.app, OPERATOR, neighbour.id)).toMatchObject({ sales: 1 });
  });
});

describe("a cabinet's export", () => {
  it("from Wildberries gives the API's lines, with corrections and without fees", async () => {
    const shop = await fileShop(rig.app);
    await storeLines(rig.app.db, shop.id, [sale("s1", { source: "statistics", price: 7 })]);
    const day = new Date("2026-03-10");
    const titles = [
      "Код номенклатуры",
      "Тип документа",
      "Обоснование для оплаты",
      "Дата продажи",
      "Кол-во",
      "Вайлдберриз реализовал Товар (Пр)",
      "Srid",
    ];
    const file = await workbook([
      titles,
      [1, "Продажа", "Продажа", day, 1, 0.1 + 0.2, "s1"],
      [1, "Возврат", "Возврат", day, 1, 0.3, "s1"],
      [1, "Продажа", "Логистика", day, 0, 0, "s1"],
      [0, "", "Штраф", day, 0, 0, ""],
      [1, "Продажа", "Продажа", day, 1, 10, "s2"],
      [1, "Возврат", "Сторно продаж", day, 1, 10, "s2"],
      [1, "Продажа", "Корректная продажа", day, 1, 12, "s2"],
    ]);
    const { skipped, ...counts } = await load(shop, file);
    expect(counts).toMatchObject({ format: "wildberries", added: 2, changed: 1, repeats: 0 });
    expect(skipped.map(({ reason }) => reason)).toEqual(["Логистика", "Штраф", "Сторно продаж"]);
    expect(await stored(shop)).toMatchObject([
      { kind: "return", paid: 30, price: null },
      { paid: 30, price: 7, payout: null, occurredAt: new Date("2026-03-09T21:00Z") },
      { lineId: "s2", paid: 1200 },
    ]);
    await load(shop, await workbook([titles, [1, "Продажа", "Продажа", day, 1, 10, "s2"]]));
    expect((await stored(shop)).at(-1)).toMatchObject({ lineId: "s2", paid: 1200 });
    await expect(load(await fileShop(rig.app, { marketplace: "ozon" }), file)).rejects.toThrow(
      "export from Wildberries",
    );
  });

  it("from Ozon covers no returns, and only the sales that it can show whole", async () => {
    const shop = await fileShop(rig.app, { marketplace: "ozon" });
    const header = "\uFEFFНомер заказа;Номер отправления;Принят в обработку;Дата отмены;SKU";
    const bare = await load(shop, `${header}\n1;1-1;02.03.2026 10:30:00;;7\n2;2-1;30.03.2026 10:30:00;31.03.2026;7`);
    expect(bare.coverage).toEqual({ sale: null, return: null });
    expect(await stored(shop)).toMatchObject([
      { lineId: "1-1/7", orderId: "1", status: "ordered", paid: null },
      { status: "cancelled" },
    ]);

    const full = `${header};Статус;Количество;Оплачено покупателем;Дата доставки\n1;1-1;02.03.2026;;7;Доставлен;2;1 234,56;05.03.2026`;
    expect((await load(shop, `${full}\n3;3-1;31.03.2026;;7;Доставляется;1;5;`)).coverage).toEqual({
      sale: [{ from: "2026-03-04", to: "2026-03-05" }],
      return: null,
    });
    expect((await stored(shop))[0]).toMatchObject({
      status: "sold",
      paid: 246_912,
      occurredAt: new Date("2026-03-05T00:00Z"),
    });
  });

  it("from Yandex Market joins a product's rows, and its return gives way to the API's", async () => {
    const shop = await fileShop(rig.app, { marketplace: "yandex_market" });
    const file = [
      "ORDER_ID,CREATION_DATE,SHOP_SKU,BILLING_PRICE,TRANSFERRED_FOR_DELIVERY,DELIVERED_OR_RETURNED,DELIVERY_DATE,OFFER_STATUS,STATUS_CHANGED,BUYER_PAYMENT_AMOUNT,REFUND_BUYER_PAYMENT_AMOUNT",
      "5,01.03.2026,K,100,1,1,,Невыкуп отправлен,2026-03-04 10:00:00,,",
      "5,01.03.2026,K,100,2,2,03.03.2026,Доставлен покупателю,2026-03-03 10:00:00,180,",
      "5,01.03.2026,K,100,1,1,03.03.2026,Возврат принят на складе,2026-03-09 10:00:00,90,-90",
      "6,02.03.2026,K,100,1,,,Отгружен,2026-03-03 10:00:00,0,",
    ].join("\n");
    await load(shop, file);
    await storeLines(rig.app.db, shop.id, [sale("9", { kind: "return", orderId: "5", sku: "K", source: "api" })]);
    expect(await stored(shop)).toMatchObject([
      { lineId: "5/K", kind: "return", quantity: 1, paid: 9000, twin: "shadow" },
      { lineId: "5/K", status: "sold", quantity: 3, paid: 27_000, price: 30_000, twin: null },
      { status: "ordered", paid: null },
      { lineId: "9", twin: null },
    ]);
  });
});

describe("in the bot", () => {
  function send(user, bytes, name, ...texts) {
    user.sendDocument({ name, bytes });
    return user.message(name, ...texts);
  }

  it("an analyst chooses the shop, sees the bad rows, and gets the rest imported across a restart", async () => {
    const [shop, other] = [await fileShop(rig.app), await fileShop(rig.app)];
    const [analyst, manager] = [await rig.hire("analyst", { shops: [shop] }), await rig.hire("manager")];
    const file = plain(row("a"), row("b", -5));
    await send(manager, file, "чужое.csv", "владельцы и аналитики");

    const offer = await send(analyst, file, "март.csv", "В какой магазин");
    expect(labels(offer)).toEqual([shop.name, "Отменить"]);
    const forged = offer.buttons[0][0].data.replace(/\d+$/, other.id);
    expect(await analyst.tap(offer, forged)).toMatchObject({ showAlert: true });
    await analyst.press(offer, shop.name, "Ничего не загружено", "строка 3: у продажи");
    expect(await stored(shop)).toEqual([]);

    await analyst.press(offer, "без этих строк", "Загружаю");
    await rig.restart();
    expect((await analyst.shows(offer, "Продаж: 1, возвратов: 0")).text).toContain("строка 3");
    expect(await shopHoldings(rig.app, OPERATOR, shop.id)).toMatchObject({ sales: 1, unfinished: [] });
    await expect.poll(() => rig.app.db.$count(fileJobs)).toBe(0);
  });

  it("the outcome tells sales from other orders, and a tap says that there were no returns", async () => {
    const shop = await fileShop(rig.app);
    const rows = [`${row("a", 1, MARCH.from)};`, `${row("b", 1, MARCH.to)};`, `${row("c")};cancelled`];
    const offer = await send(rig.admin, [`${HEADER};status`, ...rows].join("\n"), "март.csv", "В какой магазин");
    const outcome = await rig.admin.press(offer, shop.name, "Продаж: 2,", "в пути: 0, отменённых: 1", "нет возвратов");
    expect((await shopHoldings(rig.app, OPERATOR, shop.id)).coverage).toEqual({ sale: [MARCH], return: [] });
    await rig.admin.tap(outcome, outcome.buttons[0][0].data);
    await rig.admin.message("Дни с полными данными о возвратах: 01.03.2026 – 31.03.2026");
    expect((await shopHoldings(rig.app, OPERATOR, shop.id)).coverage.return).toEqual([MARCH]);
  });

  it("Ozon's report is asked about, and the lines that it holds are settled from /files", async () => {
    const shop = await fileShop(rig.app, { marketplace: "ozon" });
    await load(shop, plain(row("a", 1, "2026-03-10")));
    const report =
      "Номер заказа;Номер отправления;Принят в обработку;Статус;SKU;Количество\n7;7-1;10.03.2026 10:00;Доставлен;5;1";
    const offer = await send(rig.admin, report, "fbo.csv", "В какой магазин");
    const question = await rig.admin.press(offer, shop.name, "FBO и FBS");
    await rig.admin.press(question, "это все заказы", "Продаж: 1", "не совпали по заказу");
    const held = await rig.admin.say("/files", shop.name, "Они не учтены");
    await rig.admin.tap(held, held.buttons[0][0].data);
    await rig.admin.message("пропущенных как уже учтённые: 1");
    const { coverage } = await shopHoldings(rig.app, OPERATOR, shop.id);
    expect(coverage.sale).toEqual([{ from: "2026-03-10", to: "2026-03-10" }]);
  });

  it("an owner sets a shop's zone, which by name must be a place", async () => {
    const shop = await fileShop(rig.app);
    const screen = await rig.admin.press(await rig.admin.say("/shops", "магазины"), shop.name, "Wildberries");
    const zones = await rig.admin.press(screen, "Часовой пояс", "Europe/Moscow");
    await rig.admin.tap(zones, zones.buttons[0][0].data);
    await expect.poll(() => rig.app.db.select().from(shops)).toMatchObject([{ timeZone: "Europe/Kaliningrad" }]);
    const setZone = (timeZone) => changeShop(rig.app, OPERATOR, shop.id, { timeZone });
    expect((await setZone("asia/omsk")).timeZone).toBe("Asia/Omsk");
    for (const zone of ["+03:00", "CET", "Europe/Omsk"]) await expect(setZone(zone)).rejects.toThrow("not a time zone");
  });
});
