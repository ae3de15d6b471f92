import { setMaxListeners } from "node:events";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { Redis } from "ioredis";
import type { Logger } from "pino";
import type { App, Backend } from "../app/app.ts";
import { seedModels } from "../app/models/catalogue.ts";
import { setDefaultCeilings } from "../app/models/spending.ts";
import { tellAdmins } from "../app/models/troubles.ts";
import { createCounters } from "../db/counters.ts";
import { openDatabase } from "../db/database.ts";
import { type EmbeddedStore, openEmbeddedStore, whileStoreLasts } from "../db/embedded/store.ts";
import { schemaStanding } from "../db/inspect.ts";
import { UserError } from "../domain/user-error.ts";
import { dropEmbeddedJobs, Queues } from "../jobs/queues.ts";
import { ensureKey, openVault } from "./encryption-key.ts";
import { createGateway } from "./gateway.ts";
import { createLogger } from "./logger.ts";
import { createMailer } from "./mailer.ts";
import { connectRedis } from "./redis.ts";
import { environment, parseSettings, type Settings } from "./settings.ts";

export interface Runtime {
  app: App;
  queues: Queues;
  redis?: Redis;
  /** Absent on Postgres and Redis. */
  embedded?: EmbeddedStore;
  /** Tells loops and waits to end. Running jobs finish. */
  stop(): void;
  close(): Promise<void>;
}

/** Only the code, or the server's own words: a driver's message can hold the URL with its password. */
export function unreachable(setting: string, error: unknown): UserError {
  const root = error instanceof Error && error.cause instanceof Error ? error.cause : error;
  const fromServer = root instanceof Error && ["PostgresError", "ReplyError"].includes(root.name);
  const code = root instanceof Error && "code" in root ? `${root.code}` : "no answer";
  return new UserError(`Could not use the server at ${setting}: ${fromServer ? root.message : code}`);
}

async function openServers({ databaseUrl, redisUrl, redisPrefix }: NonNullable<Settings["servers"]>, log: Logger) {
  const database = await openDatabase({ url: databaseUrl }).catch((error) => {
    throw unreachable("DATABASE_URL", error);
  });
  // BullMQ's workers need commands to wait for a reconnection instead of failing.
  const redis = new Redis(redisUrl, { maxRetriesPerRequest: null, lazyConnect: true });
  let lastError: unknown;
  redis.on("error", (err) => {
    if (!lastError) log.warn({ err }, "Redis is unreachable");
    lastError = err;
  });
  redis.on("ready", () => {
    lastError = undefined;
  });
  const close = async () => {
    redis.disconnect();
    await database.close();
  };
  await connectRedis(redis).catch(async (error) => {
    await close();
    throw unreachable("REDIS_URL", lastError ?? error);
  });
  return { db: database.db, redis, embedded: undefined, queueAddress: { redis, prefix: redisPrefix }, close };
}

async function openEmbedded(dataDir: string, service: boolean) {
  const store = await openEmbeddedStore(dataDir, { service });
  const address = { socketDir: store.socketDir };
  const database = await whileStoreLasts(store, openDatabase(address));
  // Jobs that a crash left running would keep their rows waiting until their locks ran out.
  if (service) await dropEmbeddedJobs(database.db);
  const close = async () => {
    await database.close();
    await store.close();
  };
  return { db: database.db, redis: undefined, embedded: store, queueAddress: address, close };
}

/** Opens the stores and builds the app. A `service` must own the embedded store; a command can share it. */
export async function openRuntime(settings: Settings, log: Logger, { service = false } = {}): Promise<Runtime> {
  const vault = openVault(settings);
  const { servers, dataDir } = settings;
  const stores = await (servers ? openServers(servers, log) : openEmbedded(dataDir, service));
  const { db, redis, embedded } = stores;
  if ((await schemaStanding(db)) === "newer") {
    await stores.close();
    throw new UserError(
      "A newer release of Otklik has migrated this store. Run that release, or restore a backup made before the upgrade.",
    );
  }
  await ensureKey(settings, db);

  const controller = new AbortController();
  const stopping = controller.signal;
  setMaxListeners(0, stopping);
  const counters = createCounters(redis, settings.servers?.redisPrefix);
  const queues = new Queues(stores.queueAddress, log);
  const app: App = {
    db,
    counters,
    vault,
    log,
    stopping,
    gateway: createGateway(settings, log, counters, {
      stopping,
      onTrouble: (model, cause) => tellAdmins(db, { model, cause }),
    }),
    mailer: settings.mail && createMailer(settings.mail, log),
    options: settings.options,
    wake(queue, id) {
      if (!stopping.aborted)
        queues.add(queue, [{ id }], true).catch((err) => log.warn({ queue, err }, "a wake-up was lost"));
    },
  };
  await seedModels(app);
  return {
    app,
    queues,
    redis,
    embedded,
    stop() {
      embedded?.announceLeaving();
      controller.abort();
    },
    async close() {
      controller.abort();
      await queues.close();
      await stores.close();
    },
  };
}

/** Runs a short command against the stores. */
export async function withApp<Result>(use: (app: Backend) => Promise<Result>): Promise<Result> {
  const settings = parseSettings(environment());
  const runtime = await openRuntime(settings, createLogger(settings.logLevel));
  async function run(): Promise<Result> {
    // A running service has set them already, from its own settings.
    await setDefaultCeilings(runtime.app.db, settings.monthlyBudgetRoubles, { keep: true });
    return use(runtime.app);
  }
  return whileStoreLasts(runtime.embedded, run().finally(runtime.close));
}

/** Runs `use` on an empty store that is deleted afterwards. */
export async function inScratchStore<Result>(
  { log }: Backend,
  use: (scratch: Backend) => Promise<Result>,
): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), "otklik-eval-"));
  try {
    const runtime = await openRuntime(parseSettings({ DATA_DIR: folder }), log);
    return await use(runtime.app).finally(runtime.close);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
