import { eq } from "drizzle-orm";
import { beforeEach, describe, expect, it, vi } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { replaceToken } from "../../src/app/onboarding/manage-shops.ts";
import { approve, edit } from "../../src/app/replies/decisions.ts";
import { publishDue } from "../../src/app/replies/publishing/publish-due.ts";
import { connect } from "../../src/app/shops/connect.ts";
import { shopNamed } from "../../src/app/shops/find-shop.ts";
import { listShops } from "../../src/app/shops/list-shops.ts";
import { changeShop } from "../../src/app/shops/shop-settings.ts";
import { claimAttempt } from "../../src/db/queries/attempts.ts";
import { attempts } from "../../src/db/schema/replies.ts";
import { feeds } from "../../src/db/schema/shops.ts";
import { createLogger } from "../../src/service/logger.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { useRig } from "../support/rig.ts";
import { onServers } from "../support/store.ts";

const rig = useRig({ telegram: false, env: { POLL_INTERVAL_SECONDS: "3600" } });

let owner;
beforeEach(async () => {
  owner = await rig.hire("owner");
});

const DAY = 24 * 3600;
const act = ({ id, revision }) => ({ replyId: id, revision });
const pollNow = () => rig.app.db.update(feeds).set({ dueAt: new Date(0) });
const alertsOf = async (shop) => (await listShops(rig.app, OPERATOR)).find(({ name }) => name === shop.name).alerts;
const readBackOnce = (item) => expect.poll(async () => (await rig.replyTo(item)).tries).toBeGreaterThan(0);

/** A draft that waits for approval. No poll runs after it, so only publishing sees what happens next. */
async function waiting(options = {}) {
  const stock = (shop) => shop.addReview({ rating: 5, text: "Отличная кружка" });
  const shop = await rig.openShop("review", { stock, ...options });
  const [item] = shop.items();
  return { shop, item, reply: await rig.reaches(item, "awaiting_approval") };
}

describe("one send", () => {
  it("is all that racing approvals and racing workers make", async () => {
    const { shop, item, reply } = await waiting();
    const outcomes = await Promise.all(Array.from({ length: 8 }, () => approve(rig.app, owner, act(reply))));
    expect(outcomes.filter(({ refused }) => !refused)).toHaveLength(1);
    await Promise.all(Array.from({ length: 8 }, () => publishDue(rig.app, shop.id)));
    await rig.reaches(item, "published");
    expect(shop.writes).toHaveLength(1);
  });

  it.each(["disconnect_after", "error_after"])("that ends in %s is read back, not repeated", async (fault) => {
    const { shop, item, reply } = await waiting();
    shop.readLagMs = Number.POSITIVE_INFINITY;
    shop.fail({ on: "write", fault });
    await approve(rig.app, owner, act(reply));
    await rig.reaches(item, "unknown");
    await readBackOnce(item);
    shop.readLagMs = 0;
    await rig.reaches(item, "published");
    expect(shop.writes).toHaveLength(1);
  });

  it("that was throttled is tried again", async () => {
    const { shop, item, reply } = await waiting();
    shop.fail({ on: "write", fault: "throttle" });
    await approve(rig.app, owner, act(reply));
    await rig.reaches(item, "published");
    const made = await rig.app.db.select().from(attempts).where(eq(attempts.replyId, reply.id)).orderBy(attempts.id);
    expect(made.map(({ outcome }) => outcome)).toEqual(["not_sent", "accepted"]);
    expect(shop.writes).toHaveLength(1);
  });

  it("that was refused goes to a person with the marketplace's words", async () => {
    const { shop, item, reply } = await waiting();
    shop.fail({ on: "write", fault: "refuse" });
    await approve(rig.app, owner, act(reply));
    const refused = await rig.reaches(item, "needs_attention");
    expect(refused.draft.flags).toEqual([{ kind: "refused", quote: expect.stringContaining("refused") }]);
    expect(await approve(rig.app, owner, act(reply))).toEqual({ refused: "stale" });
  });

  it("whose worker died is never made again by itself", async () => {
    const { shop, item, reply } = await waiting();
    const publishAfter = (time) => rig.app.db.update(feeds).set({ publishAfter: new Date(time) });
    await publishAfter(Date.now() + 3600_000);
    await approve(rig.app, owner, act(reply));
    await claimAttempt(rig.app.db, await rig.replyTo(item));
    await publishAfter(0);
    await rig.age(item, 60);
    await rig.reaches(item, "unknown");
    await rig.age(item, DAY + 60);
    expect((await rig.reaches(item, "needs_attention")).reasons).toEqual(["unconfirmed"]);
    expect(shop.writes).toEqual([]);
  });
});

describe("a reply that does not show up", () => {
  async function unconfirmed(prepare) {
    const { shop, item, reply } = await waiting();
    prepare(shop);
    await approve(rig.app, owner, act(reply));
    await rig.reaches(item, "submitted");
    await readBackOnce(item);
    await rig.age(item, DAY + 60);
    return { shop, item, reply: await rig.reaches(item, "needs_attention") };
  }

  it("after a false success goes to a person in a day, who may send it again", async () => {
    const { item, reply } = await unconfirmed((shop) => shop.fail({ on: "write", fault: "false_success" }));
    await approve(rig.app, owner, act(reply));
    await rig.reaches(item, "published");
    expect(item.replies).toHaveLength(1);
  });

  it("is looked for again before that resend", async () => {
    const { shop, item, reply } = await unconfirmed((slow) => Object.assign(slow, { readLagMs: Infinity }));
    shop.readLagMs = 0;
    await approve(rig.app, owner, act(reply));
    await rig.reaches(item, "published");
    expect(shop.writes).toHaveLength(1);
  });
});

describe("the world changes", () => {
  it("and an answer from the cabinet stops ours", async () => {
    const { shop, item, reply } = await waiting();
    shop.answerInCabinet(item.id, "Спасибо!");
    await approve(rig.app, owner, act(reply));
    expect((await rig.reaches(item, "answered_elsewhere")).postedText).toBe("Спасибо!");
    expect(shop.writes).toEqual([]);
  });

  it("and a buyer's edit voids the approval", async () => {
    const { shop, item, reply } = await waiting();
    shop.editItem(item.id, { rating: 1, text: "Ручка сломалась" });
    await approve(rig.app, owner, act(reply));
    await expect.poll(() => rig.replyTo(item)).toMatchObject({ state: "awaiting_approval", revision: 2, rating: 1 });
    expect(shop.writes).toEqual([]);
  });

  it.each([
    ["deleteItem", "withdrawn"],
    ["answerInCabinet", "answered_elsewhere"],
  ])("and a poll notices %s", async (change, state) => {
    const { shop, item } = await waiting();
    shop[change](item.id, "Спасибо!");
    await pollNow();
    expect((await rig.reaches(item, state)).dueAt).toBeNull();
  });

  it("and moderation takes days, then rejects, and the mended reply replaces the rejected one", async () => {
    const { shop, item, reply } = await waiting();
    shop.moderation = "manual";
    await approve(rig.app, owner, act(reply));
    await expect.poll(() => rig.replyTo(item)).toMatchObject({ state: "submitted", inModeration: true });
    await rig.age(item, 5 * DAY);
    await readBackOnce(item);
    shop.moderate(item.id, "rejected");
    const rejected = await rig.reaches(item, "needs_attention");
    expect(rejected.reasons).toEqual(["rejected"]);

    shop.moderation = "instant";
    await edit(rig.app, owner, act(rejected), "Спасибо за отзыв!");
    await approve(rig.app, owner, act(await rig.replyTo(item)));
    await rig.reaches(item, "published");
    expect(shop.writes.map((write) => write.edit)).toEqual([false, true]);
  });
});

describe("tokens", () => {
  it("a dead one pauses the shop, and a new one resumes it with nothing lost", async () => {
    const { shop, item, reply } = await waiting();
    shop.revokeToken();
    await approve(rig.app, owner, act(reply));
    await pollNow();
    await expect.poll(() => alertsOf(shop)).toEqual(["token"]);
    expect((await rig.replyTo(item)).state).toBe("approved");

    await rig.renewToken(shop);
    await rig.reaches(item, "published");
    await expect.poll(() => alertsOf(shop)).toEqual([]);
  });

  it("a read-only one gives drafts only", async () => {
    const { shop, reply } = await waiting({ readOnly: true });
    expect(reply.reasons).toEqual(["drafts_only"]);
    expect(await approve(rig.app, owner, act(reply))).toEqual({ refused: "drafts_only" });
    expect(await alertsOf(shop)).toEqual(["drafts_only"]);
  });
});

describe("ratings that Wildberries archives", () => {
  const stock = (shop) => [5, 4, 5].map((rating) => shop.addReview({ rating, archived: true }));

  async function choose(options) {
    const shop = await rig.openShop("auto", { stock, ...options });
    await expect.poll(async () => (await listShops(rig.app, OPERATOR))[0].polledAt).not.toBeNull();
    expect(await rig.replyTo(shop.items()[0])).toBeUndefined();
    await changeShop(rig.app, OPERATOR, shop.id, { archivedRatings: true });
    await expect.poll(() => pollNow().then(() => shop.writes.length)).toBeGreaterThan(0);
    return shop;
  }

  it("are answered only if the shop chooses so", async () => {
    const shop = await choose();
    await expect.poll(() => pollNow().then(() => shop.items().map(({ replies }) => replies.length))).toEqual([1, 1, 1]);
  });

  it("are tried one at a time while no such reply has appeared", async () => {
    const shop = await choose({ archivedReply: "ignored" });
    const archiveReads = () => shop.calls.filter(({ path }) => path.endsWith("/archive")).length;
    const before = archiveReads();
    await expect.poll(() => pollNow().then(archiveReads)).toBeGreaterThan(before + 2);
    expect((await listShops(rig.app, OPERATOR))[0].replies).toEqual([{ state: "submitted", count: 1 }]);
  });
});

it("a token given while a poll runs is polled with at once, not an interval later", async ({ onTestFinished }) => {
  let resume;
  const send = globalThis.fetch;
  const slowList = vi.spyOn(globalThis, "fetch").mockImplementation(async (url, options) => {
    const response = await send(url, options);
    const reviews = new URL(url).pathname === "/api/v1/feedbacks";
    if (reviews && (await rig.app.db.$count(feeds)) > 0) await new Promise((resolve) => (resume = resolve));
    return response;
  });
  onTestFinished(() => slowList.mockRestore());

  const shop = await rig.openShop("auto");
  await expect.poll(() => resume).toBeDefined();
  slowList.mockRestore();
  const item = shop.addReview({ rating: 5 });
  await replaceToken(rig.app, OPERATOR, shop.name, { token: shop.token });
  resume();
  await rig.reaches(item, "published");
});

it.runIf(onServers)("two workers share one account's rate limit", async ({ onTestFinished }) => {
  const other = await openRuntime(parseSettings(rig.env), createLogger("silent"));
  onTestFinished(other.close);
  const shop = await rig.openShop("auto", { callsPerSecond: 3 });
  const stored = await shopNamed(rig.app, OPERATOR, shop.name);
  const item = { kind: "review", externalId: "none", writtenAt: new Date() };
  const looks = [rig.app, other.app].map(async (app) => {
    for (let round = 0; round < 5; round++) await connect(app, stored).look([item], "answered");
  });
  await Promise.all(looks);
  expect(shop.calls.length).toBeGreaterThanOrEqual(20);
  expect(shop.calls.filter(({ status }) => status === 429)).toEqual([]);
});

it("drains a backlog under the real rate limit with no 429", async () => {
  const stock = (shop) => Array.from({ length: 20 }, () => shop.addReview({ rating: 5 }));
  const shop = await rig.openShop("auto", { stock, callsPerSecond: 3 });
  for (const item of shop.items()) await rig.reaches(item, "published");
  expect(shop.writes).toHaveLength(20);
  expect(shop.calls.filter(({ status }) => status === 429)).toEqual([]);
});
