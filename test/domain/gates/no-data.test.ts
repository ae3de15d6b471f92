import { expect, it } from "vitest";
import { hasNoDataMarker, isDodge, NO_DATA_MARKER } from "../../../src/domain/gates/no-data.ts";

it.each([
  NO_DATA_MARKER,
  "**Недостаточно данных**",
  "Ответ: «недостаточно-данных».",
  "НЕДОСТАТОЧНО\\_ДАННЫХ",
  "[NEDOSTATOCHNO_DANNYKH]",
  "nedostatochno dannyh",
])("finds the marker in %s", (text) => {
  expect(hasNoDataMarker(text)).toBe(true);
});

it("finds no marker across sentences", () => {
  expect(hasNoDataMarker("Одной батарейки недостаточно. Данных моделей две.")).toBe(false);
});

it.each([
  "В карточке это не указано.",
  "Такой информации у нас нет.",
  "Передадим ваш вопрос коллегам.",
  "Лучше уточнить у производителя.",
  "Скорее всего, подойдёт.",
])("takes «%s» for a dodge", (text) => {
  expect(isDodge(text)).toBe(true);
});

it.each(["В карточке указан объём 2 л.", "Нет, чехла в комплекте нет.", "Данный чайник без подсветки."])(
  "takes «%s» for an answer",
  (text) => {
    expect(isDodge(text)).toBe(false);
  },
);
