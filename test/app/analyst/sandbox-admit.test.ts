import { describe, expect, test } from "vitest";
import { admit } from "../../../src/app/analytics/analyst/sql-sandbox/admit.ts";
import { SANDBOX_LIMITS } from "../../../src/app/analytics/analyst/sql-sandbox/limits.ts";
import { runSandboxed } from "../../../src/app/analytics/analyst/sql-sandbox/run-sandboxed.ts";
import { RELATIONS } from "../../../src/domain/analyst/relations.ts";

function readNothing() {
  throw new Error("A refused query must read nothing");
}

describe("the parser's layer refuses", () => {
  test.each([
    ["", "empty"],
    ["-- nothing", "exactly one statement"],
    ["select 1; select 2", "exactly one statement"],
    ["select from where", "does not parse"],
    ["select 1\0; delete from sales", "NUL"],
    ["insert into sales (shop) values ('a')", "Only SELECT"],
    ["update sales set amount = 0", "Only SELECT"],
    ["delete from sales", "Only SELECT"],
    ["drop table sales", "Only SELECT"],
    ["copy sales to stdout", "Only SELECT"],
    ["set role postgres", "Only SELECT"],
    ["show all", "Only SELECT"],
    ["explain analyze select 1", "Only SELECT"],
    ["do $$ begin end $$", "Only SELECT"],
    ["with gone as (delete from sales returning *) select * from gone", "Only SELECT"],
    ["select * into kept from sales", "INTO"],
    ["select * from (select * from sales for update) s", "Locking"],
    ["(select shop from sales for share) union select 'a'", "Locking"],
    ["with recursive r as (select 1 union all select 1 from r) select * from r", "RECURSIVE"],
    ["select * from shops", "table shops"],
    ["select * from pg_authid", "table pg_authid"],
    ['select * from "constructor"', "table constructor"],
    ["select * from public.sales", "schema"],
    ["select public.sales.shop from sales", "schema"],
    ["with tables as (select 1) select * from information_schema.tables", "schema"],
    ["with pg_class as (select * from pg_class) select * from pg_class", "table pg_class"],
    ["with a as (select * from pg_class), pg_class as (select 1) select * from a", "table pg_class"],
    ["select * from (with pg_class as (select 1) select 1) a, pg_class", "table pg_class"],
    ["(with pg_class as (select 1) select 1) union select 1 from pg_class", "table pg_class"],
    ["select set_config('role', 'postgres', false)", "function set_config"],
    ["select current_setting('role')", "function current_setting"],
    ["select query_to_xml('select 1', true, true, '')", "function query_to_xml"],
    ["select * from pg_ls_dir('.') f", "function pg_ls_dir"],
    ["select public.sum(amount) from sales", "function public.sum"],
    ["select pg_catalog.sum(amount) from sales", "without a schema"],
    ["select ('role'::text).current_setting", "field"],
    ["select s.pg_typeof from sales s", "s.pg_typeof"],
    ["select t.current_setting, 1 as current_setting from unnest(array['role']) t", "t.current_setting"],
    ["select unnest.current_setting, 1 as current_setting from unnest(array['role'])", "needs an alias"],
    ["select 'sales'::regclass", "type regclass"],
    ["select cast('{sum}' as pg_catalog.regproc[])", "type regproc"],
    ["select sum(amount::real) from sales", "type float4"],
    ["select * from unnest(array[1]) as t(a regclass)", "coldeflist"],
    ["select 1 operator(pg_catalog.+) 1", "operator pg_catalog.+"],
    ["select shop @@ 'a' from sales", "operator @@"],
    ["select 'a' @@ any (select shop from sales)", "operator @@"],
    ["select shop from sales order by shop using <", "USING"],
    ["select $1", "Parameters"],
    ["select current_user", "CURRENT_USER"],
    ["select current_date", "no clock"],
    ["select now()", "no clock"],
    ["select date 'today'", "no clock"],
    ["select age(at) from sales", "no clock"],
    ["select at at time zone 'Asia/Omsk' from sales", "shop's own"],
    ["select count(*) from sales tablesample system (1)", "TABLESAMPLE"],
    ['select shop collate "C" from sales', "COLLATE"],
    ["select j from (sales join returns using (sku)) j", "join may not"],
    ["select xmlelement(name a)", "XmlExpr"],
  ])("%j", async (sql, reason) => {
    expect(await runSandboxed(sql, readNothing)).toEqual({
      ok: false,
      cause: "refused",
      message: expect.stringContaining(reason),
    });
  });

  test.each([
    "select distinct on (?) 1",
    "select 1 from sales join returns on ?",
    "select 1 from sales group by rollup (?)",
    "select 1 from sales having ?",
    "select 1 from sales window w as (order by ?)",
    "select sum(1) over (rows ? preceding)",
    "select count(*) filter (where ?)",
    "select mode() within group (order by ?)",
    "select (array[1])[?]",
    "select 1::numeric(?)",
    "select 1 limit ?",
    "select 1 union values (?)",
    "with unused as (select ?) select 1",
  ])("a forbidden function in %s", async (sql) => {
    await expect(admit(sql.replace("?", "pg_sleep(1)"))).rejects.toThrow("function pg_sleep");
  });

  test("a query that is too long or too deep", async () => {
    await expect(admit("select 1".padEnd(SANDBOX_LIMITS.sqlCharacters + 1))).rejects.toThrow("longer than");
    await expect(admit(`select ${"abs(".repeat(70)}1${")".repeat(70)}`)).rejects.toThrow("nested");
    expect(await runSandboxed(`select ${"1+".repeat(3900)}1`, readNothing)).toMatchObject({ cause: "refused" });
  });
});

describe("only what a query may touch is loaded", () => {
  const all = Object.keys(RELATIONS.sales);

  test.each([
    ["select sum(amount) from sales where at >= '2025-01-01'", { sales: ["amount", "at"] }],
    ["select count(*) from sales", { sales: ["shop"] }],
    ["select 1 from sales join returns using (sku)", { sales: ["sku"], returns: ["sku"] }],
    ["with m as (select sku from sales) select * from m", { sales: ["sku"] }],
    ["with sales as (select sku from returns) select * from sales", { returns: ["sku"] }],
    ["with sales as (select sku from sales) select * from sales", { sales: ["sku"] }],
    ["select distinct * from sales", { sales: all }],
    ["table sales", { sales: all }],
    ["select s.* from sales s join returns using (sku)", { sales: all, returns: ["sku"] }],
    ["select count(distinct s) from sales s", { sales: all }],
    ["select count(*) from sales natural join returns", { sales: all, returns: all }],
    ["select b from sales s (a, b)", { sales: all }],
  ])("%s", async (sql, expected) => {
    const needs = await admit(sql);
    expect(Object.fromEntries(needs.map(({ relation, columns }) => [relation, columns]))).toEqual(expected);
  });
});
