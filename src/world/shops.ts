import type { Days } from "../domain/days.ts";
import { dayOf, monthStart, startOf } from "./calendar.ts";
import type { ShopProfile } from "./types.ts";

/** None of these has moved its clocks since 2016. */
const OFFSETS = {
  "Europe/Kaliningrad": 2,
  "Europe/Moscow": 3,
  "Europe/Samara": 4,
  "Asia/Yekaterinburg": 5,
  "Asia/Novosibirsk": 7,
  "Asia/Irkutsk": 8,
  "Asia/Vladivostok": 10,
};

/** The largest first. */
const ZONES: Record<string, keyof typeof OFFSETS> = {
  Полочка: "Europe/Moscow",
  Берёзка: "Asia/Yekaterinburg",
  Маяк: "Asia/Vladivostok",
  Кедр: "Asia/Novosibirsk",
  Лукошко: "Europe/Moscow",
  Янтарь: "Europe/Kaliningrad",
  Первоцвет: "Europe/Samara",
  Сундучок: "Europe/Moscow",
  Нерпа: "Asia/Irkutsk",
  "Рыжий лис": "Europe/Moscow",
  Самоцвет: "Asia/Yekaterinburg",
  "Тихая гавань": "Asia/Vladivostok",
  Скворечник: "Europe/Moscow",
  Утёс: "Europe/Samara",
  Калитка: "Europe/Moscow",
  Снегирь: "Asia/Novosibirsk",
  Брусника: "Europe/Moscow",
  Дюна: "Europe/Kaliningrad",
  "Седьмой причал": "Asia/Vladivostok",
  Антресоль: "Europe/Moscow",
  Малахит: "Asia/Yekaterinburg",
  Багульник: "Asia/Irkutsk",
  Мезонин: "Europe/Moscow",
  Флюгер: "Europe/Moscow",
};

export const MOST_SHOPS = Object.keys(ZONES).length;

/** It opens soon enough that the last three months can be set against the year before in every shop. */
const LATECOMER = { name: "Первоцвет", monthsLate: 9 };

export function profilesOf(count: number, days: Days): ShopProfile[] {
  return Object.entries(ZONES)
    .slice(0, count)
    .map(([name, timeZone], index) => {
      const marketplace = index % 3 === 0 ? "ozon" : index % 3 === 1 ? "wildberries" : "yandex_market";
      const from = dayOf(monthStart(startOf(days.from), name === LATECOMER.name ? LATECOMER.monthsLate : 0));
      return {
        name,
        marketplace,
        timeZone,
        offset: OFFSETS[timeZone],
        hasCustomerIds: marketplace !== "wildberries",
        covers: { from, to: days.to },
      };
    });
}
