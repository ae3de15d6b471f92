import { beforeAll, describe, expect, test } from "vitest";
import { admit } from "../../../src/app/analytics/analyst/sql-sandbox/admit.ts";
import { emptyCluster, runIsolated } from "../../../src/app/analytics/analyst/sql-sandbox/isolate.ts";
import { SANDBOX_LIMITS } from "../../../src/app/analytics/analyst/sql-sandbox/limits.ts";
import { runSandboxed } from "../../../src/app/analytics/analyst/sql-sandbox/run-sandboxed.ts";
import { ScratchStore } from "../../../src/app/analytics/analyst/sql-sandbox/scratch-store.ts";

const AWKWARD = ['a "b", \\N\n\\.\n{ё}', "NULL", ""];

beforeAll(() => emptyCluster());

describe("the scratch store", () => {
  let store;
  const select = (sql) => store.select(sql, SANDBOX_LIMITS);

  beforeAll(async () => {
    store = await ScratchStore.open(await emptyCluster());
    await store.create("sales", ["product", "amount", "at"]);
    await store.load("sales", [
      ["Чайник", "100.10", "2025-01-05 10:00:00"],
      ["Чайник", 200.2, "2025-01-31T23:59:59"],
      ["Кружка", "600.60", "2025-02-01 00:00:00"],
    ]);
    await store.create("reviews", ["rating", "answered", "topics"]);
    await store.load("reviews", [
      [1, true, ["size", "delivery"]],
      [2, false, ["size"]],
      [5, null, []],
    ]);
    await store.create("questions", ["product"]);
    await store.load("questions", [...AWKWARD.map((text) => [text]), [null]]);
  });

  test.each([
    [
      `with months as (select date_trunc('month', at)::date as month, sum(amount) as total from sales group by 1)
       select m.month, round(total / lag(total) over (order by month) - 1, 2) from months m order by 1;`,
      "2025-01-01 ; 2025-02-01 1.00",
    ],
    ["select count(*) filter (where answered), count(*) filter (where answered is not true) from reviews", "1 2"],
    ["select t.topic, count(*) from reviews r, unnest(r.topics) t (topic) group by 1 order by 1", "delivery 1; size 2"],
    ["select count(*) from reviews where 'size' = any (topics) and topics && array['delivery']", "1"],
    ["select percentile_disc(0.5) within group (order by amount) from sales", "200.2"],
    ["select percentile_cont(0.25) within group (order by rating) from reviews", "1.5"],
    [
      "select sum(amount) over w from sales window w as (order by at rows between 1 preceding and current row)",
      "100.10; 300.30; 800.80",
    ],
    [
      "select grouping(product), sum(amount) from sales group by rollup (product) order by 2",
      "0 300.30; 0 600.60; 1 900.90",
    ],
    [
      `select to_char(day, 'DD'), coalesce(sum(s.amount), 0)::numeric(9, 2)
       from generate_series(timestamp '2025-01-04', '2025-01-05', interval '1 day') day
       left join sales s on s.at::date = day group by day order by day`,
      "04 0.00; 05 100.10",
    ],
    [
      `select case when extract(isodow from at) in (6, 7) then trim(upper(product)) end, greatest(nullif(1, 1), -2)
       from sales where product ilike 'чай%' and product similar to 'Ч%' and amount between 1 and 150
       and at > date '2025-01-01' - make_interval(days => 1) and exists (select from reviews)`,
      "ЧАЙНИК -2",
    ],
    ["select (array_agg(product order by at desc))[1] from sales union all select 'x' order by 1 limit 2", "x; Кружка"],
    ["select 9007199254740993.01 + 0, 1 as a, 2 as a -- a comment", "9007199254740993.01 1 2"],
  ])("both layers pass %s", async (sql, expected) => {
    await admit(sql);
    expect((await select(sql)).rows.map((row) => row.join(" ")).join("; ")).toBe(expected);
  });

  test("text stays as it was, alone and in arrays", async () => {
    expect((await select("select product from questions")).rows.flat()).toEqual([...AWKWARD, null]);
    await store.create("model_costs", ["task"]);
    await store.load("model_costs", [[AWKWARD]]);
    expect((await select("select unnest(task::text[]) from model_costs")).rows.flat()).toEqual(AWKWARD);
  });

  test.each([
    ["delete from sales", "syntax error"],
    ["set role postgres", "syntax error"],
    ["select 1; commit; delete from sales", "multiple commands"],
    ["with gone as (delete from sales returning 1) select * from gone", "data-modifying"],
    ["select * into kept from sales", "INTO"],
    ["select * from sales for update", "permission denied"],
    ["select lo_create(0)", "permission denied"],
    ["select set_config('role', 'postgres', false)", "permission denied"],
    ["select query_to_xml('select 1', true, true, '')", "permission denied"],
    ["select pg_read_file('PG_VERSION')", "permission denied"],
    ["select * from pg_class", "permission denied"],
    ["select * from information_schema.tables", "permission denied"],
    ["select * from shops", "does not exist"],
    ["select * from returns", "does not exist"],
    ["select customer_id from sales", "does not exist"],
  ])("with the parser skipped, %s fails", async (sql, reason) => {
    await expect(select(sql)).rejects.toMatchObject({ why: "failed", message: expect.stringContaining(reason) });
    expect((await select("select count(*), current_user from sales")).rows).toEqual([["3", "analyst"]]);
  });

  test("a costly plan is not run", async () => {
    await expect(
      select("select count(*) from generate_series(1, 99999) a, generate_series(1, 99999) b"),
    ).rejects.toMatchObject({ why: "too_slow" });
  });

  test("a cut by rows or by bytes is told", async () => {
    const cut = async (sql) => select(sql).then(({ rows, more }) => [rows.length, more]);
    expect(await cut("select generate_series(1, 200)")).toEqual([200, false]);
    expect(await cut("select generate_series(1, 201)")).toEqual([200, true]);
    expect(await cut("select lpad('', 30000) from sales")).toEqual([2, true]);
    await expect(select("select lpad('', 70000)")).rejects.toMatchObject({ why: "too_big" });
  });

  test("a crash is not taken for an empty answer", async () => {
    const overflow = "select regexp_like(product, lpad(product, 20000, '(')) from sales";
    await expect(select(overflow)).rejects.toThrow("broke off");
  });
});

describe("the query's process", () => {
  const needs = [{ relation: "sales", columns: ["amount"] }];
  const pages = (...amounts) =>
    async function* () {
      for (const amount of amounts) yield [[amount]];
    };

  test("answers one asker at a time, turns away those beyond the line, and lets a waiting one leave", async () => {
    const sql = "select sum(amount) as total from sales";
    await admit(sql);
    const leaving = new AbortController();
    const first = runSandboxed(sql, pages("0.10", "0.20"));
    const waiting = Array.from({ length: SANDBOX_LIMITS.waiting }, () =>
      runSandboxed(sql, pages("5"), leaving.signal).catch((error) => error.name),
    );
    expect(await runSandboxed(sql, pages("5"))).toMatchObject({ ok: false, cause: "busy" });
    leaving.abort();
    expect(await Promise.race([first, Promise.all(waiting)])).toEqual(waiting.map(() => "AbortError"));
    expect(await first).toEqual({ ok: true, columns: ["total"], rows: [["0.30"]], more: false, relations: ["sales"] });
  });

  test("is killed when a query runs away", async () => {
    const runaway = "with recursive r (n) as (select 1 union all select n from r) select count(*) from r";
    await expect(
      runIsolated(runaway, needs, pages("1"), undefined, { ...SANDBOX_LIMITS, querySeconds: 0.2 }),
    ).rejects.toMatchObject({ why: "too_slow", message: expect.stringContaining("0.2 s") });
    await expect.poll(() => process.getActiveResourcesInfo()).not.toContain("ProcessWrap");
  });

  test("is killed when it takes too much memory", async () => {
    await expect(
      runIsolated("select 1", [], pages(), undefined, { ...SANDBOX_LIMITS, megabytes: 30 }),
    ).rejects.toMatchObject({ why: "too_big", message: expect.stringContaining("30 MB") });
  });

  test("refuses too many rows instead of answering from some, and stops reading", async () => {
    let closed = false;
    async function* endless() {
      try {
        for (;;) yield [["1"]];
      } finally {
        closed = true;
      }
    }
    await expect(
      runIsolated("select 1", needs, endless, undefined, { ...SANDBOX_LIMITS, rowsLoaded: 2 }),
    ).rejects.toMatchObject({ why: "too_big", message: expect.stringContaining("2 rows") });
    expect(closed).toBe(true);
  });
});
