import { sql } from "drizzle-orm";
import { range } from "es-toolkit";
import { giveHistory } from "./past-answers.ts";

export const STEEL = "Колба сделана из нержавеющей стали.";
export const WIFI = "Подключайте колонку к сети 2,4 ГГц и держите кнопку, пока не замигает индикатор.";

export const REVIEWS = `Дата;Текст отзыва;Оценка;Ответ
01.03.2026;Отличный чайник, греет быстро;5;
02.03.2026;;5;
03.03.2026;Шумит;3;Нам жаль.`;

/** A plain table of sales, with a line of each id. */
export const salesTable = (ids, ...more) =>
  [
    "kind;line_id;order_id;sku;product;category;customer_id;quantity;amount;occurred_at;ordered_at",
    ...ids.map((id, at) => `sale;${id};A${at};K;Чайник;;;1;100;2026-03-1${at};`),
    ...more,
  ].join("\n");

/** Reviews that were skipped 100 days ago, of a product whose name has this length. */
export const addSettled = (rig, shop, count, length) =>
  rig.app.db.execute(sql`
    insert into replies (shop_id, kind, external_id, product, buyer_name, text, pros, cons, tags, photos, fingerprint, written_at, state, state_since)
    select ${shop.id}, 'review', n, repeat('я', ${length}::int), '', 'Колба', '', '', '[]', '[]', '', now(), 'dismissed', now() - interval '100 days'
    from generate_series(1, ${count}::int) n`);

/** Keeps the models' answers back until the function that this returns is called. */
export function holdModels(rig) {
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  rig.models.script = () => released;
  return release;
}

/** A connected shop whose past answers give two proposals: a fact, and then advice. */
export async function shopWithAnswers(rig) {
  const shop = await rig.openShop("review");
  const [kettle, speaker] = ["Чайник", "Колонка"].map((title) => shop.addProduct({ title }));
  await giveHistory(rig, shop, [
    ...range(4).map(() => ({ product: kettle, text: "Из чего сделана колба?", reply: STEEL })),
    ...range(3).map(() => ({ product: speaker, rating: 2, text: "Не подключается к сети", reply: WIFI })),
  ]);
  return { shop, kettle };
}
