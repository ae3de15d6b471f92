import { expect, it } from "vitest";
import { useApi } from "../support/api.ts";
import { useRig } from "../support/rig.ts";
import { WEB } from "../support/web.ts";

const rig = useRig({ ...WEB, marketplaces: ["wildberries", "ozon", "yandex_market"] });
const api = useApi(rig);

const OWNERS = ["owner"];
const DECIDERS = ["manager", ...OWNERS];
const MEMBERS = ["analyst", ...DECIDERS];

const sandboxShop = (marketplace) =>
  rig.marketplaces[marketplace].openShop({ name: "Уютный угол", callsPerSecond: 1000 });
const hired = async (role, options) => api.clientOf(await rig.hire(role, options));
const shopsOf = async (client) => (await client.get("/shops")).items;
const waiting = (item) => rig.reaches(item, "awaiting_approval");

async function atStep(owner, step) {
  const setup = async () => (await owner.get("/setups")).items[0];
  await expect.poll(async () => (await setup()).step).toBe(step);
  return setup();
}

it("every route keeps to its roles and its workspace", async () => {
  const shop = await rig.openShop("review");
  const { id } = await api.owner.post("/setups", { marketplace: "ozon" });
  const seen = "x";
  const inShop = (path, body, who = OWNERS) => ({ who, path: `/shops/${shop.id}${path}`, body, owned: true });
  const inSetup = (path, body) => ({ who: OWNERS, path: `/setups/${id}${path}`, body, owned: true });
  const inPause = (path, body) => ({ who: DECIDERS, path: `${path}?shop=${shop.id}`, body, owned: true });
  const routes = {
    listSetups: { who: OWNERS, path: "/setups" },
    beginSetup: { who: OWNERS, path: "/setups", body: { shop_id: shop.id }, owned: true },
    giveSetupToken: inSetup("/token", { client_id: "1" }),
    retrySetup: inSetup("/retry"),
    chooseSetupMode: inSetup("/mode", { mode: "auto" }),
    finishSetup: inSetup("/finish", { backlog: "all", seen }),
    finishSetupWithFiles: inSetup("/files-only"),
    cancelSetup: inSetup(""),
    listShops: { who: MEMBERS, path: "/shops" },
    countShopHistory: inShop("/history", undefined, MEMBERS),
    loadShopHistory: inShop("/history"),
    renameShop: inShop("/name", { name: "Другой" }),
    changeShop: inShop("/settings", { deadline_hours: 2 }),
    renewShopToken: inShop("/token", { token: shop.token }),
    deleteShop: inShop(`?name=${shop.name}`),
    getPause: inPause("/pause"),
    pausePublishing: inPause("/pause"),
    resumePublishing: inPause("/resume", { recall: false, seen }),
    getShopModes: inShop("/mode"),
    changeShopMode: inShop("/mode", { mode: "auto", seen }),
    setChatAutoLimit: inShop("/chat-limit", { limit: 2 }),
    getShopTrust: inShop("/trust"),
    setRatingRule: inShop("/rating-rules/5", { mode: "auto", seen }),
    listProductRules: inShop("/product-rules"),
    setProductRule: inShop("/product-rules", { sku: "123456", mode: "auto", seen }),
    resetProductRules: inShop("/product-rules/reset", { seen }),
    getVoice: inShop("/voice"),
    setTone: inShop("/voice/tone", { tone: "warm" }),
    changeStopWords: inShop("/voice/stop-words", { change: "add", words: "суд" }),
    testStopWords: inShop("/voice/stop-words/test", { text: "суд" }),
    tryVoice: inShop("/voice/samples"),
    previewWording: inShop("/voice/previews", { setting: "signature", text: "Ваш магазин" }),
    saveWording: inShop("/voice/previews/1", { seen }),
    resetWording: inShop("/voice/reset", { setting: "signature", seen }),
    listTemplates: inShop("/templates", undefined, DECIDERS),
    approveTemplate: inShop("/templates/5/approve", { digest: seen }, DECIDERS),
    withdrawTemplate: inShop("/templates/5/withdraw", undefined, DECIDERS),
  };
  await api.expectGuarded("Shops", routes, /Магазин \d|ozon/);
  expect((await (await hired("owner")).delete(`/setups/${id}`)).status).toBe(404);
  expect((await api.owner.delete(`/setups/${id}`)).status).toBe(204);
});

it.each(["wildberries", "ozon", "yandex_market"])(
  "a shop on %s starts only from the counts that were read",
  async (marketplace) => {
    const [owner, shop] = [await hired("owner"), sandboxShop(marketplace)];
    const review = shop.addReview({ rating: 5, text: "Отличная кружка" });
    const path = `/setups/${(await owner.post("/setups", { marketplace })).id}`;
    const foreign = sandboxShop(marketplace === "wildberries" ? "yandex_market" : "wildberries").token;
    expect(await owner.post(`${path}/token`, { token: foreign })).toMatchObject({ error: "other_marketplace" });
    expect(await owner.post(`${path}/token`, { token: "токен" })).toMatchObject({ error: "malformed" });
    expect((await owner.post(`${path}/mode`, { mode: "auto" })).status).toBe(409);

    const given = await owner.post(`${path}/token`, { token: ` ${shop.token}\n`, client_id: shop.clientId });
    const tried = await atStep(owner, "mode");
    expect(tried).toMatchObject({ found: { reviews: 1 }, trial: [{ goes_out_in: ["praise", "auto"] }] });
    const { found } = await owner.post(`${path}/mode`, { mode: "praise" });
    expect((await owner.post(`${path}/finish`, { backlog: "all", seen: tried.found.seen })).status).toBe(409);
    expect([await shopsOf(owner), shop.writes]).toEqual([[], []]);

    const { shop_id } = await owner.post(`${path}/finish`, { backlog: "all", seen: found.seen });
    expect((await owner.post(`${path}/finish`, { backlog: "all", seen: found.seen })).status).toBe(404);
    await expect.poll(() => shop.writes.length).toBe(1);
    expect(await rig.replyTo(review)).toMatchObject({ shopId: shop_id });
    expect((await owner.post(`/shops/${shop_id}/token`, { token: shop.renewToken() })).can_publish).toBe(true);
    expect(JSON.stringify([given, tried, await shopsOf(owner)]) + rig.log).not.toContain(shop.token);
  },
);

it("a shop fed by files takes its first token only through a setup, and is deleted only by its name", async () => {
  const owner = await hired("owner");
  const { id } = await owner.post("/setups", { marketplace: "wildberries" });
  const path = `/shops/${(await owner.post(`/setups/${id}/files-only`)).shop_id}`;
  expect((await owner.post(`${path}/token`, { token: sandboxShop("wildberries").token })).status).toBe(409);
  expect(await owner.post(`${path}/history`)).toMatchObject({ error: "no_token" });
  expect((await owner.post(`${path}/settings`, {})).status).toBe(400);
  expect((await owner.post(`${path}/settings`, { time_zone: "+03" })).status).toBe(422);
  expect((await owner.post(`${path}/name`, { name: "А\nБ" })).status).toBe(422);
  await owner.post(`${path}/settings`, { time_zone: "asia/omsk" });
  await owner.post(`${path}/name`, { name: " Угол " });
  expect(await shopsOf(owner)).toMatchObject([{ name: "Угол", connected: false, time_zone: "Asia/Omsk" }]);
  expect((await owner.delete(`${path}?name=Уголь`)).status).toBe(422);
  expect((await owner.delete(`${path}?name=угол`)).status).toBe(204);
  expect(await shopsOf(owner)).toEqual([]);
});

it("one shop is paused while another publishes, and only the pause that was read is ended", async () => {
  const [stopped, running] = [await rig.openShop("auto"), await rig.openShop("auto")];
  const [manager, one] = [await hired("manager"), `?shop=${stopped.id}`];
  await manager.post(`/pause${one}`);
  const [held, sent] = [stopped, running].map((shop) => shop.addReview({ rating: 5, text: "Отличная кружка" }));
  await rig.reaches(held, "approved");
  await rig.reaches(sent, "published");
  const { seen, ...pause } = await manager.get(`/pause${one}`);
  expect(pause).toMatchObject({ shops: [stopped.name], may_resume: true, ready: 1 });

  await api.owner.post("/pause");
  expect(await manager.post(`/resume${one}`, { recall: false, seen })).toMatchObject({ error: "nothing_theirs" });
  expect(await api.owner.post(`/resume${one}`, { recall: false, seen })).toMatchObject({ error: "outdated" });
  await api.owner.post(`/resume${one}`, { recall: true, seen: (await api.owner.get(`/pause${one}`)).seen });
  await waiting(held);
  expect(await shopsOf(manager)).toMatchObject([{ paused: false }, { paused: true, paused_by: expect.any(String) }]);
  expect(stopped.writes).toEqual([]);
});

it("a wording is saved once, from its preview, and never over a newer one", async () => {
  const shop = await rig.openShop("review");
  const { id: productId } = shop.addProduct({ title: "Чайник", brand: "Утро", category: "Чайники" });
  await waiting(shop.addReview({ productId, rating: 5, text: "Отличный" }));
  const [path, { owner }] = [`/shops/${shop.id}/voice`, api];
  const preview = (wording) => owner.post(`${path}/previews`, wording);
  const save = ({ id, seen }) => owner.post(`${path}/previews/${id}`, { seen });
  expect(await preview({ setting: "return_wording", text: "Мы вернём вам деньги" })).toMatchObject({ error: "rules" });

  const overtaken = await preview({ setting: "signature", text: "Ваш Угол" });
  const before = await owner.get(path);
  await rig.setVoice(shop, { signature: "Команда магазина" });
  expect((await save(overtaken)).status).toBe(409);
  expect((await owner.post(`${path}/reset`, { setting: "signature", seen: before.signature.seen })).status).toBe(409);

  const unsigned = await preview({ setting: "brand_signature", brand: "Утро", text: "" });
  expect(unsigned.samples[0]).not.toContain("Команда");
  expect([(await save(unsigned)).status, (await save(unsigned)).status]).toEqual([200, 409]);
  await owner.post(`${path}/tone`, { brand: "Утро", tone: "brief" });
  expect(await owner.post(`${path}/tone`, { brand: "Ночь", tone: "warm" })).toMatchObject({ error: "unknown_brand" });
  const brands = [{ name: "Утро", signature: "", tone: "brief" }];
  expect(await owner.get(path)).toMatchObject({ tone: "neutral", signature: { text: "Команда магазина" }, brands });
  expect((await owner.post(`${path}/samples`)).samples.map(({ brand }) => brand)).toEqual([
    undefined,
    undefined,
    "Утро",
  ]);
});

it("modes, rules and templates change only as they were read", async () => {
  const shop = await rig.openShop("review");
  const bare = shop.addReview({ rating: 5, photos: 1 });
  await waiting(bare);
  const [path, { owner }, manager] = [`/shops/${shop.id}`, api, await hired("manager")];
  const [{ digest }] = (await manager.get(`${path}/templates`)).items;
  const text = "Спасибо за оценку!\n\nЗдравствуйте, {имя}! Благодарим вас.";
  const { id, seen, samples } = await owner.post(`${path}/voice/previews`, { setting: "templates", stars: 5, text });
  expect(samples).toEqual(["Спасибо за оценку!", "Здравствуйте, Анна! Благодарим вас."]);
  await owner.post(`${path}/voice/previews/${id}`, { seen });
  expect((await manager.post(`${path}/templates/5/approve`, { digest })).status).toBe(409);
  const [own] = (await manager.get(`${path}/templates`)).items;
  await manager.post(`${path}/templates/5/approve`, { digest: own.digest });
  await rig.reaches(bare, "published");
  await manager.post(`${path}/templates/5/withdraw`);

  const modes = await owner.get(`${path}/mode`);
  const rule = { sku: "7654321", mode: "auto", seen: modes.ratings[0].seen };
  expect((await owner.post(`${path}/product-rules`, { ...rule, sku: "нет такого" })).status).toBe(422);
  await owner.post(`${path}/product-rules`, rule);
  await owner.post(`${path}/rating-rules/4`, rule);
  await owner.post(`${path}/mode`, { mode: "praise", seen: modes.seen });
  expect((await owner.post(`${path}/mode`, { mode: "auto", seen: modes.seen })).status).toBe(409);
  expect((await owner.post(`${path}/rating-rules/5`, rule)).status).toBe(409);
  const rules = await owner.get(`${path}/product-rules`);
  expect(rules.items).toMatchObject([{ sku: rule.sku, mode: "auto" }]);
  await owner.post(`${path}/product-rules/reset`, { seen: rules.seen });
  const after = await owner.get(`${path}/mode`);
  expect(after).toMatchObject({ mode: "praise", product_rules: 0, approved_templates: 0 });
  expect(after.ratings.filter(({ mode }) => mode)).toMatchObject([{ stars: 4, mode: "auto" }]);
});
