import { eq, isNotNull } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { caseWork } from "../../src/app/cases/work.ts";
import { setChatAutoLimit } from "../../src/app/chats/automatic.ts";
import { approveChat, editChat, requestChatRewrite } from "../../src/app/chats/decisions.ts";
import { claimOf } from "../../src/app/claims/store-claims.ts";
import { reopenCase, skipCase, undoCase } from "../../src/app/inbox/case-decisions.ts";
import { listInbox } from "../../src/app/inbox/items.ts";
import { addFact, removeFact } from "../../src/app/knowledge/facts/manage-facts.ts";
import { caseFeeds, cases } from "../../src/db/schema/cases.ts";
import { claims } from "../../src/db/schema/claims.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { modelCalls } from "../../src/db/schema/models.ts";
import { salesLines } from "../../src/db/schema/sales.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { threads } from "../../src/db/schema/threads.ts";
import { RISK } from "../../src/domain/replies/risk.ts";
import { useRigWithoutWorkers } from "../support/by-hand.ts";
import { CASES, caseOf } from "../support/case-rows.ts";

const rig = useRigWithoutWorkers({ marketplaces: ["ozon"], env: CASES });

const PAST = new Date(0);
const VOLUME = "Какой объём?";
const BROKEN = "Чайник не включается";
const inputs = (task) => rig.models.calls.filter((call) => call.task === task).map(({ prompt }) => JSON.parse(prompt));

/** Runs one queue's work once, with no wait for its due times. */
async function run(queue) {
  const { db } = rig.app;
  await db.update(caseFeeds).set({ dueAt: PAST });
  await db.update(cases).set({ dueAt: PAST }).where(isNotNull(cases.dueAt));
  const work = caseWork(rig.app).find((one) => one.queue === queue);
  for (const { id } of await work.due()) await work.run(id);
}

async function openShop(limit = 0) {
  const shop = await rig.openShop("auto", { marketplace: "ozon" });
  const owner = await rig.hire("owner");
  const product = shop.addProduct({ title: "Чайник", characteristics: { Объём: "1,7 л", Корпус: "стекло" } });
  await setChatAutoLimit(rig.app, owner, shop.id, limit);
  const now = (item) => caseOf(rig, shop, item);
  async function drafted(chat) {
    await run("case_poll");
    await run("chat_draft");
    return now(chat);
  }
  return {
    ...{ shop, owner, product, now, drafted },
    open: (text, more) => shop.chats.open({ text, productId: product.id, ...more }),
    says(chat, text) {
      shop.chats.write(chat, { text });
      return drafted(chat);
    },
    tap: async (decide, item, ...rest) => decide(rig.app, owner, await now(item), ...rest),
    async sent(chat) {
      await run("case_send");
      await run("case_send");
      expect((await now(chat)).state).toBe("published");
    },
    async teach(question, answer) {
      const entry = { kind: "fact", productId: product.id, brand: null, category: null, topic: null, article: null };
      return (await addFact(rig.app, owner, shop.id, { ...entry, question, answer })).factId;
    },
  };
}

describe("a chat's draft", () => {
  it("answers the thread from the card and the order, and waits for a person whatever the mode", async () => {
    const { shop, product, open, drafted, says, tap, sent } = await openShop();
    const sale = { kind: "sale", lineId: "1", quantity: 1, status: "sold", occurredAt: PAST, source: 4 };
    await rig.app.db.insert(salesLines).values({ ...sale, shopId: shop.id, orderId: "70000001-0001", sku: product.id });
    const chat = open(`Это Ольга Петрова. ${BROKEN}`, { orderId: "70000001-0001" });
    const first = await drafted(chat);
    expect(first).toMatchObject({ state: "awaiting_approval", reasons: ["chat"] });
    expect(first.draft.text).toMatch(/^Здравствуйте!.*фото/);
    expect(inputs("reply")).toMatchObject([
      { карточка: expect.stringContaining("1,7 л"), заказ: "товар был выкуплен", сообщения: `Это […]. ${BROKEN}` },
    ]);
    expect(await rig.app.db.$count(modelCalls, eq(modelCalls.caseId, first.id))).toBe(3);
    await tap(approveChat, chat);
    await sent(chat);

    shop.chats.write(chat, { photos: 2 });
    const second = await says(chat, "Вот");
    expect(second.reasons).toEqual(["chat"]);
    expect(second.draft.text).not.toContain("Здравствуйте");
    expect(inputs("reply").at(-1)).toMatchObject({
      переписка: [{ от: "покупатель" }, { от: "продавец", текст: first.draft.text }],
      сообщения: "Вот",
      вложения: { фото: 2 },
    });
  });

  it("waits out an outage without paying twice, and then goes to a person", async () => {
    const { open, drafted } = await openShop();
    const chat = open(BROKEN);
    rig.models.script = ({ task }) => (task === "reply" ? { status: 503 } : undefined);
    expect((await drafted(chat)).state).toBe("drafting");
    await rig.app.db.update(cases).set({ stateSince: PAST });
    expect(await drafted(chat)).toMatchObject({ reasons: ["model_unavailable"], draft: { text: null } });
    expect(inputs("classify")).toHaveLength(1);
    await rig.restart();
    rig.app.wake = () => {};
  });

  it("is not written for a dispute, or for a thread that needs no answer any more", async () => {
    const { open, now } = await openShop(1);
    const [dispute, settled] = [VOLUME, VOLUME].map((text) => open(text, { createdAt: new Date(Date.now() - 60_000) }));
    await run("case_poll");
    const change = async (chat, set) =>
      rig.app.db
        .update(threads)
        .set(set)
        .where(eq(threads.caseId, (await now(chat)).id));
    await change(dispute, { type: "dispute" });
    await change(settled, { settledUpTo: 2 ** 40 });
    await run("chat_draft");
    expect(await now(dispute)).toMatchObject({ reasons: ["dispute"], draft: { text: null } });
    expect((await now(settled)).state).toBe("answered_elsewhere");
    expect(rig.models.calls).toEqual([]);
  });

  it("keeps a person's unsent text, warns of it, and rewrites it without showing its personal data", async () => {
    const { open, drafted, says, tap, now, sent } = await openShop(1);
    const chat = open(BROKEN);
    await drafted(chat);
    const typed = "Ольга, позвоните по номеру +7 916 123-45-67.";
    await tap(editChat, chat, typed);
    expect((await now(chat)).reasons).toContain("contacts");
    const moved = await says(chat, "И ещё он задымился");
    expect(moved).toMatchObject({ risk: RISK.urgent, draft: { text: typed, fromPerson: true } });
    expect(moved.reasons).toEqual(expect.arrayContaining(["thread_moved", "health", "contacts"]));

    await tap(requestChatRewrite, chat, "Теплее");
    expect((await drafted(chat)).draft.text).toBe(`${typed} Хорошего вам дня!`);
    expect(JSON.stringify(rig.models.calls)).not.toMatch(/Ольга|123-45/);
    await tap(approveChat, chat);
    await sent(chat);
    expect((await says(chat, "Спасибо")).draft.fromPerson).toBe(false);
  });

  it("is voided with what it rests on, at once and again at a tap", async () => {
    const { shop, owner, open, drafted, now, tap, teach } = await openShop();
    const [factId, silent] = [await teach("Есть подсветка?", "Подсветка есть."), "Есть фильтр?"];
    const [chat, other] = [open("Есть подсветка?"), open(BROKEN, { productId: undefined })];
    expect((await drafted(chat)).draft.text).toContain("Подсветка есть.");
    await tap(approveChat, chat);
    await removeFact(rig.app, owner, { factId, version: 1 });
    expect([(await now(chat)).state, (await now(other)).state]).toEqual(["received", "awaiting_approval"]);
    expect(await drafted(chat)).toMatchObject({ reasons: ["no_data"], draft: { text: null } });

    await teach(silent, "Фильтр есть.");
    const late = open(silent);
    await drafted(late);
    await rig.app.db.update(facts).set({ expiresAt: PAST }).where(eq(facts.shopId, shop.id));
    expect(await tap(approveChat, late)).toEqual({ refused: "outdated" });
  });
});

describe("an automatic answer", () => {
  it("goes out only so many times in a row, until a person has approved one", async () => {
    const { shop, open, drafted, says, tap, sent } = await openShop(1);
    const chat = open(VOLUME);
    expect(await drafted(chat)).toMatchObject({ state: "approved", reasons: [] });
    expect(inputs("question")).toHaveLength(2);
    await sent(chat);
    expect(await says(chat, "Какой корпус?")).toMatchObject({ state: "awaiting_approval", reasons: ["chat"] });
    await tap(approveChat, chat);
    await sent(chat);
    expect((await says(chat, VOLUME)).state).toBe("approved");
    expect(shop.chats.writes).toHaveLength(2);
  });

  it("is only for a whole answer to a bare question, and overrides no person", async () => {
    const { open, drafted, now, says, tap } = await openShop(3);
    const held = [open(BROKEN), open(VOLUME, { photos: 1 }), open(`${VOLUME} Есть фильтр?`), open("Где мой заказ?")];
    const undone = open(VOLUME);
    await drafted(undone);
    for (const chat of held) expect((await now(chat)).state).toBe("awaiting_approval");
    await tap(undoCase, undone);
    expect(await says(undone, "Какой корпус?")).toMatchObject({ state: "awaiting_approval", reasons: ["chat"] });
  });

  it("is stopped by a lower limit, at once and again at the attempt", async () => {
    const { shop, owner, open, drafted, now } = await openShop(1);
    const chat = open(VOLUME);
    await drafted(chat);
    await setChatAutoLimit(rig.app, owner, shop.id, 0);
    expect(await now(chat)).toMatchObject({ state: "awaiting_approval", reasons: ["chat"] });

    await setChatAutoLimit(rig.app, owner, shop.id, 1);
    const late = open(VOLUME);
    expect((await drafted(late)).state).toBe("approved");
    await rig.app.db.update(shops).set({ chatAutoLimit: 0 });
    await run("case_send");
    expect((await now(late)).state).toBe("awaiting_approval");
    expect(shop.chats.writes).toEqual([]);
  });
});

describe("a claim's summary", () => {
  async function summed(at, claim) {
    await run("case_poll");
    await run("claim_summary");
    const entry = await at.now(claim);
    return { ...entry, ...(await claimOf(rig.app.db, entry.id)) };
  }

  it("comes with a topic and a comment, leaves the revision alone, and keeps harm urgent", async () => {
    const at = await openShop();
    const [plain, harmful] = [BROKEN, "Чайник задымился"].map((text) => at.shop.claims.open({ text }));
    expect(await summed(at, plain)).toMatchObject({
      ...{ revision: 1, risk: RISK.serious, summaryDueAt: null, classification: { topics: ["defect"] } },
      ...{ summary: expect.stringContaining(BROKEN), suggestedComment: expect.stringContaining("Спасибо") },
    });
    await at.tap(skipCase, harmful);
    await at.tap(reopenCase, harmful);
    expect(await summed(at, harmful)).toMatchObject({ risk: RISK.urgent, suggestedComment: null });
    const { items } = await listInbox(rig.app, OPERATOR, { filter: "urgent", limit: 1 });
    expect(items).toMatchObject([{ kind: "claim", flags: [{ kind: "health" }] }]);
  });

  it("leaves out a comment that promises, and is dropped when the terms have changed meanwhile", async () => {
    const at = await openShop();
    const claim = at.shop.claims.open({ text: BROKEN });
    rig.models.script = async () => void (await rig.app.db.update(claims).set({ fingerprint: "newer" }));
    expect(await summed(at, claim)).toMatchObject({ summary: null, summaryDueAt: expect.any(Date) });

    rig.models.script = ({ task }) => (/reply|rewrite/.test(task) ? { reply: "Мы вернём вам деньги." } : undefined);
    const other = at.shop.claims.open({ text: "Разбит" });
    expect(await summed(at, other)).toMatchObject({ summary: expect.any(String), suggestedComment: null });
  });
});
