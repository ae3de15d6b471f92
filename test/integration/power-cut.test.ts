import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { eq, sql } from "drizzle-orm";
import { uniq } from "es-toolkit";
import { describe, expect, inject, it, onTestFinished } from "vitest";
import { passOn, startProxy } from "../../bench/support/proxy.ts";
import { seeded } from "../../bench/support/random.ts";
import { syncAdmins } from "../../src/app/access/admins.ts";
import { identify } from "../../src/app/access/sign-in.ts";
import { approve } from "../../src/app/replies/decisions.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { startWildberries } from "../../src/sandbox/marketplaces/wildberries/server.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { BIN, otklik, spawnOtklik } from "../support/command.ts";
import { dropUnflushed, recordAllFlushed } from "../support/simulated-disk.js";

const POINTS = ["an approval", "a send on its way", "a send that landed", "a flush", "a checkpoint", "recovery"];
const CUTS = Number(process.env.POWER_CUTS ?? POINTS.length);
const SEED = Number(process.env.POWER_CUTS_SEED ?? 1);
const REVIEWS_A_CUT = 4;
const OWNER = { telegramId: 501 };

const recorder = new URL("../support/record-flushes.js", import.meta.url).href;
const command = [process.execPath, "--import", recorder, BIN];

/** A Wildberries shop in `review` mode, added by the very first command, after which the power is cut. */
async function shopOnSimulatedDisk(onSend) {
  const dataDir = await mkdtemp(join(inject("scratch"), "power-cut-"));
  const wildberries = await startWildberries();
  onTestFinished(() => wildberries.close());
  const shop = wildberries.openShop({ callsPerSecond: 1000 });
  const proxy = await startProxy(wildberries.url, (call) =>
    call.url.pathname.endsWith("/answer") ? onSend(call) : passOn(call),
  );
  onTestFinished(() => proxy.close());
  const disk = `${dataDir}.disk`;
  const env = {
    DATA_DIR: dataDir,
    SIMULATED_DISK: disk,
    WILDBERRIES_API_URL: proxy.url,
    TELEGRAM_ADMIN_IDS: `${OWNER.telegramId}`,
    POLL_INTERVAL_SECONDS: "1",
    UNDO_SECONDS: "0",
    SALES_SYNC: "off",
    HISTORY_SYNC: "off",
    CHATS_AND_CLAIMS: "off",
    DAILY_BACKUPS: "0",
  };
  recordAllFlushed(disk, dataDir);
  const flags = ["--name", "Дом", "--marketplace", "wildberries", "--backlog", "all"];
  expect(await otklik(["shop", "add", ...flags], { env, command, input: shop.token })).toMatchObject({ status: 0 });
  dropUnflushed(disk, dataDir, { keepNames: false });
  return { shop, env, disk };
}

// The recorder names files through /proc.
describe.runIf(process.platform === "linux")("a power cut on the embedded store", () => {
  it("at seeded points of publishing doubles no reply and loses no approval", { timeout: CUTS * 60_000 }, async () => {
    const random = seeded(SEED);
    const upTo = (most) => 1 + Math.floor(random.next() * most);
    let onSend = passOn;
    const { shop, env, disk } = await shopOnSimulatedDisk((call) => onSend(call));
    // Reads will show no reply, so only the stored attempt can prevent a second send.
    shop.readLagMs = Number.POSITIVE_INFINITY;
    const approved = new Set();

    function start(cut = {}) {
      recordAllFlushed(disk, env.DATA_DIR);
      const service = spawnOtklik(["start"], { env: { ...env, ...cut }, command });
      onTestFinished(async () => void (service.child.kill("SIGKILL") && (await service.ended)));
      return service;
    }

    async function enter(service) {
      await expect.poll(() => service.stderr).toContain('"started"');
      const guest = await openRuntime(parseSettings(env), createLogger("silent"));
      onTestFinished(() => guest.close());
      await syncAdmins(guest.app);
      const rows = () => guest.app.db.select().from(replies);
      const stillApproved = (await rows()).filter(({ approvedAt }) => approvedAt).map(({ externalId }) => externalId);
      expect(stillApproved).toEqual(expect.arrayContaining([...approved]));
      return { ...guest, rows };
    }

    async function publishUntilCut(service, point) {
      const guest = await enter(service);
      const { db } = guest.app;
      const items = Array.from({ length: REVIEWS_A_CUT }, () => shop.addReview({ rating: 5 }).id);
      const waiting = async () =>
        (await guest.rows()).filter(
          ({ externalId, state }) => items.includes(externalId) && state === "awaiting_approval",
        );
      await expect.poll(waiting).toHaveLength(REVIEWS_A_CUT);

      let countdown = upTo(REVIEWS_A_CUT);
      const cutIfDue = (at) => point === at && --countdown === 0 && service.child.kill("SIGKILL");
      onSend = async (call) => {
        if (cutIfDue("a send on its way")) return call.drop();
        const answer = await call.forward();
        return cutIfDue("a send that landed") ? call.drop() : call.respond(answer);
      };
      const by = { personId: (await identify(guest.app, OWNER)).id };
      const toApprove = await waiting();
      if (point === "a flush") service.child.kill("SIGUSR2");
      try {
        for (const { id, revision, externalId } of toApprove) {
          const { refused } = await approve(guest.app, by, { replyId: id, revision });
          if (!refused) approved.add(externalId);
          if (cutIfDue("an approval")) break;
        }
        if (point === "a checkpoint") service.child.kill("SIGUSR2");
        if (point === "a checkpoint") await db.execute(sql`checkpoint`);
      } catch {
        // The cut came in the middle of a call, which was therefore never acknowledged.
      }
      await service.ended;
      onSend = passOn;
      await guest.close();
    }

    const points = Array.from({ length: CUTS }, () => random.shuffled(POINTS)).flat();
    for (const point of points.slice(0, CUTS)) {
      const service = start(
        point === "recovery" ? { CUT_FROM_START: "1", CUT_AT_FLUSH: `${upTo(12)}` } : { CUT_AT_FLUSH: `${upTo(12)}` },
      );
      await (point === "recovery" ? service.ended : publishUntilCut(service, point));
      expect(service.child.signalCode, service.stderr).toBe("SIGKILL");
      dropUnflushed(disk, env.DATA_DIR, { keepNames: random.next() < 0.5 });
    }

    const { app, rows } = await enter(start());
    const under = async (...states) => (await rows()).filter(({ state }) => states.includes(state));
    await expect.poll(() => under("approved", "sending")).toEqual([]);
    shop.readLagMs = 0;
    for (const { id } of await under("submitted", "unknown")) {
      await app.db.update(replies).set({ dueAt: sql`now()` }).where(eq(replies.id, id));
    }
    const sent = shop.writes.map(({ itemId }) => itemId);
    expect(sent).toEqual(uniq(sent));
    expect(sent.length).toBeGreaterThan(CUTS);
    const idsIn = async (state) => (await under(state)).map(({ externalId }) => externalId).sort();
    await expect.poll(() => idsIn("published")).toEqual(sent.toSorted());
    // An attempt that was committed and never left looks the same as one that is hidden, and goes to a person.
    const unconfirmed = await idsIn("unknown");
    expect([...sent, ...unconfirmed]).toEqual(expect.arrayContaining([...approved]));
    expect(unconfirmed.length).toBeLessThanOrEqual(CUTS);
    console.info(`${CUTS} cuts, ${approved.size} approvals, ${sent.length} sent, ${unconfirmed.length} unconfirmed`);
  });
});
