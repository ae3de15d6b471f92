import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { z } from "zod";
import { DEFAULT_BUDGET_ROUBLES, LARGEST_BUDGET_ROUBLES } from "../domain/models/budget.ts";
import { OPTION_LIMITS } from "../domain/models/catalogue.ts";
import { UserError } from "../domain/user-error.ts";

/** Longer than a send may take, and shorter than the 30 seconds that orchestrators commonly allow. */
export const DEFAULT_SHUTDOWN_SECONDS = 25;

const address = (protocol: RegExp, example: string) => z.url({ protocol, error: `must be a URL such as ${example}` });
const webAddress = (example: string) => address(/^https?$/, example).transform((url) => url.replace(/\/+$/, ""));
/** Goes into an HTTP header, where a stray space or quote would fail every call. */
const key = z.string().regex(/^[!#-&(-~]+$/, "must be the key alone, in Latin characters, without spaces or quotes");
const cipherKey = z.string().regex(/^[0-9a-f]{64}$/i, "must be 64 hex digits: try `openssl rand -hex 32`");
/** Long enough that guessing needs no limit of its own, and fit for a header. */
const secret = z
  .string()
  .regex(/^[\w-]{16,256}$/, "must be 16 to 256 Latin letters, digits, - or _: try `openssl rand -hex 16`");
const WEBHOOK_EXAMPLE = "https://bot.example.com/telegram";

/** A stray `%`, `/`, `?` or `#` in a password would be taken for something else. */
function isSmtpUrl(url: string): boolean {
  const { hostname, pathname, search, hash, username, password } = new URL(url);
  try {
    decodeURIComponent(`${username}:${password}`);
  } catch {
    return false;
  }
  return hostname !== "" && ["", "/"].includes(pathname + search + hash);
}

function number(min: number, max: number, whole = true) {
  const error = `must be a ${whole ? "whole " : ""}number from ${min} to ${max}`;
  const base = z.coerce.number({ error }).min(min, error).max(max, error);
  return whole ? base.int(error) : base;
}

const environmentSchema = z.object({
  DATA_DIR: z.string().default("data"),
  DAILY_BACKUPS: number(0, 365).default(3),
  BACKUP_DIR: z.string().optional(),
  DATABASE_URL: address(/^postgres(ql)?$/, "postgres://user:password@host/database").optional(),
  REDIS_URL: address(/^rediss?$/, "redis://host:6379").optional(),
  REDIS_PREFIX: z
    .string()
    .regex(/^[\w-]+$/, "must be Latin letters, digits, - or _")
    .default("otklik"),
  ENCRYPTION_KEY: cipherKey.optional(),
  PREVIOUS_ENCRYPTION_KEY: cipherKey.optional(),

  TELEGRAM_BOT_TOKEN: z
    .string()
    .regex(/^\d+:[\w-]+$/, "must look like 123456:ABC-DEF, as BotFather gives it")
    .optional(),
  TELEGRAM_API_ROOT: webAddress("https://api.telegram.org").optional(),
  TELEGRAM_PROXY_URL: address(/^(https?|socks[45][ah]?)$/, "http://host:3128 or socks5h://host:1080").optional(),
  TELEGRAM_WEBHOOK_URL: z
    .url({ protocol: /^https?$/, error: `must be a URL such as ${WEBHOOK_EXAMPLE}`, abort: true })
    .refine(
      (url) => /^(?!\/notification$)[\w/.-]+$/.test(new URL(url).pathname),
      "must have a path of Latin letters, digits, - or _, other than /notification",
    )
    .optional(),
  TELEGRAM_WEBHOOK_SECRET: secret.optional(),
  TELEGRAM_ADMIN_IDS: z
    .string()
    .regex(/^\d{1,16}(\s*,\s*\d{1,16})*,?$/, "must be numeric user ids, separated by commas")
    .transform((ids) => [...new Set(ids.match(/\d+/g)?.map(Number))])
    .default([]),
  SMTP_URL: z
    .url({ protocol: /^smtps?$/, error: "must be a URL such as smtps://user:password@host", abort: true })
    .refine(isSmtpUrl, "must end with the host or the port, and have its user and password percent-encoded")
    .optional(),
  SMTP_FROM: z
    .email({ pattern: z.regexes.html5Email, error: "must be an address such as otklik@example.com" })
    .optional(),
  KEEP_TEXTS_DAYS: number(7, 3650).default(180),
  UNDO_SECONDS: number(0, 60).default(5),

  YANDEX_API_KEY: key.optional(),
  YANDEX_FOLDER_ID: z
    .string()
    .regex(/^[\w-]+$/, "must be a folder id such as b1gexample")
    .optional(),
  YANDEX_API_URL: webAddress("https://host/v1").default("https://ai.api.cloud.yandex.net/v1"),
  YANDEX_NATIVE_API_URL: webAddress("https://host").optional(),
  YANDEX_CONCURRENCY: number(1, 256).default(4),
  CLOUDRU_API_KEY: key.optional(),
  CLOUDRU_API_URL: webAddress("https://host/v1").default("https://foundation-models.api.cloud.ru/v1"),
  CLOUDRU_CONCURRENCY: number(1, 256).default(8),
  LLM_BASE_URL: webAddress("http://localhost:11434/v1").optional(),
  LLM_MODEL: z.string().optional(),
  LLM_API_KEY: key.optional(),
  LLM_CONCURRENCY: number(1, 256).default(4),
  LLM_REASONING: z.enum(["on", "off"], "must be on or off").default("on"),
  LLM_OUTPUT_CAP: number(1, OPTION_LIMITS.outputCap).optional(),
  LLM_INPUT_PRICE: number(0, 100, false).default(0),
  LLM_OUTPUT_PRICE: number(0, 100, false).default(0),
  OPENROUTER_API_KEY: key.optional(),
  OPENROUTER_API_URL: webAddress("https://host/v1").default("https://openrouter.ai/api/v1"),
  STUDY_MODELS: z
    .string()
    .transform((names) => names.split(/\s*,\s*/).filter(Boolean))
    .refine(
      (names) => names.length <= 8 && names.every((name) => /^[\w.-]+\/[\w.:-]+(@[a-z\d./-]+)?$/.test(name)),
      "must be up to 8 models such as openai/gpt-5.2 or maker/model@provider, separated by commas",
    )
    .default(["openai/gpt-5.2"]),
  OPENROUTER_CONCURRENCY: number(1, 256).default(4),
  OPENROUTER_TIMEOUT_SECONDS: number(1, 300).default(120),
  ROUBLES_PER_DOLLAR: number(1, 10_000, false).default(100),
  MODEL_TIMEOUT_SECONDS: number(1, 300).default(30),
  MODEL_WAIT_MINUTES: number(0, 1440, false).default(30),
  MONTHLY_BUDGET_ROUBLES: number(0, LARGEST_BUDGET_ROUBLES, false).default(DEFAULT_BUDGET_ROUBLES),

  WILDBERRIES_API_URL: webAddress("https://host").optional(),
  OZON_API_URL: webAddress("https://host").optional(),
  YANDEX_MARKET_API_URL: webAddress("https://host").optional(),
  POLL_INTERVAL_SECONDS: number(1, 86_400, false).default(120),
  CHATS_AND_CLAIMS: z.enum(["on", "off"], "must be on or off").default("on"),
  HISTORY_SYNC: z.enum(["on", "off"], "must be on or off").default("on"),
  SALES_SYNC: z.enum(["on", "off"], "must be on or off").default("on"),
  HTTP_PORT: number(0, 65_535).optional(),
  HTTP_HOST: z
    .union([z.ipv6(), z.string().regex(/^[\w.-]+$/)], "must be an address or a name, without a port")
    .default("127.0.0.1"),
  WEB_URL: z
    .url({ protocol: /^https?$/, error: "must be a URL such as https://otklik.example.com", abort: true })
    .refine((url) => new URL(url).href === `${new URL(url).origin}/`, "must have no path")
    .transform((url) => new URL(url).origin)
    .optional(),
  METRICS_TOKEN: secret.optional(),
  DASHBOARD_PASSWORD: z.string().min(12, "must be 12 characters or more").optional(),
  SHUTDOWN_SECONDS: number(1, 3600).default(DEFAULT_SHUTDOWN_SECONDS),
  LOG_LEVEL: z
    .enum(["debug", "info", "warn", "error", "silent"], "must be debug, info, warn, error or silent")
    .default("info"),
});
type Environment = z.infer<typeof environmentSchema>;

export const SETTING_NAMES = Object.keys(environmentSchema.shape);

/** Settings that mean nothing without each other. */
const PAIRS = [
  ["DATABASE_URL", "REDIS_URL"],
  ["YANDEX_API_KEY", "YANDEX_FOLDER_ID"],
  ["LLM_BASE_URL", "LLM_MODEL"],
  ["SMTP_URL", "SMTP_FROM"],
] as const;

function webhookProblems({ TELEGRAM_WEBHOOK_URL, TELEGRAM_WEBHOOK_SECRET, TELEGRAM_API_ROOT }: Environment): string[] {
  if (!TELEGRAM_WEBHOOK_URL) return [];
  if (!TELEGRAM_WEBHOOK_SECRET) return ["TELEGRAM_WEBHOOK_SECRET must be set together with TELEGRAM_WEBHOOK_URL"];
  const { protocol, port } = new URL(TELEGRAM_WEBHOOK_URL);
  // Another Bot API server has rules of its own.
  const fits = TELEGRAM_API_ROOT || (protocol === "https:" && ["", "80", "88", "8443"].includes(port));
  return fits ? [] : ["TELEGRAM_WEBHOOK_URL must be HTTPS on port 443, 80, 88 or 8443, as Telegram requires"];
}

function telegramOf(env: Environment) {
  const { TELEGRAM_BOT_TOKEN: token, TELEGRAM_WEBHOOK_URL: url, TELEGRAM_WEBHOOK_SECRET: secret } = env;
  const webhook = url && secret ? { url, secret } : undefined;
  return token ? { token, apiRoot: env.TELEGRAM_API_ROOT, proxyUrl: env.TELEGRAM_PROXY_URL, webhook } : undefined;
}

function providersOf(env: Environment) {
  const { YANDEX_API_KEY, YANDEX_FOLDER_ID, CLOUDRU_API_KEY, LLM_BASE_URL, LLM_MODEL } = env;
  // Whoever has put a relay in front of Yandex would not want native calls to go round it.
  const relay = env.YANDEX_API_URL.endsWith(".api.cloud.yandex.net/v1")
    ? undefined
    : env.YANDEX_API_URL.replace(/\/v1$/, "");
  return {
    yandex:
      YANDEX_API_KEY && YANDEX_FOLDER_ID
        ? {
            key: YANDEX_API_KEY,
            folder: YANDEX_FOLDER_ID,
            url: env.YANDEX_API_URL,
            nativeUrl: env.YANDEX_NATIVE_API_URL ?? relay,
            concurrency: env.YANDEX_CONCURRENCY,
          }
        : undefined,
    cloudru: CLOUDRU_API_KEY
      ? { key: CLOUDRU_API_KEY, url: env.CLOUDRU_API_URL, concurrency: env.CLOUDRU_CONCURRENCY }
      : undefined,
    openrouter: env.OPENROUTER_API_KEY
      ? {
          key: env.OPENROUTER_API_KEY,
          url: env.OPENROUTER_API_URL,
          concurrency: env.OPENROUTER_CONCURRENCY,
          timeoutSeconds: env.OPENROUTER_TIMEOUT_SECONDS,
          roublesPerDollar: env.ROUBLES_PER_DOLLAR,
        }
      : undefined,
    own:
      LLM_BASE_URL && LLM_MODEL
        ? {
            key: env.LLM_API_KEY,
            url: LLM_BASE_URL,
            model: LLM_MODEL,
            concurrency: env.LLM_CONCURRENCY,
            price: { input: env.LLM_INPUT_PRICE, output: env.LLM_OUTPUT_PRICE },
            options: {
              ...(env.LLM_REASONING === "off" && { reasoningOff: true }),
              ...(env.LLM_OUTPUT_CAP && { outputCap: env.LLM_OUTPUT_CAP }),
            },
          }
        : undefined,
  };
}

/** An empty value counts as unset. The error names each bad setting, and never repeats its value. */
export function parseSettings(source: Record<string, string | undefined>) {
  const given = Object.fromEntries(Object.entries(source).map(([name, value]) => [name, value?.trim() || undefined]));
  const parsed = environmentSchema.safeParse(given);
  const problems = parsed.error?.issues.map(({ path, message }) => `${path.join("")} ${message}`) ?? [];
  for (const [one, other] of PAIRS) {
    if (given[one] && !given[other]) problems.push(`${other} must be set together with ${one}`);
    if (given[other] && !given[one]) problems.push(`${one} must be set together with ${other}`);
  }
  if (parsed.success) problems.push(...webhookProblems(parsed.data));
  if (!parsed.success || problems.length > 0)
    throw new UserError(`Bad settings:\n  ${[...new Set(problems)].join("\n  ")}`);

  const env = parsed.data;
  return {
    dataDir: resolve(env.DATA_DIR),
    dailyBackups: { keep: env.DAILY_BACKUPS, folder: resolve(env.BACKUP_DIR ?? join(env.DATA_DIR, "backups")) },
    servers:
      env.DATABASE_URL && env.REDIS_URL
        ? { databaseUrl: env.DATABASE_URL, redisUrl: env.REDIS_URL, redisPrefix: env.REDIS_PREFIX }
        : undefined,
    encryptionKey: env.ENCRYPTION_KEY,
    previousEncryptionKey: env.PREVIOUS_ENCRYPTION_KEY,
    telegram: telegramOf(env),
    mail: env.SMTP_URL && env.SMTP_FROM ? { url: env.SMTP_URL, from: env.SMTP_FROM } : undefined,
    providers: providersOf(env),
    monthlyBudgetRoubles: env.MONTHLY_BUDGET_ROUBLES,
    modelTimeoutSeconds: env.MODEL_TIMEOUT_SECONDS,
    http:
      env.HTTP_PORT === undefined
        ? undefined
        : {
            port: env.HTTP_PORT,
            host: env.HTTP_HOST,
            metricsToken: env.METRICS_TOKEN,
            dashboardPassword: env.DASHBOARD_PASSWORD,
          },
    shutdownSeconds: env.SHUTDOWN_SECONDS,
    logLevel: env.LOG_LEVEL,
    options: {
      adminIds: env.TELEGRAM_ADMIN_IDS,
      hasBot: env.TELEGRAM_BOT_TOKEN !== undefined,
      pollIntervalSeconds: env.POLL_INTERVAL_SECONDS,
      modelWaitMinutes: env.MODEL_WAIT_MINUTES,
      keepTextsDays: env.KEEP_TEXTS_DAYS,
      studyModels: env.STUDY_MODELS,
      pollsCases: env.CHATS_AND_CLAIMS === "on",
      historySync: env.HISTORY_SYNC === "on",
      salesSync: env.SALES_SYNC === "on",
      webUrl: env.WEB_URL,
      undoSeconds: env.UNDO_SECONDS,
      origins: {
        wildberries: env.WILDBERRIES_API_URL,
        ozon: env.OZON_API_URL,
        yandex_market: env.YANDEX_MARKET_API_URL,
      },
    },
  };
}
export type Settings = ReturnType<typeof parseSettings>;

/** The environment, over `.env` in the working folder. */
export function environment(): Record<string, string | undefined> {
  if (existsSync(".env")) process.loadEnvFile(".env");
  return process.env;
}
