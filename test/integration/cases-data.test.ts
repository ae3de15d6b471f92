import { eq, inArray, sql } from "drizzle-orm";
import { omit } from "es-toolkit";
import { describe, expect, it } from "vitest";
import { Forbidden, OPERATOR } from "../../src/app/access/actor.ts";
import { currentMember } from "../../src/app/access/members.ts";
import { digestFor } from "../../src/app/analytics/reports/digest.ts";
import { caseDetails } from "../../src/app/cases/details.ts";
import { approveChat, editChat } from "../../src/app/chats/decisions.ts";
import { decideClaim } from "../../src/app/claims/decisions.ts";
import { caseItem } from "../../src/app/inbox/case-items.ts";
import { owedMail, recordMailed } from "../../src/app/mail/owed.ts";
import { deleteShop } from "../../src/app/onboarding/delete-shop.ts";
import { replaceToken } from "../../src/app/onboarding/manage-shops.ts";
import { checkCaseStalls } from "../../src/app/operations/monitoring/case-stalls.ts";
import { expireCases } from "../../src/app/replies/history/case-expiry.ts";
import { expireTexts, shopsDueToExpire } from "../../src/app/replies/history/expiry.ts";
import { requestExport } from "../../src/app/replies/history/export.ts";
import { retentionEffect } from "../../src/app/replies/history/retention.ts";
import { pause, pauseView, resume } from "../../src/app/replies/publishing/pause.ts";
import { shopsToExamine } from "../../src/app/shops/examine.ts";
import { listShops } from "../../src/app/shops/list-shops.ts";
import { backup, restore } from "../../src/cli/commands/backups.ts";
import { caseFeeds, cases } from "../../src/db/schema/cases.ts";
import { claims } from "../../src/db/schema/claims.ts";
import { mailboxes } from "../../src/db/schema/mail.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { telegramAccounts } from "../../src/db/schema/people.ts";
import { watch } from "../../src/db/schema/reports.ts";
import { alerts, shops } from "../../src/db/schema/shops.ts";
import { threadMessages } from "../../src/db/schema/threads.ts";
import { MARKETPLACES } from "../../src/domain/marketplace.ts";
import { DAY, HOUR } from "../../src/domain/time.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { newsMail } from "../../src/wording/mail.ts";
import { FIXTURE_KEY } from "../fixtures/stores/key.ts";
import { useApi } from "../support/api.ts";
import { newPath, saidBy } from "../support/backups.ts";
import { CASES, caseOf, caseReaches } from "../support/case-rows.ts";
import { useRig } from "../support/rig.ts";
import { freshStore } from "../support/store.ts";
import { originOf, WEB } from "../support/web.ts";
import { rowsOf } from "../support/workbook.ts";

const rig = useRig({
  marketplaces: MARKETPLACES,
  env: { ...CASES, ...WEB.env, ENCRYPTION_KEY: FIXTURE_KEY, METRICS_TOKEN: "0123456789abcdef" },
});
const api = useApi(rig);

const MARKER = "выхухоль";
const ANSWER = `Здравствуйте! Проверим, что за ${MARKER}.`;
const ago = (seconds) => new Date(Date.now() - seconds * 1000);

async function openShop(options) {
  const shop = await rig.openShop("review", options);
  const reaches = (item, state = "awaiting_approval", after = undefined) => caseReaches(rig, shop, item, state, after);
  async function approve(chat, after) {
    expect(await editChat(rig.app, rig.admin, await reaches(chat, "awaiting_approval", after), ANSWER)).toEqual({});
    expect(await approveChat(rig.app, rig.admin, await caseOf(rig, shop, chat))).toEqual({});
  }
  return {
    ...{ shop, reaches, approve },
    ask: (text = `Где ${MARKER}?`, more = {}) => shop.chats.open({ text, createdAt: ago(30), ...more }),
    claim: (more) => shop.claims.open({ text: `Внутри ${MARKER}`, photos: 1, ...more }),
    async answer(chat, after) {
      await approve(chat, after);
      return reaches(chat, "published");
    },
    /** Takes the first action with this effect, with a comment where it can have one. */
    async decide(claim, effect) {
      const shown = await reaches(claim);
      const { actions } = (await caseItem(rig.app, rig.admin, shown.id)).claim;
      const action = actions.find((one) => one.effect.startsWith(effect) && (effect !== "refuse" || one.comment));
      const comment = action.comment ? `Это не наша ${MARKER}, извините` : "";
      const decision = { action: action.id, comment, reason: action.reasons[0]?.id };
      expect(await decideClaim(rig.app, rig.admin, shown, decision)).toEqual({});
      return reaches(claim, "published");
    },
  };
}

const TABLES = ["cases", "threads", "thread_messages", "claims", "case_revisions", "case_attempts", "case_events"];

/** The tables that hold the marker anywhere. */
async function holders() {
  const found = [];
  for (const name of [...TABLES, "model_calls"])
    if (await rig.app.db.$count(sql`${sql.identifier(name)} line`, sql`line::text like ${`%${MARKER}%`}`))
      found.push(name);
  return found;
}

/** Makes days pass for what is stored of a shop's cases, and for no worker's timer. */
async function age(shop, days) {
  const back = (column) => sql.raw(`${column} = ${column} - interval '${days} days'`);
  const its = sql`case_id in (select id from cases where shop_id = ${shop.id})`;
  await rig.app.db.transaction(async (tx) => {
    await tx.execute(sql`select from shops where id = ${shop.id} for no key update`);
    await tx.execute(sql`update thread_messages set ${back("sent_at")} where ${its}`);
    for (const table of ["case_revisions", "model_calls"])
      await tx.execute(sql`update ${sql.identifier(table)} set ${back("created_at")} where ${its}`);
    await tx.execute(sql`update cases set ${back("state_since")}, ${back("written_at")}, ${back("kept_since")}
      where shop_id = ${shop.id}`);
  });
}

async function expire(shop, days) {
  await age(shop, days);
  await expireTexts(rig.app, shop.id);
  expect(await shopsDueToExpire(rig.app)).toEqual([]);
}

const feedsOf = (shop) =>
  rig.app.db.select().from(caseFeeds).where(eq(caseFeeds.shopId, shop.id)).orderBy(caseFeeds.kind);
const setFeeds = (shop, changes) => rig.app.db.update(caseFeeds).set(changes).where(eq(caseFeeds.shopId, shop.id));
const polledSince = (shop, since = new Date()) =>
  expect.poll(async () => (await feedsOf(shop)).every(({ polledAt }) => polledAt > since)).toBe(true);

describe("expiry", () => {
  it.each(MARKETPLACES)(
    "a settled chat on %s loses its words, comes back, and loses them again",
    async (marketplace) => {
      const { shop, ask, answer } = await openShop({ marketplace });
      const chat = ask();
      const first = await answer(chat);
      await expire(shop, 181);
      expect(await holders()).toEqual([]);
      expect(await caseOf(rig, shop, chat)).toMatchObject({ state: "published", expiredAt: expect.any(Date) });

      shop.chats.write(chat, { text: `Снова ${MARKER}` });
      expect(await answer(chat, first)).toMatchObject({ text: `Снова ${MARKER}`, expiredAt: null });
      const { thread } = await caseDetails(rig.app, rig.admin, first.id);
      expect(thread).toMatchObject({ omitted: 2, messages: [{ author: "buyer" }, { ours: true }] });
      expect(shop.chats.writes).toHaveLength(2);
      await expire(shop, 181);
      expect(await holders()).toEqual([]);
    },
  );

  it("a chat that goes on loses its old messages and keeps those that wait, and a claim keeps its outcome", async () => {
    const { shop, ask, answer, claim, decide, reaches } = await openShop();
    const chat = ask();
    const [first, refused] = await Promise.all([answer(chat), decide(claim(), "refuse")]);
    await age(shop, 100);
    shop.chats.write(chat, { text: "А второй вопрос?", createdAt: ago(0) });
    const waiting = await reaches(chat, "awaiting_approval", first);
    expect(await holders()).toEqual(expect.arrayContaining(["thread_messages", "claims", "case_events"]));
    const counted = async (days) => (await retentionEffect(rig.app, rig.admin, days)).expiring;
    expect([await counted(180), await counted(90)]).toEqual([0, 2]);

    await expire(shop, 200);
    expect(await holders()).toEqual([]);
    expect(await counted(90)).toBe(0);
    const { thread } = await caseDetails(rig.app, rig.admin, first.id);
    expect(thread.messages).toMatchObject([{ text: "А второй вопрос?" }]);
    expect((await caseOf(rig, shop, chat)).draft).toMatchObject({ text: waiting.draft.text });
    expect((await caseItem(rig.app, rig.admin, refused.id)).claim).toMatchObject({
      ...{ attachments: [], summary: null },
      decision: { action: expect.any(String), comment: "" },
    });
  });
});

it("the export has a workbook of chats and one of claims, and deleting the shop erases them", async () => {
  const { shop, ask, answer, claim, decide } = await openShop();
  await Promise.all([answer(ask("=1+1")), decide(claim({ price: 990 }), "refuse")]);
  const exported = async (query) => rowsOf((await api.owner.get(`/history-export?period=week&${query}`)).bytes);
  const messages = await exported("kind=chats");
  expect(messages).toMatchObject([
    { "Written by": "Buyer", Message: "=1+1" },
    { "Written by": "The shop, through Otklik", Message: ANSWER },
  ]);
  const [{ id }] = await rig.app.db.select().from(threadMessages).orderBy(threadMessages.id);
  expect(await exported(`kind=chats&after=1-${shop.id}-${id}`)).toEqual(messages.slice(1));
  const [row] = await exported("kind=claims");
  expect(row).toMatchObject({ Decision: expect.stringContaining("Refuse"), Currency: "RUB" });
  expect(Object.values(row)).toEqual(
    expect.arrayContaining([(await currentMember(rig.app, rig.admin)).name, `Это не наша ${MARKER}, извините`]),
  );
  expect(await api.owner.get("/history-export?period=week")).toMatchObject({ status: 422, error: "no_rows" });

  await requestExport(rig.app, rig.admin, shop.id, "all");
  await Promise.all([rig.message("Чаты", "Строк: 2"), rig.message("Заявки на возврат", "Строк: 1")]);

  await rig.app.db.execute(sql`insert into thread_messages (case_id, external_id, author, text, attachments, sent_at)
    select case_id, n, 'marketplace', '', '[]', now() from threads, generate_series(1, 5001) n`);
  await deleteShop(rig.app, rig.admin, shop.id);
  expect(await feedsOf(shop)).toEqual([]);
  await expect.poll(() => rig.app.db.$count(shops)).toBe(0);
  for (const name of TABLES) expect(await rig.app.db.$count(sql.identifier(name))).toBe(0);
  expect(await rig.app.db.$count(modelCalls, sql`case_id is not null`)).toBe(0);
  expect(await holders()).toEqual([]);
});

it("reports count chats and claims apart, move no other figure, and outlast expiry", async () => {
  const stock = (shop) => {
    const old = shop.chats.open({ text: "Старый вопрос", createdAt: ago(2 * DAY) });
    shop.chats.write(old, { from: "cabinet", text: "Ответили в кабинете", createdAt: ago(DAY) });
  };
  const { shop, ask, answer, claim, decide, reaches } = await openShop({ stock });
  const review = shop.addReview({ rating: 1, text: "Сломалась" });
  const { productId } = await rig.reaches(review, "awaiting_approval");
  const { owner } = api;
  const ofReviews = async () => {
    const [stats, complaints] = [await owner.get("/reports/stats"), await owner.get("/reports/complaints")];
    const { figures } = await digestFor(rig.app, rig.admin, { from: ago(DAY), to: ago(-DAY) });
    return [omit(stats.figures, ["cost_rub"]), stats.chart, complaints.complaints, complaints.causes, figures];
  };
  const before = await ofReviews();
  expect(await owner.get("/reports/stats")).toMatchObject({ chats: null, claims: null, sections: [] });

  await setFeeds(shop, { startedAt: ago(HOUR) });
  const [chat, elsewhere] = [ask(undefined, { createdAt: ago(600) }), claim({ productId })];
  const [first, refused, refunded] = await Promise.all([
    answer(chat),
    ...["refuse", "refund"].map((effect) => decide(claim({ productId }), effect)),
    ...[claim({ productId }), elsewhere].map((item) => reaches(item)),
  ]);
  shop.claims.decideInCabinet(elsewhere, "approve2");
  shop.chats.write(chat, { text: "А ещё?" });
  await Promise.all([reaches(elsewhere, "answered_elsewhere"), reaches(chat, "awaiting_approval", first)]);

  const counts = {
    chats: { waited: 2, answered: 1, automatic: 0, waiting: 1, median_seconds: expect.closeTo(620, -2) },
    claims: { received: 4, decided: 2, outcomes: { refunded: 1, refused: 1, other: 0 }, elsewhere: 1, waiting: 1 },
  };
  expect(await owner.get("/reports/stats")).toMatchObject(counts);
  expect(await ofReviews()).toEqual(before);

  const { db } = rig.app;
  await db.update(claims).set({ summaryDueAt: null });
  await db.update(cases).set({ classification: null, version: sql`version + 1` });
  await db
    .update(cases)
    .set({ classification: { topics: ["size", "smell"] } })
    .where(eq(cases.id, refused.id));
  await db
    .update(claims)
    .set({ reason: "Не подошёл" })
    .where(inArray(claims.caseId, [refused.id, refunded.id]));
  const { returned } = await owner.get("/reports/complaints");
  expect(Object.fromEntries(returned.reasons.map((one) => [one.name, one.claims]))).toEqual({
    ...{ size: 1, smell: 1, "Не подошёл": 1, "not sorted": 2 },
  });
  const quote = { text: `Внутри ${MARKER}` };
  expect(returned.products).toMatchObject([{ sku: productId, claims: 4, complaints: 1, quotes: [quote, quote] }]);
  const [line] = await rowsOf((await owner.get("/reports/complaints/file?format=xlsx")).bytes);
  expect(line).toMatchObject({ "Return claims": 4 });
  const analyst = await api.clientOf(await rig.hire("analyst"));
  expect(await analyst.get(`/products/${shop.id}/${productId}/complaints`)).toMatchObject({
    ...{ complaints: 1, returned: { claims: 4, quotes: [] } },
  });

  for (const [command, ...texts] of [
    ["/stats", "Обращений: 2", "возврат денег: 1, отказ: 1"],
    ["/digest", "Итоги", "Решено без Otklik: 1"],
    ["/worst", "Заявки на возврат: 4", "заявок: 4, отзывов с жалобой: 1"],
  ]) {
    rig.admin.send(command);
    await rig.message(...texts);
  }

  await expireCases(db, shop.id, 0);
  expect((await caseOf(rig, shop, elsewhere)).text).toBe("");
  expect(await owner.get("/reports/stats")).toMatchObject(counts);
  expect((await owner.get("/reports/complaints")).returned.reasons).toEqual(returned.reasons);
});

it("another account's token starts its feeds anew, and is refused once a chat is stored", async () => {
  const { shop } = await openShop();
  await polledSince(shop);
  const before = await feedsOf(shop);
  const other = Object.assign(rig.marketplaces.wildberries.openShop({ callsPerSecond: 1000 }), { id: shop.id });
  const chat = other.chats.open({ text: "Есть синий?", createdAt: ago(DAY) });
  await replaceToken(rig.app, OPERATOR, shop.name, { token: other.token });
  expect((await feedsOf(shop)).map(({ id }) => id)).not.toContain(before[0].id);
  await caseReaches(rig, other, chat, "awaiting_approval");
  await expect(replaceToken(rig.app, OPERATOR, shop.name, { token: shop.token })).rejects.toMatchObject({
    refusal: "other_account",
  });
});

it("mail tells of every new claim where there is no Telegram, and again at each reminder", async () => {
  const { shop, ask, claim, reaches } = await openShop({ marketplace: "yandex_market" });
  const [offline, online] = [await rig.hire("owner"), await rig.hire("owner")];
  const { db } = rig.app;
  await db.delete(telegramAccounts).where(eq(telegramAccounts.personId, offline.personId));
  for (const { personId } of [offline, online])
    await db.insert(mailboxes).values({ personId, address: "a@example.test", language: "en", urgent: true });
  async function mailed({ personId }) {
    const owed = await owedMail(rig.app, eq(mailboxes.personId, personId));
    await db.transaction((tx) => recordMailed(tx, personId, owed));
    return owed.cases;
  }
  const [, overdue, fresh] = await Promise.all(
    [ask(), ask(undefined, { createdAt: ago(23 * HOUR) }), claim()].map((item) => reaches(item)),
  );

  const first = await mailed(offline);
  expect(first.map(({ caseId }) => caseId)).toEqual([overdue.id, fresh.id]);
  const news = { language: "en", timeZone: "UTC", url: "", items: [], alarms: [], cases: first };
  const { subject, text } = newsMail(news);
  expect(subject).toBe("Otklik: return claims (1), urgent (1)");
  expect(text).toContain(`/?item=c${fresh.id}`);
  expect(text).not.toContain(MARKER);
  expect(await mailed(online)).toMatchObject([{ caseId: overdue.id }]);
  expect(await mailed(offline)).toEqual([]);

  // Half of its 48 hours, the last call, and nothing new.
  await db.delete(caseFeeds).where(eq(caseFeeds.shopId, shop.id));
  for (const [hours, owed] of [
    [25, true],
    [21, true],
    [1, false],
  ]) {
    await rig.pass(hours * HOUR);
    for (const person of [offline, online])
      expect((await mailed(person)).some(({ caseId }) => caseId === fresh.id)).toBe(owed);
  }
});

it("a push brings a poll forward, and a feed that is left overdue raises an alert and shows in the metrics", async () => {
  const { shop, claim, reaches } = await openShop({ marketplace: "yandex_market" });
  await reaches(claim());
  await polledSince(shop);
  const [{ accountId }] = await rig.app.db.select().from(shops);
  const [, { cursor }] = await feedsOf(shop);
  await setFeeds(shop, { dueAt: ago(-HOUR) });
  const push = (body) => fetch(`${originOf(rig)}/notification`, { method: "POST", body: JSON.stringify(body) });
  const hinted = async () => (await feedsOf(shop)).map(({ hintedAt }) => hintedAt !== null);
  await push({ notificationType: "ORDER_RETURN_CREATED", campaignId: 1 });
  await push({ notificationType: "CHAT_MESSAGE_SENT", businessId: Number(accountId) });
  await expect.poll(hinted).toEqual([true, false]);
  await push({ notificationType: "ORDER_RETURN_CREATED", campaignId: Number(cursor.campaigns[0]) });
  await expect.poll(hinted).toEqual([true, true]);

  const headers = { authorization: `Bearer ${rig.env.METRICS_TOKEN}` };
  const metrics = await (await fetch(`${originOf(rig)}/metrics`, { headers })).text();
  expect(metrics).toContain('otklik_unfinished_cases{kind="claim",state="awaiting_approval"} 1');
  expect(metrics).toContain('otklik_unfinished_items{state="awaiting_approval"} 0');
  expect(metrics).toContain('otklik_case_feeds{kind="chat",status="ok"} 1');

  // In one transaction, since the workers are well and would poll it at once.
  const raised = await rig.app.db.transaction(async (tx) => {
    await tx.update(watch).set({ awakeSince: ago(HOUR) });
    await tx
      .update(caseFeeds)
      .set({ dueAt: ago(HOUR) })
      .where(eq(caseFeeds.kind, "chat"));
    await checkCaseStalls(tx);
    return tx.select().from(alerts).where(eq(alerts.topic, "cases_unavailable"));
  });
  expect(raised).toMatchObject([{ parts: ["chat"] }]);
  await expect.poll(() => rig.app.db.$count(alerts, sql`topic = 'cases_unavailable' and resolved_at is null`)).toBe(0);
});

it("the operator is told which of chats and claims a token can read", async () => {
  await openShop({ stock: (shop) => Object.assign(shop.claims, { allowed: false }) });
  const reading = { chats: "reading", claims: "no_access" };
  await expect.poll(() => listShops(rig.app, OPERATOR)).toMatchObject([{ reading, alerts: ["claim_access"] }]);
  expect(await shopsToExamine(rig.app.db, true)).toMatchObject([{ reading }]);
});

it("a pause counts an approved chat, and can take it back", async () => {
  const { shop, ask, approve, reaches } = await openShop();
  await pause(rig.app, rig.admin);
  const chat = ask();
  await approve(chat);
  const { ready, seen } = await pauseView(rig.app, rig.admin);
  expect(ready).toBe(1);
  await resume(rig.app, rig.admin, true, seen);
  await reaches(chat, "awaiting_approval");
  expect(shop.chats.writes).toEqual([]);
});

it("a restore brings back every case, sends no approval of the backup, and voids later screens", async () => {
  const { shop, ask, approve, claim, reaches } = await openShop();
  await pause(rig.app, rig.admin);
  const [chat, returned] = [ask(), claim()];
  await approve(chat);
  const shown = await reaches(returned);
  const messages = await rig.app.db.select().from(threadMessages);
  const path = newPath();
  await saidBy(() => backup(path, {}, parseSettings(rig.env)));
  const later = ask("А это после копии");
  const lost = await reaches(later);

  await rig.service.stop();
  rig.service = undefined;
  const store = await freshStore();
  await saidBy(() => restore(path, {}, parseSettings({ ...rig.env, ...store })));
  await rig.restart(store);
  await rig.app.db.update(shops).set({ pausedBy: null });

  const ids = messages.map(({ id }) => id);
  expect(await rig.app.db.select().from(threadMessages).where(inArray(threadMessages.id, ids))).toEqual(messages);
  const held = await reaches(chat, "needs_attention");
  expect(held).toMatchObject({ reasons: expect.arrayContaining(["restored"]), draft: { text: ANSWER } });
  expect((await caseOf(rig, shop, returned)).reasons).toContain("restored");
  expect(held.revision).toBeGreaterThan(1e6);
  expect(await decideClaim(rig.app, rig.admin, shown, { action: "", comment: "" })).toEqual({ refused: "stale" });

  // The store has forgotten this chat, so even an approval with no person behind it must be held.
  const again = await reaches(later);
  await expect(approveChat(rig.app, rig.admin, lost)).rejects.toThrow(Forbidden);
  await rig.app.db
    .update(cases)
    .set({ state: "approved", approvedRevision: again.revision, dueAt: ago(0) })
    .where(eq(cases.id, again.id));
  expect((await reaches(later, "needs_attention")).reasons).toContain("restored");
  expect(shop.chats.writes).toEqual([]);

  await approveChat(rig.app, rig.admin, held);
  await reaches(chat, "published");
  expect(shop.chats.writes).toHaveLength(1);
});
