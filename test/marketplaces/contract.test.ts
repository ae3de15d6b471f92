import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { createCounters } from "../../src/db/counters.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { ADAPTERS } from "../../src/marketplaces/registry.ts";
import { listen } from "../../src/sandbox/listen.ts";
import { expectNoDepartures } from "../sandbox/spec-check.ts";
import { startCheckedMarketplaces } from "../support/marketplaces.ts";
import { REFUSED, REFUSED_AS_TOLD, ROBE } from "../support/products.ts";

let servers;
beforeAll(async () => {
  servers = await startCheckedMarketplaces();
});
afterAll(() => servers.close());
expectNoDepartures(() => servers.takeSpecProblems());

const EVERYTHING = { from: null, recentFrom: null, archivedRatings: false };

const PACKAGE = [
  "Длина упаковки: 33 см",
  "Ширина упаковки: 25 см",
  "Высота упаковки: 8 см",
  "Вес с упаковкой: 0,95 кг",
];
const SIBLINGS = [
  "Российский размер: 50",
  "Выпускаемые размеры: 48, 50, 52 (российский размер)",
  "Выпускаемые размеры: M, L, XL (размер производителя)",
];
const ROBE_LINES = {
  wildberries: ["Выпускаемые размеры: M (российский 48), L (российский 50), XL (российский 52)", ...PACKAGE],
  ozon: [
    ...SIBLINGS,
    "Таблица размеров, российский размер 52: международный размер XL, обхват груди 104 см",
    ...["Длина упаковки: 330 мм", "Ширина упаковки: 250 мм", "Высота упаковки: 80 мм", "Вес с упаковкой: 950 г"],
  ],
  yandex_market: [...SIBLINGS, ...PACKAGE],
};

describe.each(MARKETPLACES)("the %s adapter", (name) => {
  async function open(options = {}) {
    const shop = servers[name].openShop({ callsPerSecond: 1000, ...options });
    const malformed = [];
    const credentials = {
      token: shop.token,
      clientId: shop.clientId,
      origin: servers[name].url,
      counters: createCounters(),
    };
    const access = await ADAPTERS[name].access(credentials);
    const connect = (changes) => ADAPTERS[name].connect({ ...credentials, accountId: access.accountId, ...changes });
    const adapter = connect();
    async function waiting(kind, window = EVERYTHING) {
      const items = new Map();
      for await (const page of adapter.waiting(kind, window, (row) => malformed.push(row)))
        for (const item of page) items.set(item.externalId, item);
      return [...items.values()];
    }
    const look = async (item, likely = "answered") => (await adapter.look([item], likely))[0][1];
    const send = async (item, text, replaces) => (await adapter.reserveSend(item.kind))(item, text, replaces);
    return { shop, access, adapter, connect, malformed, waiting, look, send };
  }

  const add = (shop, kind, fields = {}) =>
    kind === "review"
      ? shop.addReview({ rating: 4, text: "Хорошая вещь", ...fields })
      : shop.addQuestion({ text: "Какой объём?", ...fields });

  it("tells a key that can publish from one that cannot", async () => {
    expect((await open()).access).toMatchObject({ canPublish: true, warnings: [] });
    expect((await open({ readOnly: true })).access).toMatchObject({
      canPublish: false,
      warnings: [expect.any(String)],
    });
  });

  it("tells a key that lacks the rights for sales", async () => {
    const options = {
      wildberries: { categories: ["feedbacks", "content", "statistics"] },
      ozon: { roles: ["review", "question", "product", "posting", "returns"] },
      yandex_market: { scopes: ["COMMUNICATION", "OFFERS_AND_CARDS_MANAGEMENT"] },
    };
    expect((await open(options[name])).access).toMatchObject({ canPublish: true, warnings: ["no_sales"] });
  });

  it("reads a product's card with named characteristics, and leaves out an unknown product", async () => {
    const { shop, adapter, waiting } = await open();
    const product = shop.addProduct({
      title: "Чайник",
      description: "Тихий.",
      characteristics: { Мощность: "2200 Вт" },
    });
    add(shop, "review", { productId: product.id });
    const [{ productId }] = await waiting("review");
    const cards = await adapter.productCards([productId, "999"]);
    expect(cards).toMatchObject([
      { productId, title: "Чайник", text: expect.stringMatching(/Тихий\.[\s\S]*Мощность: 2200 Вт/) },
    ]);
    expect(cards[0].text).not.toMatch(/размер|упаковк/i);
  });

  it("gives a card its brand and category, and says whether buyers can order it", async () => {
    const { shop, adapter } = await open();
    const product = shop.addProduct({ title: "Чайник", brand: "Утро", category: "Чайники" });
    const read = async () => (await adapter.productCards([product.id]))[0];
    const card = await read();
    expect(card).toMatchObject({ brand: "Утро", category: "Чайники", onSale: true });
    const offSale = { ...card, onSale: false };
    const shown = name === "wildberries" ? [card, card, undefined] : [offSale, offSale, offSale];
    for (const availability of ["sold_out", "hidden", "archived"]) {
      product.availability = availability;
      expect(await read(), availability).toEqual(shown.shift());
    }
  });

  it("gives a card its sizes, its warranty, and its package's measures under the package's name", async () => {
    const { shop, adapter } = await open();
    const { id } = shop.addProduct({ ...ROBE, warrantyMonths: 3 });
    shop.addProduct({ ...ROBE, warrantyMonths: 3, sizes: [{ label: "XS", russian: "40" }] });
    const [{ text, details }] = await adapter.productCards([id]);
    const lines = text.split("\n");
    expect(lines).toEqual(expect.arrayContaining(ROBE_LINES[name]));
    expect(lines).toEqual(expect.arrayContaining(details.map(({ line }) => line)));
    expect(text).toContain("Гарантийный срок: 3 мес");
  });

  it("leaves a size out of the next reading once it is no longer made", async () => {
    const { shop, adapter } = await open();
    const robe = shop.addProduct(ROBE);
    const sizes = async () => (await adapter.productCards([robe.id]))[0].text.match(/Выпускаемые.*/)[0].match(/\d+/g);
    expect(await sizes()).toEqual(["48", "50", "52"]);
    robe.sizes.pop();
    expect(await sizes()).toEqual(["50", "52"]);
  });

  it("gives a review what the marketplace tells of its purchase, in a list and alone", async () => {
    const { shop, waiting, look } = await open();
    const ids = [add(shop, "review", { purchase: REFUSED }).id, add(shop, "review").id];
    const listed = await waiting("review");
    const [refused, plain] = ids.map((id) => listed.find(({ externalId }) => externalId === id));
    expect(refused.purchase).toEqual(REFUSED_AS_TOLD[name]);
    expect((await look(refused)).item.purchase).toEqual(REFUSED_AS_TOLD[name]);
    expect(plain.purchase).toBeUndefined();
  });

  describe.each(["review", "question"])("on a %s", (kind) => {
    async function withItem(options) {
      const opened = await open(options);
      const stored = add(opened.shop, kind);
      const [item] = await opened.waiting(kind);
      return { ...opened, stored, item };
    }

    it("pages through everything, past a malformed item", async () => {
      const { shop, waiting, malformed } = await open();
      const now = Date.now();
      const ids = Array.from({ length: 130 }, (_, n) => add(shop, kind, { createdAt: now - n * 60_000 }).id);
      shop.malformed.add(ids[3]);
      expect((await waiting(kind)).map(({ externalId }) => externalId).sort()).toEqual(ids.toSpliced(3, 1).sort());
      expect(malformed[0]).toMatchObject({ id: ids[3], field: expect.stringMatching(/^(created|published)/) });
    });

    it("reports one whose words are in a field of another name", async () => {
      const { shop, waiting, malformed } = await open();
      const { id, text } = add(shop, kind);
      shop.reshape = (json) => json.replace(`"text":"${text}"`, `"body":"${text}"`).replace('"comment":', '"body":');
      expect(await waiting(kind)).toEqual([]);
      expect(malformed[0]).toMatchObject({ id, field: expect.stringMatching(/text|comment/) });
      servers.takeSpecProblems();
    });

    it("writes once, reads the reply back, and corrects it in place of the old one", async () => {
      const { shop, stored, item, look, send } = await withItem();
      expect(item).toMatchObject({ kind, externalId: stored.id, text: stored.text });
      expect(await look(item, "unanswered")).toMatchObject({ seen: "present", replies: [] });

      expect(await send(item, "Спасибо!")).toMatchObject({ outcome: "accepted" });
      const { replies } = await look(item);
      expect(replies).toMatchObject([{ text: "Спасибо!", status: "published", editable: true }]);
      expect(shop.writes).toEqual([{ itemId: stored.id, text: "Спасибо!", edit: false }]);

      expect(await send(item, "Большое спасибо!", replies[0])).toMatchObject({ outcome: "accepted" });
      expect(stored.replies.map(({ text }) => text)).toEqual(["Большое спасибо!"]);
    });

    it("never shows a reply in moderation, or a rejected one, as published", async () => {
      const { shop, stored, item, look, send } = await withItem();
      shop.moderation = "manual";
      await send(item, "Спасибо!");
      const statuses = async () => (await look(item)).replies.map(({ status }) => status);
      // Wildberries shows nothing of an answer to a question until it has passed.
      const hidden = name === "wildberries" && kind === "question";
      expect(await statuses()).toEqual(hidden ? [] : ["moderation"]);
      shop.moderate(stored.id, "rejected");
      expect(await statuses()).toEqual(hidden ? [] : ["rejected"]);
    });

    it("sees the seller's reply from the cabinet, an edit and a deletion", async () => {
      const { shop, stored, item, look } = await withItem();
      shop.editItem(stored.id, { text: "Передумал" });
      shop.answerInCabinet(stored.id, "Жаль");
      const sighting = await look(item, "unanswered");
      expect(sighting).toMatchObject({ item: { text: "Передумал" }, replies: [{ text: "Жаль" }] });
      expect(sighting.replies[0].authorUnknown).toBeFalsy();
      shop.deleteItem(stored.id);
      expect(await look(item)).toEqual({ seen: "gone" });
    });

    it.each([
      ["throttle", "not_sent", 0],
      ["refuse", "refused", 0],
      ["error_before", "unknown", 0],
      ["error_after", "unknown", 1],
      ["disconnect_after", "unknown", 1],
    ])("reports a write that meets %s as %s, and does not repeat it", async (fault, outcome, landed) => {
      const { shop, stored, item, send } = await withItem();
      shop.fail({ on: "write", fault });
      expect(await send(item, "Спасибо!")).toMatchObject({ outcome });
      expect(stored.replies).toHaveLength(landed);
    });

    it("reports a write that never connected as not sent", async () => {
      const { item, connect } = await withItem();
      const closed = await listen({ fetch: () => new Response() });
      await closed.close();
      const send = await connect({ origin: closed.url }).reserveSend(kind);
      expect(await send(item, "Спасибо!")).toMatchObject({ outcome: "not_sent" });
    });

    it("never takes an item that it can't read, alone or with its page, for a deleted or an unanswered one", async () => {
      const { shop, stored, item, look } = await withItem();
      shop.answerInCabinet(stored.id, "Спасибо!");
      const seen = (likely) => look(item, likely).catch(() => ({ seen: "unreadable" }));
      for (const [from, to] of [
        [/"(createdDate|published_at|createdAt)"/g, '"time"'],
        [/"(id|feedbackId)":/g, '"key":'],
        [/"(feedbacks|reviews|questions|comments|answers)":/g, '"rows":'],
        [/"text":"Спасибо!"/g, '"body":"Спасибо!"'],
        [/"(is_owner|BUSINESS)"/g, '"SELLER"'],
      ]) {
        shop.reshape = (json) => json.replace(from, to);
        for (const sighting of [await seen("answered"), await seen("unanswered")]) {
          expect(sighting.seen === "unreadable" || sighting.replies?.length === 1, `${from}`).toBe(true);
        }
      }
      servers.takeSpecProblems();
    });

    it("never takes a failure for an empty list or a deleted item", async () => {
      const { shop, item, waiting, look } = await withItem();
      shop.fail({ on: "read", fault: "error_before", times: Infinity });
      await expect(waiting(kind)).rejects.toMatchObject({ problem: "unavailable" });
      expect(await look(item).catch(() => ({ seen: "unreadable" }))).toEqual({ seen: "unreadable" });
      shop.clearFaults();
      shop.revokeToken();
      await expect(waiting(kind)).rejects.toMatchObject({ problem: "token" });
      await expect(look(item)).rejects.toMatchObject({ problem: "token" });
    });
  });

  it("makes every worker sit out a wait that one of them was given", async () => {
    const { shop, waiting, connect, send } = await open();
    add(shop, "review");
    const [item] = await waiting("review");
    shop.fail({ on: "write", fault: "throttle" });
    const told = Date.now();
    const { error } = await send(item, "Спасибо!");
    await connect().reserveSend("review");
    expect(error.waitSeconds).toBeGreaterThanOrEqual(1);
    expect(Date.now() - told).toBeGreaterThanOrEqual(error.waitSeconds * 1000 - 5);
  });
});

it("Wildberries lists everything although replies shift its offsets between pages", async () => {
  const shop = servers.wildberries.openShop({ callsPerSecond: 1000 });
  const now = Date.now();
  const added = Array.from({ length: 5100 }, (_, n) => shop.addReview({ rating: 5, createdAt: now - n * 1000 }));
  const connection = { token: shop.token, accountId: "1", origin: servers.wildberries.url, counters: createCounters() };
  const seen = new Set();
  for await (const page of ADAPTERS.wildberries.connect(connection).waiting("review", EVERYTHING)) {
    if (seen.size === 0) for (const { id } of added.slice(0, 80)) shop.answerInCabinet(id, "Спасибо!");
    for (const { externalId } of page) seen.add(externalId);
  }
  expect(seen.size).toBe(5100);
});
