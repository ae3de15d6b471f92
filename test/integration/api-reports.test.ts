import { afterEach, describe, expect, it } from "vitest";
import { asks, definitions } from "../../src/db/schema/analyst.ts";
import { PAGE_MESSAGES } from "../../src/wording/page-messages.ts";
import { useApi } from "../support/api.ts";
import { KETTLE, reportedShop } from "../support/reported-shop.ts";
import { useRig } from "../support/rig.ts";
import { fileShop } from "../support/sales.ts";
import { WEB } from "../support/web.ts";

const rig = useRig({ ...WEB, marketplaces: [] });
const api = useApi(rig);
afterEach(async () => {
  for (const table of [definitions, asks]) await rig.app.db.delete(table);
});

const kettleOf = (shop) => `/products/${shop.id}/${encodeURIComponent(KETTLE.productId)}`;
const skus = ({ items }) => items.map(({ sku }) => sku);
const ask = (question, as = api.owner) => as.post("/analyst/asks", { question });
const csvOf = async (path) => (await api.owner.get(`${path}format=csv`)).bytes.toString();

it("guards every route", async () => {
  const shop = await reportedShop(rig.app, "Секретный");
  const all = ["owner", "manager", "analyst"];
  const analysts = ["owner", "analyst"];
  const owned = (who, path, body) => ({ who, path, body, owned: true });
  const secret = /Секретный|Чайник|шнура/;
  await api.expectGuarded(
    "Products",
    {
      listProducts: { who: all, path: "/products" },
      getProduct: owned(all, kettleOf(shop)),
      getProductComplaints: owned(all, `${kettleOf(shop)}/complaints`),
      getProductSales: owned(analysts, `${kettleOf(shop)}/sales`),
      getProductKnowledge: owned(["owner", "manager"], `${kettleOf(shop)}/knowledge`),
    },
    secret,
  );
  await api.expectGuarded(
    "Reports",
    {
      getStats: owned(all, `/reports/stats?shop=${shop.id}`),
      downloadStats: owned(all, `/reports/stats/file?shop=${shop.id}`),
      getComplaints: owned(all, `/reports/complaints?shop=${shop.id}`),
      downloadComplaints: { who: all, path: "/reports/complaints/file?format=csv" },
      listGaps: owned(all, `/reports/gaps?shop=${shop.id}`),
      downloadGaps: { who: all, path: "/reports/gaps/file?format=csv" },
    },
    secret,
  );
  // An answer is its asker's alone, so no colleague may use it, whatever their role.
  const { id } = await api.owner.post("/analyst/metrics", { metric: "reviews", period: "all", by: "product" });
  const found = await ask("найди отзывы, где пишут, что линяет");
  await api.expectGuarded(
    "Analyst",
    {
      listAsks: { who: analysts, path: "/analyst/asks" },
      askAnalyst: { who: analysts, path: "/analyst/asks", body: { question: "Сколько отзывов за всё время?" } },
      settleChoices: owned([], `/analyst/asks/${id}/choices`, { chosen: [{ choice: "basis", option: "net" }] }),
      takeOffer: owned([], `/analyst/asks/${id}/offers`, { offer: 0 }),
      downloadAnswer: owned([], `/analyst/asks/${id}/file`),
      listFoundByAnalyst: owned([], `/analyst/asks/${found.id}/items`),
      listMetrics: { who: analysts, path: "/analyst/metrics" },
      calculateMetric: owned(analysts, "/analyst/metrics", { metric: "orders", period: "all", shop: shop.id }),
      listDefinitions: { who: analysts, path: "/analyst/definitions" },
      changeDefinition: { who: analysts, path: "/analyst/definitions/basis", body: { option: null, seen: "" } },
    },
    secret,
  );

  const outsider = await api.clientOf(await rig.hire("analyst", { shops: [await fileShop(rig.app)] }));
  expect((await outsider.get(kettleOf(shop))).status).toBe(404);
  for (const path of ["/products", "/reports/gaps"]) expect((await outsider.get(path)).items).toEqual([]);
});

describe("products", () => {
  it("are searched, ordered and paged, and those known only from sales are hidden from a manager", async () => {
    await reportedShop(rig.app, "Дом");
    const first = await api.owner.get("/products?limit=2");
    expect(first).toMatchObject({
      whole_history: false,
      items: [{ reviews: 6, complaints: 5, rating: 2.5 }, { sku: "77" }],
    });
    const rest = await api.owner.get(`/products?limit=2&after=${first.next}`);
    expect(rest).toMatchObject({ next: null, items: [{ sku: "mug", rating: null }, { sku: "twin" }] });
    expect(skus(await api.owner.get("/products?order=rating&limit=1"))).toEqual(["77"]);
    expect(skus(await api.owner.get("/products?q=вязаные пледы"))).toEqual(["77"]);
    for (const q of ["%25", "ч/1"]) expect(skus(await api.owner.get(`/products?q=${q}`))).toEqual([KETTLE.productId]);
    const manager = await api.clientOf(await rig.hire("manager"));
    expect(skus(await manager.get("/products"))).toEqual([KETTLE.productId, "77"]);
    expect((await api.owner.get("/products?days=1000")).status).toBe(400);
  });

  it("have a rating, complaints, gaps and knowledge of their own", async () => {
    const shop = await reportedShop(rig.app, "Дом");
    const { title, rating } = await api.owner.get(kettleOf(shop));
    expect([title, rating.mean, rating.rated]).toEqual([KETTLE.product, 3.5, 10]);
    expect(rating.months).toContainEqual(expect.objectContaining({ mean: null, rated: 0 }));
    expect((await api.owner.get(`/products/${shop.id}/unknown%00`)).status).toBe(404);

    const complaints = await api.owner.get(`${kettleOf(shop)}/complaints?days=7`);
    expect(complaints.causes).toMatchObject([{ cause: "product", complaints: 3 }, { cause: "packaging" }]);
    expect(JSON.stringify(complaints)).toContain("Течёт по шву");
    expect(JSON.stringify(complaints)).not.toMatch(/345-67|Анна|Удалённый/);
    const gaps = await api.owner.get(`/reports/gaps?shop=${shop.id}&sku=${encodeURIComponent(KETTLE.productId)}`);
    expect(gaps.items).toMatchObject([
      { kind: "question", times: 2, for_card: { text: expect.stringContaining("80 см"), proposed: false } },
      { kind: "complaint", times: 3, topic: "defect" },
    ]);
    expect(await api.owner.get(`${kettleOf(shop)}/knowledge`)).toMatchObject({ total: 1, items: [{ kind: "fact" }] });
  });

  it("show the sales of that very article, and no zero where there is no data", async () => {
    const shop = await reportedShop(rig.app, "Дом");
    const { items } = await api.owner.get(`${kettleOf(shop)}/sales?days=30`);
    expect(items.map(({ value }) => value)).toEqual([19_000, 19, 1000, 0.05]);
    for (const { warnings } of items) expect(warnings.join()).toContain("may be incomplete");
    expect(items[0].chart.series[0].values.slice(0, 11)).toEqual([...Array(10).fill(null), 1000]);
    expect(await api.owner.get(`/products/${shop.id}/77/sales`)).toMatchObject({ missing: "not_sold", items: [] });
    expect((await api.owner.get(`/products/${(await fileShop(rig.app)).id}/77/sales`)).missing).toBe("no_sales");

    const unreturned = await reportedShop(rig.app, "Дача", { returns: false });
    expect((await api.owner.get(`${kettleOf(unreturned)}/sales?days=7`)).items).toMatchObject([
      { value: 7000, warnings: [expect.stringContaining("the returns of")] },
      { value: 7 },
      { metric: "returns", value: null, text: [expect.stringContaining("I have no returns")] },
    ]);
  });
});

it("reports go by shop and period, show costs to owners only, and can be downloaded", async () => {
  const shop = await reportedShop(rig.app, "Дом");
  await reportedShop(rig.app, "Дача");
  const stats = await api.owner.get(`/reports/stats?shop=${shop.id}&period=month`);
  expect(stats.figures).toMatchObject({ reviews: 7, low_ratings: 6, questions: 3, rating: null, cost_rub: 0 });
  expect(stats.tiles).toContainEqual({ title: "Answered", value: "10%", note: "1 of 10" });
  expect(stats.tiles).toContainEqual({ title: "Time to reply", value: null, note: "nothing to measure yet" });
  const manager = await api.clientOf(await rig.hire("manager"));
  expect(JSON.stringify(await manager.get("/reports/stats"))).not.toMatch(/₽|"cost_rub":0/);
  expect((await csvOf("/reports/stats/file?period=today&")).trim().split("\n")).toHaveLength(25);

  const counts = async (query) =>
    (await api.owner.get(`/reports/complaints?${query}`)).causes.map((one) => one.complaints);
  expect(await counts(`shop=${shop.id}`)).toEqual([4, 1, 0, 0]);
  expect(await counts("days=30")).toEqual([8, 2, 2, 0]);
  expect(await csvOf("/reports/complaints/file?language=ru&")).toMatch(/Причина: товар.*Дом;.*Чайник.*;5;4;3;1;0;0;0/s);
  expect(await csvOf(`/reports/gaps/file?shop=${shop.id}&`)).toContain("80 см");
  expect((await api.owner.get("/reports/gaps/file")).bytes.subarray(0, 2).toString()).toBe("PK");
});

describe("the analyst", () => {
  it("asks about the choices that matter, follows up, and sends nothing to Telegram", async () => {
    await reportedShop(rig.app, "Дом");
    const person = await rig.hire("analyst", { name: "Нина" });
    const analyst = await api.clientOf(person);
    const asked = await ask("Сколько мы заработали за всё время?", analyst);
    expect(asked).toMatchObject({ kind: "choices", value: null });
    const choose = (choice, option) =>
      analyst.post(`/analyst/asks/${asked.id}/choices`, { chosen: [{ choice, option }] });
    expect((await choose("money", "payout")).status).toBe(409);

    const [money, basis] = (await api.owner.get("/analyst/definitions")).items;
    expect((await api.owner.post("/analyst/definitions/money", { option: "net", seen: money.seen })).status).toBe(400);
    for (const [choice, option] of [
      ["basis", "gross"],
      ["customers", "all"],
    ])
      expect((await api.owner.post(`/analyst/definitions/${choice}`, { option, seen: basis.seen })).status).toBe(204);
    expect((await analyst.post("/analyst/definitions/basis", { option: null, seen: basis.seen })).status).toBe(409);
    const { answer, outdated } = await choose("basis", "net");
    expect([outdated, answer.id, answer.value]).toEqual([true, asked.id, 21_000]);
    expect(answer.method.join()).toContain("before returns");

    const followed = await ask("а по категориям?", analyst);
    expect(followed.chart).toMatchObject({ kind: "ranking", labels: ["Посуда", "Чашки"] });
    expect(followed.table.rows[1]).toEqual(["Чашки", "300\u00a0₽", "1.4%"]);
    const offered = await analyst.post(`/analyst/asks/${followed.id}/offers`, {
      offer: followed.offers.indexOf("by product"),
    });
    expect(offered).toMatchObject({ question: expect.stringContaining("by product"), value: 21_000 });
    expect(rig.models.calls).toHaveLength(2);
    expect((await analyst.get(`/analyst/asks/${followed.id}/file?format=csv`)).bytes.toString()).toContain("Чашки;300");
    expect((await analyst.get(`/analyst/asks/${followed.id}/file?format=sql`)).bytes.toString()).toContain(
      "sales_lines",
    );

    const page = await analyst.get("/analyst/asks?limit=2");
    expect(page.items.map(({ id }) => id)).toEqual([offered.id, followed.id]);
    expect(await analyst.get(`/analyst/asks?after=${page.next}`)).toMatchObject({
      items: [{ id: asked.id }],
      next: null,
    });
    await rig.delivered();
    expect(person.messages()).toEqual([]);
  });

  it("refuses a period with no data, marks a model's query, and shows what a search found", async () => {
    await reportedShop(rig.app, "Дом");
    const refused = await api.owner.post("/analyst/metrics", { metric: "orders", period: "2020-03" });
    expect(refused).toMatchObject({ kind: "refused", value: null, figure: null, offers: ["all time"] });
    expect((await api.owner.get(`/analyst/asks/${refused.id}/file`)).status).toBe(404);
    const custom = await ask("В какой день недели больше всего заказов за всё время?");
    expect(custom).toMatchObject({ kind: "table", table: { columns: ["Weekday", "Orders"] } });
    expect(custom.warnings[0]).toContain("Unverified");

    const found = await ask("найди отзывы, где пишут, что линяет");
    expect((await api.owner.get(`/analyst/asks/${found.id}/items`)).items).toMatchObject([
      { text: "Линяет после стирки" },
    ]);
    const analyst = await api.clientOf(await rig.hire("analyst"));
    const counted = await ask("найди отзывы, где пишут, что линяет", analyst);
    expect(counted.text.join()).toContain("Found: 1");
    expect((await analyst.get(`/analyst/asks/${counted.id}/items`)).status).toBe(403);
    for (const question of [" \0", "я".repeat(1001)]) expect((await ask(question)).status).toBe(400);
  });

  it("names no command of the bot", () => {
    for (const { analyst, studies, search } of Object.values(PAGE_MESSAGES))
      expect(JSON.stringify([analyst, studies.none, search.refusals])).not.toMatch(/ \/[a-z]+/);
  });
});
