import type { z } from "zod";
import type { productInput } from "../marketplaces/items.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";

export const KETTLE = "184220101";
export const BLANKET = "184220102";
export const LAMP = "184220103";
export const ROBE = "184220104";

export const PRODUCTS: z.input<typeof productInput>[] = [
  {
    // The card says nothing about what the inside is made of, so that question has to go to the seller.
    id: KETTLE,
    title: "Чайник электрический «Утро», 1,7 л",
    description: "Объём чайника 1,7 л. Мощность 2200 Вт. Отключается сам при закипании и без воды. Длина шнура 75 см.",
    characteristics: { Объём: "1,7 л", Мощность: "2200 Вт", Цвет: "молочный" },
    parcel: { lengthCm: 24, widthCm: 19, heightCm: 26, grams: 1250 },
    warrantyMonths: 12,
  },
  {
    id: BLANKET,
    title: "Плед вязаный «Туман», 150×200 см",
    description: "Плед крупной вязки для дивана или кресла. Можно стирать в машине при 30 °C без отжима.",
    characteristics: { Размер: "150×200 см", Состав: "хлопок 60%, акрил 40%", Цвет: "серый" },
  },
  {
    id: LAMP,
    title: "Лампа настольная «Маяк»",
    description: "Светодиодная лампа с гибкой ножкой и тремя уровнями яркости. Работает от USB, кабель в комплекте.",
    characteristics: { Мощность: "7 Вт", Высота: "42 см", Цвет: "белый" },
  },
  {
    id: ROBE,
    title: "Халат махровый «Облако»",
    description: "Халат с капюшоном, поясом и двумя карманами. Можно стирать в машине при 40 °C.",
    characteristics: { Состав: "хлопок 100%", Цвет: "синий" },
    sizes: [
      { label: "M", russian: "48", chestCm: 96 },
      { label: "L", russian: "50", chestCm: 100 },
      { label: "XL", russian: "52", chestCm: 104 },
    ],
    parcel: { lengthCm: 38, widthCm: 30, heightCm: 9, grams: 1100 },
  },
];

/** What the page offers to post with one click. */
export const EXAMPLES = [
  {
    label: "Praise",
    review: {
      productId: KETTLE,
      rating: 5,
      buyerName: "Ольга",
      text: "Закипает, пока достаю чашки. На кухне смотрится отлично!",
      pros: "Быстрый и тихий",
    },
  },
  {
    label: "Defect",
    review: {
      productId: LAMP,
      rating: 2,
      buyerName: "Игорь",
      text: "На третий день лампа начала мигать, а потом перестала включаться.",
      cons: "Сломалась",
      photos: 1,
    },
  },
  {
    label: "Missing part",
    review: { productId: LAMP, rating: 2, buyerName: "Павел", text: "В коробку не положили кабель." },
  },
  {
    label: "Courier",
    review: {
      productId: BLANKET,
      rating: 3,
      buyerName: "Светлана",
      text: "Плед хороший, но курьер опоздал на два дня и даже не позвонил.",
    },
  },
  {
    label: "Harm to health",
    review: {
      productId: KETTLE,
      rating: 1,
      buyerName: "Наталья",
      text: "Крышка открылась, когда я наливала кипяток. Получила ожог руки, ходила к врачу.",
    },
  },
  {
    label: "Refused order",
    review: {
      productId: ROBE,
      rating: 3,
      buyerName: "Анна",
      text: "Ткань приятная, но в плечах тесно.",
      purchase: { size: "L", colour: "синий", fit: "runs_small", outcome: "refused" },
    },
  },
  { label: "Bare rating", review: { productId: BLANKET, rating: 5, buyerName: "Артём" } },
  { label: "Question the card answers", question: { productId: KETTLE, text: "Какая мощность у чайника?" } },
  {
    label: "Question the card doesn't answer",
    question: { productId: KETTLE, text: "Из какого материала колба внутри: сталь или пластик?" },
  },
  { label: "Question the card half answers", question: { productId: LAMP, text: "Какая высота? А таймер есть?" } },
  { label: "Question the knowledge answers", question: { productId: ROBE, text: "Можно ли вернуть?" } },
  { label: "Question about sizes", question: { productId: ROBE, text: "Какие размеры выпускаются? Нужен 52." } },
];

export function stockDemoShop(shop: SandboxShop): void {
  for (const product of PRODUCTS) shop.addProduct(product);
}

/** The few buyers who wait in the first shop when the demo opens. */
export function addWaitingBuyers(shop: SandboxShop): void {
  shop.addReview({
    productId: BLANKET,
    rating: 5,
    buyerName: "Марина",
    text: "Мягкий, тёплый и совсем не колется. Кот занял его в первый же вечер.",
  });
  shop.addReview({
    productId: KETTLE,
    rating: 2,
    buyerName: "Дмитрий",
    text: "Через неделю начал протекать возле ручки.",
    pros: "Быстро греет",
    photos: 2,
  });
  shop.addQuestion({ productId: KETTLE, text: "Подскажите, внутри он стальной или пластиковый?" });
}
