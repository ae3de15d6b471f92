import { eq, inArray } from "drizzle-orm";
import { range, sumBy } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { confirmFact, removeFact } from "../../src/app/knowledge/facts/manage-facts.ts";
import { edit, requestRewrite } from "../../src/app/replies/decisions.ts";
import { knowledgeOf } from "../../src/db/queries/find-entries.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { products } from "../../src/db/schema/shops.ts";
import { IN_PROMPT, offerOf } from "../../src/domain/knowledge/offer.ts";
import { entry, teach } from "../support/entries.ts";
import { review } from "../support/messages.ts";
import { useRig } from "../support/rig.ts";
import { fileShop } from "../support/sales.ts";

const rig = useRig({ marketplaces: ["wildberries", "ozon"] });

const ADVICE = "Если колонка не подключается к роутеру, выберите сеть 2,4 ГГц.";
const ACTION = "Напишите нам в чат с продавцом: мы бесплатно заменим колонку с браком.";
const NO_WIFI = { rating: 2, text: "Не работает: не подключается к роутеру" };
const BROKEN = { rating: 1, text: "Брак, хрипит" };
const PRAISE = { rating: 5, text: "Отличный звук" };

const act = ({ id, revision }) => ({ replyId: id, revision });
const json = (answer) => ({ text: JSON.stringify(answer) });
const shownTo = (task) => JSON.parse(rig.models.calls.findLast((call) => call.task === task).prompt);
const stored = (ids) => rig.app.db.select().from(facts).where(inArray(facts.id, ids)).orderBy(facts.id);
const onFact = async (change, id) =>
  change(rig.app, rig.admin, { factId: id, version: (await stored([id]))[0].version });

/** `known` gets the speaker's id. */
async function speakerShop(known, { mode = "auto", ...options } = {}) {
  const shop = await rig.openShop(mode, options);
  const speaker = shop.addProduct({
    title: "Колонка",
    description: "Корпус из пластика.",
    characteristics: { Мощность: "10 Вт" },
  });
  const ids = await teach(rig.app, shop, known(speaker.id));
  const reviewed = (fields, state = "published") =>
    rig.reaches(shop.addReview({ productId: speaker.id, ...fields }), state);
  const asked = (text, state = "published") => rig.reaches(shop.addQuestion({ productId: speaker.id, text }), state);
  return { shop, speaker, ids, reviewed, asked };
}

describe("advice", () => {
  it("takes the place of a return, and is not even offered where there is harm", async () => {
    const { reviewed, ids } = await speakerShop((productId) => [
      entry("advice", ADVICE, { productId }),
      entry("fact", "Корпус из поликарбоната.", { productId }),
    ]);
    const { draft } = await reviewed(NO_WIFI);
    expect(draft.text).toContain(ADVICE);
    expect(draft.text).not.toContain("возврат");
    expect(draft.basis.facts.filter(({ cited }) => cited)).toEqual([{ id: ids[0], version: 1, cited: true }]);

    const harmed = await reviewed({ rating: 1, text: `${NO_WIFI.text}, а потом задымилась` }, "awaiting_approval");
    expect([shownTo("reply").советы, shownTo("reply").факты]).toEqual([undefined, undefined]);
    expect(harmed.draft.text).toContain("возврат");
  });

  it("that is only claimed excuses no missing return", async () => {
    const { reviewed } = await speakerShop(() => [entry("advice", ADVICE)]);
    rig.models.script = ({ task }) =>
      /reply|rewrite/.test(task) ? json({ used: [1], reply: "Нам очень жаль." }) : undefined;
    expect((await reviewed(NO_WIFI, "awaiting_approval")).reasons).toEqual(["missing_referral"]);
  });

  it("voids only the drafts that give it when it is removed", async () => {
    const { reviewed, ids } = await speakerShop(() => [entry("advice", ADVICE)], { mode: "review" });
    const [advised, other] = [
      await reviewed(NO_WIFI, "awaiting_approval"),
      await reviewed(BROKEN, "awaiting_approval"),
    ];
    await onFact(removeFact, ids[0]);
    const now = ({ externalId }) => rig.replyTo({ id: externalId, kind: "review" });
    await expect.poll(async () => (await now(advised)).draft.text).toContain("возврат");
    expect((await now(other)).version).toBe(other.version);
  });
});

describe("an action", () => {
  const declared = (productId) => [entry("action", ACTION, { productId, topic: "defect" })];

  it("is placed word for word before the signature, for its own product and topic only", async () => {
    const { shop, reviewed } = await speakerShop(declared);
    await rig.setVoice(shop, { signature: "Ваша Лавка" });
    for (const _ of range(3))
      expect((await reviewed(BROKEN)).draft.text).toMatch(new RegExp(`[.!]\\n${ACTION}\\nВаша Лавка$`));

    // A model that knows the words anyway is held.
    const reply = `Нам очень жаль. ${ACTION}`;
    rig.models.script = ({ task }) => (/reply|rewrite/.test(task) ? json({ used: [1], reply }) : undefined);
    for (const elsewhere of [
      { ...BROKEN, productId: shop.addProduct({ title: "Лампа" }).id },
      { rating: 2, text: "Пришла помятая" },
    ]) {
      expect((await reviewed(elsewhere, "awaiting_approval")).reasons).toContain("money_promise");
      expect(shownTo("rewrite").действия).toBeUndefined();
    }
  });

  it.each([
    [{ money_promise: "бесплатно заменим колонку" }, "published"],
    [{ mismatch: "бесплатно заменим колонку" }, "awaiting_approval"],
    [{ invented_action: "Это касается всех" }, "awaiting_approval"],
  ])("with the checker's objection %o ends as %s", async (objection, state) => {
    const { reviewed } = await speakerShop(declared);
    rig.models.script = ({ task, instructions }) => {
      if (task === "classify") return undefined;
      if (task !== "verify") return json({ used: [1], reply: "Нам очень жаль. Это касается всех." });
      return json({
        ...Object.fromEntries(instructions.match(/^[a-z_]+(?=:)/gm).map((kind) => [kind, null])),
        ...objection,
      });
    };
    await reviewed({ ...BROKEN, rating: 5 }, state);
    expect(shownTo("verify").заявлено).toEqual([ACTION]);
  });

  it("stays through a rewrite and an edit, and a person who stretches it is warned", async () => {
    const { reviewed } = await speakerShop(declared, { mode: "review" });
    const first = await reviewed(BROKEN, "awaiting_approval");
    const now = () => rig.replyTo({ id: first.externalId, kind: "review" });
    await requestRewrite(rig.app, rig.admin, act(first), "Теплее");
    await expect.poll(now).toMatchObject({ revision: 2, reasons: [], draft: { basis: { placed: [ACTION] } } });
    await edit(rig.app, rig.admin, act(await now()), `Простите нас! ${ACTION}`);
    expect(await now()).toMatchObject({ reasons: [], draft: { basis: { placed: [ACTION] } } });
    await edit(rig.app, rig.admin, act(await now()), `Простите нас! ${ACTION.replace(" с браком", "")}`);
    expect((await now()).reasons).toContain("money_promise");
  });
});

it("what the whole shop knows answers a question about a return or an order", async () => {
  const RETURNS = "Вернуть товар можно через личный кабинет: мы одобряем такие заявки за день.";
  const ORDER = "Статус заказа виден в личном кабинете, а если он не меняется, обратитесь в поддержку площадки.";
  const { asked } = await speakerShop(() => [entry("action", RETURNS), entry("fact", ORDER)]);
  expect((await asked("Можно ли вернуть?")).draft.text).toBe(`Здравствуйте!\n${RETURNS}`);
  expect((await asked("Где заказ?")).draft.text).toContain(ORDER);
});

describe("a recommendation", () => {
  it("goes only under praise, and only while its article is on sale", async () => {
    const { shop, speaker, reviewed, asked } = await speakerShop(() => []);
    const article = shop.addProduct({ title: "Подставка" }).id;
    const recommending = (text, article) => entry("recommendation", text, { productId: speaker.id, article });
    await teach(rig.app, shop, [
      recommending("К ней подойдёт подставка", article),
      recommending("Чужой чехол", "987654321"),
    ]);
    await rig.app.db
      .insert(products)
      .values({ shopId: shop.id, productId: article, title: "", card: "", onSale: true })
      .onConflictDoNothing();
    for (const _ of range(2)) {
      expect((await reviewed(PRAISE)).draft.text).toMatch(
        new RegExp(`\\nК ней подойдёт подставка\\. Артикул: ${article}\\.$`),
      );
    }
    const others = [await reviewed(BROKEN), await reviewed({ ...BROKEN, rating: 5 }), await asked("Какая мощность?")];
    await rig.app.db.update(products).set({ onSale: false }).where(eq(products.productId, article));
    for (const { draft } of [...others, await reviewed(PRAISE)]) expect(draft.text).not.toContain("Артикул");
  });

  it.each([
    ["wildberries", "published"],
    ["ozon", "awaiting_facts"],
  ])("inside a fact leaves a question on %s %s", async (marketplace, state) => {
    const { asked } = await speakerShop(() => [entry("fact", "Подставка продаётся отдельно, артикул 187654321.")], {
      marketplace,
    });
    expect((await asked("Есть подставка?", state)).kind).toBe("question");
  });
});

describe("a contradiction", () => {
  it("with the card silences both, until the owner confirms the entry", async () => {
    const { asked, ids } = await speakerShop((productId) => [entry("fact", "Мощность колонки 15 Вт.", { productId })]);
    const { externalId } = await asked("Какая мощность?", "awaiting_facts");
    expect(JSON.stringify(shownTo("question"))).not.toContain("Вт");
    expect(await stored(ids)).toMatchObject([{ conflicts: [{ product: "Колонка", passage: "Мощность: 10 Вт" }] }]);
    await rig.message("Мощность колонки 15 Вт.");
    await asked("А мощность какая у неё?", "awaiting_facts");

    await onFact(confirmFact, ids[0]);
    expect((await rig.reaches({ id: externalId, kind: "question" }, "published")).draft.text).toContain("15 Вт");
  });

  it("between a product's entry and the shop's ends with the product's, once both are confirmed", async () => {
    const { asked, ids } = await speakerShop((productId) => [
      entry("fact", "Гарантия 1 год."),
      entry("fact", "Гарантия 2 года.", { productId }),
    ]);
    await asked("Есть гарантия?", "awaiting_facts");
    for (const id of ids.toReversed()) await onFact(confirmFact, id);
    await asked("Какая гарантия?");
    expect(shownTo("question").факты).toEqual([{ ответ_продавца: "Гарантия 2 года." }]);
  });

  it("between two entries of one product lets only one of them be confirmed", async () => {
    const { asked, ids } = await speakerShop((productId) => [
      entry("fact", "Гарантия 1 год.", { productId }),
      entry("fact", "Гарантия 2 года.", { productId }),
    ]);
    await asked("Есть гарантия?", "awaiting_facts");
    await onFact(confirmFact, ids[1]);
    const [{ version }] = await stored([ids[0]]);
    expect(await confirmFact(rig.app, rig.admin, { factId: ids[0], version })).toEqual({
      refused: "contradicts",
      factId: ids[1],
    });
    await asked("Какая гарантия?");
    expect(shownTo("question").факты).toEqual([{ ответ_продавца: "Гарантия 2 года." }]);
  });

  it.each([
    ["Корпус из пластика", "awaiting_facts", true],
    ["Корпус из дерева", "published", false],
  ])("that the model reports with the quote «%s» ends as %s", async (quote, state, doubted) => {
    const STEEL = "Корпус стальной.";
    const { asked, ids } = await speakerShop(() => [entry("fact", STEEL)]);
    rig.models.script = ({ task, prompt }) =>
      task === "question" && prompt.includes(STEEL)
        ? json({
            used: [1],
            conflicts: [{ n: 1, quote }],
            parts: [{ question: "Корпус", quote: STEEL }],
            answer: STEEL,
          })
        : undefined;
    await asked("Из чего корпус?", state);
    expect((await stored(ids))[0].doubtedAt !== null).toBe(doubted);
  });
});

it("the right entry is found among thousands in any word form, and only for its own scope and shop", async () => {
  const [shop, neighbour] = [await fileShop(rig.app), await fileShop(rig.app)];
  const wanted = {
    "ШВЫ разошлись": entry("advice", "Шов можно укрепить клеевой лентой."),
    "Подойдёт детям?": entry("fact", "Ребёнку нужен присмотр взрослых.", { brand: "Тёплый Дом" }),
    "плед после стирки линяет": entry("advice", "Чтобы не линял, добавьте уксус.", { category: "пледы" }),
    "никак не подключается": entry("advice", "Для подключения удерживайте кнопку.", { productId: "7" }),
    "нужен фильтр для Z-1234": entry("fact", "К модели Z-1234 идёт угольный."),
  };
  const filler = range(1500).map((n) =>
    entry(n % 2 ? "fact" : "advice", `После стирки плед модели A-${n} и фильтр для него сушат отдельно.`),
  );
  const foreign = [{ productId: "8" }, { brand: "Другой" }, { category: "Шторы" }].map((scope) =>
    entry("advice", "Шов линяет: чужое.", scope),
  );
  await teach(rig.app, shop, [
    ...Object.values(wanted),
    ...foreign,
    ...filler,
    entry("action", ACTION, { topic: "defect" }),
  ]);
  await teach(rig.app, neighbour, [entry("advice", "Шов линяет: чужое.")]);

  const find = knowledgeOf(rig.app.db, shop, { productId: "7", brand: "ТЕПЛЫЙ ДОМ", category: "Пледы" });
  for (const [words, { answer }] of Object.entries({ ...wanted, "'); a & !b | (:* \\ швы": wanted["ШВЫ разошлись"] })) {
    const need = { kinds: ["fact", "advice", "action"], words, topics: ["defect"] };
    const texts = offerOf(await find(need), need, review()).entries.map((found) => found.answer);
    expect(texts.slice(0, 2), words).toEqual([ACTION, answer]);
    expect(texts.join()).not.toContain("чужое");
    expect(sumBy(texts, (text) => text.length)).toBeLessThanOrEqual(IN_PROMPT.characters);
  }
});

it("praise is written knowing how the shop's latest replies begin", async () => {
  const { reviewed } = await speakerShop(() => []);
  rig.models.script = ({ task }) =>
    task === "reply" ? { reply: "Здравствуйте! Приятно, что звук вас радует. Спасибо!" } : undefined;
  await reviewed(PRAISE);
  rig.models.script = () => undefined;
  await reviewed(PRAISE);
  expect(shownTo("reply").недавние_начала).toEqual(["Приятно, что звук вас радует"]);
});
