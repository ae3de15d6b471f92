// Runs a command with a private Postgres and Redis, which TEST_DATABASE_URL and TEST_REDIS_URL name.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { startPostgres, startRedis } from "./servers.ts";

const [command, ...args] = process.argv.slice(2);
const [postgres, redis] = await Promise.all([startPostgres(), startRedis()]);
try {
  const env = { ...process.env, TEST_DATABASE_URL: postgres.url, TEST_REDIS_URL: redis.url };
  const [status] = await once(spawn(command, args, { env, stdio: "inherit" }), "exit");
  process.exitCode = status ?? 1;
} finally {
  await Promise.all([postgres.close(), redis.close()]);
}
