import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import postgres from "postgres";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { createApiToken } from "../../src/app/access/api-tokens.ts";
import { addPerson } from "../../src/app/access/identities.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { addShop } from "../../src/app/onboarding/manage-shops.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { startTelegram } from "../../src/sandbox/telegram/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { freePort, startPostgres, startRedis } from "../../test/support/servers.ts";
import { stubbornModel } from "./buyers.ts";
import { People } from "./cases/people.ts";
import { tallyCases } from "./cases/tally.ts";
import { Manager } from "./manager.ts";
import { isWithPerson } from "./tally.ts";

const BIN = fileURLToPath(new URL("../../bin/otklik.js", import.meta.url));
/** The first of these may have begun while a fault still lasted. */
const READS_BEFORE_AGEING = 2;

/** Otklik as it is deployed: two workers and a bot, on Postgres and Redis. */
export async function enterOtklik({ scope, plan, market, supervise, startWorkers }) {
  const database = scope.own(await startPostgres());
  const redis = scope.own(await startRedis());
  const models = Object.assign(scope.own(await startModels()), { script: stubbornModel });
  const telegram = scope.own(await startTelegram());
  const manager = new Manager(telegram);
  const env = {
    ...market.settings,
    ...models.vendorSettings,
    DATABASE_URL: database.url,
    REDIS_URL: redis.url,
    ENCRYPTION_KEY: randomBytes(32).toString("hex"),
    TELEGRAM_BOT_TOKEN: telegram.token,
    TELEGRAM_API_ROOT: telegram.url,
    TELEGRAM_ADMIN_IDS: `${manager.id}`,
    POLL_INTERVAL_SECONDS: "3",
    HISTORY_SYNC: "off",
    UNDO_SECONDS: "2",
  };
  const tokens = await install(env, market.shops);

  const sql = postgres(database.url, { max: 1, onnotice: () => {}, backoff: () => 0.2 });
  scope.own(sql, () => sql.end({ timeout: 0 }));
  const records = () => readRecords(sql, market, manager);
  const port = await freePort();
  const bot = supervise("bot", [BIN, "start", "--role", "bot"], { ...env, HTTP_PORT: `${port}` });
  const workers = await startWorkers([BIN, "start", "--role", "worker"], env);
  manager.work(scope, records);
  const people = new People(`http://127.0.0.1:${port}`, tokens, market.cases);
  people.work(scope);
  market.cases.play(plan.cases, market.progress);
  const cases = () => tallyCases(market.cases.entries, people.inbox);

  const triesAtFirstSight = new Map();
  return {
    workers,
    bot,
    postgres: database,
    redis,
    models,
    telegram,
    readsItems: true,
    records,
    cases,
    /** How many items are still on their way. Moves the clock for those that only time can settle. */
    async unsettled() {
      const found = await records();
      for (const record of found.values()) await hurry(sql, "replies", record, triesAtFirstSight);
      const due = await sql`select id, version, state, tries from cases where due_at is not null`;
      for (const record of due) await hurry(sql, "cases", record, triesAtFirstSight);
      const casesLeft = market.cases.busy + due.length + (await people.review()) + cases().lost.length;
      return casesLeft + market.entries.filter((entry) => !isSettled(entry, found.get(entry))).length;
    },
  };
}

/** Adds the shops, and two owners whose API tokens it gives. */
async function install(env, shops) {
  const runtime = await openRuntime(parseSettings(env), createLogger("error"));
  try {
    for (const { name, marketplace, token, clientId } of shops) {
      await addShop(runtime.app, OPERATOR, {
        name,
        marketplace,
        mode: "auto",
        backlog: "all",
        credentials: { token, clientId },
      });
    }
    const workspaceId = await defaultWorkspaceId(runtime.app.db);
    const tokens = [];
    for (const name of ["Анна", "Борис"]) {
      const personId = await addPerson(runtime.app.db, { workspaceId, name, role: "owner" });
      tokens.push(await createApiToken(runtime.app, { personId }, "chaos"));
    }
    return tokens;
  } finally {
    await runtime.close();
  }
}

/** Each item's row, with the manager's card of its current revision. */
async function readRecords(sql, market, manager) {
  const rows = await sql`
    select r.id, r.external_id, r.state, r.revision, r.version, r.tries, s.marketplace,
      r.snoozed_until is not null as snoozed,
      jsonb_path_query_array(coalesce(v.flags, '[]'), '$[*].kind') as reasons
    from replies r
    join shops s on s.id = r.shop_id
    left join revisions v on v.reply_id = r.id and v.number = r.revision`;
  const cards = manager.cards();
  return new Map(
    rows.map((row) => [
      market.find(row.marketplace, row.external_id),
      { ...row, card: cards.get(`${row.id}:${row.revision}`) },
    ]),
  );
}

function isSettled(entry, record) {
  if (!record) return entry.fate === "unanswerable";
  return record.state === "published" || isWithPerson(record);
}

/** Skips the waits between read-backs, and then the time after which the seller is asked. */
async function hurry(sql, table, { id, version, state, tries }, triesAtFirstSight) {
  if (!["submitted", "unknown"].includes(state)) return;
  const key = `${table}:${id}:${version}`;
  if (!triesAtFirstSight.has(key)) triesAtFirstSight.set(key, tries);
  if (tries === 0) return;
  const hours = tries - triesAtFirstSight.get(key) >= READS_BEFORE_AGEING ? 25 : 0;
  await sql`
    update ${sql(table)} set due_at = now(), state_since = state_since - make_interval(hours => ${hours})
    where id = ${id} and version = ${version} and due_at > now()`;
}
