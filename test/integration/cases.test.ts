import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { seenMembership, setDecidesClaims } from "../../src/app/access/memberships.ts";
import { caseDetails } from "../../src/app/cases/details.ts";
import { approveChat, editChat } from "../../src/app/chats/decisions.ts";
import { lookAtThread } from "../../src/app/chats/read-threads.ts";
import { chatSender } from "../../src/app/chats/sending.ts";
import { decideClaim } from "../../src/app/claims/decisions.ts";
import { skipCase, snoozeCase, undoCase } from "../../src/app/inbox/case-decisions.ts";
import { caseItem } from "../../src/app/inbox/case-items.ts";
import { caseSendingWork } from "../../src/app/inbox/case-sending.ts";
import { countInbox, listInbox } from "../../src/app/inbox/items.ts";
import { findCase } from "../../src/db/queries/cases.ts";
import { caseFeeds, cases } from "../../src/db/schema/cases.ts";
import { alerts, shops } from "../../src/db/schema/shops.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { MarketplaceError } from "../../src/marketplaces/marketplace.ts";
import { CASES, caseOf, caseReaches } from "../support/case-rows.ts";
import { useRig } from "../support/rig.ts";

const rig = useRig({ marketplaces: MARKETPLACES, telegram: false, env: CASES });

const ago = (seconds) => new Date(Date.now() - seconds * 1000);
const ANSWER = "Здравствуйте! Уточните, пожалуйста, что случилось.";

async function openShop(options) {
  const shop = await rig.openShop("auto", options);
  const owner = await rig.hire("owner");
  const reaches = (item, state, after) => caseReaches(rig, shop, item, state, after);
  const feeds = () => rig.app.db.select().from(caseFeeds).where(eq(caseFeeds.shopId, shop.id));
  const polled = async (since) => (await feeds()).every(({ polledAt }) => polledAt > since);
  return {
    ...{ shop, owner, reaches },
    ask: (text, more) => shop.chats.open({ text, createdAt: ago(30), ...more }),
    /** Two, since the first may have begun before now. */
    async polls() {
      for (const _ of [1, 2]) {
        const since = new Date();
        await expect.poll(() => polled(since)).toBe(true);
      }
    },
    /** Types a text in place of the draft that waits, and gives the revision with it. */
    async type(chat, text = ANSWER, after = undefined) {
      const drafted = await reaches(chat, "awaiting_approval", after);
      expect(await editChat(rig.app, owner, drafted, text)).toEqual({});
      return caseOf(rig, shop, chat);
    },
  };
}

/** Keeps workers from polling a shop, so that only the read before a send can find news. */
const stopPolls = (shop) => rig.app.db.delete(caseFeeds).where(eq(caseFeeds.shopId, shop.id));
const age = ({ id }, seconds) =>
  rig.app.db
    .update(cases)
    .set({ stateSince: ago(seconds), dueAt: ago(0), tries: 1 })
    .where(eq(cases.id, id));
const said = (shop) => shop.chats.writes.map(({ text }) => text);

/** An action that needs nothing but its id. */
async function plainAction(owner, { id }) {
  const { actions } = (await caseItem(rig.app, owner, id)).claim;
  return {
    action: actions.find((one) => !one.comment?.required && !one.amount && one.reasons.length === 0).id,
    comment: "",
  };
}

describe.each(MARKETPLACES)("on %s", (marketplace) => {
  it("only open threads wait, and a chat is answered once, by a person, even when the answer is lost", async () => {
    let chat;
    const { shop, owner, reaches, type } = await openShop({
      marketplace,
      stock({ chats }) {
        chats.write(chats.open({ text: "Давний вопрос", createdAt: ago(40 * 86_400) }), {
          text: "Ау",
          createdAt: ago(39 * 86_400),
        });
        chats.write(chats.open({ text: "Есть чехол?", createdAt: ago(900) }), {
          from: "cabinet",
          text: "Нет",
          createdAt: ago(800),
        });
        chat = chats.open({ text: "Добрый день", createdAt: ago(60) });
        chats.write(chat, { text: "Не включается, звоните +7 916 123-45-67", createdAt: ago(50) });
      },
    });
    const typed = await type(chat);
    const { items } = await listInbox(rig.app, owner, { filter: "all", limit: 10 });
    expect(items).toMatchObject([{ kind: "chat", revision: 2, text: "Добрый день\nНе включается, звоните […]" }]);
    expect(items[0].deadline).toEqual(marketplace === "ozon" ? { at: expect.any(Date), source: "stated" } : null);

    shop.fail({ on: "write", fault: "disconnect_after", times: 1 });
    const outcomes = await Promise.all([approveChat(rig.app, owner, typed), approveChat(rig.app, owner, typed)]);
    expect(outcomes.filter(({ refused }) => !refused)).toHaveLength(1);
    await reaches(chat, "published");
    expect(said(shop)).toEqual([ANSWER]);
    expect((await caseDetails(rig.app, owner, typed.id)).thread.messages.at(-1)).toMatchObject({
      ours: true,
      text: ANSWER,
    });
  });

  it("a claim is decided once, and one that was decided in the cabinet leaves the inbox", async () => {
    const { shop, owner, reaches } = await openShop({ marketplace });
    const [claim, other] = ["Треснул", "Не тот цвет"].map((text) => shop.claims.open({ text, price: 1490 }));
    const shown = await reaches(claim, "awaiting_approval");
    expect((await caseItem(rig.app, owner, shown.id)).claim.price).toEqual({ amount: 149_000, currency: "RUB" });
    const decision = await plainAction(owner, shown);

    shop.fail({ on: "write", fault: "error_after", times: 1 });
    expect(await decideClaim(rig.app, owner, shown, decision)).toEqual({});
    expect((await decideClaim(rig.app, owner, shown, decision)).refused).toBeDefined();
    await expect
      .poll(async () => (await caseDetails(rig.app, owner, shown.id)).history.map(({ event }) => event))
      .toContain("confirmed");
    expect(shop.claims.writes).toMatchObject([{ claimId: claim.id, action: decision.action }]);

    const waiting = await reaches(other, "awaiting_approval");
    shop.claims.decideInCabinet(other, decision.action);
    await expect
      .poll(async () => (await caseDetails(rig.app, owner, waiting.id)).history.map(({ event }) => event))
      .toContain("answered_elsewhere");
    expect(shop.claims.writes).toHaveLength(1);
  });
});

it("a burst gives one draft", async () => {
  const { shop, owner, reaches } = await openShop();
  const chat = shop.chats.open({ text: "Здравствуйте" });
  await reaches(chat, "received");
  await stopPolls(shop);
  shop.chats.write(chat, { text: "Чайник течёт" });
  await rig.app.db.insert(caseFeeds).values({ shopId: shop.id, kind: "chat", dueAt: ago(-3600) });
  const drafted = await reaches(chat, "awaiting_approval");
  expect(drafted).toMatchObject({ revision: 1, text: "Здравствуйте\nЧайник течёт" });
  expect(await countInbox(rig.app, owner)).toMatchObject({ all: 1, chats: 1, claims: 0 });
});

it.each([
  ["buyer", "received"],
  ["cabinet", "answered_elsewhere"],
])("a message from the %s that no poll has seen voids an approval", async (from, state) => {
  const { shop, owner, ask, reaches, type } = await openShop();
  const chat = ask("Чайник течёт");
  const typed = await type(chat);
  await stopPolls(shop);
  shop.chats.write(chat, { from, text: "Уже не течёт" });
  await approveChat(rig.app, owner, typed);
  await reaches(chat, state);
  expect((await approveChat(rig.app, owner, typed)).refused).toBeDefined();
  expect(said(shop)).toEqual([]);
});

it("the same text earlier in the thread confirms nothing, and only a person sends again", async () => {
  const { shop, owner, ask, reaches, type } = await openShop();
  const chat = ask("Чайник течёт");
  await approveChat(rig.app, owner, await type(chat));
  const first = await reaches(chat, "published");

  shop.chats.write(chat, { text: "И шумит" });
  const typed = await type(chat, ANSWER, first);
  shop.fail({ on: "write", fault: "false_success", times: 1 });
  await approveChat(rig.app, owner, typed);
  await age(await reaches(chat, "submitted"), 3600);
  const back = await reaches(chat, "needs_attention");
  expect(back.reasons).toContain("unconfirmed");
  expect(said(shop)).toHaveLength(2);

  await approveChat(rig.app, owner, back);
  await reaches(chat, "published");
  expect(chat.messages.filter(({ from }) => from === "api")).toHaveLength(2);
});

it("a send that shows up late is confirmed, and a message that crossed it still waits", async () => {
  const { shop, owner, ask, reaches, type } = await openShop();
  const [late, crossed] = [ask("Чайник течёт"), ask("Где крышка?")];
  const typed = [await type(late), await type(crossed)];
  shop.readLagMs = 3_600_000;
  for (const act of typed) await approveChat(rig.app, owner, act);
  await reaches(crossed, "submitted");
  // It was written before ours, but came after the read that the send rested on.
  shop.chats.write(crossed, { text: "И где фильтр?", createdAt: new Date(crossed.messages.at(-1).createdAt - 1) });
  await age(await reaches(late, "submitted"), 3600);
  await reaches(late, "needs_attention");

  shop.readLagMs = 0;
  await reaches(late, "published");
  expect(await reaches(crossed, "awaiting_approval", typed[1])).toMatchObject({
    text: "И где фильтр?",
    maybeSent: false,
  });
  expect(said(shop)).toHaveLength(2);
});

it("a message that came during a send that failed takes the approval back at once", async () => {
  const { shop, owner, ask, type } = await openShop();
  const chat = ask("Чайник течёт");
  const typed = await type(chat);
  await stopPolls(shop);
  const error = new MarketplaceError("throttled", "Too many calls", 600);
  async function send() {
    shop.chats.write(chat, { text: "И искрит" });
    await lookAtThread(rig.app, (await findCase(rig.app.db, typed.id)).shop, typed.id);
    return { outcome: "not_sent", error };
  }
  const work = caseSendingWork(rig.app, { chat: { ...chatSender, read: async () => async () => ({ send }) } });
  // The rig's own worker can't read the thread, so only this one sends.
  shop.reshape = (json) => (shop.chats.log.length === 1 ? "{}" : json);
  await approveChat(rig.app, owner, typed);
  await expect
    .poll(async () => {
      await rig.app.db
        .update(cases)
        .set({ dueAt: ago(1) })
        .where(eq(cases.id, typed.id));
      await work.run(typed.id);
      return chat.messages.length;
    })
    .toBe(2);
  expect(await caseOf(rig, shop, chat)).toMatchObject({ approvedRevision: null, text: "Чайник течёт\nИ искрит" });
});

it("a decided claim that a lagging read shows as waiting comes back with a warning", async () => {
  const { shop, owner, reaches } = await openShop();
  const claim = shop.claims.open({ text: "Треснул" });
  const shown = await reaches(claim, "awaiting_approval");
  await decideClaim(rig.app, owner, shown, await plainAction(owner, shown));
  await reaches(claim, "published");
  claim.decisions[0].hiddenUntil = shop.readLagMs = Number.POSITIVE_INFINITY;
  expect((await reaches(claim, "awaiting_approval", shown)).reasons).toContain("unconfirmed");
});

it("a skipped chat comes back only with the buyer's new words", async () => {
  const { shop, owner, ask, reaches, polls } = await openShop();
  const chat = ask("Спасибо");
  const first = await reaches(chat, "awaiting_approval");
  await skipCase(rig.app, owner, first);
  shop.chats.write(chat, { from: "marketplace", text: "Оцените диалог" });
  await polls();
  expect((await caseOf(rig, shop, chat)).state).toBe("dismissed");
  shop.chats.write(chat, { text: "Ещё вопрос" });
  expect((await reaches(chat, "awaiting_approval", first)).text).toBe("Ещё вопрос");
});

it("a pause holds an approved message, which can be undone, and refuses a claim's decision", async () => {
  const { shop, owner, ask, reaches, type, polls } = await openShop();
  const [chat, claim] = [ask("Чайник течёт"), shop.claims.open({ text: "Течёт" })];
  const [typed, shown] = [await type(chat), await reaches(claim, "awaiting_approval")];
  await rig.app.db.update(shops).set({ pausedBy: owner.personId }).where(eq(shops.id, shop.id));
  await approveChat(rig.app, owner, typed);
  expect(await decideClaim(rig.app, owner, shown, await plainAction(owner, shown))).toEqual({ refused: "paused" });
  await polls();
  expect(await undoCase(rig.app, owner, typed)).toEqual({});
  expect([...shop.chats.writes, ...shop.claims.writes]).toEqual([]);
});

it("Ozon's closed window and a plan that can't send both come back to a person", async () => {
  const { shop, owner, ask, reaches, type } = await openShop({ marketplace: "ozon" });
  const [old, recent] = [ask("Чайник течёт", { createdAt: ago(50 * 3600) }), ask("Где крышка?")];
  await approveChat(rig.app, owner, await type(old));
  expect((await reaches(old, "needs_attention")).reasons).toContain("window_closed");
  shop.chats.writable = false;
  await approveChat(rig.app, owner, await type(recent));
  expect((await reaches(recent, "needs_attention")).reasons).toContain("no_right");
  await expect
    .poll(() => rig.app.db.select().from(alerts).where(eq(alerts.shopId, shop.id)))
    .toMatchObject([{ topic: "chat_access", detail: { lacks: "chat", marketplace: "ozon" } }]);
});

it("deciding a claim is a right of its own, and only for an action that is offered when it is sent", async () => {
  const { shop, owner, reaches } = await openShop();
  const manager = await rig.hire("manager");
  const claim = shop.claims.open({ text: "Треснул", actions: ["autorefund1", "rejectcustom"] });
  const shown = await reaches(claim, "awaiting_approval");
  const refund = { action: "autorefund1", comment: "" };
  expect(await decideClaim(rig.app, manager, shown, refund)).toEqual({ refused: "no_refund_right" });
  expect(await approveChat(rig.app, owner, shown)).toEqual({ refused: "not_for_kind" });
  const seen = seenMembership({ role: "manager", shopIds: null });
  await setDecidesClaims(rig.app, owner, { personId: manager.personId, seen }, true);
  expect(await decideClaim(rig.app, manager, shown, { ...refund, action: "approve2" })).toEqual({
    refused: "decision_not_offered",
  });
  expect(await decideClaim(rig.app, manager, shown, { ...refund, action: "rejectcustom" })).toEqual({
    refused: "decision_comment",
  });

  await stopPolls(shop);
  claim.price = 2500;
  expect(await decideClaim(rig.app, manager, shown, refund)).toEqual({});
  expect((await reaches(claim, "awaiting_approval", shown)).reasons).toEqual(["claim_changed"]);
  expect(await decideClaim(rig.app, manager, shown, refund)).toEqual({ refused: "stale" });
  expect(shop.claims.writes).toEqual([]);
});

it("one list has all four kinds, by risk and deadline, and a snooze can't hide the last hours", async () => {
  const { shop, owner, ask, reaches } = await openShop({ marketplace: "ozon" });
  await rig.app.db.update(shops).set({ mode: "review" }).where(eq(shops.id, shop.id));
  const review = shop.addReview({ rating: 5, text: "Отличная кружка, удобная ручка" });
  const chat = ask("Чайник течёт");
  const [fresh, old] = [1, 13].map((hours) => shop.claims.open({ text: "Треснул", createdAt: ago(hours * 3600) }));
  const inCabinet = shop.claims.open({ cabinetOnly: true, createdAt: ago(20 * 3600) });
  const order = [];
  for (const item of [inCabinet, old, fresh, chat]) order.push(await reaches(item, "awaiting_approval"));
  order.push(await rig.reaches(review, "awaiting_approval"));

  const listed = [];
  for (let after, first = true; first || after; first = false) {
    const page = await listInbox(rig.app, owner, { filter: "all", limit: 2, after });
    listed.push(...page.items);
    after = page.next;
  }
  expect(listed.map(({ kind, id }) => [kind, id])).toEqual(order.map(({ kind, id }) => [kind, id]));
  expect(listed.map(({ urgent }) => urgent)).toEqual([true, true, false, false, false]);
  expect(listed[0]).toMatchObject({ deadline: { source: "reported" }, claim: { cabinetOnly: true, actions: [] } });

  await snoozeCase(rig.app, owner, order[0], "hours");
  expect(await countInbox(rig.app, owner)).toMatchObject({ all: 4, snoozed: 1 });
  await rig.pass(2 * 3600);
  expect(await countInbox(rig.app, owner)).toMatchObject({ all: 5, snoozed: 0 });
});

it("an Ozon key for one of the two lists of claims is reported once, and that list is still followed", async () => {
  const { shop, reaches, polls } = await openShop({ marketplace: "ozon" });
  const inCabinet = shop.claims.open({ cabinetOnly: true });
  await reaches(inCabinet, "awaiting_approval");
  shop.deniedMethods.add("/v1/returns/list");
  const rfbs = shop.claims.open({});
  await reaches(rfbs, "awaiting_approval");
  shop.claims.decideInCabinet(rfbs, "1001");
  await reaches(rfbs, "answered_elsewhere");
  await polls();
  const raised = () => rig.app.db.select().from(alerts).where(eq(alerts.shopId, shop.id));
  const onClaims = async () => (await raised()).filter(({ topic }) => topic === "claim_access");
  expect(await onClaims()).toMatchObject([{ resolvedAt: null }]);
  expect(await caseOf(rig, shop, inCabinet)).toMatchObject({ state: "awaiting_approval" });

  shop.deniedMethods.clear();
  await expect.poll(onClaims).toMatchObject([{ resolvedAt: expect.any(Date) }]);
});

it("a key without the rights is reported once, and reviews go on", async () => {
  const { shop, reaches } = await openShop({
    marketplace: "yandex_market",
    stock: ({ chats, claims }) => [chats, claims].map((part) => Object.assign(part, { allowed: false })),
  });
  const topics = async () =>
    (await rig.app.db.select().from(alerts).where(eq(alerts.shopId, shop.id)))
      .map(({ topic, resolvedAt }) => `${topic}${resolvedAt ? " over" : ""}`)
      .sort();
  await expect.poll(topics).toEqual(["chat_access", "claim_access"]);
  await rig.reaches(shop.addReview({ rating: 5 }), "published");

  shop.chats.allowed = true;
  const chat = shop.chats.open({ text: "Есть чехол?", createdAt: ago(30) });
  await rig.pass(60);
  await reaches(chat, "awaiting_approval");
  expect(await topics()).toEqual(["chat_access over", "claim_access"]);
});
