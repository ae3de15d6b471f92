import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { cp, mkdir, mkdtemp, rm, stat, utimes, writeFile } from "node:fs/promises";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createPostgresBackend, withBackend } from "bullmq";
import { sql as raw } from "drizzle-orm";
import { drizzle } from "drizzle-orm/postgres-js";
import pg from "pg";
import postgres from "postgres";
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from "vitest";
import { STALLED_TRANSACTION_MS } from "../../src/db/embedded/bridge.ts";
import { withCopy } from "../../src/db/embedded/copy.ts";
import { openEmbeddedStore, whileStoreLasts } from "../../src/db/embedded/store.ts";
import { runUpkeep } from "../../src/db/embedded/upkeep.ts";
import { FrameReader, message, startupPacket, typeOf } from "../../src/db/embedded/wire.ts";
import { UserError } from "../../src/domain/user-error.ts";

let root;
let template;

const address = ({ socketDir }) => ({ host: socketDir, port: 5432, user: "postgres", database: "postgres" });

function pool(store, options = {}) {
  const sql = postgres({ ...address(store), max: 4, onnotice: () => {}, ...options });
  onTestFinished(() => sql.end({ timeout: 0 }));
  return sql;
}

async function client(store, options = {}) {
  const connection = new pg.Client({ ...address(store), ...options });
  connection.on("error", () => {});
  await connection.connect();
  onTestFinished(() => connection.end());
  return connection;
}

/** A connection that sends protocol messages as given, and returns the replies up to one of the awaited type. */
async function rawClient(store) {
  const socket = connect(join(store.socketDir, ".s.PGSQL.5432"));
  onTestFinished(() => void socket.destroy());
  const reader = new FrameReader();
  socket.on("data", (chunk) => reader.push(chunk));
  async function exchange(requests, until = "Z") {
    socket.write(Buffer.concat(requests));
    const replies = [];
    while (replies.length === 0 || typeOf(replies.at(-1)) !== until) {
      const reply = reader.next();
      if (reply) replies.push(reply);
      else await once(socket, "data");
    }
    return replies;
  }
  await exchange([startupPacket("postgres")]);
  return { socket, exchange };
}

const parse = (sql) => message("P", `\0${sql}\0\0\0`);
const BIND = message("B", Buffer.alloc(8));
const EXECUTE = message("E", Buffer.alloc(5));
const SYNC = message("S");

function ownerProcess(dataDir) {
  const script = `
    const { openEmbeddedStore } = await import(process.argv[1]);
    await openEmbeddedStore(process.argv[2], { own: true });
    console.log("ready");`;
  const module = new URL("../../src/db/embedded/store.ts", import.meta.url).href;
  const child = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script, module, dataDir], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  return child;
}

async function copyOfTemplate(name) {
  const dataDir = join(root, name);
  await cp(template, dataDir, { recursive: true });
  return dataDir;
}

beforeAll(async () => {
  root = await mkdtemp(join(tmpdir(), "embedded-"));
  template = join(root, "template");
  // What a first start leaves when it is killed halfway.
  await mkdir(join(template, "store.new"), { recursive: true });
  await writeFile(join(template, "store.new", "PG_VERSION"), "18\n");
  await (await openEmbeddedStore(template)).close();
});

afterAll(() => rm(root, { recursive: true, force: true }));

describe("connections", () => {
  let store;
  beforeAll(async () => {
    store = await openEmbeddedStore(await copyOfTemplate("мои данные"));
  });
  afterAll(() => store.close());

  it("serves Drizzle transactions and BullMQ jobs at once", async () => {
    const db = drizzle(pool(store));
    await db.execute(raw`create table done (n int primary key)`);
    const { Queue, Worker } = withBackend(createPostgresBackend);
    const connection = { ...address(store), migrate: true };
    const queue = new Queue("work", { connection });
    const record = (job) => db.transaction((tx) => tx.execute(raw`insert into done values (${job.data.n})`));
    const worker = new Worker("work", async (job) => void (await record(job)), { connection, concurrency: 4 });
    onTestFinished(async () => {
      await worker.close();
      await queue.close();
    });
    await Promise.all(
      Array.from({ length: 40 }, (_, n) =>
        queue.add("job", { n }, { deduplication: { id: `job-${n}`, keepLastIfActive: true } }),
      ),
    );
    await expect.poll(() => queue.getCompletedCount()).toBe(40);
    expect(await db.execute(raw`select n from done`)).toHaveLength(40);
  });

  it.each([true, false])("gives pipelined queries their own answers and errors (prepare: %s)", async (prepare) => {
    const sql = pool(store, { prepare });
    const other = new pg.Pool({ ...address(store), max: 3 });
    onTestFinished(() => other.end());
    const numbers = Array.from({ length: 200 }, (_, n) => n);
    const ask = (n) =>
      n % 3 === 0
        ? other.query("select $1::int + 0 / $2::int as n", [n, n % 7]).then(({ rows }) => rows)
        : sql`select ${n}::int + 0 / ${n % 7}::int as n`;
    const answers = await Promise.all(
      numbers.map((n) =>
        ask(n).then(
          ([row]) => row.n,
          (error) => error.code,
        ),
      ),
    );
    expect(answers).toEqual(numbers.map((n) => (n % 7 === 0 ? "22012" : n)));
  });

  it("keeps concurrent transactions apart", async () => {
    const sql = pool(store);
    await sql`create table counter as select 0 as n`;
    await Promise.allSettled(
      Array.from({ length: 20 }, (_, turn) =>
        sql.begin(async (tx) => {
          const [{ n }] = await tx`select n from counter`;
          await tx`update counter set n = ${n + 1}`;
          if (turn % 2) await tx`select nonsense`;
        }),
      ),
    );
    expect(await sql`select n from counter`).toEqual([{ n: 10 }]);
  });

  it("answers a failed batch with one error and one ReadyForQuery", async () => {
    const { exchange } = await rawClient(store);
    const failed = await exchange([parse("select nonsense"), BIND, EXECUTE, parse("select 1"), BIND, EXECUTE, SYNC]);
    expect(failed.map(typeOf)).toEqual(["E", "Z"]);
    expect((await exchange([parse("select 1"), BIND, EXECUTE, SYNC])).map(typeOf)).toEqual(["1", "2", "D", "C", "Z"]);
  });

  it("keeps a client's unnamed statement while others have their turns", async () => {
    const { exchange } = await rawClient(store);
    await exchange([parse("select 'mine'"), SYNC]);
    await (await client(store)).query("select $1::text", ["theirs"]);
    expect(Buffer.concat(await exchange([BIND, EXECUTE, SYNC])).toString()).toContain("mine");
  });

  it("keeps each client's settings to itself", async () => {
    const [first, second, plain] = [
      await client(store, { options: "-c search_path=one" }),
      await client(store),
      await client(store),
    ];
    await second.query("set search_path = two; set timezone = 'Asia/Omsk'");
    const show = async (connection) =>
      (await connection.query("select current_setting('search_path') as path, current_setting('timezone') as zone"))
        .rows[0];
    expect(await show(first)).toMatchObject({ path: "one" });
    expect(await show(second)).toEqual({ path: "two", zone: "Asia/Omsk" });
    expect(await show(plain)).toEqual({ path: "public", zone: expect.not.stringContaining("Omsk") });
  });

  it("notifies listeners at commit, even after another has stopped listening", async () => {
    const [stays, goes, sender] = [await client(store), await client(store), await client(store)];
    await stays.query("listen news");
    await goes.query("listen news");
    await goes.query("unlisten *");
    const heard = once(stays, "notification");
    await sender.query("begin; notify news, 'undone'; rollback");
    await sender.query("select pg_notify('news', $1)", ["sent"]);
    expect((await heard)[0]).toMatchObject({ channel: "news", payload: "sent" });
  });

  it.each([
    ["an open transaction", [message("Q", "begin; insert into abandoned values (1)\0")], "Z"],
    ["a batch with no Sync", [parse("insert into abandoned values (1)"), BIND, EXECUTE, message("H")], "C"],
    ["a failed batch", [message("Q", "begin; insert into abandoned values (1)\0"), parse("nonsense")], "E"],
  ])("rolls back %s and drops its statements when the client leaves", async (_, requests, until) => {
    const other = await client(store);
    await other.query("create table if not exists abandoned (n int)");
    const { socket, exchange } = await rawClient(store);
    await exchange([message("P", "named\0select 'left behind'\0\0\0"), SYNC]);
    await exchange(requests, until);
    socket.destroy();
    expect((await other.query("select * from abandoned")).rows).toEqual([]);
    const { rows } = await other.query("select statement from pg_prepared_statements");
    expect(JSON.stringify(rows)).not.toContain("left behind");
  });

  it("ends a transaction that keeps everyone waiting", async () => {
    const [holder, waiter] = [await client(store), await client(store)];
    await holder.query("begin");
    const ended = once(holder, "error");
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    onTestFinished(() => void vi.useRealTimers());
    const answer = waiter.query("select 1 as n");
    while (vi.getTimerCount() === 0) await new Promise(setImmediate);
    vi.advanceTimersByTime(STALLED_TRANSACTION_MS);
    expect((await ended)[0].code).toBe("25P03");
    expect((await answer).rows).toEqual([{ n: 1 }]);
  });

  it("refuses COPY FROM STDIN, unknown messages and bad settings without harm to others", async () => {
    const other = await client(store);
    await other.query("create table copied (n int)");
    const { socket, exchange } = await rawClient(store);
    expect((await exchange([message("Q", "copy copied from stdin\0")])).map(typeOf)).toEqual(["G", "E", "Z"]);
    socket.write(message("?"));
    await once(socket, "close");
    const misconfigured = await client(store, { options: "-c no_such_setting=1" });
    await expect(misconfigured.query("select 1")).rejects.toThrow("no_such_setting");
    expect((await other.query("select 1 as n")).rows).toEqual([{ n: 1 }]);
  });

  it("carries values of several megabytes", async () => {
    const text = "отзыв".repeat(500_000);
    const [row] = await pool(store)`select ${text}::text as text`;
    expect(row.text === text).toBe(true);
  });

  it("lets timers run during a long pipeline", async () => {
    const { exchange } = await rawClient(store);
    const slow = message("Q", "select count(*) from generate_series(1, 50000)\0");
    let ticks = 0;
    const timer = setInterval(() => ticks++, 1);
    await exchange([...Array(40).fill(slow), message("Q", "nonsense\0")], "E");
    clearInterval(timer);
    expect(ticks).toBeGreaterThan(5);
  });

  it("vacuums tables with many dead rows", async () => {
    const sql = pool(store);
    await sql`create table churn as select generate_series(1, 5000) as n`;
    await sql`delete from churn`;
    await runUpkeep(dirname(store.socketDir), store.socketDir);
    expect(await sql`select pg_relation_size('churn')::int as size`).toEqual([{ size: 0 }]);
  });
});

describe("ownership", () => {
  it("keeps a suspended owner's lock, and recovers committed rows after kill -9", async () => {
    const dataDir = await copyOfTemplate("crash");
    const child = ownerProcess(dataDir);
    await once(child.stdout, "data");
    const guest = await openEmbeddedStore(dataDir);
    expect(guest.owner).toBe(false);
    const connection = await client(guest);
    await connection.query("create table kept as select 1 as n");
    await connection.query("begin; insert into kept values (2)");

    child.kill("SIGSTOP");
    await utimes(join(dataDir, "store.lock"), 0, 0);
    await expect(openEmbeddedStore(dataDir, { own: true, waitMs: 500 })).rejects.toThrow("already running");
    await expect(openEmbeddedStore(dataDir, { waitMs: 500 })).rejects.toThrow("does not answer");

    await utimes(join(dataDir, "store.lock"), new Date(), new Date());
    child.kill("SIGKILL");
    await once(child, "exit");
    const rivals = await Promise.all([1, 2, 3].map(() => openEmbeddedStore(dataDir)));
    onTestFinished(async () => void (await Promise.all(rivals.map((store) => store.close()))));
    expect(rivals.filter((store) => store.owner)).toHaveLength(1);
    expect(await pool(rivals[0])`select n from kept`).toEqual([{ n: 1 }]);
  });

  it("lets a guest finish, then hands a deeply nested store to the process that waits to own it", async () => {
    const dataDir = await copyOfTemplate("long-name-".repeat(12));
    const first = await openEmbeddedStore(dataDir);
    onTestFinished(() => rm(first.socketDir, { recursive: true }));
    expect((await stat(first.socketDir)).mode & 0o777).toBe(0o700);
    const guest = await openEmbeddedStore(dataDir);
    const next = openEmbeddedStore(dataDir, { own: true });

    const closed = first.close();
    await pool(guest)`create table late as select 1 as n`;
    await guest.close();
    await closed;

    const second = await next;
    onTestFinished(() => second.close());
    expect(second).toMatchObject({ owner: true, socketDir: first.socketDir });
    expect(await pool(second)`select n from late`).toEqual([{ n: 1 }]);
  });

  it("opens after a crash although the clock has been set back since", async () => {
    const dataDir = await copyOfTemplate("set-back");
    const later = new Date(Date.now() + 3 * 3600_000);
    await mkdir(join(dataDir, "store.lock"));
    await utimes(join(dataDir, "store.lock"), later, later);
    const store = await openEmbeddedStore(dataDir, { own: true });
    onTestFinished(() => store.close());
    expect(store.owner).toBe(true);
  });

  it("lets the next service wait for one that is stopping, and tells a command that its store is gone", async () => {
    const dataDir = await copyOfTemplate("restart");
    const first = await openEmbeddedStore(dataDir, { service: true });
    await expect(openEmbeddedStore(dataDir, { service: true })).rejects.toThrow(/^Otklik is already running/);
    const guest = await openEmbeddedStore(dataDir);
    const command = expect(whileStoreLasts(guest, new Promise(() => {}))).rejects.toThrow("The store went away");

    first.announceLeaving();
    const next = openEmbeddedStore(dataDir, { service: true });
    await first.close();
    await command;
    onTestFinished(async () => (await next).close());
    expect((await next).owner).toBe(true);
  });

  it("copies one moment of a store that is being written to, without taking its session", async () => {
    const dataDir = await copyOfTemplate("copied");
    const store = await openEmbeddedStore(dataDir);
    onTestFinished(() => store.close());
    const sql = pool(store);
    await sql`create table accounts as select id, 100 as balance, repeat('x', 500) from generate_series(1, 20000) id`;
    await sql`create unique index on accounts (id)`;
    let copying = true;
    let transfers = 0;
    const writing = (async () => {
      for (; copying; transfers++) {
        await sql.begin(async (tx) => {
          await tx`update accounts set balance = balance - 1 where id = ${1 + ((transfers * 37) % 10000)}`;
          await tx`update accounts set balance = balance + 1 where id = ${10001 + ((transfers * 91) % 10000)}`;
        });
        // One checkpoint that comes by itself, and others that the upkeep must put off.
        if (transfers === 5) await sql`checkpoint`;
        if (transfers % 10 === 0) await runUpkeep(dataDir, store.socketDir);
      }
    })();
    await expect.poll(() => transfers, { interval: 1 }).toBeGreaterThan(0);

    const before = transfers;
    const [copied] = await withCopy(dataDir, async (copyDir) => {
      copying = false;
      await writing;
      const copy = await openEmbeddedStore(copyDir, { temporary: true });
      const moved = "sum(balance - 100) filter (where id > 10000)::int as moved";
      const { rows } = await (await client(copy)).query(`select sum(balance)::int as total, ${moved} from accounts`);
      await copy.close();
      return rows;
    });
    expect(copied.total).toBe(2_000_000);
    expect(copied.moved).toBeGreaterThan(before);
  });

  it("says what is wrong with an unusable DATA_DIR, and leaves no lock", async () => {
    const dataDir = join(root, "foreign");
    await mkdir(join(dataDir, "store"), { recursive: true });
    await writeFile(join(dataDir, "store", "notes.txt"), "");
    await expect(openEmbeddedStore(dataDir)).rejects.toThrow("not a database");
    expect(existsSync(join(dataDir, "store.lock"))).toBe(false);
    await expect(openEmbeddedStore(join(dataDir, "store", "notes.txt"))).rejects.toThrow(UserError);
  });
});
