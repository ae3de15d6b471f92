import { HttpError } from "grammy";
import { expect, it } from "vitest";
import { Vault } from "../../src/app/vault.ts";
import { summarise } from "../../src/service/logger.ts";
import { parseSettings } from "../../src/service/settings.ts";

it.each([
  [{ POLL_INTERVAL_SECONDS: "0" }, "POLL_INTERVAL_SECONDS must be a number from 1"],
  [{ POLL_INTERVAL_SECONDS: "often" }, "POLL_INTERVAL_SECONDS must be a number from 1"],
  [{ HTTP_PORT: "70000" }, "HTTP_PORT must be a whole number"],
  [{ HTTP_HOST: "127.0.0.1:8080" }, "HTTP_HOST must be an address or a name"],
  [{ DATABASE_URL: "postgres://db/otklik" }, "REDIS_URL must be set together with DATABASE_URL"],
  [{ DATABASE_URL: "mysql://root:secret@db", REDIS_URL: "redis://redis" }, "DATABASE_URL must be a URL"],
  [{ YANDEX_API_KEY: "secret" }, "YANDEX_FOLDER_ID must be set"],
  [{ CLOUDRU_API_KEY: "Bearer secret" }, "CLOUDRU_API_KEY must be the key alone"],
  [{ TELEGRAM_BOT_TOKEN: "secret" }, "TELEGRAM_BOT_TOKEN must look like"],
  [{ TELEGRAM_ADMIN_IDS: "@vera" }, "TELEGRAM_ADMIN_IDS must be numeric"],
  [{ TELEGRAM_WEBHOOK_URL: "https://bot.example.com/secret" }, "TELEGRAM_WEBHOOK_SECRET must be set"],
  [{ TELEGRAM_WEBHOOK_URL: "secret" }, "TELEGRAM_WEBHOOK_URL must be a URL"],
  [{ TELEGRAM_WEBHOOK_URL: "https://bot.example.com/:secret" }, "TELEGRAM_WEBHOOK_URL must have a path"],
  [
    { TELEGRAM_WEBHOOK_URL: "https://bot.example.com:8080", TELEGRAM_WEBHOOK_SECRET: "secret".repeat(3) },
    "on port 443",
  ],
  [{ TELEGRAM_WEBHOOK_SECRET: "secret" }, "TELEGRAM_WEBHOOK_SECRET must be 16 to 256"],
  [{ DASHBOARD_PASSWORD: "secret" }, "DASHBOARD_PASSWORD must be 12"],
])("names the bad setting in %j, and not its value", (env, message) => {
  expect(() => parseSettings(env)).toThrow(message);
  expect(() => parseSettings(env)).not.toThrow("secret");
});

it("takes settings as people type them", () => {
  const settings = parseSettings({
    DATABASE_URL: "",
    TELEGRAM_BOT_TOKEN: " 1:abc ",
    TELEGRAM_API_ROOT: "http://127.0.0.1:8081/",
    TELEGRAM_ADMIN_IDS: "12, 34,12,",
  });
  expect(settings).toMatchObject({
    servers: undefined,
    telegram: { token: "1:abc", apiRoot: "http://127.0.0.1:8081" },
    options: { adminIds: [12, 34], pollIntervalSeconds: 120 },
  });
});

it.each(["0.0.0.0", "::", "localhost", "otklik-bot.internal"])("can listen on %s", (HTTP_HOST) => {
  expect(parseSettings({ HTTP_PORT: "80", HTTP_HOST }).http.host).toBe(HTTP_HOST);
});

it("logs no error's message unless it is known to be safe", () => {
  const cause = Object.assign(new Error("request to /bot1:secret/getMe failed\n    at secret"), { code: "ECONNRESET" });
  for (const error of [new HttpError("failed", cause), new Error("params: secret", { cause }), "secret"]) {
    expect(JSON.stringify(summarise(error))).not.toContain("secret");
  }
  expect(summarise(cause)).toMatchObject({
    code: "ECONNRESET",
    at: expect.arrayContaining([expect.stringContaining("settings.test")]),
  });
});

it("opens a sealed token only with its key", () => {
  const sealed = new Vault(Buffer.alloc(32, 1)).seal("secret");
  expect(new Vault(Buffer.alloc(32, 1)).open(sealed)).toBe("secret");
  expect(() => new Vault(Buffer.alloc(32, 2)).open(sealed)).toThrow("ENCRYPTION_KEY");
});
