/** The sizes are out of order, as a marketplace may list them. */
export const ROBE = {
  title: "Халат",
  description: "Махровый.",
  characteristics: { Цвет: "синий" },
  sizes: [
    { label: "L", russian: "50", chestCm: 100 },
    { label: "XL", russian: "52", chestCm: 104 },
    { label: "M", russian: "48", chestCm: 96 },
  ],
  parcel: { lengthCm: 33, widthCm: 25, heightCm: 8, grams: 950 },
};

export const REFUSED = { size: "XL", colour: "синий", fit: "runs_small", outcome: "refused" };

/** What each marketplace tells of that purchase. */
export const REFUSED_AS_TOLD = { wildberries: REFUSED, ozon: { outcome: "refused" }, yandex_market: undefined };
