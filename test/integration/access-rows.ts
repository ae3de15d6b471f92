// The rows that buttons and questions name. Each is made afresh for one action, in the state in which it would work.

import { randomUUID } from "node:crypto";
import { eq, sql } from "drizzle-orm";
import { seenMembership } from "../../src/app/access/memberships.ts";
import { planChecks, startPlan } from "../../src/app/evaluations/plans.ts";
import { shownDigest } from "../../src/app/knowledge/voice/approvals.ts";
import { brandId } from "../../src/app/knowledge/voice/brands.ts";
import { seenBrandSignature, seenMode, seenRule, seenTemplates, seenText } from "../../src/app/knowledge/voice/seen.ts";
import { chooseModels } from "../../src/app/models/catalogue.ts";
import { seenBacklog } from "../../src/app/onboarding/setup/choices.ts";
import { seenAs } from "../../src/app/seen.ts";
import { runStudy } from "../../src/app/studies/collect.ts";
import { startStudy } from "../../src/app/studies/control.ts";
import { draftStudy } from "../../src/app/studies/studies.ts";
import { saveConfirmation, seenDecision } from "../../src/bot/store/claim-confirmations.ts";
import { inSeconds, NOW } from "../../src/db/database.ts";
import { asks } from "../../src/db/schema/analyst.ts";
import { caseRevisions, cases } from "../../src/db/schema/cases.ts";
import { claims } from "../../src/db/schema/claims.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { fileJobs } from "../../src/db/schema/files.ts";
import { previews } from "../../src/db/schema/inbox.ts";
import { proposals } from "../../src/db/schema/learning.ts";
import { apiTokens } from "../../src/db/schema/people.ts";
import { replies, revisions } from "../../src/db/schema/replies.ts";
import { setups, trialDrafts } from "../../src/db/schema/setups.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { searchScreens, shopGroups } from "../../src/db/schema/telegram.ts";
import { threadMessages, threads } from "../../src/db/schema/threads.ts";
import { productLists, productModes, wordingPreviews } from "../../src/db/schema/voice.ts";
import { webSessions, webUsers } from "../../src/db/schema/web.ts";
import { flag } from "../../src/domain/replies/draft.ts";
import { countRows } from "../../src/domain/review-files.ts";
import { noCounts } from "../../src/domain/setup/backlog.ts";
import { voiceIn } from "../../src/domain/voice/voice.ts";
import { review } from "../support/messages.ts";

export const BRAND = "Утро";
export const BRAND_ID = brandId(BRAND);
/** In every text of the business that others must not reach. */
export const MARKER = "бегемот";

const BACKLOG = { all: noCounts(), recent: noCounts(), commented: 0, uncounted: [] };

const later = () => inSeconds(3600);
const insert = async ({ rig }, table, values) => (await rig.app.db.insert(table).values(values).returning())[0];

/** What a shop is given, so that each of its screens has words of its own to show. */
const settings = (word) => ({
  name: `Лавка ${word}`,
  canPublish: true,
  voice: {
    signature: `Ваш ${word}`,
    brands: [{ name: BRAND, signature: `Бренд ${word}` }],
    instructions: `Пишите как ${word}`,
    stopWords: [`сердитый ${word}`],
    templates: { 5: [`Спасибо за оценку, говорит ${word}!`] },
    ratingModes: { 4: "review" },
  },
});

const newShop = (at, fields) =>
  insert(at, shops, {
    workspaceId: at.workspaceId,
    marketplace: "wildberries",
    mode: "review",
    trustDueAt: later(),
    ...fields,
  });

/**
 * A shop with its own group, whose every text has `word` in it. `live` is a connected shop to use for it.
 * The makers below take this, with the `person` whose the row will be.
 */
export async function openBusiness(rig, workspaceId, word, live) {
  const at = { rig, workspaceId, word, group: rig.telegram.group("Отзывы") };
  const { id } = live ?? (await newShop(at, { name: word }));
  const set = { ...settings(word), trustDueAt: later(), workspaceId };
  await insert(at, shopGroups, { shopId: id, chatId: at.group.id, topicId: 0 });
  const [own] = await rig.app.db.update(shops).set(set).where(eq(shops.id, id)).returning();
  await insert(at, productModes, { shopId: id, productId: "7", title: `Чайник ${word}`, mode: "review" });
  return { ...at, shop: own };
}

export const workspace = ({ workspaceId }) => workspaceId;
export const shop = (at) => at.shop.id;
export const SPARE_SHOP = "Запасная";
export const spareShop = async (at) => (await newShop(at, { name: SPARE_SHOP })).id;
export const pausedShop = async (at) =>
  (await newShop(at, { ...settings(`${at.word} на паузе`), pausedBy: at.person.personId })).id;
export const FIVE_STARS_DIGEST = shownDigest(voiceIn(settings(MARKER)), 5);

/** What the screens of the marked business show, for the buttons that carry it. */
const marked = { ...settings(MARKER), mode: "review" };
export const SEEN = {
  mode: seenMode(marked),
  rule: seenRule(marked, "review"),
  instructions: seenText(marked, "instructions"),
  signature: seenText(marked, "signature"),
  brandSignature: seenBrandSignature(marked, BRAND),
  stopWords: seenText(marked, "stopWords"),
  templates: seenTemplates(marked, 5),
  productRules: seenAs([{ productId: "7", mode: "review" }]),
  colleague: seenMembership({ role: "analyst", shopIds: null }),
  manager: seenMembership({ role: "manager", shopIds: null }),
  backlog: seenBacklog({ mode: "review", backlog: BACKLOG }),
  nothing: seenAs([]),
};

export const colleague = async ({ rig, workspaceId, word }) =>
  (await rig.hire("analyst", { workspaceId, name: `Коллега ${word}` })).personId;

const reply =
  (fields, revision = {}) =>
  async (at) => {
    const { id } = await insert(at, replies, {
      shopId: at.shop.id,
      kind: "review",
      externalId: randomUUID(),
      productId: "7",
      product: `Чайник ${at.word}`,
      rating: 3,
      buyerName: "",
      text: `Внутри сидит ${at.word}?`,
      pros: "",
      cons: "",
      tags: [],
      photos: [`${at.rig.telegram.url}/photo.jpg`],
      fingerprint: "",
      writtenAt: NOW,
      revision: 1,
      ...fields,
    });
    const text = `Здравствуйте! Да, это ${at.word}.`;
    await insert(at, revisions, { replyId: id, number: 1, text, flags: [], source: "model", ...revision });
    return id;
  };

const decided = { approvedRevision: 1, approvedAt: NOW };
export const held = reply({ state: "awaiting_approval" });
export const heldByCap = reply({ state: "awaiting_approval" }, { text: null, flags: [flag("over_budget")] });
export const skipped = reply({ state: "dismissed" });
export const approved = reply({ state: "approved", ...decided, dueAt: later() });
export const answered = reply(
  { state: "published", ...decided, kind: "question", rating: null, cardGap: true },
  { source: "person", fromPerson: true },
);
/** The business's review on the marketplace, if it has one, so that an approval would really go out. */
export const publishable = (at) => at.liveReplyId ?? held(at);

const buyersCase =
  (kind, fields = {}) =>
  async (at) => {
    const text = `Внутри сидит ${at.word}?`;
    const { id: caseId } = await insert(at, cases, {
      ...{ shopId: at.shop.id, kind, externalId: randomUUID(), productId: "7", product: `Чайник ${at.word}`, text },
      ...{ writtenAt: NOW, state: "awaiting_approval", revision: 1, ...fields },
    });
    const attachments = [{ kind: "image", ref: "none" }];
    const revision = { caseId, number: 1, flags: [], source: "model" };
    if (kind === "claim") {
      const actions = [{ id: "autorefund1", effect: "refund_buyer_keeps", name: "", reasons: [] }];
      await insert(at, claims, {
        caseId,
        stage: "",
        fingerprint: "",
        reason: "",
        cabinetOnly: false,
        actions,
        attachments,
      });
    } else {
      await insert(at, threads, { caseId, type: "buyer" });
      const { id } = await insert(at, threadMessages, {
        caseId,
        externalId: "1",
        author: "buyer",
        text,
        attachments,
        sentAt: NOW,
      });
      Object.assign(revision, { text: `Здравствуйте! Да, это ${at.word}.`, readUpTo: id });
    }
    await insert(at, caseRevisions, revision);
    return caseId;
  };
export const chatCase = buyersCase("chat");
export const claimCase = buyersCase("claim");
export const skippedChat = buyersCase("chat", { state: "dismissed" });
export const approvedChat = buyersCase("chat", { state: "approved", approvedRevision: 1, dueAt: later() });

/** The bot only links to a video, so nothing is asked of the marketplace. */
export async function claimWithVideo(at) {
  const caseId = await claimCase(at);
  const attachments = [{ kind: "video", ref: "none" }];
  await at.rig.app.db.update(claims).set({ attachments }).where(eq(claims.caseId, caseId));
  return caseId;
}

const REFUND = { action: "autorefund1", comment: "" };
export const SEEN_REFUND = seenDecision(REFUND);
export async function confirmedClaim(at) {
  const caseId = await claimCase(at);
  await saveConfirmation(at.rig.app, at.person.personId, { caseId, revision: 1 }, REFUND);
  return caseId;
}

export const managerColleague = async ({ rig, workspaceId, word }) =>
  (await rig.hire("manager", { workspaceId, name: `Коллега ${word}` })).personId;

export const fact = async (at) =>
  (await insert(at, facts, { shopId: at.shop.id, question: "Кто внутри?", answer: `Там ${at.word}.` })).id;

export async function proposal(at) {
  const answer = `Внутри живёт ${at.word}.`;
  const said = { kind: "fact", origin: "history", question: "Кто внутри?", answer, quote: answer, saidAt: NOW };
  const about = { productIds: ["7"], general: false, asked: 1, sourceIds: [] };
  return (await insert(at, proposals, { shopId: at.shop.id, ...said, ...about })).id;
}

export const productList = async (at) =>
  (await insert(at, productLists, { shopId: at.shop.id, products: [{ productId: "7", title: `Чайник ${at.word}` }] }))
    .id;

export async function evaluation({ rig: { app } }) {
  const content = {
    kind: "checks",
    checks: [{ id: "1", origin: "good", message: review(), reply: "Спасибо!", violations: [] }],
  };
  const plan = planChecks({ name: "one", version: "1", content }, await chooseModels(app, ["aliceai-llm-flash"]));
  return (await startPlan(app, plan, { estimate: 0, cap: 0 }))[0].trialId;
}

/** For a row that is one person's alone. A person has one of each kind at most. */
const personal = (make) => Object.assign(make, { personal: true });

export const preview = (of) =>
  personal(async (at) => {
    const drafts = [{ replyId: await of(at), revision: 1 }];
    return (await insert(at, previews, { personId: at.person.personId, drafts })).id;
  });

export const search = personal(
  async (at) => (await insert(at, searchScreens, { personId: at.person.personId, request: { words: at.word } })).id,
);

export const wordingPreview = personal(async (at) => {
  await at.rig.app.db.delete(wordingPreviews).where(eq(wordingPreviews.personId, at.person.personId));
  const change = { setting: "instructions", text: `Пишите короче, как ${at.word}` };
  return (await insert(at, wordingPreviews, { shopId: at.shop.id, personId: at.person.personId, change })).id;
});

const PLAN = { metric: "orders", period: "last_month" };
export const CHOOSING = { kind: "choices", open: [{ choice: "money", options: [{ option: "paid", value: 1 }] }] };
export const OFFERING = { kind: "clarify", about: "period", offers: [PLAN] };
export const TABLED = { kind: "table", columns: [], rows: [] };

export const ask = (outcome) =>
  personal(async (at) => {
    const asker = { workspaceId: at.workspaceId, personId: at.person.personId };
    const asked = { question: at.word, meaning: { kind: "metric", plan: PLAN } };
    const marked = outcome === TABLED ? { ...outcome, sql: `select '${at.word}'` } : outcome;
    return (await insert(at, asks, { ...asker, ...asked, outcome: marked })).id;
  });

/** Finished, with one answer that waits for a decision. */
export async function study({ rig: { app }, workspaceId, word }) {
  const systems = [{ name: "one", model: "yandex:aliceai-llm-flash" }];
  const protocol = {
    kind: "visibility",
    name: word,
    systems,
    budget: 5,
    queries: [{ id: "q", text: word }],
    brands: [{ name: "Borvik" }, { name: "Lumetta" }],
  };
  const drafted = await draftStudy(app, { workspaceId, personId: null }, protocol);
  await startStudy(app, drafted);
  await runStudy(app, drafted.id);
  return drafted.id;
}

export const setup = (step, marketplace = "wildberries") =>
  personal(async (at) => {
    const { rig, person, word } = at;
    await rig.app.db.delete(setups).where(eq(setups.personId, person.personId));
    const { token } = rig.marketplaces.wildberries.openShop({ name: word, callsPerSecond: 1000 });
    const { id } = await insert(at, setups, {
      personId: person.personId,
      renewal: false,
      marketplace,
      step,
      dueAt: later(),
      sealedToken: step === "token" ? null : rig.app.vault.seal(token),
      accountId: randomUUID(),
      sellerName: `ИП ${word}`,
      backlog: BACKLOG,
      countedAt: NOW,
      mode: step === "backlog" ? "review" : null,
    });
    const draft = { text: `Спасибо, ${word}!`, flags: [], model: null };
    await insert(at, trialDrafts, { setupId: id, number: 0, message: review({ rating: 5, text: word }), draft });
    return id;
  });

export const apiToken = async (at) =>
  (await insert(at, apiTokens, { personId: at.person.personId, name: at.word, tokenHash: crypto.randomUUID() })).id;

export async function webSession(at) {
  const [id, { personId }] = [`user-${at.person.personId}`, at.person];
  await at.rig.app.db.insert(webUsers).values({ id, personId, name: at.word, email: id }).onConflictDoNothing();
  const session = {
    id: crypto.randomUUID(),
    token: crypto.randomUUID(),
    userId: id,
    userAgent: at.word,
    expiresAt: later(),
  };
  return (await insert(at, webSessions, session)).id;
}

export const file = (state, sales) =>
  personal(async (at) => {
    const { rig, person, word } = at;
    await rig.app.db.delete(fileJobs).where(eq(fileJobs.personId, person.personId));
    const job = { personId: person.personId, name: `${word}.csv`, state, sales };
    return (await insert(at, fileJobs, { ...job, counts: { ...countRows([]), dated: true }, dueAt: later() })).id;
  });

/** What the bot notes down by itself as it polls, reports and delivers. */
const BOOKKEEPING = [
  "feeds",
  "cards",
  "card_requests",
  "summaries",
  "alert_deliveries",
  "notices",
  "subscriptions",
  "spikes",
  "search_backlog",
  "search_entries",
  "call_rollups",
  "rating_rollups",
];

/**
 * Returns a reader of all that a workspace has, by table, less what belongs to `outsider` and their shop. Tables are
 * found by their columns, so a new one is covered.
 */
export async function watchRows({ rig, workspaceId, group }, outsider) {
  const ids = async (from) =>
    [0, ...(await rig.app.db.execute(sql.raw(`select id from ${from}`))).map(({ id }) => id)].join();
  const theirShops = await ids(`shops where workspace_id = ${workspaceId} and id <> ${outsider?.shop.id ?? 0}`);
  const people = await ids(`members where workspace_id = ${workspaceId} and id <> ${outsider?.person.personId ?? 0}`);
  const owners = {
    workspace_id: workspaceId,
    shop_id: theirShops,
    person_id: people,
    reply_id: await ids(`replies where shop_id in (${theirShops})`),
    case_id: await ids(`cases where shop_id in (${theirShops})`),
    fact_id: await ids(`facts where shop_id in (${theirShops})`),
    setup_id: await ids(`setups where person_id in (${people})`),
    study_id: await ids(`studies where workspace_id = ${workspaceId}`),
    job_id: await ids(`file_jobs where person_id in (${people})`),
  };
  const tests = {
    workspaces: [`id = ${workspaceId}`],
    shops: [`id in (${theirShops})`],
    members: [`id in (${people})`],
    chats: [`id in (${people}) or id = ${group.id}`],
  };
  const columns = await rig.app.db.execute(sql`
    select table_name as name, column_name as column from information_schema.columns
    where table_schema = 'public' and data_type in ('bigint', 'integer')`);
  for (const { name, column } of columns) {
    if (!(column in owners) || BOOKKEEPING.includes(name) || ["shops", "members"].includes(name)) continue;
    tests[name] = [...(tests[name] ?? []), `${column} in (${owners[column]})`];
  }
  const query = Object.entries(tests)
    .map(
      ([name, any]) =>
        `select '${name}' as name, sum(hashtext(t::text))::text as rows
        from ${name} t where ${any.join(" or ")}`,
    )
    .join(" union all ");
  return async () =>
    Object.fromEntries((await rig.app.db.execute(sql.raw(query))).map(({ name, rows }) => [name, rows]));
}
