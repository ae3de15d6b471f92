import { describe, expect, it } from "vitest";
import { questionPrompt } from "../../../src/domain/prompts/question.ts";
import { verifyPrompt } from "../../../src/domain/prompts/verify.ts";
import { groundAnswer, plainlyDiffer } from "../../../src/domain/replies/answers.ts";
import { question, review } from "../../support/messages.ts";

const CARD = `Фонарь светит до 40 часов, если включён слабый режим. Корпус не боится дождя. Есть петля для руки.
Длина: 14 см
Вес: 120 г
Цвет: оливковый`;
const message = question({ product: "Фонарь туристический", card: CARD });
const FACT = { question: "Какие батарейки?", answer: "Нужны две батарейки АА. В комплекте их нет." };
const ground = (...quotes) =>
  groundAnswer({ parts: quotes.map((quote, index) => ({ question: `часть ${index}`, quote })), answer: "…" }, message, [
    FACT,
  ]);

describe("evidence", () => {
  it.each([
    "Фонарь светит до 40 часов, если включён слабый режим.",
    "корпус НЕ боится дождя",
    "120 г",
    "Длина: 14 см\nЦвет: оливковый",
    "Длина: 14 см; Цвет: оливковый",
    "Длина: 14 см, Вес: 120 г",
    "Корпус не боится дождя. Есть петля для руки.",
    "туристический",
  ])("%j is found in the card", (quote) => {
    expect(ground(quote)).toMatchObject({ unanswered: [], clipped: [], cited: [], fromCard: true });
  });

  it.each([
    ["светит до 40 часов", "Фонарь светит до 40 часов, если включён слабый режим."],
    ["боится дождя", "Корпус не боится дождя."],
    ["Корпус не боится дождя.\nсветит до 40 часов", "Фонарь светит до 40 часов, если включён слабый режим."],
    ["Корпус … боится дождя", "Корпус не боится дождя."],
    ["В комплекте", "В комплекте их нет."],
  ])("%j leaves its qualifier behind", (quote, whole) => {
    expect(ground(quote).clipped).toEqual([whole]);
  });

  it.each(["", "…", "Вес: 20 г", "Длина: 14 см\nДиаметр: 3 см", "Какие батарейки?", "14 см Вес"])(
    "%j is none",
    (quote) => expect(ground(quote)).toBeUndefined(),
  );

  it("is sought for each part, and names the facts that it cites", () => {
    expect(ground("Вес: 120 г", "", "Нужны две батарейки АА.", "Есть магнит.")).toMatchObject({
      unanswered: ["часть 1", "часть 3"],
      cited: [FACT],
      fromCard: false,
    });
  });
});

describe("a long card", () => {
  const filler = (count) => "Отличный спутник в любой поездке и дома. ".repeat(count);

  it("reaches the writer with the passage that is asked about, wherever that stands", () => {
    const long = question({ text: "Какая длина ремешка?", card: `${filler(1000)}\nДлина ремешка: 31 см` });
    const { карточка } = questionPrompt({ message: long, facts: [] }).data;
    expect(карточка).toContain("Длина ремешка: 31 см");
    expect(карточка.length).toBeLessThanOrEqual(20_000);
  });

  it("reaches the checker of praise as only the whole sentences that the reply touches", () => {
    const praise = review({ text: "Класс", card: `${filler(50)}В посудомойке мыть нельзя. ${filler(50)}` });
    const { data } = verifyPrompt(praise, [], "Спасибо! Мойте в посудомойке смело.", { praise: true });
    expect(data.карточка).toBe("В посудомойке мыть нельзя.");
  });
});

it.each([
  ["Дождя боится?", "Здравствуйте! Да, боится.", "Нет, не боится.", true],
  ["Дождя боится?", "Здравствуйте, Анна, нет.", "Да.", true],
  ["Дождя боится?", "Здравствуйте! Нет, не боится.", "Нет. Корпус защищён.", false],
  ["Не промокнет?", "Нет, не промокнет.", "Да, не промокнет.", false],
  ["Петля есть? А магнит?", "Да, петля есть.", "Нет, магнита нет, а петля есть.", false],
  ["Какая длина?", "Длина 18 см.", "14 см.", true],
  ["Какая длина?", "Длина 140 мм, вес 120 г.", "14 см.", false],
  ["В карман 20 см войдёт?", "Да, длина 14 см.", "Да, толщина 3 см.", false],
])("to %j, %j and %j plainly differ: %s", (asked, one, other, differ) => {
  expect(plainlyDiffer(asked, one, other)).toBe(differ);
});
