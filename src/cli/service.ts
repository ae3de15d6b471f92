import type { Logger } from "pino";
import { askWork } from "../app/analyst/asks.ts";
import type { App } from "../app/app.ts";
import { replyWork, type Work } from "../app/due-work.ts";
import { evaluationWork } from "../app/evals/runs.ts";
import { setDefaultCeilings } from "../app/models/spending.ts";
import { catalogueWork } from "../app/models/sync.ts";
import { seatAdmins } from "../app/people/members.ts";
import { salesWork } from "../app/sales/sync.ts";
import { studyWork } from "../app/studies/work.ts";
import { runWork } from "../jobs/run-work.ts";
import { draftConcurrency } from "./gateway.ts";
import { serveHttp } from "./http.ts";
import { openRuntime } from "./runtime.ts";
import type { Settings } from "./settings.ts";

export type Role = "all" | "bot" | "worker";

/** A worker does without the memory that grammY and the bot's catalogues take. */
const loadBot = () => import("../bot/bot.ts");

export function workerWork(app: App, settings: Settings): Work[] {
  return [
    ...replyWork(app, draftConcurrency(settings)),
    catalogueWork(app),
    evaluationWork(app),
    studyWork(app),
    askWork(app),
    ...salesWork(app),
  ];
}

/** Starts the bot, the workers or both. */
export async function startService(settings: Settings, role: Role, log: Logger) {
  if (role !== "all" && !settings.servers) {
    log.warn("the embedded store serves one process, so the other role cannot run beside this one");
  }
  const runtime = await openRuntime(settings, log, true);
  const { app, queues } = runtime;
  await setDefaultCeilings(app.db, settings.monthlyBudgetRoubles);
  const stopHttp =
    settings.http &&
    (await serveHttp(runtime, settings.http).catch(async (error) => {
      await runtime.close();
      throw error;
    }));

  const work = role === "bot" ? [] : workerWork(app, settings);
  const bot = role !== "worker" && settings.telegram ? (await loadBot()).createBot(app, settings.telegram) : undefined;
  if (bot) {
    await seatAdmins(app);
    work.push(...bot.work);
  }
  const loops = [runWork(app, queues, work), bot?.listen()];

  if (role !== "worker" && !bot) log.warn("TELEGRAM_BOT_TOKEN is not set, so held items will wait unseen");
  if (bot && app.options.adminIds.length === 0) {
    log.warn("TELEGRAM_ADMIN_IDS is not set, so nobody gets cards: send /start to the bot to learn your id");
  }
  if (role !== "bot" && !app.gateway.hasModels) {
    log.warn("no model is configured, so everything but bare ratings will go to a person");
  }
  log.info({ role, store: settings.servers ? "server" : "embedded" }, "started");

  return {
    app,
    features: bot?.features,
    async stop() {
      runtime.stop();
      await Promise.all(loops);
      stopHttp?.();
      await runtime.close();
    },
  };
}

/** Work that is cut off stays due, so a stop that drags on may be ended by force. */
const GRACE_SECONDS = 25;

/** Resolves on SIGTERM or SIGINT. Call it before starting, so that a signal during start-up is not fatal. */
export function stopSignal(): Promise<void> {
  return new Promise((resolve) => {
    const stop = () => {
      setTimeout(() => process.exit(0), GRACE_SECONDS * 1000).unref();
      resolve();
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
