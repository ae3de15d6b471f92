import { orderTestSchema } from "../../../../src/domain/studies/order/plan.ts";

export const origin = { source: "ozon.ru/my-shop", date: "2026-03-01" };

export const kettles = {
  task: "Нужен чайник для семьи из 4 человек, до 3500 ₽",
  rounds: 3,
  offers: [
    {
      ...origin,
      name: "Чайник Борей К-200",
      own: true,
      fields: { Цена: "2 490 ₽", "Объём, л": "1,7", "Материал корпуса": "сталь", Мощность: "2200 Вт" },
    },
    {
      ...origin,
      name: "Чайник Вега",
      fields: { Цена: "2990 ₽", "Объём, л": "1,5", "Материал корпуса": "стекло", Гарантия: "2 года" },
    },
    {
      ...origin,
      name: "Nordvik Aqua",
      fields: { цена: "1990 ₽", "Материал корпуса": "пластик", Мощность: "1800 Вт", Вес: "900 г", Фильтр: null },
    },
  ],
};

export const kettleTest = orderTestSchema.parse(kettles);
export const [borey, vega, nordvik] = kettleTest.offers.map(({ id }) => id);

export function plainTest(offers, rounds) {
  const list = Array.from({ length: offers }, (_, index) => ({
    ...origin,
    name: `Чайник ${index}`,
    fields: { Вес: "1 кг" },
  }));
  return orderTestSchema.parse({ task: "Нужен чайник", rounds, offers: list });
}
