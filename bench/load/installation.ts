import { randomBytes } from "node:crypto";
import { fileURLToPath } from "node:url";
import postgres from "postgres";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { setDefaultCeilings } from "../../src/app/models/spending.ts";
import { addShop } from "../../src/app/onboarding/manage-shops.ts";
import { startMarketplaces } from "../../src/sandbox/marketplaces/all.ts";
import { startModels } from "../../src/sandbox/models/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { startPostgres, startRedis } from "../../test/support/servers.ts";
import { startProcess } from "./processes.ts";
import { stock } from "./reviews.ts";

const BIN = fileURLToPath(new URL("../../bin/otklik.js", import.meta.url));
/** Yandex's published quota, past which the stand-in answers 429. */
export const MODEL_SLOTS = 10;
const LIFTED = 100_000;
const BUDGET_ROUBLES = 1_000_000;

/** Servers and stand-ins of its own, with nothing running yet. */
export async function install(scope, settings, profiles) {
  const database = scope.own(await startPostgres());
  const redis = scope.own(await startRedis());
  const marketplaces = scope.own(await startMarketplaces());
  const models = scope.own(await startModels({ yandexConcurrency: MODEL_SLOTS }));
  const env = {
    ...models.vendorSettings,
    ...marketplaces.settings,
    DATABASE_URL: database.url,
    REDIS_URL: redis.url,
    ENCRYPTION_KEY: randomBytes(32).toString("hex"),
    YANDEX_CONCURRENCY: `${MODEL_SLOTS}`,
    MONTHLY_BUDGET_ROUBLES: `${BUDGET_ROUBLES}`,
    SALES_SYNC: "off",
    HISTORY_SYNC: "off",
    CHATS_AND_CLAIMS: "off",
    ...settings,
  };
  const runtime = scope.own(await openRuntime(parseSettings(env), createLogger("error")));
  await setDefaultCeilings(runtime.app.db, BUDGET_ROUBLES);
  const sql = postgres(database.url, { max: 1, onnotice: () => {} });
  scope.own(sql, () => sql.end({ timeout: 0 }));

  /** How long a model takes, and each call's start and end. */
  const thinking = { seconds: 0, calls: [] };
  models.script = async () => {
    // The stand-in keeps every prompt, which at this size would fill the memory.
    models.calls.length = 0;
    const call = { from: Date.now() };
    thinking.calls.push(call);
    if (thinking.seconds > 0) await scope.pause(thinking.seconds).catch(() => {});
    call.to = Date.now();
  };

  const shops = [];
  const node = (args, more) =>
    startProcess(scope, [...(profiles ? ["--cpu-prof", "--cpu-prof-dir", profiles] : []), ...args], {
      ...env,
      ...more,
    });
  return {
    scope,
    env,
    sql,
    app: runtime.app,
    redis: runtime.redis,
    marketplaces,
    models,
    thinking,
    shops,
    node,
    start: (role, more) => node([BIN, "start", "--role", role], more),

    /** A Wildberries shop with this backlog. Unless it is `limited`, its rate limit is lifted. */
    async openShop(reviews, { mode = "auto", limited = false, products } = {}) {
      const name = `Shop ${shops.length + 1}`;
      const shop = marketplaces.wildberries.openShop({ name, callsPerSecond: limited ? undefined : LIFTED });
      stock(shop, reviews, products);
      const credentials = { token: shop.token };
      const { id } = await addShop(runtime.app, OPERATOR, {
        name,
        marketplace: "wildberries",
        mode,
        backlog: "all",
        credentials,
      });
      shop.calls.length = 0;
      shops.push(Object.assign(shop, { id }));
      return shop;
    },

    /** Waits until so many items are stored, and each is confirmed or with a person. Fails on a reply sent twice. */
    async drained(items) {
      await scope.until(async () => {
        const [{ busy }] = await sql`select exists (select from replies where due_at is not null) as busy`;
        return !busy && (await sql`select count(*)::int from replies`)[0].count >= items;
      }, 0.25);
      const [ended] = await sql`
        select count(*) filter (where state = 'published')::int as confirmed, min(created_at) as first, max(state_since) as last
        from replies`;
      const writes = shops.reduce((sum, shop) => sum + shop.writes.length, 0);
      if (writes !== ended.confirmed) throw new Error(`${writes} writes for ${ended.confirmed} confirmed replies`);
      return { ...ended, seconds: (ended.last - ended.first) / 1000 };
    },
  };
}
