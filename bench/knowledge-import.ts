// Imports 50,000 invented entries into the embedded store, and times how long that keeps others from the shop's lock:
// `npm run bench:knowledge-import`.
import { setTimeout as sleep } from "node:timers/promises";
import { range } from "es-toolkit";
import { max, median, quantile } from "simple-statistics";
import { OPERATOR } from "../src/app/access/actor.ts";
import { shopMutation } from "../src/app/access/use-case.ts";
import type { Backend } from "../src/app/app.ts";
import { importEntries } from "../src/app/knowledge/facts/import-entries.ts";
import { allFacts, listFacts } from "../src/app/knowledge/facts/read-facts.ts";
import { addShop } from "../src/app/onboarding/manage-shops.ts";
import { createLogger } from "../src/service/logger.ts";
import { inScratchStore } from "../src/service/runtime.ts";
import { toWorkbook } from "../src/tables/table-writer.ts";
import { knowledgeTable } from "../src/wording/knowledge.ts";
import { MESSAGES } from "../src/wording/messages.ts";

const [ROWS, PRODUCTS] = [50_000, 5000];
const PARTS = "ремешок крышка ручка шнур корпус чехол фильтр замок экран кнопка".split(" ");
const FAULTS = "скрипит заедает нагревается пахнет шатается мигает темнеет".split(" ");

const rows = range(ROWS).map((row) => {
  const part = PARTS[Math.floor(row / PRODUCTS)];
  const text =
    row % 2 === 0
      ? `В серии ${row} ${part} из переработанного пластика и легко снимается для чистки.`
      : `Если ${part} ${FAULTS[row % FAULTS.length]}, протрите сухой салфеткой и повторите шаг ${row} из инструкции.`;
  const fields = { kind: row % 2 === 0 ? "fact" : "advice", sku: `${100_000 + (row % PRODUCTS)}`, text };
  return { place: { unit: "line", number: row + 2 } as const, fields };
});

async function msOf(run: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await run();
  return Math.round(performance.now() - start);
}

await inScratchStore({ log: createLogger("error") } as Backend, async (app) => {
  const { id } = await addShop(app, OPERATOR, {
    name: "Лавка",
    marketplace: "wildberries",
    mode: "review",
    backlog: "none",
  });
  const takeLock = shopMutation("see", () => {});
  for (const title of ["Import", "The same again"]) {
    const waits: number[] = [];
    let done = false;
    const importing = msOf(() => importEntries(app, OPERATOR, id, rows)).finally(() => {
      done = true;
    });
    for (; !done; await sleep(100)) waits.push(await msOf(() => takeLock(app, OPERATOR, id)));
    console.log(
      `${title}: ${await importing} ms. Waits for the lock: median ${median(waits)}, 95% ${quantile(waits, 0.95)}, longest ${max(waits)} ms`,
    );
  }
  for (const words of [undefined, "ремешки скрипят", "салфетками", "молния", "100777"]) {
    const times: number[] = [];
    for (const _ of range(5)) times.push(await msOf(() => listFacts(app, OPERATOR, 0, { words })));
    console.log(
      `A page of ${(await listFacts(app, OPERATOR, 0, { words })).total} for «${words ?? ""}»: ${median(times)} ms`,
    );
  }
  const exporting = async () => toWorkbook(knowledgeTable(MESSAGES.ru, await allFacts(app, OPERATOR, id)));
  console.log(`Export as a workbook: ${await msOf(exporting)} ms`);
});
