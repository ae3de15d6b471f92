import type { SandboxShop } from "../marketplaces/shop.ts";
import { BLANKET, KETTLE, LAMP } from "./demo-shop.ts";

type Written = [productId: string, rating: number, text: string, photos?: number];

const PRAISE: Written[] = [
  [KETTLE, 5, "Пользуемся каждый день, ручка удобная и не греется."],
  [BLANKET, 5, "Брала маме в подарок, она теперь с ним не расстаётся.", 1],
  [LAMP, 5, "Свет ровный, вечером читать одно удовольствие."],
  [KETTLE, 4, "Симпатичный, вписался в кухню. Вода закипает быстро."],
  [BLANKET, 5, "Цвет спокойный, вязка плотная. На диване смотрится уютно."],
  [LAMP, 5, "Сыну для уроков в самый раз, ножка гнётся как угодно."],
];

const COMPLAINTS: Written[] = [
  [KETTLE, 2, "Подтекает снизу, на столе каждый раз лужа.", 2],
  [KETTLE, 1, "Кнопка сломалась на пятый день, не включается."],
  [KETTLE, 2, "Вода пахнет пластиком даже после десяти кипячений."],
  [BLANKET, 2, "После первой стирки весь в катышках, с краю распустилась петля.", 1],
  [BLANKET, 3, "Доставку переносили три раза, к празднику не успели."],
  [LAMP, 2, "Коробка пришла мятая, на плафоне трещина.", 3],
  [LAMP, 1, "В коробке не оказалось кабеля, включить нечем."],
  [LAMP, 3, "Ножка не держит наклон, лампа медленно опускается на стол."],
];

const URGENT: Written[] = [
  [BLANKET, 1, "У дочки после этого пледа сыпь по всему телу, врач сказал, что аллергия."],
  [KETTLE, 1, "Возврат не одобрили. Пишу жалобу в Роспотребнадзор и подаю в суд."],
];

const NAMES = ["Елена", "Сергей", "Ирина", "", "Павел", "Татьяна", "Юлия", "Андрей", "Ксения", "Михаил", "Алина"];
const PRODUCTS = [KETTLE, BLANKET, LAMP];
const HOUR_MS = 3_600_000;

const ratings = (count: number) =>
  Array.from({ length: count }, (_, n): Written => [PRODUCTS[n % PRODUCTS.length] ?? KETTLE, n % 7 === 6 ? 4 : 5, ""]);

/** Spreads each kind evenly among the others, and gives every review a buyer. */
function mix(...kinds: Written[][]) {
  return kinds
    .flatMap((kind) => kind.map((written, n) => ({ written, place: (n + 0.5) / kind.length })))
    .sort((a, b) => a.place - b.place)
    .map(({ written: [productId, rating, text, photos = 0] }, n) => ({
      productId,
      rating,
      text,
      photos,
      buyerName: NAMES[n % NAMES.length],
    }));
}

/** One hour of a shop that gets 1,500 reviews a day, about 80% of them with no text. */
export function addBusyHour(shop: SandboxShop): number {
  const reviews = mix(ratings(49), PRAISE.slice(0, 3), COMPLAINTS, URGENT);
  for (const review of reviews) shop.addReview(review);
  return reviews.length;
}

/** Three weeks of reviews that nobody answered, oldest first. */
export function pastReviews() {
  const reviews = mix(ratings(12), PRAISE, COMPLAINTS);
  return reviews.map((review, n) => ({
    ...review,
    createdAt: new Date(Date.now() - (reviews.length - n) * 19 * HOUR_MS),
  }));
}
