import type { Logger } from "pino";
import { syncAdmins } from "../app/access/admins.ts";
import { noteWebAddress } from "../app/access/sign-in-links.ts";
import { askWork } from "../app/analytics/analyst/asks.ts";
import { salesWork } from "../app/analytics/sales/sync.ts";
import type { App } from "../app/app.ts";
import { caseWork } from "../app/cases/work.ts";
import { evaluationWork } from "../app/evaluations/runs.ts";
import { editsWork } from "../app/knowledge/learning/repeated-edits.ts";
import { learningWork } from "../app/knowledge/learning/run.ts";
import { trustWork } from "../app/knowledge/voice/trust.ts";
import { setDefaultCeilings } from "../app/models/spending.ts";
import { catalogueWork } from "../app/models/sync.ts";
import { expireNotices } from "../app/notices/expiry.ts";
import { eraseWork } from "../app/onboarding/delete-shop.ts";
import { setupWork } from "../app/onboarding/setup/work.ts";
import { dailyBackup } from "../app/operations/backups/daily.ts";
import { runAlarms } from "../app/operations/monitoring/alarms.ts";
import { followClock } from "../app/operations/monitoring/clock.ts";
import { watchDisk } from "../app/operations/monitoring/disk.ts";
import { repeat } from "../app/operations/monitoring/repeat.ts";
import { watchSweep } from "../app/operations/monitoring/sweep-watch.ts";
import { sampleWork } from "../app/replies/drafting/voice-samples.ts";
import { replyWork } from "../app/replies/work.ts";
import { keyFits } from "../app/shops/sealed-tokens.ts";
import { studyWork } from "../app/studies/work.ts";
import { fileWork } from "../app/uploads/work.ts";
import { MISSING_KEY_FIX, WRONG_KEY_FIX } from "../app/vault.ts";
import type { Work } from "../app/work.ts";
import { MAIL_TIMERS } from "../db/schema/mail.ts";
import { TELEGRAM_TIMERS } from "../db/schema/telegram.ts";
import { UserError } from "../domain/user-error.ts";
import { runWork } from "../jobs/run-work.ts";
import { missingKeyText } from "./encryption-key.ts";
import { draftConcurrency } from "./gateway.ts";
import { routes } from "./http/routes.ts";
import { serveHttp } from "./http/server.ts";
import { runMail } from "./mail.ts";
import { PACKAGE } from "./package.ts";
import { openRuntime } from "./runtime.ts";
import type { Settings } from "./settings.ts";

export type Role = "all" | "bot" | "worker";

const CHECK_SECONDS = 5;
const NOTICE_EXPIRY_SECONDS = 60 * 60;
const BACKUP_CHECK_SECONDS = 10 * 60;

/** A worker does without the memory that grammY and the bot's catalogues take. */
const loadBot = () => import("../bot/bot.ts");

export function workerWork(app: App, settings: Settings): Work[] {
  return [
    ...replyWork(app, draftConcurrency(settings)),
    ...caseWork(app),
    catalogueWork(app),
    evaluationWork(app),
    studyWork(app),
    askWork(app),
    learningWork(app),
    editsWork(app),
    ...salesWork(app),
  ];
}

/** What a person starts from a screen and waits for. Every role runs it, so it needs neither a bot nor a worker. */
const sharedWork = (app: App): Work[] => [
  setupWork(app),
  eraseWork(app),
  fileWork(app),
  sampleWork(app),
  trustWork(app),
];

/** Starts the bot, the workers or both. */
export async function startService(settings: Settings, role: Role, log: Logger) {
  if (role !== "all" && !settings.servers) {
    log.warn("the embedded store serves one process, so the other role cannot run beside this one");
  }
  const { http } = settings;
  const telegram = role === "worker" ? undefined : settings.telegram;
  if (telegram?.webhook && !http) throw new UserError("HTTP_PORT must be set together with TELEGRAM_WEBHOOK_URL");
  const runtime = await openRuntime(settings, log, { service: true });
  const { app, queues } = runtime;
  if (!app.vault.keyIsKept) {
    await runtime.close();
    throw new UserError(`${missingKeyText(settings)} ${MISSING_KEY_FIX}`);
  }
  if (!(await keyFits(app.db, app.vault))) {
    const trouble = `The encryption key opens no shop's token. ${WRONG_KEY_FIX}`;
    // A worker would take the others' jobs and fail them. The bot is where tokens are entered again.
    if (role === "worker") {
      await runtime.close();
      throw new UserError(trouble);
    }
    log.error(trouble);
  }
  await setDefaultCeilings(app.db, settings.monthlyBudgetRoubles);

  const bot = telegram && (await loadBot()).createBot(app, telegram);
  // A process with no bot may not have been given the ids, and would take every admin for a former one.
  if (bot) await syncAdmins(app);
  const sweep = watchSweep([
    ...(role === "bot" ? [] : workerWork(app, settings)),
    ...sharedWork(app),
    ...(bot?.work ?? []),
  ]);
  const disk = watchDisk(app, settings.dataDir, { onServer: !runtime.embedded });
  const watched = { sweep, disk, telegram: bot?.heartbeat, pollsFeeds: role !== "bot" };
  const server =
    http &&
    (await serveHttp(await routes(runtime, http, watched, bot?.webhook), http, log).catch(async (error) => {
      await runtime.close();
      throw error;
    }));
  // Passkeys need a name, and not an address.
  if (server && role !== "worker") await noteWebAddress(app.db, `http://localhost:${server.port}`);
  const loops = [
    repeat(app, "clock", CHECK_SECONDS, () => followClock(app, [...TELEGRAM_TIMERS, ...MAIL_TIMERS])),
    repeat(app, "disk", CHECK_SECONDS, disk.check),
    runWork(app, queues, sweep.work),
    // Alarms run in the bot's process, since they must keep working when the workers die.
    role === "worker" ? undefined : runAlarms(app, bot?.delivery),
    bot?.listen(),
  ];
  if (role !== "worker") {
    const expiring = repeat(app, "notices", NOTICE_EXPIRY_SECONDS, () => expireNotices(app));
    loops.push(runMail(app, bot?.heartbeat), expiring);
  }
  const { dataDir, dailyBackups } = settings;
  if (runtime.embedded && dailyBackups.keep > 0) {
    loops.push(repeat(app, "backup", BACKUP_CHECK_SECONDS, dailyBackup(app, dataDir, dailyBackups, PACKAGE.version)));
  }

  if (role !== "worker" && !bot) {
    const where = server ? "in the browser: run `otklik login`" : "unseen: set HTTP_PORT to decide them in the browser";
    log.warn(`TELEGRAM_BOT_TOKEN is not set, so held items will wait ${where}`);
  }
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
      // The queues close at once, lest they take new jobs while the loops wind down. Probes are answered to the last.
      await Promise.all([queues.close(), ...loops]);
      await server?.stop();
      await runtime.close();
    },
  };
}
