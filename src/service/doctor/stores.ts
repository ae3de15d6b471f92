import { access, constants } from "node:fs/promises";
import { Redis } from "ioredis";
import { loadRouting } from "../../app/models/routes.ts";
import { type ExaminedShop, shopsToExamine } from "../../app/shops/examine.ts";
import type { Db } from "../../db/database.ts";
import { databaseHasRoom, nearestExisting } from "../../db/disk.ts";
import { whyMoved } from "../../db/embedded/moved.ts";
import { hasEmbeddedStore, openEmbeddedStore } from "../../db/embedded/store.ts";
import { meansFullDisk } from "../../db/failures.ts";
import { type DatabaseState, inspectDatabase } from "../../db/inspect.ts";
import { DEFAULT_ROUTES, type Routing } from "../../domain/models/routing.ts";
import { connectRedis } from "../redis.ts";
import type { Settings } from "../settings.ts";
import { about, attempt, broken, codeOf, type Finding, ok, skipped, type Verdict, warning } from "./finding.ts";
import { checkBackups, checkDisk, clockVerdict } from "./machine.ts";
import type { Usable } from "./settings.ts";

const OLDEST_POSTGRES = 15;
const OLDEST_REDIS = 7;

/** What the later checks need. It is read at once, so that a service that is starting need not wait for the store. */
export interface Stored extends Routing {
  shops: ExaminedShop[];
  clock?: Verdict;
}
export const NOTHING_STORED: Stored = { shops: [], routes: DEFAULT_ROUTES, catalogue: [] };

interface Stores {
  findings: Finding[];
  /** Absent when the database could not be read. */
  stored?: Stored;
  /** Present when it works. The caller disconnects it. */
  redis?: Redis;
}

const SCHEMA_VERDICTS: Record<DatabaseState["schema"], (store: string) => Verdict> = {
  current: (store) => ok(`${store}, and its schema is current.`),
  empty: (store) => ok(`${store}, empty: \`otklik start\` will create the tables.`),
  older: (store) => warning(`${store}, with an older release's schema.`, "Back it up; `otklik start` will migrate it."),
  newer: (store) =>
    broken(`${store}, migrated by a newer release.`, "Run that release, or restore a backup made before the upgrade."),
};

export function databaseVerdicts({ major, encoding, readOnly, mayCreate, schema }: DatabaseState): Verdict[] {
  return [
    major < OLDEST_POSTGRES
      ? broken(`Postgres ${major} is too old.`, `Upgrade to ${OLDEST_POSTGRES} or later.`)
      : SCHEMA_VERDICTS[schema](`Postgres ${major}`),
    encoding !== "UTF8" && broken(`The encoding is ${encoding}.`, "Use a database created with `createdb -E UTF8`."),
    readOnly && broken("The database is read-only.", "Point DATABASE_URL at the primary, not at a replica."),
    !mayCreate &&
      broken(
        "The user may not create tables, which migrations do.",
        "Make it the owner of the database and of public.",
      ),
  ].filter((verdict) => verdict !== false);
}

async function readStored(db: Db, { schema }: DatabaseState): Promise<Stored | undefined> {
  if (schema === "empty") return NOTHING_STORED;
  try {
    const clock = schema === "current" ? await clockVerdict(db) : undefined;
    return { clock, shops: await shopsToExamine(db, schema === "current"), ...(await loadRouting(db)) };
  } catch (error) {
    // Another release's tables may have other columns. The schema's verdict already says what to do.
    if (schema === "current") throw error;
    return undefined;
  }
}

const SERVER_DISK_FULL = broken("The disk of the Postgres server is full.", "Free some space on it.");

const POSTGRES_REFUSALS: Record<string, Verdict> = {
  "28P01": broken(
    "The password is refused.",
    "Correct it in DATABASE_URL. Under Compose, Postgres keeps the POSTGRES_PASSWORD of its first start.",
  ),
  "28000": broken("The user is unknown, or may not connect from here.", "Check DATABASE_URL and pg_hba.conf."),
  "3D000": broken("The database does not exist.", "Create it with `createdb`, or correct its name in DATABASE_URL."),
  "42501": broken("The user may not read Otklik's tables.", "Put their owner in DATABASE_URL."),
  "53300": broken("Postgres has no free connections.", "Raise max_connections: each process takes up to 10."),
};

async function checkPostgres(url: string, seconds: number): Promise<Stores> {
  let stored: Stored | undefined;
  const verdicts = await attempt(seconds, "Check that Postgres runs, and the host and port in DATABASE_URL.", () =>
    inspectDatabase({ url }, async (db, state) => {
      stored = await readStored(db, state);
      return (await databaseHasRoom(db)) ? databaseVerdicts(state) : [SERVER_DISK_FULL];
    }).catch((error: unknown) => {
      const refusal = meansFullDisk(error) ? SERVER_DISK_FULL : POSTGRES_REFUSALS[codeOf(error)];
      if (!refusal) throw error;
      return [refusal];
    }),
  );
  return { findings: about("postgres", verdicts), stored };
}

/** From the answer to INFO, since hosted servers turn CONFIG off. */
export function redisVerdicts(info: string): Verdict[] {
  const field = (name: string) => new RegExp(`^${name}:(\\S+)`, "m").exec(info)?.[1];
  const [version = "of unknown version", policy] = [field("redis_version"), field("maxmemory_policy")];
  const eviction = "Set `maxmemory-policy noeviction`, or a full Redis will drop jobs and rate counts.";
  const problems = [
    Number.parseInt(version, 10) < OLDEST_REDIS &&
      broken(`Redis ${version} is too old.`, `Upgrade to ${OLDEST_REDIS} or later.`),
    policy === undefined && warning("Redis does not tell its eviction policy.", eviction),
    policy !== undefined && policy !== "noeviction" && broken(`The eviction policy is ${policy}.`, eviction),
    field("role") === "slave" && broken("This Redis is a replica.", "Point REDIS_URL at the primary."),
    field("cluster_enabled") === "1" && broken("This Redis is part of a cluster.", "Use a single server."),
  ].filter((verdict) => verdict !== false);
  return problems.length > 0 ? problems : [ok(`Redis ${version}, with no eviction.`)];
}

async function checkRedis(url: string, seconds: number): Promise<Stores> {
  const redis = new Redis(url, { lazyConnect: true, retryStrategy: null });
  // A failed `connect` says only that the connection is closed.
  let cause: Error | undefined;
  redis.on("error", (error) => {
    cause ??= error;
  });
  const verdicts = await attempt(seconds, "Check that Redis runs, and the host and port in REDIS_URL.", async () => {
    try {
      await connectRedis(redis);
      return redisVerdicts(await redis.info());
    } catch (error) {
      if (cause?.message.includes("DB index"))
        return [broken("It has no database of that number.", "Correct the end of REDIS_URL.")];
      if (!/^(NOAUTH|WRONGPASS)/.test(cause?.message ?? "")) throw cause ?? error;
      return [broken("The password is missing or refused.", "Give it in REDIS_URL, as redis://:password@host.")];
    }
  });
  const findings = about("redis", verdicts);
  if (verdicts.every(({ status }) => status !== "broken")) return { findings, redis };
  redis.disconnect();
  return { findings };
}

async function checkEmbedded(dataDir: string, seconds: number): Promise<Stores> {
  const moved = whyMoved(dataDir);
  if (moved) return { findings: about("embedded", [broken(moved)]) };
  let stored: Stored | undefined;
  const verdicts = await attempt(
    seconds,
    `Check DATA_DIR, ${dataDir}, and that this user can write to it.`,
    async () => {
      await access(`${nearestExisting(dataDir)}/.`, constants.W_OK);
      if (!hasEmbeddedStore(dataDir)) {
        stored = NOTHING_STORED;
        return [ok(`There is no store in ${dataDir} yet: \`otklik start\` will create it.`)];
      }
      const { socketDir, close } = await openEmbeddedStore(dataDir);
      return inspectDatabase({ socketDir }, async (db, state) => {
        stored = await readStored(db, state);
        return [SCHEMA_VERDICTS[state.schema](`The store is in ${dataDir}`)];
      }).finally(close);
    },
  );
  return { findings: about("embedded", verdicts), stored };
}

export async function checkStores({ settings, spoilt }: Usable, seconds: number): Promise<Stores> {
  if (spoilt("stores")) return { findings: about("postgres", [skipped("The stores have a bad setting.")]) };
  const { servers, dataDir } = settings;
  const stores = await (servers ? checkServers(servers, seconds) : checkEmbedded(dataDir, seconds));
  const { clock, shops = [] } = stores.stored ?? {};
  const findings = [
    ...stores.findings,
    ...(await checkDisk(settings, seconds)),
    ...about("clock", clock ? [clock] : []),
    ...(!servers && shops.length > 0 ? await checkBackups(settings, seconds) : []),
  ];
  return { ...stores, findings };
}

async function checkServers({ databaseUrl, redisUrl }: NonNullable<Settings["servers"]>, seconds: number) {
  const [postgres, redis] = await Promise.all([checkPostgres(databaseUrl, seconds), checkRedis(redisUrl, seconds)]);
  return { ...postgres, ...redis, findings: [...postgres.findings, ...redis.findings] };
}
