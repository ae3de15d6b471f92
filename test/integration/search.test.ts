import { randomUUID } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { range } from "es-toolkit";
import { expect, it } from "vitest";
import { Forbidden, OPERATOR } from "../../src/app/access/actor.ts";
import { expireTexts } from "../../src/app/replies/history/expiry.ts";
import { searchItems } from "../../src/app/replies/search/search.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { searchBacklog, searchEntries } from "../../src/db/schema/search.ts";
import { products } from "../../src/db/schema/shops.ts";
import { newPath } from "../support/backups.ts";
import { labels } from "../support/chat.ts";
import { otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { fileShop } from "../support/sales.ts";
import { freshStore } from "../support/store.ts";

const rig = useRig();

/** Items as an import of history leaves them: answered elsewhere, with no revision. Each is older than the one before. */
async function history(shop, items) {
  const rows = items.map((item, at) => ({
    shopId: shop.id,
    kind: "review",
    externalId: randomUUID(),
    product: "Футболка",
    rating: 3,
    ...{ buyerName: "", text: "", pros: "", cons: "", tags: [], photos: [], fingerprint: "" },
    state: "answered_elsewhere",
    writtenAt: new Date(Date.UTC(2026, 2, 20) - at * 60_000),
    ...(typeof item === "string" ? { text: item } : item),
  }));
  return (await rig.app.db.insert(replies).values(rows).returning()).map(({ id }) => id);
}

const indexed = () => expect.poll(() => rig.app.db.$count(searchBacklog)).toBe(0);
const search = (words, filters, paging, actor = OPERATOR) => searchItems(rig.app, actor, { words, ...filters }, paging);
const texts = async (...args) => (await search(...args)).items.map(({ text }) => text);
const boldIn = ({ text, entities }) =>
  entities.filter(({ type }) => type === "bold").map(({ offset, length }) => text.slice(offset, offset + length));

it("finds every form of a word, and takes a query only as text", async () => {
  const all = [
    "Будет линять?",
    "ЛИНЯЛА после стирки",
    "Сразу полиняла",
    "Не линяет, хорошо сидит",
    "Кривые швы",
    "Шов чёрный, не ровный",
    "Ровный шов",
    "Bluetooth speakers, арт. AB-1234/5, 500мл",
    "Размер S, артикул 1234",
    "Разработали плохо",
    "Может сесть",
  ];
  await history(await fileShop(rig.app), [...all, { pros: "мягкая", cons: "колется", tags: ["плохая упаковка"] }]);
  for (const [words, expected] of Object.entries({
    линяет: [0, 1, 2, 3],
    полинял: [0, 1, 2, 3],
    "линяет стирка": [1],
    "линяет,стирка": [1],
    "не линяет": [3],
    "не шов": [],
    хорошо: [3],
    шов: [4, 5, 6],
    ЧЕРНЫЕ: [5],
    "ровные швы": [5, 6],
    "«ровные швы»": [6],
    '"ровные швы': [5, 6],
    "BLUETOOTH speaker": [7],
    "ab-1234/5": [7],
    AB1234: [7],
    "1234": [7, 8],
    "500 мл": [7],
    "размер s": [8],
    работает: [],
    села: [10],
    помог: [],
    "шов | линяет": [],
    "!шов:* & ('\\\0": [4, 5, 6],
    "'; drop table replies; --": [],
  })) {
    expect(await texts(words), words).toEqual(expected.map((at) => all[at]));
  }
  expect(await texts(`«${"стирать ".repeat(12)}»`)).toEqual([]);
  expect(await texts("мягкий колоться упаковки")).toHaveLength(1);
  expect(await texts("«мягкая колется»")).toEqual([]);
  for (const words of ["", " ?! 👍"]) expect(await search(words)).toEqual({ refused: "no_words" });
  for (const words of ["я".repeat(201), "да ".repeat(13)]) expect(await search(words)).toEqual({ refused: "too_long" });
  for (const paging of [{ after: "1;2" }, { limit: 101 }])
    expect(await search("шов", {}, paging)).toEqual({ refused: "bad_request" });
});

it("applies each filter, and keeps to the actor's shops", async () => {
  const [one, other] = [await fileShop(rig.app), await fileShop(rig.app)];
  await rig.app.db.insert(products).values({ shopId: one.id, productId: "K'7\\", title: "Синяя кружка", card: "" });
  await history(one, [
    { text: "скол 0", rating: 1, postedText: "Жаль, что так вышло" },
    { text: "скол 1", kind: "question", rating: null, product: "", productId: "K'7\\" },
    // The first minute of March in Moscow, and the last of February.
    { text: "скол 2", rating: 2, writtenAt: new Date("2026-02-28T21:00:00Z") },
    { text: "жаль 3", writtenAt: new Date("2026-02-28T20:59:00Z"), postedText: "Сколов быть не должно" },
  ]);
  await history(other, [{ text: "скол 4", product: "Кружки, набор", writtenAt: new Date("2025-01-01") }]);
  const found = async (...args) => (await texts("скол", ...args)).map((text) => text.at(-1)).join("");
  for (const [filters, expected] of [
    [{}, "01234"],
    [{ shopIds: [other.id] }, "4"],
    [{ kind: "question" }, "1"],
    [{ stars: [1, 2] }, "02"],
    [{ product: "кружка" }, "14"],
    [{ product: "k'7\\" }, "1"],
    [{ period: "2026-03" }, "012"],
    [{ period: "2026-02-28" }, "3"],
    [{ side: "reply" }, "3"],
    [{ side: "buyer", kind: "review", shopIds: [one.id] }, "02"],
  ])
    expect(await found(filters), JSON.stringify(filters)).toBe(expected);
  expect(await texts("скол жаль")).toEqual(["скол 0", "жаль 3"]);
  expect(await search("скол", { product: "самовар" })).toEqual({ refused: "unknown_product" });
  expect(await search("скол", { period: "давно" })).toEqual({ refused: "bad_period" });
  const cards = range(500).map((at) => ({ shopId: other.id, productId: `${at}`, title: "Кружка", card: "" }));
  await rig.app.db.insert(products).values(cards);
  expect(await found({ product: "кружки" })).toBe("14");
  await rig.app.db.insert(products).values({ ...cards[0], productId: "500" });
  expect(await search("скол", { product: "кружки" })).toEqual({ refused: "broad_product" });

  const manager = await rig.hire("manager", { shops: [other] });
  expect(await found({}, {}, manager)).toBe("4");
  await expect(search("скол", { shopIds: [one.id] }, {}, manager)).rejects.toThrow(Forbidden);
});

it("pages through common and rare words with no item lost or repeated, whatever arrives meanwhile", async () => {
  const [one, other] = [await fileShop(rig.app), await fileShop(rig.app)];
  const sameTime = new Date("2026-03-19T20:00:00Z");
  const ids = await history(
    one,
    range(1500).map((at) => ({
      text: at % 300 === 299 ? "редкий частый" : "частый",
      ...(at % 7 || { writtenAt: sameTime }),
    })),
  );
  ids.push(...(await history(other, ["редкий частый", { text: "частый", writtenAt: sameTime }])));
  await indexed();
  async function walk(words, limit) {
    const seen = [];
    for (let after; after !== null; ) {
      const page = await search(words, {}, { limit, after });
      seen.push(...page.items);
      after = page.next;
      await history(one, [{ text: words, writtenAt: new Date() }]);
    }
    expect(seen).toEqual(seen.toSorted((a, b) => b.writtenAt - a.writtenAt || b.id - a.id));
    return seen.map(({ id }) => id);
  }
  expect((await walk("частые", 100)).sort()).toEqual(ids.toSorted());
  expect((await walk("редкие", 1)).sort()).toEqual([299, 599, 899, 1199, 1499, 1500].map((at) => ids[at]).sort());
});

it("neither shows nor finds a contact or a surname, and forgets what is deleted or expired", async () => {
  const shop = await fileShop(rig.app);
  const [, deleted, withdrawn] = await history(shop, [
    {
      buyerName: "Ольга Кузнецова",
      text: "Брак! Звоните +7 916 123-45-67 или olga@mail.ru",
      postedText: "Ольга Кузнецова, набрали 89161234567. Передали Кузнецовой привет",
    },
    "брак удалённый",
    "брак снятый",
  ]);
  for (const words of ["916", "+7 916 123-45-67", "89161234567", "olga@mail.ru", "Кузнецова"])
    expect(await texts(words), words).toEqual([]);
  expect(await texts("брак")).toHaveLength(3);
  const { db } = rig.app;
  await db.update(replies).set({ deletedAt: new Date() }).where(eq(replies.id, deleted));
  await db.update(replies).set({ state: "withdrawn" }).where(eq(replies.id, withdrawn));
  expect((await search("брак")).items).toMatchObject([
    { buyerName: "Ольга", text: "Брак! Звоните […] или […]", reply: "Ольга […], набрали […]. Передали […] привет" },
  ]);
  expect(JSON.stringify(await db.select().from(searchEntries))).not.toMatch(/916|кузнец|olga|удален|снят/);

  await db.update(replies).set({ stateSince: new Date("2020-01-01") });
  await expireTexts(rig.app, shop.id);
  await expect.poll(() => db.$count(searchEntries)).toBe(0);
  expect(await texts("брак")).toEqual([]);
});

it("follows a reply from its draft to its correction, which a result's button leads to", async () => {
  const { admin } = rig;
  const shop = await rig.openShop("review");
  const item = shop.addReview({ rating: 5, text: "Хороший чайник" });
  const card = await rig.message(shop.name, "Хороший чайник");
  const [FIRST, SECOND] = ["Спасибо, приятных чаепитий!", "Спасибо, заходите за кружками!"];
  await admin.press(card, "Изменить", "Напишите текст");
  const edited = await admin.say(FIRST, shop.name, FIRST);
  expect((await search("чаепитие")).items).toMatchObject([{ draft: FIRST, reply: null }]);
  await admin.press(edited, "Опубликовать", "✅ Опубликован");

  const results = await admin.say("/search чаепитие", "🔎", `Ответ: ${FIRST}`);
  await admin.press(await admin.press(results, "1", "✅ Опубликован"), "Исправить ответ", "Напишите текст");
  const correction = await admin.say(SECOND, "Исправление ждёт");
  expect((await search("чаепитие кружка")).items).toMatchObject([{ reply: FIRST, draft: SECOND }]);
  await admin.press(correction, "Опубликовать", "✅ Опубликован");
  await rig.reaches(item, "published");
  expect(await texts("чаепитие")).toEqual([]);
  expect((await search("кружка")).items).toMatchObject([{ reply: SECOND, draft: null }]);

  const other = shop.addReview({ rating: 5, text: "Красивый самовар" });
  const waiting = await rig.message(shop.name, "Красивый самовар");
  expect(await texts("самовар спасибо")).toHaveLength(1);
  await admin.press(waiting, "Пропустить");
  await rig.reaches(other, "dismissed");
  expect(await texts("самовар спасибо")).toEqual([]);
});

it("/search asks for words, shows matches in bold, and has filters and pages", async () => {
  const { admin } = rig;
  const [shop, other] = [await fileShop(rig.app), await fileShop(rig.app)];
  const long = `${"😀 очень долго ".repeat(300)}<b>ПОЛИНЯЛА</b> ${"вся ".repeat(300)}`;
  await history(shop, [
    { text: long, postedText: long, rating: 1, product: "Платье" },
    ...range(6).map((at) => `Линяет, отзыв №${at}`),
  ]);
  await admin.say("/search", "Какие слова");
  await admin.say("?!", "хотя бы одно слово");
  const first = await admin.say("линять", "🔎 линять", "<b>ПОЛИНЯЛА</b>", "№3");
  expect(boldIn(first)).toEqual(["ПОЛИНЯЛА", "ПОЛИНЯЛА", ...Array(4).fill("Линяет")]);
  expect(labels(first)).toEqual(["→", "Магазин", "Тип", "Оценка", "Период", "Товар", "Где искать"]);
  const second = await admin.press(first, "→", "6. ", "№5");
  expect(labels(second)).not.toContain("→");
  await admin.press(second, "←", "№0");

  const low = await admin.press(await admin.press(first, "Оценка", "Оценка:"), "1★", "линять\n1★");
  expect(low.text).not.toContain("№");
  await admin.press(await admin.press(low, "✅ Оценка", "Оценка:"), "Любая", "№0");
  await admin.press(await admin.press(first, "Товар", "Товар:"), "Указать", "артикул");
  await admin.say("самовар", "Не нахожу такого товара");
  const dresses = await admin.say("платья", "товар «платья»", "ПОЛИНЯЛА");
  expect(dresses.text).not.toContain("№");
  await admin.press(first, "К результатам", "№0");
  await admin.press(await admin.press(first, "Магазин", "Магазин:"), other.name, "Ничего не нашлось");
});

it("the analyst counts and shows what buyers wrote, none of which reaches the model or an analyst", async () => {
  const shop = await fileShop(rig.app);
  await history(shop, [
    { text: "Полиняла, как бегемот", rating: 1 },
    ...range(6).map(() => "Линяет, как бегемот"),
    { text: "Линяет?", kind: "question", rating: null },
    { text: "Отлично", postedText: "Ткань не линяет" },
    { text: "Линяла давно", writtenAt: new Date("2025-03-01") },
  ]);
  const question = "найди отзывы за март 2026, где пишут, что линяет";
  const answer = await rig.admin.say(question, "01.03.2026–31.03.2026", "Найдено: 7", "Полиняла, как бегемот");
  await rig.admin.press(answer, "→", "7. ");
  await rig.admin.say("а с 1 звездой?", "Найдено: 1", "1★");
  await rig.admin.say("найди отзывы о товаре «самовар», где пишут, что линяет", "Не нахожу такого товара");
  const analyst = await rig.hire("analyst");
  expect((await analyst.say(question, "Найдено: 7")).text).not.toContain("бегемот");

  const run = await otklik(["ask", question], { env: rig.env });
  expect(run.stdout).toMatch(/Найдено: 7[\s\S]+Полиняла, как бегемот/);
  expect(rig.models.calls).not.toEqual([]);
  expect(JSON.stringify([rig.models.calls, rig.log, await rig.app.db.execute(sql`table asks`)])).not.toContain(
    "бегемот",
  );
});

it("otklik search prints pages, and finds the same in a restored backup", async () => {
  const shop = await fileShop(rig.app);
  await history(shop, [
    { text: "Швы \u001b[31mкривые", postedText: "Простите" },
    "Шов ровный",
    { text: "шов", rating: 5 },
  ]);
  await indexed();
  const run = (args, env = rig.env) => otklik(["search", ...args], { env });
  const args = ["шов", "--shop", shop.name, "--stars", "1,3", "--from", "2026-03-01", "--limit", "1", "--json"];
  const first = JSON.parse((await run(args)).stdout);
  expect(first.items).toMatchObject([{ reply: "Простите", revision: null, matches: { text: [[0, 3]] } }]);
  expect(JSON.parse((await run([...args, "--after", first.next])).stdout)).toMatchObject({
    items: [{ text: "Шов ровный" }],
    next: null,
  });
  const { stdout } = await run(["простить", "--in", "reply"]);
  expect(stdout).toContain("Reply: Простите");
  expect(stdout).not.toContain("\u001b");
  expect(await run(["?"])).toMatchObject({ status: 1, stderr: expect.stringContaining("at least one word") });

  const path = newPath();
  expect((await otklik(["backup", path], { env: rig.env })).status).toBe(0);
  const env = await freshStore();
  expect(await otklik(["restore", path], { env })).toMatchObject({ status: 0 });
  expect(JSON.parse((await run(args, env)).stdout)).toEqual(first);
});
