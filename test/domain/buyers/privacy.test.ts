import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { hideContacts } from "../../../src/domain/buyers/contacts.ts";

describe("hideContacts", () => {
  it.each([
    "+7 (900) 000-11-22",
    "89000001122",
    "8 900 000 11 22",
    "8-900-000-1122",
    "(900) 000-11-22",
    "+375 29 000 11 22",
    "olga.k@example.com",
    "ольга@пример.рф",
    "olga @ example.ru",
    "@olga_shop",
    "https://example.com/a?b=1",
    "t.me/olga",
    "tg://resolve?domain=olga",
    "пример.рф",
    "2200 0000 1111 2222",
    "2200000011112222",
  ])("hides %s", (contact) => {
    expect(hideContacts(`Пишите: ${contact} и всё`)).toBe("Пишите: […] и всё");
  });

  it("hides ten digits only when they are called a phone", () => {
    expect(hideContacts("тел. 9000001122, арт. 9000001122")).toBe("тел. […], арт. 9000001122");
  });

  it.each([
    "Артикулы 12345678, 123456789 и 1234567890",
    "Артикул 84567890 128 ГБ",
    "Стоил 8 990 руб., теперь 12 490,50",
    "Заказ от 08.03.2025 14:30",
    "Размеры 42 44 46 48 50 52, рост 170-176, 50х70",
    "Хорошо.Но объём 1.5л",
  ])("keeps «%s»", (text) => {
    expect(hideContacts(text)).toBe(text);
  });

  it("finds a link at the end of a long text", () => {
    const start = "очень ".repeat(2000);
    expect(hideContacts(`${start}example.com`)).toBe(`${start}[…]`);
  });

  it("hides a phone number among any other words", () => {
    const anything = fc.string({ unit: "binary" });
    fc.assert(
      fc.property(anything, anything, (before, after) => {
        expect(hideContacts(`${before} да +7 900 000-11-22 да ${after}`)).not.toContain("000-11-22");
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
