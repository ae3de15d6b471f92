import { existsSync, renameSync } from "node:fs";
import { mkdir, readdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { sql } from "drizzle-orm";
import { describe, expect, it, onTestFinished } from "vitest";
import { clock } from "../../src/db/schema/clock.ts";
import { feeds } from "../../src/db/schema/shops.ts";
import { HOUR, today } from "../../src/domain/time.ts";
import { examine } from "../../src/service/doctor/examine.ts";
import { keyFile } from "../../src/service/encryption-key.ts";
import { entriesOf } from "../support/backups.ts";
import { otklik } from "../support/command.ts";
import { useFreeSpace } from "../support/free-space.js";
import { useRig } from "../support/rig.ts";
import { onServers } from "../support/store.ts";

const rig = useRig({ env: { HTTP_PORT: "0" }, marketplaces: [] });

async function readiness() {
  const [, port] = [...rig.log.matchAll(/"port":(\d+)/g)].at(-1);
  return (await fetch(`http://127.0.0.1:${port}/readyz`)).json();
}

async function doctorOn(wanted) {
  for await (const finding of examine(rig.env)) if (finding.check === wanted) return finding;
}

it("goes on polling, drafting and sending when the clock is set back, and tells the admin", async () => {
  const shop = await rig.openShop("auto");
  await rig.reaches(shop.addReview({ rating: 5 }), "published");
  await expect.poll(() => rig.app.db.$count(clock)).toBe(1);

  await rig.pass(-3 * HOUR);
  // A poll that ended just now would have set its next time by the new clock.
  await rig.app.db.update(feeds).set({ dueAt: sql`now() + interval '3 hours 1 second'` });
  await rig.message("переведены назад на 180 мин");
  await rig.reaches(shop.addReview({ rating: 5 }), "published");
  expect(await doctorOn("clock")).toMatchObject({ status: "warning", detail: expect.stringContaining("by 180 min") });
});

it("tells the admin before the disk is full, and fails the probe and the doctor when it is", async () => {
  const setFree = useFreeSpace();
  setFree(500);
  await rig.message("осталось 500 МБ");
  expect(await doctorOn("disk")).toMatchObject({ status: "warning" });
  expect((await readiness()).checks.disk).toBe(true);

  setFree(1);
  await rig.message("Диск сервера Otklik заполнен");
  expect(await readiness()).toMatchObject({ ok: false, checks: { disk: false } });
  expect(await doctorOn("disk")).toMatchObject({ status: "broken", detail: expect.stringContaining("is full") });
  expect(rig.log).toContain("the disk is full");

  setFree(5000);
  await expect.poll(async () => (await readiness()).checks.disk).toBe(true);
});

it("is not ready while a shop's reviews can't be read", async () => {
  const shop = await rig.openShop("review", { stock: (shop) => shop.malformed.add(shop.addReview({ rating: 5 }).id) });
  await expect.poll(readiness).toMatchObject({ ok: false, checks: { items: false } });
  shop.malformed.clear();
  await rig.restart();
  await expect.poll(readiness).toMatchObject({ checks: { items: true } });
});

it("makes no new key while tokens need the missing one", async () => {
  const shop = await rig.openShop("auto");
  const path = keyFile(rig.env.DATA_DIR);
  renameSync(path, `${path}.lost`);
  expect((await readiness()).checks.key).toBe(false);
  expect(await otklik(["shop", "list"], { env: rig.env })).toMatchObject({ status: 0 });
  await expect(rig.restart().finally(() => delete rig.service)).rejects.toThrow(`${path} is missing`);
  expect(existsSync(path)).toBe(false);

  expect(await otklik(["key", "new"], { env: rig.env })).toMatchObject({ status: 0 });
  expect((await otklik(["key", "new"], { env: rig.env })).stderr).toContain("There is a key already");
  await rig.restart();
  await rig.renewToken(shop);
  await rig.reaches(shop.addReview({ rating: 5 }), "published");
});

describe.skipIf(onServers)("on the embedded store", () => {
  const dailyBackups = async (BACKUP_DIR) => {
    await rig.restart({ DAILY_BACKUPS: "3", BACKUP_DIR });
    onTestFinished(() => rig.restart({ DAILY_BACKUPS: "0", BACKUP_DIR: undefined }));
  };

  it("keeps the newest daily backups, and leaves other files alone", async () => {
    const shop = await rig.openShop("auto");
    const folder = join(rig.env.DATA_DIR, "backups");
    await mkdir(folder);
    const [oldest, ...older] = ["01", "02", "03"].map((day) => `daily-2020-01-${day}.jsonl.gz`);
    for (const name of [oldest, ...older, `${oldest}.0a.partial`, "mine.jsonl.gz"])
      await writeFile(join(folder, name), "");
    await dailyBackups();

    const made = `daily-${today()}.jsonl.gz`;
    await expect.poll(() => readdir(folder), { timeout: 100_000 }).toEqual([...older, made, "mine.jsonl.gz"]);
    expect(JSON.stringify(entriesOf(join(folder, made)))).toContain(shop.name);
    expect(await doctorOn("backups")).toMatchObject({ status: "ok", detail: expect.stringContaining(today()) });
    expect(existsSync(join(rig.env.DATA_DIR, "backup-copy"))).toBe(false);
  });

  it("tells the admin when the daily backup fails", async () => {
    await rig.openShop("auto");
    await dailyBackups(join(keyFile(rig.env.DATA_DIR), "not-a-folder"));
    await rig.message("Не удалось сделать ежедневную резервную копию", "ENOTDIR");
  });

  it("refuses a second start without waiting", async () => {
    const { status, stderr } = await otklik(["start"], { env: rig.env });
    // After a wait, the words would be "Another Otklik process is already running".
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^Otklik is already running/)]);
  });
});
