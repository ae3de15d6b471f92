import { expect, it } from "vitest";
import { checkSettings } from "../../src/service/doctor/settings.ts";
import { databaseVerdicts, redisVerdicts } from "../../src/service/doctor/stores.ts";
import { webhookVerdict } from "../../src/service/doctor/telegram.ts";

const worst = (verdicts) => verdicts.map(({ status, detail }) => `${status}: ${detail}`).at(-1);

it.each([
  [{}, /^ok: Postgres 15/],
  [{ major: 14 }, /^broken: .*too old/],
  [{ encoding: "SQL_ASCII" }, /^broken: .*SQL_ASCII/],
  [{ readOnly: true }, /^broken: .*read-only/],
  [{ mayCreate: false }, /^broken: .*create tables/],
])("judges a Postgres with %o", (changes, expected) => {
  const sound = { major: 15, encoding: "UTF8", readOnly: false, mayCreate: true, schema: "current" };
  expect(worst(databaseVerdicts({ ...sound, ...changes }))).toMatch(expected);
});

it.each([
  [{}, /^ok: Redis 7.0.15/],
  [{ redis_version: "10.0.1" }, /^ok/],
  [{ redis_version: "6.2.14" }, /^broken: .*too old/],
  [{ maxmemory_policy: "volatile-lru" }, /^broken: .*volatile-lru/],
  [{ maxmemory_policy: "" }, /^warning/],
  [{ role: "slave" }, /^broken: .*replica/],
  [{ cluster_enabled: 1 }, /^broken: .*cluster/],
])("judges a Redis with %o", (changes, expected) => {
  const fields = { redis_version: "7.0.15", maxmemory_policy: "noeviction", role: "master", ...changes };
  const info = Object.entries(fields).map(([name, value]) => `${name}:${value}\r\n`);
  expect(worst(redisVerdicts(info.join("")))).toMatch(expected);
});

it("tells a misspelt setting from another program's", () => {
  const others = { PATH: "/bin", POSTGRES_PASSWORD: "x", HTTP_PROXY: "x", REDIS_PORT: "1", LLM_MODELS: "" };
  const { findings } = checkSettings({ ...others, DATABSE_URL: "x", REDIS_URI: "x", encryption_key: "x" });
  expect(findings.map(({ status, fix }) => `${status}: ${fix}`)).toEqual(
    ["DATABASE_URL", "REDIS_URL", "ENCRYPTION_KEY"].map((name) => `warning: Did you mean ${name}?`),
  );
});

const OURS = "https://bot.example.com/secret-path";
const failed = (secondsAgo) => ({
  url: OURS,
  pending_update_count: 3,
  last_error_date: Math.round(Date.now() / 1000) - secondsAgo,
  last_error_message: "Connection timed out",
});

it.each([
  ["none while polling", undefined, { url: "" }, /^ok/],
  ["one while polling", undefined, { url: OURS }, /^broken: Otklik polls.*bot\.example\.com/],
  ["none where one is wanted", OURS, { url: "" }, /^warning/],
  ["another's", OURS, { url: "https://other.example.com/secret-path" }, /^broken: .*other\.example\.com/],
  ["ours, failing", OURS, failed(5), /^broken: .*Connection timed out/],
  ["ours, recovered", OURS, failed(3600), /^ok/],
])("judges a webhook, without showing its path: %s", (_, wanted, state, expected) => {
  const verdict = webhookVerdict(wanted, state);
  expect(worst([verdict])).toMatch(expected);
  expect(JSON.stringify(verdict)).not.toContain("secret-path");
});
