import { readFileSync } from "node:fs";
import { eq } from "drizzle-orm";
import { describe, expect, it } from "vitest";
import { confirmFact, discardCorrection, proposeCorrection } from "../../src/app/knowledge/facts/manage-facts.ts";
import { factView } from "../../src/app/knowledge/facts/read-facts.ts";
import { shopsWithExpiredFacts, voidDraftsOnExpired } from "../../src/app/knowledge/facts/withdraw.ts";
import { approvePreview, cleanDrafts, savePreview } from "../../src/app/replies/bulk.ts";
import { approve, edit, reopen, requestRewrite, skip, undo } from "../../src/app/replies/decisions.ts";
import { pause } from "../../src/app/replies/publishing/pause.ts";
import { MIGRATIONS } from "../../src/db/database.ts";
import { claimAttempt, recordAttempt } from "../../src/db/queries/attempts.ts";
import { lockShop } from "../../src/db/queries/lock-shop.ts";
import { factHistory, facts } from "../../src/db/schema/facts.ts";
import { revisions } from "../../src/db/schema/replies.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { openByHand, useRigWithoutWorkers } from "../support/by-hand.ts";
import { onServers } from "../support/store.ts";

const rig = useRigWithoutWorkers();

const FADES = { text: "Плед линяет?" };
const DOES_NOT = "Плед не линяет при стирке.";
const A_LITTLE = "Плед немного линяет.";
const COMPLAINT = { rating: 2, text: "Цвет тускловат" };
const PRAISE = { rating: 5, text: "Отличный плед" };

const now = (item) => rig.replyTo(item);
const states = (...items) => Promise.all(items.map(async (item) => (await now(item)).state));
const factsOf = async (item) => (await now(item)).draft.basis.facts?.map(({ id, version }) => [id, version]);

/** A shop that knows one fact, from an answer that is published. */
async function taught(mode, options) {
  const at = await openByHand(rig, mode, options);
  const first = await at.drafted(FADES);
  const fact = await at.teach(first, DOES_NOT);
  await at.published(first);
  return { at, first, fact };
}

/** Runs `act` once, while a model is being asked for this task. */
function during(task, act) {
  rig.models.script = async (call) => {
    if (call.task !== task) return undefined;
    rig.models.script = () => undefined;
    await act();
  };
}

describe("a fact that is taken back", () => {
  it("voids the drafts that saw it, approved or not, and no others", async () => {
    const { at, fact } = await taught("review");
    const elsewhere = { ...COMPLAINT, productId: at.shop.addProduct({ title: "Термос" }).id };
    const items = [];
    for (const input of [COMPLAINT, COMPLAINT, FADES, PRAISE, elsewhere]) items.push(await at.drafted(input));
    const [waiting, approved, answer] = items;
    await at.tap(approve, approved);
    expect(await factsOf(waiting)).toEqual([[fact.id, 1]]);

    await at.onFact(proposeCorrection, fact, A_LITTLE);
    await at.onFact(discardCorrection, fact);
    expect(await states(waiting, approved)).toEqual(["awaiting_approval", "approved"]);

    await at.correct(fact, A_LITTLE);
    expect(await states(...items)).toEqual([...Array(3).fill("received"), ...Array(2).fill("awaiting_approval")]);
    await at.draft();
    expect(await factsOf(approved)).toEqual([[fact.id, 2]]);
    expect((await now(approved)).reasons).toContain("redrafted");
    expect((await now(answer)).draft.text).toContain(A_LITTLE);

    await at.remove(fact);
    await at.draft();
    await at.publish();
    expect([await factsOf(waiting), await states(answer)]).toEqual([undefined, ["awaiting_facts"]]);
    expect(at.shop.writes).toHaveLength(1);
  });

  it("is in no draft that was being written meanwhile", async () => {
    const { at, fact } = await taught("auto");
    during("reply", () => at.remove(fact));
    const review = await at.drafted(COMPLAINT);
    expect(await now(review)).toMatchObject({ state: "approved", revision: 1 });
    expect(await factsOf(review)).toBeUndefined();
  });

  it("is in no rewrite that was being written meanwhile, and the new draft waits even in auto mode", async () => {
    const { at, fact } = await taught("auto");
    const answer = await at.drafted(FADES);
    await at.tap(undo, answer);
    await at.tap(requestRewrite, answer, "теплее");
    during("rewrite", () => at.correct(fact, A_LITTLE));
    await at.draft();
    expect(await now(answer)).toMatchObject({ state: "awaiting_approval", reasons: ["redrafted"] });
    expect((await now(answer)).draft.text).toContain(A_LITTLE);
  });

  it("does not come back with a skipped draft", async () => {
    const { at, fact } = await taught("review");
    const answer = await at.drafted(FADES);
    await at.tap(skip, answer);
    await at.remove(fact);
    await at.tap(reopen, answer);
    await at.draft();
    expect(await now(answer)).toMatchObject({ state: "awaiting_facts", draft: { text: null } });
  });

  it.each(["not_sent", "refused"])("is not sent again after a send that was under way ends as %s", async (outcome) => {
    const { at, fact } = await taught("auto");
    const answer = await at.drafted(FADES);
    const seen = await now(answer);
    const attemptId = await claimAttempt(at.db, seen);
    await at.remove(fact);
    await recordAttempt(at.db, seen.id, attemptId, {
      outcome,
      revision: outcome === "refused" ? seen.draft : undefined,
    });
    if (outcome === "refused") expect(await at.tap(approve, answer)).toEqual({ refused: "outdated" });
    await at.publish();
    expect([await states(answer), at.sentTo(answer)]).toEqual([["received"], []]);
  });

  it.runIf(onServers)("stops a send that is waiting for the shop's lock", async () => {
    const { at, fact } = await taught("auto");
    const seen = await now(await at.drafted(FADES));
    let claim;
    await at.db.transaction(async (tx) => {
      await lockShop(tx, at.shop.id);
      claim = claimAttempt(at.db, seen);
      const waiting = "select from pg_stat_activity where datname = current_database() and wait_event_type = 'Lock'";
      await expect.poll(async () => (await at.db.execute(waiting)).length).toBe(1);
      await tx.update(facts).set({ removedAt: new Date() }).where(eq(facts.id, fact.id));
    });
    expect(await claim).toBeUndefined();
  });

  it("by expiring stops a bulk approval and a resumed shop, and the sweep voids the rest once", async () => {
    const { at, fact } = await taught("review");
    await at.pause();
    const [approved, previewed] = [await at.drafted(FADES), await at.drafted(FADES)];
    await at.tap(approve, approved);
    const previewId = await savePreview(at.app, at.owner, await cleanDrafts(at.app, at.owner));
    const other = await at.drafted(COMPLAINT);
    await at.expire(fact);

    expect(await approvePreview(at.app, at.owner, previewId)).toEqual({ done: 0, left: 1 });
    await at.resume();
    await at.publish();
    expect(await states(approved, previewed, other)).toEqual(["received", "received", "awaiting_approval"]);
    expect(await shopsWithExpiredFacts(at.app)).toEqual([{ id: at.shop.id }]);
    await voidDraftsOnExpired(at.app, at.shop.id);
    expect([await states(other), await shopsWithExpiredFacts(at.app)]).toEqual([["received"], []]);
    expect(at.shop.writes).toHaveLength(1);
  });

  it("leaves a person's own text alone, and asks again about one that repeats it", async () => {
    const { at, fact } = await taught("review");
    const [own, copied, reworded] = [await at.drafted(FADES), await at.drafted(FADES), await at.drafted(FADES)];
    for (const item of [own, reworded]) await at.tap(edit, item, "Уточним у производителя.");
    await at.tap(edit, copied, `Добрый день! ${DOES_NOT}`);
    await at.tap(requestRewrite, reworded, "теплее");
    await at.draft();
    for (const item of [own, copied, reworded]) await at.tap(approve, item);

    await at.remove(fact);
    await at.publish();
    expect([own, copied, reworded].map((item) => at.sentTo(item))).toEqual([["Уточним у производителя."], [], []]);
    expect((await now(reworded)).draft).toMatchObject({ source: "person", text: "Уточним у производителя." });
    expect((await now(copied)).reasons).toContain("outdated");
    await at.tap(approve, copied);
    await at.publish();
    expect(at.sentTo(copied)).toEqual([`Добрый день! ${DOES_NOT}`]);
  });

  it("holds the unsent answer that it came from, and a corrected one outlives that answer", async () => {
    const at = await openByHand(rig, "review");
    const first = await at.drafted(FADES);
    const fact = await at.teach(first, DOES_NOT);
    await at.correct(fact, A_LITTLE);
    expect(await now(first)).toMatchObject({ state: "awaiting_approval", reasons: ["outdated"] });
    await at.tap(skip, first);
    expect(await at.fact(fact)).toMatchObject({ answer: A_LITTLE, removedAt: null, doubtedAt: null });
  });
});

describe("an answer that is taken back", () => {
  it.each([
    ["Undo", (at, item) => at.tap(undo, item)],
    ["resuming with a recall", (at) => at.resume(true)],
  ])("by %s takes its fact along, and the one that replaces it can be remembered", async (_, takeBack) => {
    const at = await openByHand(rig, "auto");
    await at.pause();
    const [first, twin] = [await at.drafted(FADES), await at.drafted(FADES)];
    const fact = await at.teach(first, DOES_NOT);
    await at.draft();
    expect(await states(twin)).toEqual(["approved"]);

    await takeBack(at, first);
    expect((await at.fact(fact)).removedAt).not.toBeNull();
    await at.teach(first, A_LITTLE);
    const later = await at.drafted(FADES);
    await at.resume();
    await at.publish();
    expect(at.sentTo(later)).toEqual([expect.stringContaining(A_LITTLE)]);
    expect(JSON.stringify(at.shop.writes)).not.toContain("не линяет");
  });

  it("after the marketplace refused it puts its fact in doubt, once other words are approved", async () => {
    const at = await openByHand(rig, "auto");
    const first = await at.drafted(FADES);
    const fact = await at.teach(first, DOES_NOT);
    at.shop.fail({ on: "write", fault: "refuse" });
    await at.publish();
    await at.tap(edit, first, A_LITTLE);
    await at.tap(approve, first);
    expect(await at.fact(fact)).toMatchObject({ doubtedAt: expect.any(Date), proposedAnswer: A_LITTLE });
  });

  it("by correcting an automatic one puts only the fact that it cited in doubt", async () => {
    const { at, fact } = await taught("auto");
    const unrelated = await at.teach(await at.drafted({ text: "Есть бахрома?" }), "Бахромы нет.");
    const automatic = await at.drafted(FADES);
    await at.published(automatic);
    const unsent = await at.drafted(FADES);

    await at.tap(edit, automatic, `Ольга, плед немного линяет.`);
    await at.tap(approve, automatic);
    expect(await at.fact(fact)).toMatchObject({ doubtedAt: expect.any(Date), proposedAnswer: A_LITTLE });
    expect((await at.fact(unrelated)).doubtedAt).toBeNull();
    expect(await states(unsent, automatic)).toEqual(["received", "approved"]);

    // The correction is saved as the fact, and then undone.
    await at.onFact(confirmFact, fact);
    await at.tap(undo, automatic);
    await at.draft();
    expect(await states(unsent)).toEqual(["awaiting_facts"]);
  });
});

it("no later buyer gets the first one's name, even from a fact that was stored with it", async () => {
  const at = await openByHand(rig, "auto");
  const fact = await at.teach(await at.drafted(FADES), "Марина, плед не линяет.");
  expect(fact.answer).toBe("Плед не линяет.");
  await at.db.update(facts).set({ answer: "Спасибо за вопрос, Марина! Плед не линяет." });
  const later = await at.drafted(FADES);
  await at.publish();
  expect(at.sentTo(later)).toEqual([expect.stringContaining("Плед не линяет")]);
  expect(JSON.stringify([at.sentTo(later), (await factView(at.app, at.owner, fact.id)).answer])).not.toContain(
    "Марина",
  );
});

it("a changed card voids the replies to reviews that saw it, and not thanks", async () => {
  const at = await openByHand(rig, "auto");
  const [complaint, praise] = [await at.drafted(COMPLAINT), await at.drafted(PRAISE)];
  await at.receive(FADES);
  expect(await states(complaint, praise)).toEqual(["approved", "approved"]);
  at.product.description = "Теперь из шерсти.";
  await at.receive(FADES);
  expect(await states(complaint, praise)).toEqual(["received", "approved"]);
});

describe("a new fact", () => {
  it.each(["before", "after"])("redrafts a question that is reopened %s it", async (when) => {
    const at = await openByHand(rig, "auto");
    const [first, skipped] = [await at.drafted(FADES), await at.drafted(FADES)];
    await at.tap(skip, skipped);
    if (when === "before") await at.tap(reopen, skipped);
    await at.teach(first, DOES_NOT);
    if (when === "after") await at.tap(reopen, skipped);
    await at.draft();
    await at.publish();
    expect(at.sentTo(skipped)).toEqual([expect.stringContaining(DOES_NOT)]);
  });

  it("completes a partial answer that no person has worded, and leaves its card alone if it cannot", async () => {
    const at = await openByHand(rig, "auto");
    const both = { text: "Какой состав? Плед линяет?" };
    const [partial, rewritten] = [await at.drafted(both), await at.drafted(both)];
    await at.tap(edit, rewritten, "Акрил.");
    await at.teach(await at.drafted({ text: "Есть бахрома?" }), "Бахромы нет.");
    await at.draft();
    expect(await now(partial)).toMatchObject({ state: "awaiting_approval", revision: 1, reasons: ["no_data"] });

    await at.teach(await at.drafted(FADES), DOES_NOT);
    await at.draft();
    expect(await now(partial)).toMatchObject({ state: "approved", draft: { text: expect.stringContaining(DOES_NOT) } });
    expect((await now(rewritten)).draft.text).toBe("Акрил.");
  });

  it("gives the same answer to each buyer who asks", async () => {
    const { at } = await taught("auto");
    const items = [await at.drafted(FADES), await at.drafted(FADES), await at.drafted(FADES)];
    await at.publish();
    expect(items.map((item) => at.sentTo(item))).toEqual(Array(3).fill([`Здравствуйте! ${DOES_NOT}`]));
  });
});

describe("a changed voice", () => {
  it("signs unsent replies anew with no model, and asks again about those that a person approved", async () => {
    const at = await openByHand(rig, "auto");
    await at.setVoice({ signature: "Сколько заказов было вчера" });
    const items = [];
    for (const input of [PRAISE, { rating: 5 }, COMPLAINT, FADES]) items.push(await at.drafted(input));
    const [automatic, rating, tapped, typed] = items;
    const before = (await now(automatic)).draft.text;
    await at.tap(undo, tapped);
    await at.tap(edit, typed, DOES_NOT);
    for (const item of [tapped, typed]) await at.tap(approve, item);

    rig.models.calls.length = 0;
    expect(await at.setVoice({ signature: "Ваш магазин" })).toMatchObject({ recalled: 1, redrafted: 2 });
    await at.draft();
    await at.publish();
    expect(at.sentTo(automatic)).toEqual([before.replace("Сколько заказов было вчера", "Ваш магазин")]);
    expect(at.sentTo(rating)).toEqual([expect.stringMatching(/\.\nВаш магазин$/)]);
    expect(await now(tapped)).toMatchObject({ state: "awaiting_approval", reasons: ["redrafted"] });
    expect(await now(typed)).toMatchObject({
      reasons: ["signature_changed"],
      draft: { text: `${DOES_NOT}\nВаш магазин` },
    });
    expect([at.shop.writes.length, rig.models.calls]).toEqual([2, []]);
  });

  it.each([
    [{ returnWording: "Оформите возврат в личном кабинете в течение 7 дней." }, { returnWording: "" }, [0]],
    [{ instructions: "Пишите тепло" }, { instructions: "Пишите сухо" }, [0, 1]],
    [{ templates: { 5: ["Спасибо за пятёрку!"] } }, { templates: {} }, [2]],
    [{}, { instructions: "Пишите тепло", tone: "warm", signature: "Ваш магазин" }, []],
  ])("from %j to %j voids just the drafts that had the old words", async (before, after, voided) => {
    const at = await openByHand(rig, "review");
    await at.setVoice(before);
    const items = [];
    for (const input of [{ rating: 1, text: "Пришёл брак" }, PRAISE, { rating: 5 }])
      items.push(await at.drafted(input));
    await at.setVoice(after);
    expect((await states(...items)).flatMap((state, index) => (state === "received" ? index : []))).toEqual(voided);
  });

  it.each(["auto", "review"])("holds what waited in %s mode with the new stop word as its reason", async (mode) => {
    const at = await openByHand(rig, mode);
    const wedding = { rating: 5, text: "Брала для свадьбы" };
    const [waited, other, skipped] = [await at.drafted(wedding), await at.drafted(PRAISE), await at.drafted(wedding)];
    if (mode === "auto") await at.tap(undo, skipped);
    await at.tap(skip, skipped);
    await at.setVoice({ stopWords: ["свадьба"] });
    await at.tap(reopen, skipped);

    const held = { state: "awaiting_approval", draft: { flags: [{ kind: "stop_word", quote: "свадьбы" }] } };
    expect([await now(waited), await now(skipped)]).toMatchObject([held, held]);
    expect((await now(other)).revision).toBe(1);
    await at.tap(approve, waited);
    await at.publish();
    expect(at.sentTo(waited)).toHaveLength(1);
  });

  it("lets a person's approval stand against a stop word of the buyer's, but not against one in the reply", async () => {
    const { at } = await taught("review");
    const [review, answer] = [await at.drafted({ rating: 5, text: "Брала для свадьбы" }), await at.drafted(FADES)];
    for (const item of [review, answer]) await at.tap(approve, item);
    await at.setVoice({ stopWords: ["свадьба", "стирка"] });
    await at.publish();
    expect([at.sentTo(review).length, at.sentTo(answer).length]).toEqual([1, 0]);
    expect((await now(answer)).draft.flags).toEqual([{ kind: "stop_word", quote: "стирке" }]);
  });
});

it("the upgrade checks a model's unsent draft afresh, unless a person approved it", async () => {
  const at = await openByHand(rig, "praise");
  const items = [];
  for (const input of [PRAISE, { rating: 5 }, COMPLAINT]) items.push(await at.drafted(input));
  await at.tap(approve, items[2]);
  await at.db.execute(readFileSync(`${MIGRATIONS}/0005_recheck_unsent_drafts.sql`, "utf8"));
  expect(await states(...items)).toEqual(["received", "approved", "approved"]);

  rig.models.calls.length = 0;
  await at.draft();
  await at.publish();
  expect(rig.models.calls.map(({ task }) => task)).toContain("verify");
  expect(items.map((item) => at.sentTo(item).length)).toEqual([1, 1, 1]);
});

describe("a draft that was stored with no record of what it rests on", () => {
  const statements = readFileSync(`${MIGRATIONS}/0004_what_drafts_rest_on.sql`, "utf8").split(
    "--> statement-breakpoint",
  );
  async function upgrade() {
    await rig.app.db.update(revisions).set({ basis: {} });
    await rig.app.db.execute(statements.at(-1));
  }

  it("gets the one that drafting would give it, and is sent", async () => {
    const { at } = await taught("auto");
    await at.setVoice({
      signature: "Ваш магазин",
      instructions: "Пишите «тепло»",
      returnWording: "Оформите возврат в личном кабинете.",
      templates: { 5: ["Спасибо за пятёрку!", "Благодарим!"] },
    });
    const items = [];
    for (const input of [COMPLAINT, PRAISE, { rating: 5 }, FADES]) items.push(await at.drafted(input));
    const bases = () => Promise.all(items.map(async (item) => (await now(item)).draft.basis));
    const recorded = await bases();
    await upgrade();
    expect(await bases()).toEqual(recorded);
    await at.publish();
    expect(items.map((item) => at.sentTo(item).length)).toEqual([1, 1, 1, 1]);
  });

  it.each([
    ["removed", { removedAt: new Date(9e12) }],
    ["corrected", { answer: A_LITTLE }],
  ])("is not sent if a fact was %s before the upgrade", async (change, set) => {
    const { at, fact } = await taught("auto");
    const [complaint, praise] = [await at.drafted(COMPLAINT), await at.drafted(PRAISE)];
    await at.db.update(facts).set(set);
    await at.db.insert(factHistory).values({ factId: fact.id, change, answer: A_LITTLE });
    await upgrade();
    await at.publish();
    expect(await states(complaint, praise)).toEqual(["received", "submitted"]);
  });

  it("still puts its fact in doubt when it is corrected", async () => {
    const { at, fact } = await taught("auto");
    const automatic = await at.drafted(FADES);
    await at.published(automatic);
    await upgrade();
    await at.tap(edit, automatic, A_LITTLE);
    await at.tap(approve, automatic);
    expect((await at.fact(fact)).doubtedAt).not.toBeNull();
  });
});

describe("a shop that is added during a pause", () => {
  const pausedBy = async ({ id }) => (await rig.app.db.select().from(shops).where(eq(shops.id, id)))[0].pausedBy;

  it("sends nothing until the pause ends", async () => {
    const first = await openByHand(rig, "auto");
    await first.pause();
    const added = await openByHand(rig, "auto");
    const review = await added.drafted(PRAISE);
    await added.publish();
    expect([await pausedBy(added.shop), added.shop.writes]).toEqual([first.owner.personId, []]);
    await first.resume();
    await added.published(review);
  });

  it("runs if a manager has paused only their own part of the business", async () => {
    const [theirs] = [await rig.openShop("auto"), await rig.openShop("auto")];
    const manager = await rig.hire("manager", { shops: [theirs] });
    await pause(rig.app, manager);
    expect([await pausedBy(theirs), await pausedBy(await rig.openShop("auto"))]).toEqual([manager.personId, null]);
  });
});
