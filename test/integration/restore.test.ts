import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, inject, it, vi } from "vitest";
import { Forbidden } from "../../src/app/access/actor.ts";
import { invite } from "../../src/app/access/invitations.ts";
import { removeMember, seenMembership } from "../../src/app/access/memberships.ts";
import { acceptInvitation } from "../../src/app/access/sign-in.ts";
import { changeMode } from "../../src/app/knowledge/voice/settings.ts";
import { approve, edit } from "../../src/app/replies/decisions.ts";
import { noteRestore } from "../../src/app/replies/publishing/after-restore.ts";
import { pause as pauseAs, pauseView, resume } from "../../src/app/replies/publishing/pause.ts";
import { backup, restore } from "../../src/cli/commands/backups.ts";
import { checkBackup } from "../../src/db/backup/load.ts";
import { closingForGood, finishingMove } from "../../src/db/embedded/moved.ts";
import { openEmbeddedStore } from "../../src/db/embedded/store.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { DAY } from "../../src/domain/time.ts";
import { UserError } from "../../src/domain/user-error.ts";
import { restoreBackup } from "../../src/service/backups.ts";
import { withBareStore } from "../../src/service/bare-store.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { FIXTURE_KEY } from "../fixtures/stores/key.ts";
import { contentsOf, FIXTURES, fileOf, newPath, saidBy } from "../support/backups.ts";
import { otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { freshStore, onServers } from "../support/store.ts";

const rig = useRig({ env: { ENCRYPTION_KEY: FIXTURE_KEY } });

async function stopService() {
  await rig.service.stop();
  rig.service = undefined;
}

async function backUp() {
  const path = newPath();
  await saidBy(() => backup(path, {}, parseSettings(rig.env)));
  return path;
}

async function goBackTo(path, options = {}) {
  await stopService();
  const store = await freshStore();
  const said = await saidBy(() => restore(path, options, parseSettings({ ...rig.env, ...store })));
  await rig.restart(store);
  return said;
}

const approveAgain = ({ id, revision }) => approve(rig.app, rig.admin, { replyId: id, revision });

const pause = (pausedBy) => rig.app.db.update(shops).set({ pausedBy });

it("a stale backup sends no reply twice, even one that the marketplace hides", async () => {
  const [open, hiding] = [await rig.openShop("auto"), await rig.openShop("auto")];
  hiding.readLagMs = Number.POSITIVE_INFINITY;
  await pause(rig.admin.personId);
  const [shown, hidden] = [open, hiding].map((shop) => shop.addReview({ rating: 5 }));
  for (const item of [shown, hidden]) await rig.reaches(item, "approved");
  const path = await backUp();

  await pause(null);
  const unknown = hiding.addReview({ rating: 4 });
  await rig.reaches(shown, "published");
  const [, forgotten] = [await rig.reaches(hidden, "submitted"), await rig.reaches(unknown, "submitted")];

  expect(await goBackTo(path)).not.toContain("does not open");
  await pause(null);
  await rig.message("восстановлены из резервной копии");
  await rig.reaches(shown, "answered_elsewhere");
  for (const item of [hidden, unknown]) {
    expect((await rig.reaches(item, "needs_attention")).reasons).toEqual(["restored"]);
  }
  expect([open.writes.length, hiding.writes.length]).toEqual([1, 2]);
  // A card from after the backup names no reply of this store.
  await expect(approveAgain(forgotten)).rejects.toThrow(Forbidden);

  const fresh = open.addReview({ rating: 5, createdAt: new Date(Date.now() + 1000) });
  await rig.reaches(fresh, "published");
  hiding.readLagMs = 0;
  for (const item of [hidden, unknown]) await rig.reaches(item, "answered_elsewhere");
  expect(hiding.writes).toHaveLength(2);
});

it("a held reply goes out on an approval given since the last restore, or by itself after two weeks", async () => {
  const shop = await rig.openShop("auto");
  const old = () => shop.addReview({ rating: 5, createdAt: new Date(Date.now() - 20 * DAY * 1000) });
  const restored = () => rig.app.db.transaction((tx) => noteRestore(tx, new Date()));
  await restored();
  await rig.pass(60);
  const item = old();
  const held = await rig.reaches(item, "needs_attention");
  await pause(rig.admin.personId);
  await approveAgain(held);
  await restored();
  await pause(null);
  await approveAgain(await rig.reaches(item, "needs_attention"));
  await rig.reaches(item, "published");

  await rig.pass(14 * DAY + 60);
  await rig.reaches(old(), "published");
  await rig.message("прошло две недели");
  expect(shop.writes).toHaveLength(2);
});

it("a card sent after the backup does not publish the other text that was written since", async () => {
  const shop = await rig.openShop("review");
  const item = shop.addReview({ rating: 5, text: "Хороший чайник" });
  const held = await rig.reaches(item, "awaiting_approval");
  const act = { replyId: held.id, revision: 1 };
  const path = await backUp();
  await edit(rig.app, rig.admin, act, "Спасибо, рады стараться!");
  const lost = await rig.message("рады стараться");

  await goBackTo(path);
  await pause(null);
  await edit(rig.app, rig.admin, act, "Благодарим, заходите ещё!");
  await rig.message("заходите ещё");
  expect((await rig.admin.tap(lost, "Опубликовать")).text).toContain("Ничего не отправлено");
  expect(await rig.replyTo(item)).toMatchObject({ state: "awaiting_approval" });
  // It holds for a front end that names nothing but the revision.
  expect(await approve(rig.app, rig.admin, { ...act, revision: 2 })).toEqual({ refused: "redrawn" });

  const redrawn = await rig.shows(lost, "заходите ещё");
  await rig.delivered();
  await rig.admin.tap(redrawn, "Опубликовать");
  await approveAgain(await rig.reaches(item, "needs_attention"));
  await rig.reaches(item, "published");
  expect(shop.writes).toMatchObject([{ text: "Благодарим, заходите ещё!" }]);
});

it("a restore names who is back, voids invitations, and publishes nothing until an owner resumes", async () => {
  const shop = await rig.openShop("auto");
  const manager = await rig.hire("manager", { name: "Глеб" });
  const { code } = await invite(rig.app, rig.admin, "owner");
  await pauseAs(rig.app, manager);
  const path = await backUp();
  const seen = seenMembership({ role: "manager", shopIds: null });
  expect(await removeMember(rig.app, rig.admin, { personId: manager.personId, seen })).toBe("done");
  await changeMode(rig.app, rig.admin, shop.id, "review");

  const said = await goBackTo(path);
  for (const part of ["Глеб (manager)", `${shop.name} (auto mode)`, "facts", "/people"]) expect(said).toContain(part);
  await rig.message("Глеб (Менеджер)", `${shop.name} (Все чистые сами)`, "факты", "/people");
  expect(await acceptInvitation(rig.app, { telegramId: 999 }, "Гость", code)).toBe(false);

  const resumeAs = async (person) => resume(rig.app, person, false, (await pauseView(rig.app, person)).seen);
  await pauseAs(rig.app, manager);
  expect(await resumeAs(manager)).toBe("nothing_theirs");
  const later = await rig.openShop("auto");
  expect((await pauseView(rig.app, rig.admin)).shops).toContain(later.name);
  const fresh = shop.addReview({ rating: 5, createdAt: new Date(Date.now() + 1000) });
  await rig.reaches(fresh, "approved");
  expect(shop.writes).toEqual([]);
  expect(await resumeAs(rig.admin)).toBe("resumed");
  await rig.reaches(fresh, "published");
});

it("with no bot, the pause after a restore is shown and ended on the command line", async () => {
  const shop = await rig.openShop("auto");
  const env = { ...(await freshStore()), ENCRYPTION_KEY: FIXTURE_KEY };
  const path = await backUp();
  expect(await saidBy(() => restore(path, {}, parseSettings(env)))).toContain("otklik resume");
  const listed = async () => JSON.parse((await otklik(["shop", "list", "--json"], { env })).stdout);
  expect(await listed()).toMatchObject({ paused: true });
  expect(await otklik(["resume"], { env })).toMatchObject({ status: 0, stdout: expect.stringContaining(shop.name) });
  expect(await listed()).toMatchObject({ paused: false });
});

it.runIf(onServers)("a restore does not run under a live service", async () => {
  await expect(restore(FIXTURES[0].path, {}, parseSettings(rig.env))).rejects.toThrow("Stop the bot and the workers");
});

it("a move from the embedded store loses nothing, holds nothing, and closes the old store", async () => {
  const from = { DATA_DIR: (await freshStore()).DATA_DIR };
  const old = parseSettings(from);
  const fixture = FIXTURES.at(-1).path;
  const path = newPath();
  await expect(restore(fixture, { move: true }, old)).rejects.toThrow("was made without --move");
  // A service that was left running.
  const running = await openEmbeddedStore(old.dataDir, { service: true });
  const before = await withBareStore(old, { alone: false }, async (db) => {
    await restoreBackup(db, await checkBackup(fixture), { move: true });
    return contentsOf(db);
  });
  await expect(backup(path, { move: true }, old)).rejects.toThrow("already running");
  await running.close();
  expect(existsSync(path)).toBe(false);

  expect(await otklik(["backup", path, "--move"], { env: from })).toMatchObject({ status: 0 });
  await expect(openEmbeddedStore(old.dataDir, { own: true })).rejects.toThrow("was closed by `otklik backup --move`");
  await expect(backup(path, {}, old)).rejects.toThrow("exists, and would be lost");

  const to = await freshStore();
  expect(await otklik(["restore", path, "--move"], { env: to })).toMatchObject({
    status: 0,
    stderr: expect.stringContaining("does not open the tokens of: Лавка wildberries"),
  });
  expect(await withBareStore(parseSettings(to), { alone: false }, contentsOf)).toEqual(before);
});

it("a move that is restored a second time, even from a copy, sends no reply twice", async () => {
  const shop = await rig.openShop("auto");
  shop.readLagMs = Number.POSITIVE_INFINITY;
  await pause(rig.admin.personId);
  const item = shop.addReview({ rating: 5 });
  await rig.reaches(item, "approved");
  const old = parseSettings({ DATA_DIR: join(inject("scratch"), "moved-twice") });
  const [path, stale] = [newPath(), await checkBackup(await backUp())];
  await withBareStore(old, { alone: true }, (db) => restoreBackup(db, stale, { move: true }));
  await saidBy(() => backup(path, { move: true }, old));
  const copy = fileOf(readFileSync(path));

  expect(await goBackTo(path, { move: true })).toContain("No reply is held");
  await pause(null);
  await rig.reaches(item, "submitted");

  expect(await goBackTo(copy, { move: true })).toContain("was restored before");
  await pause(null);
  expect((await rig.reaches(item, "needs_attention")).reasons).toEqual(["restored"]);
  expect(shop.writes).toHaveLength(1);
});

it("a move is trusted only while its old store can be seen closed by it, and for an hour", async () => {
  const { DATA_DIR } = await freshStore();
  const doubtOf = (dataDir, closedAt) => finishingMove(dataDir, closedAt, async (doubt) => doubt);
  const close = () => closingForGood(DATA_DIR, async (closedAt) => closedAt);
  const calledOff = await close();
  const closedAt = await close();
  expect(await doubtOf(DATA_DIR, calledOff)).toBe("not_closed");
  expect(await doubtOf(undefined, closedAt)).toBe("not_closed");
  await expect(finishingMove(DATA_DIR, closedAt, () => Promise.reject(new UserError("refused")))).rejects.toThrow();
  expect(await doubtOf(DATA_DIR, closedAt)).toBeUndefined();

  const slow = await close();
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 61 * 60_000 });
  expect(await doubtOf(DATA_DIR, slow).finally(vi.useRealTimers)).toBe("too_old");
});

it("a mistyped DATA_DIR gives no backup of an empty store", async () => {
  const DATA_DIR = join(rig.env.DATA_DIR, "typo");
  await expect(backup(newPath(), {}, parseSettings({ DATA_DIR }))).rejects.toThrow("There is no store");
  expect(existsSync(DATA_DIR)).toBe(false);
});
