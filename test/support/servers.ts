import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";

export async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** Debian keeps Postgres's server programs off the PATH. */
function postgresProgram(name) {
  const root = "/usr/lib/postgresql";
  const newest = existsSync(root) && readdirSync(root).sort((a, b) => b - a)[0];
  return newest ? join(root, newest, "bin", name) : name;
}

/** A server process of our own that can be stopped and started again on the same port and data. */
async function supervised(program, args, options, readyLine, stopSignal) {
  let child;
  const server = {
    async start() {
      child = spawn(program, args, { ...options, env: { ...process.env, LC_ALL: "C" } });
      let output = "";
      await new Promise((resolve, reject) => {
        const read = (chunk) => {
          output = (output + chunk).slice(-4000);
          if (output.includes(readyLine)) resolve();
        };
        child.stdout.on("data", read);
        child.stderr.on("data", read);
        child.once("error", reject).once("exit", () => reject(new Error(`${program} stopped:\n${output}`)));
      });
    },
    async stop(signal = stopSignal) {
      if (child.exitCode === null && child.signalCode === null && child.kill(signal)) await once(child, "exit");
    },
    async close() {
      await server.stop();
      rmSync(options.cwd, { recursive: true, force: true });
    },
  };
  await server.start();
  return server;
}

export async function startPostgres() {
  const cwd = mkdtempSync(join(tmpdir(), "otklik-postgres-"));
  const options = { cwd };
  if (process.getuid?.() === 0) {
    // Postgres refuses to run as root.
    [options.uid, options.gid] = ["-u", "-g"].map((flag) => Number(execFileSync("id", [flag, "nobody"])));
    chownSync(cwd, options.uid, options.gid);
  }
  const initArgs = ["-D", "data", "-U", "postgres", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"];
  execFileSync(postgresProgram("initdb"), initArgs, options);
  const port = await freePort();
  const args = ["-D", "data", "-h", "127.0.0.1", "-p", `${port}`, "-k", cwd];
  const server = await supervised(postgresProgram("postgres"), args, options, "ready to accept connections", "SIGINT");
  return { ...server, url: `postgres://postgres@127.0.0.1:${port}/postgres` };
}

/** Keeps nothing on disk, so a restart also empties it. */
export async function startRedis() {
  const cwd = mkdtempSync(join(tmpdir(), "otklik-redis-"));
  const port = await freePort();
  const args = ["--bind", "127.0.0.1", "--port", `${port}`, "--save", "", "--maxmemory-policy", "noeviction"];
  const server = await supervised("redis-server", args, { cwd }, "Ready to accept connections", "SIGTERM");
  return { ...server, url: `redis://127.0.0.1:${port}` };
}
