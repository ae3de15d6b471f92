import { eq, sql } from "drizzle-orm";
import { range, sortBy } from "es-toolkit";
import { afterAll, afterEach, beforeAll, expect, it } from "vitest";
import { applyEvent, lockReply } from "../../src/db/queries/apply-event.ts";
import { dueDrafts } from "../../src/db/queries/due-work.ts";
import { findReply } from "../../src/db/queries/replies.ts";
import { auditEvents, replies, revisions } from "../../src/db/schema/replies.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { draftCards } from "../../src/db/schema/telegram.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { fileShop } from "../support/sales.ts";
import { freshStore, onServers } from "../support/store.ts";

let runtime;
let db;
beforeAll(async () => {
  runtime = await openRuntime(parseSettings(await freshStore()), createLogger("silent"));
  db = runtime.app.db;
});
afterAll(() => runtime.close());
afterEach(() => db.delete(shops));

const WORDS = { kind: "review", product: "", buyerName: "", text: "", pros: "", cons: "", tags: [], photos: [] };
const HELD = [
  { type: "drafted", next: "awaiting_approval" },
  { revision: { text: null, flags: [], source: "model", model: null, basis: {} } },
];

async function lineOf(length) {
  const { id: shopId } = await fileShop(runtime.app);
  const times = { writtenAt: new Date(0), dueAt: new Date(0) };
  const rows = range(length).map((at) => ({ ...WORDS, ...times, shopId, externalId: `${at}`, fingerprint: "" }));
  return db.insert(replies).values(rows).returning();
}

it("queues the heads of all shops' lines in equal shares, and tells a backlog from a few new reviews", async () => {
  const lines = [await lineOf(500), await lineOf(200), await lineOf(2)];
  const heads = lines.flatMap((line) => line.slice(0, 100).map(({ id }, at) => ({ id, place: at + 1 })));
  expect(await dueDrafts(db)).toEqual(sortBy(heads, ["place"]));
  const found = await Promise.all(lines.map(([first]) => findReply(db, first.id)));
  expect(found.map(({ backlog }) => backlog)).toEqual([true, true, false]);
});

it("takes an event back whole with its transaction, though its statement was first prepared outside one", async () => {
  const [first, second] = await lineOf(2);
  await applyEvent(db, await applyEvent(db, first, { type: "drafting_started" }), ...HELD);
  const drafting = await applyEvent(db, second, { type: "drafting_started" });
  const undone = db.transaction(async (tx) => (await applyEvent(tx, drafting, ...HELD)) && tx.rollback());
  await expect(undone).rejects.toThrow("Rollback");
  expect((await findReply(db, second.id)).reply).toEqual(drafting);
  expect([await db.$count(revisions), await db.$count(auditEvents)]).toEqual([1, 3]);
});

it("writes nothing for an event that was overtaken, and stores an absent value as null", async () => {
  const [reply] = await lineOf(1);
  const drafting = await applyEvent(db, reply, { type: "drafting_started" });
  const details = { ...HELD[1], set: { classification: null } };
  const outcomes = [await applyEvent(db, drafting, HELD[0], details), await applyEvent(db, drafting, HELD[0], details)];
  expect(outcomes.map((moved) => moved?.state)).toEqual(["awaiting_approval", undefined]);
  expect([await db.$count(revisions), await db.$count(auditEvents)]).toEqual([1, 2]);
  expect(await db.$count(replies, sql`classification is null`)).toBe(1);
});

it.runIf(onServers)("outdates a card that was stored while the event waited for the reply", async () => {
  const [reply] = await lineOf(1);
  const held = await applyEvent(db, await applyEvent(db, reply, { type: "drafting_started" }), ...HELD);
  let withdrawing;
  await db.transaction(async (tx) => {
    await lockReply(tx, held.id);
    withdrawing = applyEvent(db, held, { type: "withdrawn" });
    const waiting = sql`select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'`;
    await expect.poll(async () => (await db.execute(waiting)).length).toBe(1);
    const shows = { shownVersion: held.version, wantedVersion: held.version };
    await tx.insert(draftCards).values({ chatId: 1, messageId: 1, replyId: held.id, revision: 1, ...shows });
  });
  const { version } = await withdrawing;
  expect(await db.$count(draftCards, eq(draftCards.wantedVersion, version))).toBe(1);
});
