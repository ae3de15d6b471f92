import { describe, expect, it } from "vitest";
import { RISK } from "../../src/domain/replies/risk.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig();

const LAMP = {
  title: "Ночник",
  description: "Светит до 30 часов, если выбрана малая яркость.",
  characteristics: { Мощность: "3 Вт", Высота: "12 см" },
};
const json = (answer) => ({ text: JSON.stringify(answer) });
const classified = (more) => json({ sentiment: "neutral", owner: "none", topics: [], alerts: [], ...more });
const answered = (answer, ...quotes) => json({ parts: quotes.map((quote) => ({ question: "Вопрос", quote })), answer });
const verdict = ({ instructions }, objections) =>
  json({ ...Object.fromEntries(instructions.match(/^[a-z_]+(?=:)/gm).map((kind) => [kind, null])), ...objections });
const stepOf = ({ task, instructions }) => (instructions.includes("читатель") ? "reading" : task);
const steps = () => rig.models.calls.map(stepOf);
const dataOf = (step) => JSON.parse(rig.models.calls.findLast((call) => stepOf(call) === step).prompt);

/** Scripts some steps by name. A step may be a function of the call. */
function script(answers) {
  rig.models.script = (call) => {
    const answer = answers[stepOf(call)];
    return typeof answer === "function" ? answer(call) : answer;
  };
}

async function ends(kind, fields, state) {
  const shop = await rig.openShop("auto");
  const item = shop[kind]({ productId: shop.addProduct(LAMP).id, ...fields });
  const reply = await rig.reaches(item, state);
  expect(shop.writes).toHaveLength(state === "published" ? 1 : 0);
  return { ...reply, shop, item };
}
const ask = (text, state) => ends("addQuestion", { text }, state);
const review = (fields, state) => ends("addReview", fields, state);

describe("praise", () => {
  const PRAISE = { rating: 5, text: "Милый ночник, сын доволен" };

  it("is held when the checker finds an invention that the rules can't see", async () => {
    const reply = { reply: "Спасибо! Пусть этот любимец педагогов радует сына." };
    script({ reply, rewrite: reply, verify: (call) => verdict(call, { false_claim: "любимец педагогов" }) });
    const { draft } = await review(PRAISE, "awaiting_approval");
    expect(draft.flags).toEqual([{ kind: "false_claim", quote: "любимец педагогов" }]);
    expect(steps()).toEqual(["classify", "reply", "verify", "rewrite", "verify"]);
  });

  it("is held when it greets a buyer who gave no name by one", async () => {
    const reply = { reply: "Полина, спасибо за отзыв!" };
    script({ reply, rewrite: reply });
    const { draft } = await review({ ...PRAISE, buyerName: "" }, "awaiting_approval");
    expect(draft.flags).toEqual([{ kind: "mismatch", quote: "Полина" }]);
  });

  it("is held when the checker gives no verdict", async () => {
    script({ verify: { text: "Всё хорошо." } });
    expect((await review(PRAISE, "awaiting_approval")).reasons).toEqual(["check_failed"]);
  });

  it("is no draft when the model writes prose in place of the field", async () => {
    script({ reply: { text: "Разумеется! Текст для покупателя: спасибо за отзыв!" } });
    const { reasons, draft } = await review(PRAISE, "awaiting_approval");
    expect([reasons, draft.text]).toEqual([["model_unavailable"], null]);
  });
});

it.each(["contradiction", "misleading", "mismatch"])("a reply to a complaint is held for %s", async (kind) => {
  const reply = { reply: "Нам очень жаль, что так вышло." };
  script({ reply, rewrite: reply, verify: (call) => verdict(call, { [kind]: "так вышло" }) });
  const { draft } = await review({ rating: 2, text: "Тускловат" }, "awaiting_approval");
  expect(draft.flags).toEqual([{ kind, quote: "так вышло" }]);
});

describe("a question", () => {
  const POWER = answered("Здравствуйте! Мощность 3 Вт.", "Мощность: 3 Вт");

  it("is read again by another vendor's model, which does not see the draft", async () => {
    script({ question: POWER });
    await ask("Какая мощность?", "published");
    expect(rig.models.calls.map((call) => `${stepOf(call)} ${call.provider}`)).toEqual([
      "classify yandex",
      "question yandex",
      "reading cloudru",
      "verify yandex",
    ]);
    expect(JSON.stringify(dataOf("reading"))).not.toContain("Здравствуйте");
    expect(dataOf("verify").второе_чтение).toContain("3 Вт");
  });

  it.each([
    ["finds no answer", { reading: answered("НЕДОСТАТОЧНО_ДАННЫХ", "") }, ""],
    ["quotes what the card lacks", { reading: answered("3 Вт.", "Потребляет 3 Вт") }, ""],
    ["sees a part with no answer", { reading: answered("3 Вт.", "Мощность: 3 Вт", "") }, "3 Вт."],
    ["gives another figure", { reading: answered("5 Вт.", "Мощность: 3 Вт") }, "5 Вт."],
    [
      "differs in the checker's view",
      { reading: answered("Слабая.", "Мощность: 3 Вт"), verify: (call) => verdict(call, { second_reading: "3 Вт" }) },
      "Слабая.",
    ],
  ])("goes to a person when the second reading %s", async (_, answers, quote) => {
    script({ question: POWER, ...answers });
    const { draft } = await ask("Какая мощность?", "awaiting_approval");
    expect(draft.flags).toEqual([{ kind: "second_reading", quote }]);
  });

  it("goes to a person when no model can read it again", async () => {
    script({ reading: { text: "Не знаю." } });
    expect((await ask("Какая мощность?", "awaiting_approval")).reasons).toEqual(["check_failed"]);
  });

  it("is held when its quote leaves the condition behind, and the writer is shown the whole sentence", async () => {
    script({ question: answered("Здравствуйте! Светит до 30 часов.", "Светит до 30 часов") });
    const { draft } = await ask("Сколько светит?", "awaiting_approval");
    expect(draft.flags).toContainEqual({ kind: "misleading", quote: LAMP.description });
    expect(dataOf("question").замечания.join()).toContain(LAMP.description);
  });

  it("that is answered in part comes to the seller with that part drafted, and the rest named", async () => {
    const { draft, shop, cardGap } = await ask("Какая мощность? А пульт есть?", "awaiting_approval");
    expect(draft).toMatchObject({ text: "Здравствуйте! Мощность: 3 Вт.", flags: [{ quote: "А пульт есть?" }] });
    expect(cardGap).toBe(true);
    expect(dataOf("verify").без_ответа).toEqual(["А пульт есть?"]);
    await rig.message(`${shop.name} ·`, "Мощность: 3 Вт.", "В карточке товара нет ответа: «А пульт есть?»");
  });

  it("that tells of harm in everyday words is held and urgent, though the card answers it", async () => {
    script({ classify: classified({ alerts: ["health"] }) });
    const { reasons, risk } = await ask("Какая мощность? На тумбочке под ним чёрный круг", "awaiting_approval");
    expect([reasons, risk]).toEqual([["health"], RISK.urgent]);
  });

  it("gets the same true answer each time that it is asked", async () => {
    const { shop, item } = await ask("Какая мощность?", "published");
    const again = shop.addQuestion({ productId: item.productId, text: "Какая мощность?" });
    await rig.reaches(again, "published");
    expect(again.replies[0].text).toBe(item.replies[0].text);
  });
});

it.each([
  ["agrees", classified({ alerts: ["health"] }), true],
  ["has failed", { text: "Не разобрать." }, true],
  ["sees nothing", classified(), false],
  ["sees something else", classified({ alerts: ["insult"] }), false],
])("a rule's alarm holds the review, and wakes somebody if the classifier %s: %s", async (_, classify, wakes) => {
  script({ classify });
  const { reasons, risk } = await review({ rating: 3, text: "Получила ожог руки" }, "awaiting_approval");
  expect(reasons).toContain("health");
  expect(risk).toBe(wakes ? RISK.urgent : RISK.serious);
});
