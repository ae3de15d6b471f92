import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { setRoute } from "../../src/app/models/switch-routes.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { idOf, KNOWN_MODELS } from "../../src/domain/models/catalogue.ts";
import { DEFAULT_ROUTES } from "../../src/domain/models/routing.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ telegram: false });

const PRAISE = { rating: 5, buyerName: "Ольга", text: "Отличная кружка, очень довольна" };
const DEFECT = { rating: 2, text: "Ручка сломалась на второй день" };
const KETTLE = { title: "Чайник", characteristics: { Мощность: "2200 Вт" } };
const tasksCalled = () => rig.models.calls.map(({ task }) => task);

async function closeBreakers() {
  for (const id of KNOWN_MODELS.map(idOf)) {
    await rig.app.counters.clear(`breaker:${id}`);
    await rig.app.counters.clear(`failures:${id}`);
  }
}

describe("shop modes", () => {
  it.each([
    ["auto", "published", "published"],
    ["praise", "published", "awaiting_approval"],
    ["review", "awaiting_approval", "awaiting_approval"],
  ])("%s takes praise to %s and a complaint to %s", async (mode, praiseEnd, complaintEnd) => {
    const shop = await rig.openShop(mode);
    const ends = [
      [shop.addReview(PRAISE), praiseEnd],
      [shop.addReview({ rating: 5 }), praiseEnd],
      [shop.addReview({ rating: 1 }), complaintEnd],
      [shop.addReview(DEFECT), complaintEnd],
      [shop.addReview({ rating: 5, pros: "Красивая", cons: "Пришла с трещиной" }), complaintEnd],
      [shop.addReview({ rating: 5, tags: ["брак"] }), complaintEnd],
    ];
    for (const [item, end] of ends) {
      const reply = await rig.reaches(item, end);
      expect(reply.reasons).toEqual(end === "published" ? [] : ["shop_mode"]);
      expect(item.replies.map(({ text }) => text)).toEqual(end === "published" ? [reply.draft.text] : []);
    }
  });

  it("leaves the backlog alone when told to", async () => {
    let old;
    const stock = (shop) => {
      old = shop.addReview({ ...PRAISE, createdAt: Date.now() - 60_000 });
    };
    const shop = await rig.openShop("auto", { stock, backlog: "none" });
    await rig.reaches(shop.addReview(PRAISE), "published");
    expect(await rig.replyTo(old)).toBeUndefined();
  });
});

describe("reviews", () => {
  it.each([
    ["a bare rating", { rating: 4 }, []],
    ["praise", PRAISE, ["classify", "reply", "verify"]],
    ["a complaint", DEFECT, ["classify", "reply", "verify"]],
  ])("%s takes only the calls it needs, each in the ledger with its cost", async (_, review, tasks) => {
    const shop = await rig.openShop("auto");
    const reply = await rig.reaches(shop.addReview(review), "published");
    expect(tasksCalled()).toEqual(tasks);
    const ledger = await rig.app.db.select().from(modelCalls).where(eq(modelCalls.replyId, reply.id));
    expect(ledger.map(({ task }) => task).sort()).toEqual(tasks);
    for (const call of ledger) {
      expect(call.inputTokens).toBeGreaterThan(0);
      expect(call.costNanoroubles).toBe(call.inputTokens * 100_000 + call.outputTokens * 200_000);
    }
  });

  it("drafts but holds a review that the classifier alone finds dangerous", async () => {
    const verdict = { sentiment: "positive", owner: "none", topics: [], alerts: ["legal"] };
    rig.models.script = ({ task }) => (task === "classify" ? { text: JSON.stringify(verdict) } : undefined);
    const shop = await rig.openShop("auto");
    const reply = await rig.reaches(shop.addReview(PRAISE), "awaiting_approval");
    expect(reply.reasons).toEqual(["legal"]);
    expect(reply.draft.text).toContain("Ольга");
  });

  it("holds a review that the rules alone find dangerous, whatever is rewritten", async () => {
    rig.models.script = ({ task }) => (task === "reply" ? { reply: "Спасибо! Мы вернём вам деньги." } : undefined);
    const shop = await rig.openShop("auto");
    const item = shop.addReview({ rating: 5, text: "Хорошая вещь, но я подам на вас в суд" });
    const reply = await rig.reaches(item, "awaiting_approval");
    expect(tasksCalled()).toContain("rewrite");
    expect(reply.reasons).toEqual(["legal"]);
  });

  it("writes a flagged draft again once, with the findings, and publishes it if it then passes", async () => {
    const invented = "Нам жаль. Оформите возврат в личном кабинете. Мы проверим всю партию.";
    rig.models.script = ({ task }) => (task === "reply" ? { reply: invented } : undefined);
    const shop = await rig.openShop("auto");
    const item = shop.addReview(DEFECT);
    await rig.reaches(item, "published");
    expect(tasksCalled()).toEqual(["classify", "reply", "rewrite", "verify"]);
    expect(JSON.parse(rig.models.calls[2].prompt).замечания[0]).toContain("проверим");
    expect(item.replies[0].text).not.toContain("парти");
  });

  it("holds a draft that the fact check flags twice, with the phrase", async () => {
    const draft = "Нам очень жаль. Вы можете оформить возврат в личном кабинете.";
    rig.models.script = ({ task, instructions }) => {
      if (task !== "verify") return task === "classify" ? undefined : { reply: draft };
      const kinds = instructions.match(/^[a-z_]+(?=:)/gm).map((kind) => [kind, null]);
      return { text: JSON.stringify({ ...Object.fromEntries(kinds), rudeness: "очень жаль" }) };
    };
    const shop = await rig.openShop("auto");
    const reply = await rig.reaches(shop.addReview(DEFECT), "awaiting_approval");
    expect(reply.draft.flags).toEqual([{ kind: "rudeness", quote: "очень жаль" }]);
    expect(shop.writes).toEqual([]);
  });

  it("shows a model only a checked first name", async () => {
    const shop = await rig.openShop("auto");
    await rig.reaches(shop.addReview({ ...PRAISE, buyerName: "ольга Сидорова" }), "published");
    await rig.reaches(shop.addReview({ ...PRAISE, buyerName: "Ёжик" }), "published");
    const prompts = rig.models.calls.map(({ prompt }) => prompt).join();
    expect(prompts).toContain("Ольга");
    expect(prompts).not.toMatch(/Сидорова|Ёжик/);
  });
});

describe("variety", () => {
  const SAME = "Нам очень жаль, что покупка вас огорчила. Вы можете оформить возврат в личном кабинете.";
  const alwaysWrites = (text) => {
    rig.models.script = ({ task, prompt }) =>
      task === "reply" || task === "rewrite"
        ? { reply: `Здравствуйте, ${JSON.parse(prompt).имя}! ${text}` }
        : undefined;
  };
  const several = (review) => (shop) =>
    ["Анна", "Игорь", "Вера"].map((buyerName) => shop.addReview({ ...review, buyerName }));

  it("of twins drafted side by side, one goes out and the rest are held", async () => {
    alwaysWrites(SAME);
    const shop = await rig.openShop("auto", { stock: several(DEFECT) });
    const ends = () => Promise.all(shop.items().map((item) => rig.replyTo(item)));
    await expect
      .poll(async () => (await ends()).map((reply) => `${reply?.state} ${reply?.reasons}`).sort())
      .toEqual(["awaiting_approval repetition", "awaiting_approval repetition", "published "]);
  });

  it("thanks that the model cannot reword give way to a template", async () => {
    alwaysWrites("Спасибо за отзыв, нам очень приятно!");
    const shop = await rig.openShop("auto", { stock: several(PRAISE) });
    for (const item of shop.items()) await rig.reaches(item, "published");
    expect(shop.writes.filter(({ text }) => text.includes("нам очень приятно!"))).toHaveLength(1);
  });
});

describe("questions", () => {
  const ask = async (text) => {
    const shop = await rig.openShop("auto");
    return [shop, shop.addQuestion({ productId: shop.addProduct(KETTLE).id, text })];
  };

  it("answers from the card, and checks the answer", async () => {
    const [, item] = await ask("Какая мощность?");
    await rig.reaches(item, "published");
    expect(item.replies[0].text).toContain("2200 Вт");
    expect(tasksCalled()).toEqual(["classify", "question", "question", "verify"]);
  });

  it.each([
    "НЕДОСТАТОЧНО_ДАННЫХ",
    "**nedostatochno_dannykh**.",
    '{"parts":[{"question":"Сталь?","quote":"Мощность: 2200 Вт"}],"answer":"Здравствуйте! «Недостаточно_данных»"}',
    '{"parts":[{"question":"Сталь?","quote":"Колба из стали"}],"answer":"Да, внутри сталь."}',
    '{"parts":[],"answer":"Да, внутри сталь."}',
    '{"parts":[{"question":"Сталь?","quote":"Мощность: 2200 Вт"}],"answer":"В карточке не указано, уточните у продавца."}',
  ])("goes to the seller with no draft when the model says %s", async (text) => {
    rig.models.script = ({ task }) => (task === "question" ? { text } : undefined);
    const [shop, item] = await ask("Внутри сталь?");
    const reply = await rig.reaches(item, "awaiting_facts");
    expect([reply.reasons, reply.draft.text, shop.writes]).toEqual([["no_data"], null, []]);
  });
});

describe("when models fail", () => {
  it("each task uses its own fallback while the primary is down", async ({ onTestFinished }) => {
    onTestFinished(closeBreakers);
    rig.models.script = ({ provider, task }) => {
      if (provider === "yandex") return { status: 503 };
      return task === "reply" ? { reply: "Нам жаль, мы разберёмся." } : undefined;
    };
    const shop = await rig.openShop("auto");
    await rig.reaches(shop.addReview(DEFECT), "published");
    await rig.reaches(
      shop.addQuestion({ productId: shop.addProduct(KETTLE).id, text: "Какая мощность?" }),
      "published",
    );

    const answered = rig.models.calls.filter(({ provider }) => provider === "cloudru");
    expect(Object.fromEntries(answered.map(({ task, model }) => [task, model]))).toEqual({
      classify: "ai-sage/GigaChat3.5-432B-A28B",
      reply: "ai-sage/GigaChat3.5-432B-A28B",
      rewrite: "ai-sage/GigaChat3.5-432B-A28B",
      question: "GigaChat/GigaChat-3-Pro",
      verify: "GigaChat/GigaChat-3-Pro",
    });
  });

  it("follows a route changed in the database", async ({ onTestFinished }) => {
    onTestFinished(() => setRoute(rig.app, OPERATOR, "reply", DEFAULT_ROUTES.reply));
    await setRoute(rig.app, OPERATOR, "reply", ["yandex:aliceai-llm"]);
    const shop = await rig.openShop("auto");
    await rig.reaches(shop.addReview(PRAISE), "published");
    expect(rig.models.calls.map(({ model }) => model)).toEqual([
      "aliceai-llm-flash",
      "aliceai-llm",
      "aliceai-llm-flash",
    ]);
  });

  it.for([
    ["is down", () => ({ status: 500 })],
    ["returns broken JSON", () => ({ text: '{"invented_action": nu' })],
    ["skips some kinds", () => ({ text: '{"invented_action":null}' })],
    [
      "quotes words that the draft lacks",
      ({ instructions }) => ({
        text: JSON.stringify(
          Object.fromEntries(instructions.match(/^[a-z_]+(?=:)/gm).map((kind) => [kind, "дарим слона"])),
        ),
      }),
    ],
  ])("publishes nothing when the checker %s", async ([, answer], { onTestFinished }) => {
    onTestFinished(closeBreakers);
    rig.models.script = (call) => (call.task === "verify" ? answer(call) : undefined);
    const shop = await rig.openShop("auto");
    const reply = await rig.reaches(shop.addReview(DEFECT), "awaiting_approval");
    expect([reply.reasons, shop.writes]).toEqual([["check_failed"], []]);
    expect(reply.draft.text).toContain("возврат");
  });

  it("waits out an outage, and does not pay again for what was done before it", async ({ onTestFinished }) => {
    onTestFinished(closeBreakers);
    rig.models.script = ({ task }) => (task === "reply" ? { status: 503 } : undefined);
    const shop = await rig.openShop("auto");
    const item = shop.addReview(PRAISE);
    await expect.poll(async () => (await rig.replyTo(item))?.tries).toBeGreaterThan(0);
    expect((await rig.replyTo(item)).state).toBe("drafting");

    rig.models.script = () => undefined;
    await rig.reaches(item, "published");
    expect(tasksCalled().filter((task) => task === "classify")).toHaveLength(1);
  });

  it("hands an item to a person after 30 minutes of outage, and a dangerous one at once", async ({
    onTestFinished,
  }) => {
    onTestFinished(closeBreakers);
    rig.models.script = () => ({ status: 503 });
    const shop = await rig.openShop("auto");
    const plain = shop.addReview(PRAISE);
    const urgent = await rig.reaches(shop.addReview({ rating: 1, text: "Получила ожог руки" }), "awaiting_approval");
    expect(urgent.reasons).toEqual(["health", "model_unavailable"]);

    await expect.poll(async () => (await rig.replyTo(plain))?.tries).toBeGreaterThan(0);
    await rig.age(plain, 31 * 60);
    const reply = await rig.reaches(plain, "awaiting_approval");
    expect([reply.reasons, reply.draft.text]).toEqual([["model_unavailable"], null]);
  });
});

it("keeps tokens out of the database, and tokens and buyers' words out of the log", async ({ onTestFinished }) => {
  onTestFinished(closeBreakers);
  rig.models.script = ({ provider, prompt, headers }) =>
    provider === "yandex" ? { status: 401, body: `${headers.authorization} ${prompt}` } : undefined;
  const shop = await rig.openShop("auto");
  shop.fail({ on: "any", fault: "error_before" });
  await rig.reaches(shop.addReview({ ...PRAISE, text: "Кружка цвета фуксии\u0000 🌸" }), "published");

  expect(JSON.stringify(await rig.app.db.select().from(shops))).not.toContain(shop.token.split(".")[1]);
  expect(rig.log).toContain("a model call failed");
  expect(rig.log).not.toMatch(/\p{Script=Cyrillic}/u);
  for (const secret of [shop.token, rig.env.YANDEX_API_KEY]) expect(rig.log).not.toContain(secret);
});
