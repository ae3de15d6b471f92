import { expect, it } from "vitest";
import { factFrom, forAnyBuyer, groundsIn, shelfLifeDays } from "../../../src/domain/facts/fact.ts";
import { rankGaps } from "../../../src/domain/facts/gaps.ts";
import { repeatsAny } from "../../../src/domain/replies/variety.ts";

const ASKED = { buyerName: "", text: "Плед линяет?", product: "Плед" };

it.each([
  ["Когда будет 46 размер?", "Ожидаем поставку.", 7],
  ["Синий есть?", "Да, в наличии.", 7],
  ["Сколько за две штуки?", "1 200 ₽.", 7],
  ["Какой срок годности?", "До марта 2028 года.", 7],
  ["Когда будет?", "Завтра.", 1],
  ["Внутри сталь?", "Да, сталь, и по центру тоже.", null],
  ["Это майка или рубашка?", "Рубашка, она поставляется в пакете.", null],
  ["Подойдёт для завтрака?", "Да, объём 0.35 л.", null],
])("«%s» «%s» lasts %s days", (question, answer, days) => {
  expect(shelfLifeDays({ question, answer })).toBe(days);
});

it.each([
  ["Здравствуйте, Ольга! Да, сталь.", "Да, сталь."],
  ["Ольга, добрый день. Сталь.", "Сталь."],
  ["Здравствуйте, Сталь внутри и снаружи.", "Сталь внутри и снаружи."],
  ["Добрый день, да.", "да."],
])("a fact drops the greeting of «%s»", (typed, answer) => {
  expect(factFrom({ ...ASKED, text: "Сталь? Мой номер +7 912 345-67-89" }, typed)).toEqual({
    question: "Сталь? Мой номер […]",
    answer,
  });
});

it.each([
  ["Марина, плед не линяет.", "Плед не линяет."],
  ["Спасибо за вопрос, Марина! Плед не линяет.", "Спасибо за вопрос! Плед не линяет."],
  ["Нет, Марина, не линяет.", "Нет, не линяет."],
  ["Плед не линяет, Марина", "Плед не линяет"],
  ["Уважаемая Марина Ивановна! Плед не линяет.", "Плед не линяет."],
  ["Здравствуйте! Мариночка, плед не линяет.", "Плед не линяет."],
  ["Здравствуйте Марина, плед не линяет.", "Плед не линяет."],
  ["Добрый день, Марина, плед не линяет.", "Плед не линяет."],
  ["Марина здравствуйте! Не линяет.", "Не линяет."],
  ["Не линяет. Марина, стирайте при 30 градусах.", "Не линяет. Стирайте при 30 градусах."],
  ["Спасибо, Роза 🙂 Не линяет.", "Спасибо 🙂 Не линяет."],
])("a fact drops the name in «%s», whether or not the marketplace gave it", (typed, answer) => {
  for (const buyerName of ["Марина К.", ""]) expect(forAnyBuyer(typed, { ...ASKED, buyerName })).toBe(answer);
});

it.each([
  ["Марина", "Марина плед не линяет."],
  ["Роза", "Роза, плед не линяет."],
  ["Marina", "Марина плед не линяет."],
  ["Ёжик", "Ёжик, плед не линяет."],
])("a fact drops what only the buyer's name «%s» shows to be an address", (buyerName, typed) => {
  expect(forAnyBuyer(typed, { ...ASKED, buyerName })).toBe("Плед не линяет.");
});

it.each([
  ["Роза, жасмин и ваниль.", {}],
  ["Хлопок, плотность 200 г.", {}],
  ["Есть модели Анна, Мария, Вера.", {}],
  ["Анна, Мария и Вера отличаются длиной.", {}],
  ["Шьём в России, Владимир.", {}],
  ["Не линяет. С уважением, Ольга.", {}],
  ["Да, Виктория.", { text: "Это модель Виктория?" }],
  ["Марина, как на фото.", { product: "Платье Марина", buyerName: "Марина" }],
])("a fact keeps the words of «%s»", (typed, asked) => {
  expect(forAnyBuyer(typed, { ...ASKED, ...asked })).toBe(typed);
});

it("a question's words ground a reply only beside a yes or a no", () => {
  const facts = [
    { question: "Сталь или пластик?", answer: "Пластик." },
    { question: "Есть фильтр?", answer: "Да." },
  ];
  expect(groundsIn(facts)).toEqual(["Пластик.", "Есть фильтр?\nДа."]);
});

it("gaps group like questions by product, and close once the card answers", () => {
  const asked = (productKey, text, cardGap = true) => ({ productKey, product: "Чайник", text, cardGap });
  const gaps = rankGaps([
    asked("a", "Какая длина шнура?", false),
    asked("a", "Есть ли у чайника подсветка?"),
    asked("a", "Внутри чайник стальной?"),
    asked("b", "Внутри сталь?"),
    asked("a", "Здравствуйте! Подскажите, внутри сталь или пластик?"),
    asked("a", "Шнур какой длины?"),
    asked("a", "Внутри сталь?", null),
    asked("a", "Какой длины шнур?", null),
    asked("a", "Есть накипь?", null),
  ]);
  expect(gaps.map((gap) => [gap.length, gap[0].text])).toEqual([
    [3, "Внутри чайник стальной?"],
    [1, "Есть ли у чайника подсветка?"],
    [1, "Внутри сталь?"],
  ]);
});

it.each([
  ["Добрый день, Игорь! Спасибо за тёплый отзыв, мы очень рады, что покупка вам понравилась и пригодилась.", true],
  ["Спасибо за добрый отзыв, мы очень рады, что покупка вам понравилась и пригодилась!", true],
  ["Спасибо за тёплый отзыв! Пусть чайник служит долго и радует всю семью.", false],
])("«%s» repeats the last reply: %s", (text, repeats) => {
  const last = "Здравствуйте, Анна! Спасибо за тёплый отзыв, мы очень рады, что покупка вам понравилась и пригодилась.";
  expect(repeatsAny(text, [last])).toBe(repeats);
});
