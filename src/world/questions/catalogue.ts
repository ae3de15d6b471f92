import type { Definitions } from "../../domain/metrics/choices.ts";
import type { MetricPlan } from "../../domain/metrics/plan.ts";
import type { CatalogueQuestion } from "./question.ts";
import { USUAL } from "./usual.ts";

/** A follow-up gives only what it changes in the plan before it. */
type FollowUp = [id: string, text: string, change: Partial<MetricPlan>];

/** One conversation. `unsaid` is where its asker departs from the defaults without saying so. */
function talk(
  id: string,
  text: string,
  plan: MetricPlan,
  unsaid: Partial<Definitions> = {},
  ...followUps: FollowUp[]
): CatalogueQuestion[] {
  const first: CatalogueQuestion = {
    kind: "catalogue",
    id,
    text,
    plan,
    means: { ...USUAL, ...unsaid, ...plan.stated },
  };
  const [next, ...later] = followUps;
  if (!next) return [first];
  const rest = talk(next[0], next[1], { ...plan, ...next[2] }, unsaid, ...later);
  return [first, ...rest.map((question) => ({ after: id, ...question }))];
}

const SALES = [
  talk(
    "revenue-march",
    "Сколько мы заработали в марте?",
    { metric: "revenue", period: "2026-03" },
    { money: "payout", duplicates: "drop" },
    ["revenue-april", "а в апреле?", { period: "2026-04" }],
    ["revenue-april-shops", "разбей по магазинам", { by: "shop" }],
  ),
  talk(
    "revenue-last-month",
    "выручка за прошлый месяц",
    { metric: "revenue", period: "last_month" },
    { basis: "gross", orders: "placed" },
  ),
  talk(
    "revenue-year-on-year",
    "Did revenue grow in October compared with the same month last year?",
    { metric: "revenue", period: "2026-10", against: "year_before" },
    { duplicates: "drop" },
  ),
  talk("payout-quarter", "Сколько нам причитается за третий квартал после комиссий площадок и за вычетом возвратов?", {
    metric: "revenue",
    period: "2026-Q3",
    stated: { money: "payout", basis: "net" },
  }),
  talk("gross-at-our-prices", "Gross sales for Маяк in 2025, at our own prices rather than what buyers paid", {
    metric: "revenue",
    period: "2025",
    shops: ["Маяк"],
    stated: { money: "price", basis: "gross" },
  }),
  talk(
    "leading-categories",
    "Какие категории принесли больше всего денег в первом полугодии?",
    { metric: "revenue", period: "2026-01-01..2026-06-30", by: "category" },
    { returnsBy: "order_date" },
  ),
  talk(
    "revenue-by-month",
    "покажи выручку березки за 2025 помесячно",
    { metric: "revenue", period: "2025", shops: ["Берёзка"], by: "month" },
    { money: "price" },
  ),
  talk("revenue-without-guests", "Выручка Полочки за второй квартал, гостевые заказы не считай", {
    metric: "revenue",
    period: "2026-Q2",
    shops: ["Полочка"],
    stated: { customers: "known" },
  }),
  talk(
    "electronics-growth",
    "электроника в ноябре выросла по выручке к октябрю или нет?",
    { metric: "revenue", period: "2026-11", against: "previous", category: "Электроника" },
    { basis: "gross" },
  ),
  talk("revenue-without-doubles", "What's our Q1 revenue once the double payments are thrown out?", {
    metric: "revenue",
    period: "2026-Q1",
    stated: { duplicates: "drop" },
  }),
  talk(
    "weakest-shops",
    "у каких магазинов самая слабая выручка за это лето",
    { metric: "revenue", period: "2026-06-01..2026-08-31", by: "shop", lowest: true },
    { money: "payout" },
  ),
  talk("revenue-by-sku", "артикул 410027 выручка с января по октябрь", {
    metric: "revenue",
    period: "2026-01-01..2026-10-31",
    product: "410027",
  }),
  talk("orders-yesterday", "скок заказов вчера", { metric: "orders", period: "yesterday" }, { orders: "placed" }),
  talk(
    "orders-with-cancelled",
    "How many orders came in during September, counting cancelled and undelivered ones too?",
    { metric: "orders", period: "2026-09", stated: { orders: "with_cancelled" } },
    {},
    ["orders-against-august", "and how does that compare with August?", { against: "previous" }],
  ),
  talk(
    "orders-by-day",
    "Заказы Маяка по дням с 1 по 14 ноября",
    { metric: "orders", period: "2026-11-01..2026-11-14", shops: ["Маяк"], by: "day" },
    { orders: "with_cancelled" },
  ),
  talk(
    "orders-week-on-week",
    "На прошлой неделе заказов было больше, чем на позапрошлой?",
    { metric: "orders", period: "last_week", against: "previous" },
    { orders: "placed" },
  ),
  talk("delivered-by-week", "delivered orders per week, Oct 5 to Nov 1", {
    metric: "orders",
    period: "2026-10-05..2026-11-01",
    by: "week",
    stated: { orders: "sold" },
  }),
  talk(
    "units-of-headphones",
    "Сколько штук наушников, всех моделей, продали в третьем квартале?",
    { metric: "units", period: "2026-Q3", product: "наушники" },
    { basis: "gross", duplicates: "drop" },
  ),
  talk(
    "best-sellers",
    "топ товаров Полочки в штуках за 2025 год",
    { metric: "units", period: "2025", shops: ["Полочка"], by: "product" },
    {},
    ["best-selling-dishes", "а если только посуда?", { category: "Посуда" }],
  ),
  talk(
    "average-order",
    "Какой у нас средний чек за октябрь?",
    { metric: "average_order_value", period: "2026-10" },
    { basis: "gross", duplicates: "drop" },
    ["average-order-year-ago", "это больше, чем год назад?", { against: "year_before" }],
  ),
  talk(
    "average-order-two-shops",
    "AOV last quarter, Полочка vs Кедр",
    { metric: "average_order_value", period: "last_quarter", shops: ["Полочка", "Кедр"], by: "shop" },
    { customers: "known", returnsBy: "order_date" },
  ),
  talk("average-order-two-months", "Сравни средний чек в мае с январским", {
    metric: "average_order_value",
    period: "2026-05",
    against: "2026-01",
  }),
];

const RETURNS = [
  talk(
    "money-returned",
    "На какую сумму нам навозвращали в январе?",
    { metric: "returns", period: "2026-01" },
    { money: "price" },
  ),
  talk(
    "returns-of-december-orders",
    "How much money came back on orders placed in December 2025, whenever the return happened?",
    {
      metric: "returns",
      period: "2025-12",
      stated: { returnsBy: "order_date" },
    },
  ),
  talk(
    "return-rate-clothes",
    "процент возвратов по одежде за эту осень",
    { metric: "return_rate", period: "2026-09-01..2026-11-30", category: "Одежда" },
    { returnsBy: "order_date", immature: "leave_out" },
    ["return-rate-shoes", "а обувь?", { category: "Обувь" }],
  ),
  talk(
    "most-returned",
    "Which products had the worst return rate at Берёзка in 2025?",
    { metric: "return_rate", period: "2025", shops: ["Берёзка"], by: "product" },
    { returnsBy: "order_date" },
  ),
  talk("return-rate-in-money", "Доля возвратов в деньгах, а не в штуках, по категориям за 2 квартал", {
    metric: "return_rate",
    period: "2026-Q2",
    by: "category",
    stated: { rateBy: "money" },
  }),
  talk(
    "return-rate-matured",
    "Какой процент возвратов у заказов с августа по ноябрь? Считай по дате заказа, а свежие, которые ещё могут вернуть, отбрось",
    {
      metric: "return_rate",
      period: "2026-08-01..2026-11-30",
      stated: { returnsBy: "order_date", immature: "leave_out" },
    },
    { rateBy: "money" },
  ),
];

const CUSTOMERS = [
  talk(
    "active-customers",
    "Сколько активных покупателей было у Полочки в ноябре?",
    { metric: "active_customers", period: "2026-11", shops: ["Полочка"] },
    { window: "90_days" },
  ),
  talk("customers-ever", "How many different customers has Кедр had, all time?", {
    metric: "active_customers",
    period: "all",
    shops: ["Кедр"],
  }),
  talk(
    "new-customers",
    "новые клиенты Маяка и Полочки по месяцам, январь-июнь",
    { metric: "new_customers", period: "2026-01-01..2026-06-30", shops: ["Маяк", "Полочка"], by: "month" },
    { orders: "placed" },
  ),
  talk(
    "repeat-customers",
    "How many repeat buyers did Маяк have in Q3?",
    { metric: "repeat_customers", period: "2026-Q3", shops: ["Маяк"] },
    { window: "lifetime" },
  ),
  talk("twice-in-a-year", "Сколько человек в 2025 году купили в Полочке хотя бы дважды, именно в пределах года?", {
    metric: "repeat_customers",
    period: "2025",
    shops: ["Полочка"],
    stated: { window: "period" },
  }),
  talk(
    "top-customers",
    "Какую долю выручки Полочки в прошлом году дали 10% самых крупных клиентов?",
    { metric: "top_customer_share", period: "last_year", shops: ["Полочка"] },
    { customers: "known", duplicates: "drop" },
  ),
];

const REPLIES = [
  talk("reviews-last-month", "сколько отзывов пришло за ноябрь", { metric: "reviews", period: "2026-11" }, {}, [
    "questions-last-month",
    "а вопросов?",
    { metric: "questions" },
  ]),
  talk("rating-by-shop", "Which shops got the lowest average rating in Q2?", {
    metric: "rating",
    period: "2026-Q2",
    by: "shop",
    lowest: true,
  }),
  talk("rating-of-product", "Как оценивали худи с начёсом с января по ноябрь, сколько звёзд в среднем?", {
    metric: "rating",
    period: "2026-01-01..2026-11-30",
    product: "Худи с начёсом",
  }),
  talk(
    "complaint-topics",
    "На что чаще всего жаловались в прошлом квартале?",
    { metric: "complaints", period: "last_quarter", by: "topic" },
    {},
    ["complained-of-products", "а на какие товары?", { by: "product" }],
  ),
  talk("card-gaps", "How many buyer questions in the first half of 2026 couldn't be answered from the product card?", {
    metric: "card_gaps",
    period: "2026-01-01..2026-06-30",
  }),
  talk("reply-time", "Как быстро мы отвечали покупателям за последние 30 дней?", {
    metric: "reply_time",
    period: "last_30_days",
  }),
  talk("reply-time-one-shop", "typical time to reply at Берёзка in Q1 2025?", {
    metric: "reply_time",
    period: "2025-Q1",
    shops: ["Берёзка"],
  }),
  talk("reply-coverage", "На какую часть октябрьских отзывов и вопросов мы ответили?", {
    metric: "reply_coverage",
    period: "2026-10",
  }),
  talk("model-cost", "what did the AI replies cost us in Q3, and is that up on Q2?", {
    metric: "model_cost",
    period: "2026-Q3",
    against: "previous",
  }),
];

export const CATALOGUE_QUESTIONS = [SALES, RETURNS, CUSTOMERS, REPLIES].flat(2);
