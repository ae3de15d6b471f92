import { describe, expect, it } from "vitest";
import { replyPrompt } from "../../src/domain/prompts/reply.ts";
import { flag } from "../../src/domain/replies/draft.ts";
import { RISK, riskOf } from "../../src/domain/replies/risk.ts";
import { checkReturnWording, checkSignature, checkTemplate } from "../../src/domain/voice/check-wording.ts";
import { asExample } from "../../src/domain/voice/examples.ts";
import { decideInShop, modeFor } from "../../src/domain/voice/modes.ts";
import { findProducts } from "../../src/domain/voice/products.ts";
import { checkSigned, signed, signedUnlessOwn } from "../../src/domain/voice/signature.ts";
import { stopWordsIn } from "../../src/domain/voice/stop-words.ts";
import { addressed } from "../../src/domain/voice/templates.ts";
import { earnedMode } from "../../src/domain/voice/trust.ts";
import { PLAIN_VOICE, returnFacts } from "../../src/domain/voice/voice.ts";
import { review } from "../support/messages.ts";

const kinds = (findings) => findings.map(({ kind }) => kind);

describe("a wording that is being saved", () => {
  const checks = {
    signature: (text) => checkSignature(text, { name: "Эко Хлопок 24", marketplace: "wildberries" }),
    return: (text) => checkReturnWording(text, "wildberries"),
    template: (text) => checkTemplate(text, 2, "wildberries"),
  };

  it.each([
    ["signature", "С любовью, ваш Nord Home ❤️"],
    ["signature", "Команда «Эко Хлопок 24»"],
    ["return", "Оформите заявку на возврат в разделе «Покупки» в течение 14 дней."],
    ["template", "Добрый день. {имя}, нам очень жаль."],
  ])("passes as a %s: %s", (what, text) => expect(checks[what](text)).toEqual([]));

  it.each([
    ["signature", "teplodom.ru", "contacts"],
    ["signature", "Промокод HOME10", "money_promise"],
    ["signature", "Гарантия 5 лет", "false_claim"],
    ["signature", "Мы всегда проверяем каждую партию", "invented_action"],
    ["return", "Оформите возврат в личном кабинете, гарантия 30 дней.", "false_claim"],
    ["return", "Оформите возврат, деньги придут за 3 дня.", "money_promise"],
    ["return", "Напишите в поддержку Wildberries.", "defect_to_marketplace"],
    ["return", "Нам жаль.", "missing_referral"],
    ["template", "Жаль! Исправьте оценку, пожалуйста", "rating_request"],
    ["template", "Дорогая {имя} простите", "format"],
  ])("fails as a %s: %s", (what, text, kind) => expect(kinds(checks[what](text))).toContain(kind));
});

describe("the signature", () => {
  const voice = { signature: "Ваш Дом 24", brands: [], formerSignatures: ["Команда «Уют»"] };

  it.each([
    ["Спасибо!", "Спасибо!\nВаш Дом 24"],
    ["Спасибо! ваш дом 24.", "Спасибо!\nВаш Дом 24"],
    ["Спасибо!\nКоманда «Уют»", "Спасибо!\nВаш Дом 24"],
    ["Пусть радует ваш дом 24", "Пусть радует ваш дом 24\nВаш Дом 24"],
  ])("ends %j once", (text, whole) => expect(signed(text, voice)).toBe(whole));

  it("gives way to a person's own", () => {
    expect(signedUnlessOwn("Спасибо! С уважением, Ирина", voice)).toBe("Спасибо! С уважением, Ирина");
  });

  it("is no claim about the product, and grounds none", () => {
    const check = (text) =>
      kinds(checkSigned({ reply: signed(text, voice), message: review({ text: "Хорошо" }) }, voice));
    expect(check("Спасибо за отзыв!")).toEqual([]);
    expect(check("Спасибо! Гарантия 24 месяца.")).toEqual(["false_claim"]);
  });
});

it("lets the return wording ground only a reply that has it word for word", () => {
  const voice = { returnWording: "Оформите возврат в течение 14 дней." };
  expect(returnFacts("Жаль! Оформите возврат в течение 14 дней!", voice)).toHaveLength(1);
  expect(returnFacts("Жаль! Доставка займёт 14 дней.", voice)).toEqual([]);
  expect(returnFacts("Жаль!", PLAIN_VOICE)).toEqual([]);
});

it.each([
  ["ребёнок", "Купила ДЕТЯМ", ["ДЕТЯМ"]],
  ["честный знак", "Нет Честного знака", ["Честного знака"]],
  ["подделки", "Это пoдделка", ["пoдделка"]],
  ["Роспотребнадзор", "Был в роспотребнадзоре", ["роспотребнадзоре"]],
  ["суд", "Хорошая посуда", []],
  ["мыло", "Удобно мыть", []],
])("the stop word «%s» finds in «%s» %j", (word, text, quotes) => {
  expect(stopWordsIn([text], [word]).map(({ quote }) => quote)).toEqual(quotes);
});

it.each([
  ["Здравствуйте, Ольга! Рады, что подошло.", "Ольга", "Рады, что подошло."],
  ["Ли, спасибо за отзыв", "Ли", "Спасибо за отзыв"],
  ["Спасибо Ольге за отзыв", "Ольга", undefined],
  ["Спасибо вам, Ольга Петровна, за отзыв", "Ольга", undefined],
  ["Спасибо! В наборе 6 ложек.", "", undefined],
])("«%s» to %s serves as the example %j", (text, name, example) => {
  expect(asExample(text, name, PLAIN_VOICE)).toBe(example);
});

it.each([
  ["Здравствуйте, {имя}! Спасибо.", null, "Здравствуйте! Спасибо."],
  ["Добрый день. {Name}, спасибо!", null, "Добрый день. Спасибо!"],
  ["Спасибо, {имя}, за оценку", null, "Спасибо за оценку"],
  ["Спасибо, {имя}, за оценку", "Анна", "Спасибо, Анна, за оценку"],
  ["Здравствуйте, {имя}, спасибо!", null, "Здравствуйте, спасибо!"],
])("the template «%s» for %s reads «%s»", (wording, name, text) => expect(addressed(wording, name)).toBe(text));

describe("a prompt", () => {
  const brief = { message: review({ rating: 1, text: "Брак" }), greetingName: null, facts: [], classification: null };

  it("is no longer for a shop that has set nothing", () => {
    expect(replyPrompt({ ...brief, voice: PLAIN_VOICE })).toEqual(replyPrompt(brief));
  });

  it("takes two examples, of the review's own kind", () => {
    const examples = [5, 1, 2, 3].map((rating) => ({ rating, text: `Ответ ${rating}` }));
    const { data } = replyPrompt({ ...brief, voice: { ...PLAIN_VOICE, examples } });
    expect(data.манера).toEqual({ образцы: ["Ответ 1", "Ответ 2"] });
  });
});

describe("modes", () => {
  it.each([
    [{ shop: "review", rating: "auto" }, "auto"],
    [{ shop: "auto", product: "praise" }, "praise"],
    [{ shop: "auto", rating: "review", product: "auto" }, "review"],
  ])("%j come to %s", (modes, mode) => expect(modeFor(modes).mode).toBe(mode));

  it("yield to an approved template, as no gate does", () => {
    const next = (message, ...reasons) => {
      const draft = { text: "Спасибо!", model: null, classification: null, flags: reasons.map((kind) => flag(kind)) };
      return decideInShop({ shop: "review" }, review({ rating: 5, ...message }), draft, true).next;
    };
    expect(next({}, "stop_word")).toBe("approved");
    expect(next({}, "money_promise")).toBe("awaiting_approval");
    expect(next({ text: "Хорошо" })).toBe("awaiting_approval");
  });

  it.each(["shop_mode", "mode_rule", "stop_word", "drafts_only"])("and %s give bare ratings one place", (kind) => {
    expect(riskOf(review(), { text: "Спасибо!", source: "template", flags: [flag(kind)] })).toBe(RISK.template);
  });
});

it.each([
  ["review", 34, 34, null],
  ["review", 35, 35, "praise"],
  ["review", 95, 100, null],
  ["review", 96, 100, "praise"],
  ["praise", 72, 72, null],
  ["praise", 73, 73, "auto"],
  ["auto", 500, 500, null],
])("in %s mode, %s unchanged of %s earn %s", (mode, unchanged, total, earned) => {
  const none = { unchanged: 0, total: 0 };
  const record = { praise: none, rest: none, [mode === "review" ? "praise" : "rest"]: { unchanged, total } };
  expect(earnedMode(mode, record)).toBe(earned);
});

it.each([
  ["123456", ["123456"]],
  ["ЕЛКА чайник", ["1234567"]],
  ["999999", ["999999"]],
  ["самовар", []],
  ["%", []],
])("the search for «%s» finds %j", (query, ids) => {
  const known = [
    { productId: "123456", title: "Кружка" },
    { productId: "1234567", title: "Чайник «Ёлка»" },
  ];
  expect(findProducts(known, query, "wildberries").map(({ productId }) => productId)).toEqual(ids);
});
