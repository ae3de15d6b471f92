import type { BeyondQuestion } from "./question.ts";

const ORDERS =
  "with orders as (select min(at) as at, sum(amount) as total, count(distinct sku) as products from sales group by shop, order_id)";

const QUESTIONS: Omit<BeyondQuestion, "kind">[] = [
  {
    id: "busiest-weekday",
    text: "В какой день недели в третьем квартале было больше всего выкупленных заказов и сколько их?",
    period: "2026-Q3",
    sql: `${ORDERS} select extract(isodow from at) as weekday, count(*) as orders from orders group by 1 order by 2 desc, 1`,
  },
  {
    id: "busiest-hour",
    text: "Which hour of the day, shop's local time, had the most delivered orders in October, and how many?",
    period: "2026-10",
    sql: `${ORDERS} select extract(hour from at) as hour_of_day, count(*) as orders from orders group by 1 order by 2 desc, 1`,
  },
  {
    id: "median-order",
    text: "медианный чек за сентябрь, не средний. возвраты не вычитай",
    period: "2026-09",
    sql: `${ORDERS} select percentile_cont(0.5) within group (order by total) as median_order from orders`,
  },
  {
    id: "largest-order",
    text: "На какую сумму был самый крупный заказ в марте?",
    period: "2026-03",
    sql: `${ORDERS} select max(total) as largest_order from orders`,
  },
  {
    id: "bought-together",
    text: "Какие два товара чаще всего брали вместе в первом полугодии и в скольких заказах?",
    period: "2026-01-01..2026-06-30",
    sql: `with items as (select distinct shop, order_id, product from sales)
      select a.product as one, b.product as other, count(*) as orders
      from items a join items b on a.shop = b.shop and a.order_id = b.order_id and a.product < b.product
      group by 1, 2 order by 3 desc, 1, 2 limit 10`,
  },
  {
    id: "days-to-return",
    text: "For returns made in Q2, how many calendar days after the order did they come, on average?",
    period: "2026-Q2",
    sql: "select avg(at::date - ordered_at::date) as days from returns",
  },
  {
    id: "several-products",
    text: "В какой доле октябрьских заказов было два разных товара или больше?",
    period: "2026-10",
    sql: `${ORDERS} select avg(case when products > 1 then 1 else 0 end) as share from orders`,
  },
  {
    id: "weekend-share",
    text: "What share of this summer's orders fell on Saturdays and Sundays?",
    period: "2026-06-01..2026-08-31",
    sql: `${ORDERS} select avg(case when extract(isodow from at) > 5 then 1 else 0 end) as share from orders`,
  },
  {
    id: "five-star-share",
    text: "доля пятёрок среди отзывов за первый квартал",
    period: "2026-Q1",
    sql: "select avg(case when rating = 5 then 1 else 0 end) as share from reviews",
  },
];

export const BEYOND_QUESTIONS = QUESTIONS.map((question): BeyondQuestion => ({ kind: "beyond", ...question }));
