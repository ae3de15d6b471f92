import { once } from "node:events";
import { request } from "node:http";
import { range } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { createApiToken } from "../../src/app/access/api-tokens.ts";
import { fileRows } from "../../src/db/schema/files.ts";
import { useApi } from "../support/api.ts";
import { entry, teach } from "../support/entries.ts";
import { useRig } from "../support/rig.ts";
import { fileShop } from "../support/sales.ts";
import { addSettled, holdModels, REVIEWS, STEEL, salesTable, shopWithAnswers, WIFI } from "../support/uploads.ts";
import { WEB } from "../support/web.ts";
import { rowsOf } from "../support/workbook.ts";

const rig = useRig(WEB);
const api = useApi(rig);

const OWNERS = ["owner"];
const DECIDERS = ["manager", "owner"];
const ANALYSTS = ["analyst", "owner"];

const own = (who, path, body) => ({ who, path, body, owned: true });
const said = ({ notes }) => notes.map(({ text }) => text).join("\n");
const newOwner = async () => api.clientOf(await rig.hire("owner"));

async function fileIn(as, state) {
  const current = async () => (await as.get("/files")).items[0];
  await expect.poll(current, { interval: 200 }).toMatchObject({ state });
  return current();
}

async function upload(as, content, state = "ready") {
  expect(await as.post("/files?name=таблица.csv", Buffer.from(content))).toMatchObject({ status: 201 });
  return fileIn(as, state);
}

async function imported(as, file, choices, state = "imported") {
  expect(await as.post(`/files/${file.id}/import`, choices)).toMatchObject({ state: "importing" });
  const done = await fileIn(as, state);
  if (state !== "ready") expect((await as.delete(`/files/${file.id}`)).status).toBe(204);
  return done;
}

describe("knowledge", () => {
  it("is previewed, added, corrected, removed and restored, each on the version that was read", async () => {
    const shop = await fileShop(rig.app);
    const manager = await api.clientOf(await rig.hire("manager", { name: "Олег" }));
    const given = { shop: shop.id, kind: "advice", sku: "100200", topic: "брак", text: "Если шумит, удалите накипь." };
    const phone = { ...given, text: "Звоните нам: +7 999 123-45-67" };
    expect((await manager.post("/knowledge-preview", phone)).fault).toContain("contacts");
    expect(await manager.post("/knowledge", phone)).toMatchObject({ status: 422, error: "fault" });
    expect((await manager.post("/knowledge", { ...given, kind: "action" })).status).toBe(404);
    const offer = { shop: shop.id, kind: "recommendation", article: "100300", text: "Подойдёт наш плед" };
    expect((await api.owner.post("/knowledge-preview", offer)).shown_text).toBe("Подойдёт наш плед. Артикул: 100300.");

    const { entry: added } = await manager.post("/knowledge", given);
    expect(added).toMatchObject({ author: "Олег", topic: "defect", standing: "in_use" });
    expect(await manager.post("/knowledge", given)).toMatchObject({ known: true, entry: { id: added.id } });
    const path = `/knowledge/${added.id}`;
    const corrected = await api.owner.post(`${path}/correct`, { version: 1, sku: null, text: "Удалите накипь." });
    expect(corrected).toMatchObject({ sku: null, topic: "defect", history: [{ change: "corrected" }, { by: "Олег" }] });
    expect(await manager.post(`${path}/remove`, { version: 1 })).toMatchObject({ status: 409, error: "stale_fact" });
    const { version } = await manager.post(`${path}/remove`, { version: 2 });
    expect(await manager.get(`/knowledge?q=${added.id}`)).toMatchObject({ total: 0, missed: { why: "removed" } });
    expect(await manager.post(`${path}/restore`, { version })).toMatchObject({ standing: "in_use" });
  });

  it("is paged and filtered, shows both sides of a contradiction, and goes out and in as a table", async () => {
    const [shop, owner] = [await fileShop(rig.app), await newOwner()];
    const table = "kind;sku;text\nfact;100200;Объём чайника 1,7 л.\nfact;100200;Объём чайника 2 л.\nfact;;Швы двойные.";
    const choices = { shop: shop.id };
    const refused = await imported(
      owner,
      await upload(owner, `${table}\nfact;;Пишите на a@example.com`),
      choices,
      "failed",
    );
    expect(said(refused)).toContain("line 5");
    expect(await imported(owner, await upload(owner, table), choices)).toMatchObject({ conflicting: 2 });

    const first = await owner.get(`/knowledge?shop=${shop.id}&limit=2`);
    expect(first).toMatchObject({ total: 3, doubted: 2, items: [{ text: "Швы двойные." }, { standing: "doubted" }] });
    expect(await owner.get(`/knowledge?limit=2&after=${first.next}`)).toMatchObject({ items: [{}], next: null });
    expect((await owner.get("/knowledge?q=шов")).total).toBe(1);
    const [wrong, right] = (await owner.get(`/knowledge?shop=${shop.id}&sku=100200`)).items;
    expect((await owner.get(`/knowledge/${wrong.id}`)).conflicts).toMatchObject([{ entry: right.id }]);
    await owner.post(`/knowledge/${wrong.id}/remove`, { version: wrong.version });
    const { bytes } = await owner.get(`/knowledge-table?shop=${shop.id}`);
    expect(await rowsOf(bytes)).toMatchObject([{ text: right.text, standing: "in_use" }, { text: "Швы двойные." }]);
  });

  it("is learned after a yes to the price, and only what is accepted is kept", async () => {
    const { shop } = await shopWithAnswers(rig);
    const owner = await newOwner();
    const path = `/learning/${shop.id}`;
    const { offer } = await owner.post(`${path}/quote`);
    expect(rig.models.calls).toEqual([]);
    expect((await owner.post(`${path}/start`, offer)).status).toBe(200);
    await expect.poll(() => owner.get(path)).toMatchObject({ run: { running: false, proposed: 2 } });
    expect((await owner.post(`${path}/start`, offer)).status).toBe(409);

    const { items, next } = await owner.get(`/proposals?shop=${shop.id}&limit=1`);
    const [[fact], [advice]] = [items, (await owner.get(`/proposals?shop=${shop.id}&after=${next}`)).items];
    expect([fact.text, fact.sources[0].reply, advice.text]).toEqual([STEEL, STEEL, WIFI]);

    const [id] = await teach(rig.app, shop, [entry("fact", "Колба двойная.")]);
    const seen = { version: 1 };
    const written = { shop: shop.id, kind: "fact", text: "Он синий." };
    const acts = ["confirm", "discard", "remove", "restore", "correct"];
    const routes = {
      listEntries: { who: DECIDERS, path: "/knowledge" },
      getEntry: own(DECIDERS, `/knowledge/${id}`),
      listEntryScopes: own(DECIDERS, `/knowledge-scopes?shop=${shop.id}&by=sku`),
      exportEntries: own(OWNERS, `/knowledge-table?shop=${shop.id}`),
      previewEntry: own(DECIDERS, "/knowledge-preview", written),
      addEntry: own(DECIDERS, "/knowledge", written),
      ...Object.fromEntries(acts.map((act) => [`${act}Entry`, own(DECIDERS, `/knowledge/${id}/${act}`, seen)])),
      getLearning: own(DECIDERS, path),
      quoteLearning: own(OWNERS, `${path}/quote`, {}),
      startLearning: own(OWNERS, `${path}/start`, offer),
      listProposals: own(DECIDERS, `/proposals?shop=${shop.id}`),
      acceptProposal: own(DECIDERS, `/proposals/${fact.id}/accept`, seen),
      declineProposal: own(DECIDERS, `/proposals/${fact.id}/decline`, seen),
      rewordProposal: own(DECIDERS, `/proposals/${fact.id}/reword`, { ...seen, text: "Он синий." }),
    };
    await api.expectGuarded("Knowledge", routes, /Колба|Чайник/);

    const decide = (act, { id, version }, more) => owner.post(`/proposals/${id}/${act}`, { version, ...more });
    expect((await decide("reword", fact, { text: "Пишите на a@example.com" })).status).toBe(422);
    const { proposal } = await decide("reword", fact, { text: "Колба стальная." });
    expect(await decide("accept", fact)).toMatchObject({ status: 409, error: "changed" });
    const accepted = await decide("accept", proposal);
    expect(said(accepted)).toBe(`Accepted as entry #${accepted.entries[0]}.`);
    expect(await decide("decline", advice)).toMatchObject({ proposal: { state: "declined" } });
    expect((await owner.get("/knowledge")).items).toMatchObject([{ text: "Колба стальная.", author: "owner" }, { id }]);
  });
});

describe("a file", () => {
  it("of reviews costs nothing before a yes, can be stopped, and keeps its drafts until it is deleted", async () => {
    const [shop, person] = [await fileShop(rig.app), await rig.hire("owner")];
    const owner = await api.clientOf(person);
    const file = await upload(owner, REVIEWS);
    const path = `/files/${file.id}`;
    expect(file).toMatchObject({ kind: "reviews", shop: shop.id, import_into: [shop.id] });
    expect(file.estimate_rub).toBeGreaterThan(0);
    expect(rig.models.calls).toEqual([]);
    expect((await owner.get(`${path}/drafts`)).status).toBe(409);

    const release = holdModels(rig);
    await owner.post(`${path}/draft`, { shop: null });
    await expect.poll(() => rig.models.calls).not.toEqual([]);
    expect((await fileIn(owner, "drafting")).progress).toMatchObject({ written: 0, of: 1 });
    expect((await owner.post(`${path}/draft`, { shop: null })).status).toBe(409);
    expect((await owner.delete(path)).status).toBe(409);
    expect(await owner.post("/files?name=b.csv", Buffer.from(REVIEWS))).toMatchObject({ error: "busy" });
    expect(said(await owner.post(`${path}/stop`))).toContain("Not drafted: 1");
    const verdicts = (await rowsOf((await owner.get(`${path}/drafts`)).bytes)).map((row) => row.Verdict);
    expect(verdicts).toEqual(["Not drafted", "Ready to publish", "Already answered"]);
    release();
    person.sendDocument({ name: "ещё.csv", bytes: REVIEWS });
    await person.message("В браузере", "таблица.csv");

    await addSettled(rig, shop, 1, 10);
    const sales = `/stored-sales/${shop.id}`;
    const routes = {
      uploadFile: { who: [...DECIDERS, "analyst"], path: "/files?name=a.csv", body: Buffer.alloc(0) },
      listFiles: { who: [...DECIDERS, "analyst"], path: "/files" },
      draftFile: own([], `${path}/draft`, { shop: null }),
      stopFile: own([], `${path}/stop`, {}),
      importFile: own([], `${path}/import`, { shop: shop.id }),
      downloadDrafts: own([], `${path}/drafts`),
      deleteFile: own([], path),
      listHeldSales: { who: ANALYSTS, path: "/held-sales" },
      getStoredSales: own(ANALYSTS, sales),
      settleHeldSales: own(ANALYSTS, `${sales}/settle`, { as: "same", lines: 1 }),
      confirmNoReturns: own(ANALYSTS, `${sales}/no-returns`, { from: "2026-03-01", to: "2026-03-31" }),
      clearSales: own(OWNERS, `${sales}?lines=0`),
      exportHistory: own(DECIDERS, `/history-export?period=all&shop=${shop.id}`),
      getRetention: { who: OWNERS, path: "/retention" },
      previewRetention: { who: OWNERS, path: "/retention/preview", body: { days: 30 } },
      setRetention: { who: OWNERS, path: "/retention", body: { days: 30, seen: "" } },
    };
    await api.expectGuarded("Files", routes, /таблица|Склад|"expiring":1/);

    expect((await owner.delete(path)).status).toBe(204);
    expect(await rig.app.db.$count(fileRows)).toBe(0);
    expect(said(await imported(owner, await upload(owner, REVIEWS), { shop: shop.id }))).toContain("Added: 3");
  });

  it("of sales asks about bad rows, returns, schemes and doubles, and an owner can undo it", async () => {
    const shop = await fileShop(rig.app, { marketplace: "ozon" });
    const analyst = await api.clientOf(await rig.hire("analyst"));
    const [sales, choices] = [`/stored-sales/${shop.id}`, { shop: shop.id }];
    const report =
      "Номер заказа;Номер отправления;Принят в обработку;Статус;SKU;Количество\n7;7-1;10.01.2026 10:00;Доставлен;5;1";
    const ozon = await upload(analyst, `${report}\n8;8-1;25.02.2026 10:00;Доставлен;5;много`);
    expect(ozon.asks).toBe("all_schemes");
    expect((await imported(analyst, ozon, { ...choices, all_schemes: true }, "ready")).asks).toBe("skip_bad");
    expect(said(await imported(analyst, ozon, { ...choices, skip_bad: true }))).not.toContain("FBO and FBS");

    const { without_returns: days } = await imported(analyst, await upload(analyst, salesTable([1, 2])), choices);
    expect(said(await analyst.post(`${sales}/no-returns`, days))).toContain("Returns covered: 2026-03");
    expect((await imported(analyst, await upload(analyst, salesTable([11, 12])), choices)).held).toBe(2);
    expect((await analyst.get("/held-sales")).items).toMatchObject([{ shop: shop.id, lines: 2 }]);
    expect((await analyst.post(`${sales}/settle`, { as: "other", lines: 1 })).status).toBe(409);
    expect(said(await analyst.post(`${sales}/settle`, { as: "other", lines: 2 }))).toContain("now count: 2");

    expect((await api.owner.delete(`${sales}?lines=4`)).status).toBe(409);
    expect((await api.owner.delete(`${sales}?lines=5`)).status).toBe(204);
    expect((await analyst.get(sales)).lines).toBe(0);
  });

  it("may be large, but is refused unread if it is too large or nobody is signed in", async () => {
    const person = await rig.hire("owner");
    const owner = await api.clientOf(person);
    expect(await owner.post("/files?name=a.zip", Buffer.from("a"))).toMatchObject({ status: 422, error: "archive" });
    expect(said(await upload(owner, "a;b\n".repeat(50_000), "failed"))).toContain("I can't take this file");

    /** Announces a body, and sends none of it. */
    async function statusFor(path, bytes, headers) {
      const sent = request(api.url(path), { method: "POST", headers: { "content-length": bytes, ...headers } });
      sent.flushHeaders();
      const [{ statusCode }] = await once(sent, "response");
      sent.destroy();
      return statusCode;
    }
    const signed = { authorization: `Bearer ${await createApiToken(rig.app, person, "Скрипт")}` };
    const { most_bytes: most } = await owner.get("/files");
    expect(await statusFor("/files?name=a.csv", most)).toBe(401);
    expect(await statusFor("/files?name=a.csv", most + 1, signed)).toBe(413);
    expect(await statusFor("/files/1/import", 65 * 1024, signed)).toBe(413);
  });
});

it("a long history is exported in parts, and its texts are deleted only as they were counted", async () => {
  const { owner } = api;
  const shop = await fileShop(rig.app);
  expect(await owner.get("/history-export?period=week")).toMatchObject({ status: 422, error: "no_rows" });
  const before = await owner.post("/retention/preview", { days: 90 });
  await addSettled(rig, shop, 600, 25_000);
  const first = await owner.get("/history-export?period=all");
  const last = await owner.get(`/history-export?period=all&after=${first.headers.get("x-next")}`);
  expect(last.headers.get("x-next")).toBeNull();
  expect(last.headers.get("content-disposition")).toMatch(/history-[\d.]+-2\.xlsx$/);
  const rows = [...(await rowsOf(first.bytes)), ...(await rowsOf(last.bytes))];
  expect(rows.map((row) => Number(row.ID))).toEqual(range(1, 601));

  expect((await owner.post("/retention", { days: 90, seen: before.seen })).status).toBe(409);
  const { expiring, seen } = await owner.post("/retention/preview", { days: 90 });
  expect(expiring).toBe(600);
  await owner.post("/retention", { days: 90, seen });
  expect((await owner.get("/retention")).days).toBe(90);
});
