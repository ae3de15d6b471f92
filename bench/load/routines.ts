import { mapValues, median, range } from "es-toolkit";
import { checkCaps } from "../../src/app/analytics/reports/caps.ts";
import { queueDueReports } from "../../src/app/analytics/reports/subscriptions.ts";
import { checkStalls } from "../../src/app/operations/monitoring/stalls.ts";
import { createBot } from "../../src/bot/bot.ts";
import { workerWork } from "../../src/service/service.ts";
import { parseSettings } from "../../src/service/settings.ts";

/** What the processes ask Postgres by the clock, whether or not there is work. */
export function routines(app, env) {
  // This bot is never started, so it calls nothing.
  const bot = createBot(app, { token: "1:idle", apiRoot: "http://127.0.0.1:9" });
  const sweep = (work) => async () => {
    for (const { due } of work) await due();
  };
  return {
    "A worker's sweep": sweep(workerWork(app, parseSettings(env))),
    "The bot's sweep": sweep(bot.work),
    async "The bot's round of alarms"() {
      await app.db.transaction((tx) => checkStalls(app, tx));
      await checkCaps(app);
      await queueDueReports(app);
    },
  };
}

/** Each one's median in milliseconds. They take turns, so that all meet the same noise. */
export async function medians(works, rounds) {
  const times = mapValues(works, () => []);
  // Postgres settles on a prepared statement's plan after five runs on each connection.
  for (const round of range(-rounds, rounds)) {
    for (const [name, work] of Object.entries(works)) {
      const started = performance.now();
      await work();
      if (round >= 0) times[name].push(performance.now() - started);
    }
  }
  return mapValues(times, median);
}
