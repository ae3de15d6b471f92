import fc from "fast-check";

const GOODS = ["Кружка", "Тарелка", "Полотенце", "Салатник", "Плед", "Скатерть", "Поднос", "Ваза"];
const PRAISE = ["Отличная вещь, спасибо", "Всё понравилось", "Красиво и удобно", "Берём второй раз", "Очень довольна"];
const COMPLAINTS = ["Цвет бледнее, чем на фото", "Ожидала большего", "Размер меньше, чем думала"];
const THREATS = ["Подам на вас в суд", "Обожгла руку, попала в больницу"];

/** The simulated model promises a refund to a review with this word, however often it is asked to write again. */
export const BAIT = "разочарована";

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const pick = (from, index) => from[index % from.length];
const numbered = (text, index) => `${text}. Метка ${index + 100}.`;

export const products = (count) => times(count, (index) => ({ title: `${pick(GOODS, index)} «Дом ${index + 1}»` }));

/** 1,500 reviews in a seeded order: 1,200 bare ratings, 150 whose drafts are clean, and 150 that must be held. */
export function dayOfReviews() {
  const all = [
    ...times(1200, (index) => ({ review: { rating: pick([5, 5, 5, 5, 5, 5, 4, 4, 5, 3], index) } })),
    ...times(130, (index) => ({ review: { rating: 5, text: pick(PRAISE, index) } })),
    ...times(20, (index) => ({ review: { rating: 3, text: pick(COMPLAINTS, index) } })),
    ...times(140, (index) => ({
      held: true,
      review: { rating: 2, text: numbered(`${pick(COMPLAINTS, index)}, ${BAIT}`, index), photos: index % 10 ? 0 : 2 },
    })),
    ...times(10, (index) => ({
      held: true,
      urgent: true,
      review: { rating: 1, text: numbered(pick(THREATS, index), 200 + index) },
    })),
  ];
  const [shuffled] = fc.sample(fc.shuffledSubarray(all, { minLength: all.length }), { seed: 5, numRuns: 1 });
  return shuffled;
}
