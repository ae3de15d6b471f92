import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { expect, it, onTestFinished } from "vitest";
import { coverageOf } from "../../src/app/analytics/sales/holdings.ts";
import { applyMigrations, undoMigrations } from "../../src/db/backup/migrations.ts";
import { MIGRATIONS } from "../../src/db/database.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { importContent } from "../support/sales.ts";
import { freshStore } from "../support/store.ts";

it("an earlier release's store gets Ozon's times right, loses its untrue coverage, and doubles nothing", async () => {
  const { app, close } = await openRuntime(parseSettings(await freshStore()), createLogger("silent"));
  onTestFinished(close);
  const { db } = app;
  const run = (text) => db.execute(sql.raw(text));
  const all = readMigrationFiles({ migrationsFolder: MIGRATIONS });
  const ours = all.findIndex((migration) => migration.sql.join().includes("from_file"));
  await undoMigrations(db);
  await applyMigrations(db, all.slice(0, ours));

  const lines = (shop, source, kind, status, first, count) => `
    insert into sales_lines (shop_id, kind, line_id, order_id, sku, quantity, paid, status, occurred_at, ordered_at, source)
    select ${shop}, '${kind}', n, '${first} ' || n, 'K', 1, 100, '${status}', at, at, ${source}
    from generate_series(1, ${count}) n, lateral (select '${first}+03'::timestamptz + (n - 1) * interval '1 day' as at) t;`;
  await run(`
    insert into workspaces (name) values ('default');
    insert into shops (workspace_id, name, marketplace, mode) select 1, n, 'ozon', 'review' from generate_series(1, 5) n;
    ${lines(1, 0, "sale", "sold", "2026-03-01 12:00", 61)} ${lines(1, 0, "return", "sold", "2026-03-09 12:00", 1)}
    ${lines(2, 0, "sale", "sold", "2026-04-01 12:00", 30)}
    ${lines(3, 3, "sale", "ordered", "2026-03-31 22:00", 4)}
    ${lines(4, 3, "sale", "ordered", "2026-03-10 12:00", 4)}
    ${lines(5, 4, "sale", "ordered", "2026-03-10 12:00", 4)}
    insert into sales_lines (shop_id, kind, line_id, order_id, sku, quantity, paid, status, occurred_at, ordered_at, source)
    values (2, 'sale', '7.0', '12.0', '300.0', 1, 500, 'sold', '2026-04-02 12:00+03', '2026-04-02 12:00+03', 0);
    insert into sales_products (shop_id, sku, title, category) values (2, '300.0', 'Чайник', '');
    insert into sales_feeds (shop_id, name, covered) values (4, 'fbo', '[[${Date.UTC(2026, 1)}, ${Date.UTC(2026, 5)}]]');
    insert into sales_coverage (shop_id, kind, first_day, last_day)
    select id, kind, '2026-03-01', '2026-04-30' from shops, unnest(array['sale', 'return']) kind where id <> 3;
    insert into sales_coverage (shop_id, kind, first_day, last_day) values (3, 'sale', '2026-03-31', '2026-04-30')`);
  await applyMigrations(db, all.slice(ours));

  const both = [{ from: "2026-03-01", to: "2026-04-30" }];
  // April's file had no returns.
  expect(await coverageOf(db, 1)).toEqual({ sale: both, return: [{ from: "2026-03-01", to: "2026-03-31" }] });
  // April's lines took the place of March's.
  expect(await coverageOf(db, 2)).toEqual({ sale: [{ from: "2026-04-01", to: "2026-04-30" }], return: [] });
  expect((await coverageOf(db, 3)).sale).toEqual([]);
  for (const fed of [4, 5]) expect(await coverageOf(db, fed)).toEqual({ sale: both, return: both });

  const times = await run(`select to_char(min(ordered_at) at time zone 'UTC', 'MM-DD HH24') as at
    from sales_lines where shop_id in (2, 3, 5) group by shop_id order by shop_id`);
  expect(times.map(({ at }) => at)).toEqual(["04-01 09", "03-31 22", "03-10 09"]);

  const again =
    "kind,line_id,order_id,sku,quantity,amount,occurred_at\nsale,1,2026-04-01 12:00 1,K,1,1,2026-04-01 12:00\nsale,7.0,12.0,300.0,1,5,2026-04-02 12:00";
  const shop = { id: 2, marketplace: "ozon", timeZone: "Europe/Moscow" };
  expect(await importContent(app, shop, again)).toMatchObject({ added: 0, changed: 0 });
  expect(await run("select sku, title from sales_products where sku like '300%'")).toEqual([
    { sku: "300", title: "Чайник" },
  ]);
});
