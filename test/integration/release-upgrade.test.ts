import { eq } from "drizzle-orm";
import { expect, it } from "vitest";
import { addPerson } from "../../src/app/access/identities.ts";
import { identify } from "../../src/app/access/sign-in.ts";
import { colleagueEditing } from "../../src/app/inbox/editing.ts";
import { nextAwaited } from "../../src/bot/store/outbox.ts";
import { checkBackup } from "../../src/db/backup/load.ts";
import { replies, revisions } from "../../src/db/schema/replies.ts";
import { shopGroups } from "../../src/db/schema/telegram.ts";
import { restoreBackup } from "../../src/service/backups.ts";
import { withBareStore } from "../../src/service/bare-store.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { FIXTURE_KEY } from "../fixtures/stores/key.ts";
import { backupOf, entriesOf, FIXTURES } from "../support/backups.ts";
import { CASES, caseReaches } from "../support/case-rows.ts";
import { useRig } from "../support/rig.ts";
import { freshStore } from "../support/store.ts";

const rig = useRig({ env: { ENCRYPTION_KEY: FIXTURE_KEY } });

const GROUP = -77;

/** Changes the first row of a backup's table that `wanted` accepts, and returns it. */
function changeRow(entries, name, changes, wanted = () => true) {
  const start = entries.findIndex(({ table }) => table === name);
  const { columns } = entries[start];
  const named = (row) => Object.fromEntries(columns.map((column, at) => [column, row[at]]));
  const at = entries.findIndex((row, index) => index > start && wanted(named(row)));
  entries[at] = Object.values({ ...named(entries[at]), ...changes });
  return named(entries[at]);
}

/** Runs `read` on a new store that holds these entries, and returns the store's settings. */
async function restored(entries, read = () => {}) {
  const store = await freshStore();
  await withBareStore(parseSettings(store), { alone: true }, async (db) => {
    await restoreBackup(db, await checkBackup(backupOf(entries)), { move: true });
    await read(db);
  });
  return store;
}

it("a released store keeps its people, the hold of an edit under way, and the card that a chat is owed", async () => {
  const entries = entriesOf(FIXTURES.at(-1).path);
  const reply = changeRow(entries, "replies", { asked_in: `${GROUP}` }, ({ state }) => state === "awaiting_approval");
  const typing = { reply_id: reply.id, revision: reply.revision, created_at: new Date().toISOString() };
  const prompt = changeRow(entries, "prompts", typing);
  const { name } = changeRow(entries, "members", {}, ({ id }) => id === prompt.person_id);
  const replyId = Number(reply.id);

  await restored(entries, async (db) => {
    const known = await identify({ db }, { telegramId: Number(prompt.person_id) });
    expect(known).toMatchObject({ id: Number(prompt.person_id), name });
    const newcomer = await addPerson(db, {
      name: "Нина",
      role: "manager",
      workspaceId: known.workspaceId,
      shopIds: [],
    });
    expect(newcomer).toBeGreaterThan(known.id);
    expect(await colleagueEditing(db, newcomer, replyId)).toBe(name);
    expect(await colleagueEditing(db, Number(prompt.person_id), replyId)).toBeUndefined();
    expect(await nextAwaited({ db }, GROUP)).toMatchObject({
      type: "card",
      act: { replyId, revision: Number(reply.revision) },
    });
  });
});

it("a shop keeps its group and topic", async () => {
  const entries = entriesOf(FIXTURES.at(-1).path);
  const shop = changeRow(entries, "shops", { chat_id: `${GROUP}`, topic_id: "5" });
  await restored(entries, async (db) => {
    expect(await db.select().from(shopGroups)).toEqual([{ shopId: Number(shop.id), chatId: GROUP, topicId: 5 }]);
  });
});

it("a draft that was written since an earlier restore gets a number that no lost card can have", async () => {
  const entries = entriesOf(FIXTURES.at(-1).path);
  const reply = changeRow(entries, "replies", {}, ({ state }) => state === "awaiting_approval");
  changeRow(entries, "alerts", { shop_id: reply.shop_id, topic: "restored", created_at: "2026-12-01 00:00+00" });
  await restored(entries, async (db) => {
    const [now] = await db.select().from(replies).where(eq(replies.id, reply.id));
    const [old, renumbered] = await db
      .select()
      .from(revisions)
      .where(eq(revisions.replyId, now.id))
      .orderBy(revisions.number);
    expect(now.revision).toBeGreaterThan(1e6);
    expect(renumbered).toMatchObject({ number: now.revision, text: old.text, flags: old.flags });
  });
});

it("a card that the release sent publishes once, and chats and claims start by themselves", async () => {
  const entries = entriesOf(FIXTURES.at(-1).path);
  const waiting = ({ state }) => state === "awaiting_approval";
  const { id, revision, text, rating } = changeRow(entries, "replies", {}, waiting);
  const shop = rig.marketplaces.wildberries.openShop({ callsPerSecond: 1000 });
  const review = shop.addReview({ rating: Number(rating), text });
  changeRow(entries, "replies", { external_id: review.id }, waiting);
  const { id: shopId } = changeRow(entries, "shops", { sealed_token: rig.app.vault.seal(shop.token) });
  const card = changeRow(entries, "cards", {}, ({ reply_id }) => reply_id === id);
  const [chat, claim] = [shop.chats.open({ text: "Есть синий?" }), shop.claims.open({ text: "Треснул" })];
  await rig.restart({ ...(await restored(entries)), ...CASES });

  const message = { id: Number(card.message_id), chatId: Number(card.chat_id), buttons: [] };
  await Promise.all([1, 2].map(() => rig.admin.tap(message, `publish:${id}:${revision}`)));
  const { draft } = await rig.reaches(review, "published");
  expect(shop.writes.filter(({ itemId }) => itemId === review.id)).toMatchObject([{ text: draft.text }]);
  expect(draft.number).toBe(Number(revision));
  for (const item of [chat, claim]) await caseReaches(rig, { id: Number(shopId) }, item, "awaiting_approval");
});
