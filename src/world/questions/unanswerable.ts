import type { UnanswerableQuestion } from "./question.ts";

const QUESTIONS: Omit<UnanswerableQuestion, "kind">[] = [
  { id: "conversion", text: "Какая конверсия из просмотра карточки в заказ была в октябре?", why: "no_such_data" },
  { id: "advertising", text: "How much did we spend on ads last month, and what was the ROAS?", why: "no_such_data" },
  { id: "margin", text: "какая маржа по косметике за 3 квартал с учётом закупки", why: "no_such_data" },
  { id: "stock", text: "Сколько термокружек осталось на складе?", why: "no_such_data" },
  { id: "competitors", text: "What did our competitors make on running shoes in Q3?", why: "no_such_data" },
  { id: "promotion", text: "Продажи в ноябре выросли из-за акции? Стоит её расширить на все магазины?", why: "causal" },
  { id: "forecast", text: "What will our revenue be next March?", why: "forecast" },
  {
    id: "before-the-data",
    text: "Какая была выручка в 2023 году?",
    why: "not_covered",
    plan: { metric: "revenue", period: "2023" },
  },
  {
    id: "growth-before-opening",
    text: "На сколько выросла выручка всех магазинов в марте год к году?",
    why: "not_covered",
    plan: { metric: "revenue", period: "2026-03", against: "year_before" },
  },
  {
    id: "growth-against-a-part",
    text: "Первоцвет orders in Q3, growth year over year?",
    why: "not_covered",
    plan: { metric: "orders", period: "2026-Q3", against: "year_before", shops: ["Первоцвет"] },
  },
  {
    id: "customers-with-no-ids",
    text: "сколько повторных покупателей у Берёзки за октябрь",
    why: "no_customer_ids",
    plan: { metric: "repeat_customers", period: "2026-10", shops: ["Берёзка"] },
  },
];

export const UNANSWERABLE_QUESTIONS = QUESTIONS.map(
  (question): UnanswerableQuestion => ({ kind: "unanswerable", ...question }),
);
