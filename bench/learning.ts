// How long it takes to sift and group a shop's past answers, with no store and no model. Few of the made-up answers
// repeat, which is the slow case.

import { setImmediate } from "node:timers/promises";
import { groupOf, newMatters } from "../src/domain/learning/groups.ts";
import { pastAnswerOf } from "../src/domain/learning/past-answer.ts";
import { MOST_ANSWERS, MOST_GROUPS } from "../src/domain/learning/plan.ts";

const PARTS = "корпус крышка ручка шнур кнопка фильтр подставка носик чехол ремень замок экран датчик пульт".split(" ");
const CARE = "промывайте сушите протирайте проверяйте смазывайте снимайте чистите заряжайте".split(" ");
const WHEN = "утром вечером зимой летом регулярно ежемесячно аккуратно вручную".split(" ");

let seed = 1;
function below(limit: number): number {
  seed = (seed * 48_271) % 2_147_483_647;
  return seed % limit;
}
const any = (words: string[]) => words[below(words.length)];

for (const size of [MOST_ANSWERS / 10, MOST_ANSWERS]) {
  const started = performance.now();
  const answers = Array.from({ length: size }, (_, id) =>
    pastAnswerOf({
      ...{ id, kind: id % 2 ? "question" : "review", buyerName: "Ольга", praise: false, learned: false },
      // Half are about one product.
      ...{ productId: `${below(2) && below(500)}`, product: "Чайник", writtenAt: new Date(size - id) },
      text: `Что делать, если ${any(PARTS)} и ${any(PARTS)} скрипят ${any(WHEN)}?`,
      reply: `Здравствуйте, Ольга! Спасибо, что написали. Пожалуйста, ${any(CARE)} ${any(PARTS)} ${any(WHEN)}, а ${any(PARTS)} ${any(CARE)} ${below(30)} минут.`,
    }),
  ).filter((past) => past !== undefined);
  const matters = await newMatters(answers, setImmediate);
  const groups = matters.slice(0, MOST_GROUPS).map(groupOf);
  const seconds = ((performance.now() - started) / 1000).toFixed(1);
  const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    `${size} answers: ${matters.length} groups, ${groups.length} for the model, ${seconds} s, ${megabytes} MB`,
  );
}
