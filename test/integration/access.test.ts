import { eq, isNull } from "drizzle-orm";
import { mapValues, memoize } from "es-toolkit";
import { afterEach, expect, it, onTestFinished, vi } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { invite } from "../../src/app/access/invitations.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { defaultWorkspaceId } from "../../src/app/access/workspaces.ts";
import { feeds, shops } from "../../src/db/schema/shops.ts";
import { blankEntry } from "../../src/domain/knowledge/fields.ts";
import { MESSAGES } from "../../src/wording/messages.ts";
import { useRig } from "../support/rig.ts";
import { rowsOf } from "../support/workbook.ts";
import { inputs, makersOf, mixes, plant, seat, seatUnder, sentTo } from "./access-attempts.ts";
import {
  answered,
  approved,
  approvedChat,
  ask,
  BRAND,
  BRAND_ID,
  CHOOSING,
  chatCase,
  claimCase,
  claimWithVideo,
  colleague,
  confirmedClaim,
  evaluation,
  FIVE_STARS_DIGEST,
  fact,
  file,
  held,
  heldByCap,
  MARKER,
  managerColleague,
  OFFERING,
  openBusiness,
  pausedShop,
  preview,
  productList,
  proposal,
  publishable,
  SEEN,
  SEEN_REFUND,
  SPARE_SHOP,
  search,
  setup,
  shop,
  skipped,
  skippedChat,
  spareShop,
  study,
  TABLED,
  watchRows,
  wordingPreview,
  workspace,
} from "./access-rows.ts";

const ADMINS = ["admin"];
const OWNERS = ["owner", ...ADMINS];
const DECIDERS = ["manager", ...OWNERS];
const ANALYSTS = ["analyst", ...OWNERS];
const MEMBERS = ["analyst", ...DECIDERS];

const FIRST_ACTION = { caseId: claimCase, revision: 1, action: 0, reason: 0, amount: 0 };

/**
 * Who may use each action in their private chat, and who in their shop's group. It is written from docs/people.md, and
 * must never be derived from the registry.
 *
 * `ids` are a button's parts other than its enums, and `subject` is a question's. A function there makes the row that
 * is named (see access-rows.ts). `text` is an answer that would be accepted.
 */
const TABLE = {
  commands: {
    start: { who: MEMBERS },
    help: { who: MEMBERS },
    status: { who: MEMBERS },
    login: { who: MEMBERS },
    language: { who: MEMBERS },
    cancel: { who: MEMBERS, inGroup: MEMBERS },
    notifications: { who: MEMBERS, inGroup: OWNERS },
    shops: { who: MEMBERS },
    gaps: { who: MEMBERS },
    learn: { who: DECIDERS },
    stats: { who: MEMBERS },
    digest: { who: MEMBERS },
    worst: { who: MEMBERS },
    queue: { who: DECIDERS, inGroup: DECIDERS },
    pause: { who: DECIDERS, inGroup: DECIDERS },
    resume: { who: DECIDERS, inGroup: DECIDERS },
    recent: { who: DECIDERS },
    search: { who: DECIDERS },
    facts: { who: DECIDERS },
    knowledge: { who: DECIDERS },
    files: { who: MEMBERS },
    export: { who: DECIDERS },
    ask: { who: ANALYSTS },
    study: { who: ANALYSTS },
    metrics: { who: ANALYSTS },
    definitions: { who: ANALYSTS },
    voice: { who: OWNERS },
    people: { who: OWNERS },
    budget: { who: OWNERS },
    retention: { who: OWNERS },
    here: { who: OWNERS, inGroup: OWNERS },
    workspaces: { who: ADMINS },
    models: { who: ADMINS },
    costs: { who: ADMINS },
  },

  files: { file: { who: MEMBERS } },

  buttons: {
    publish: { who: DECIDERS, inGroup: DECIDERS, ids: [publishable, 1] },
    undo: { who: DECIDERS, inGroup: DECIDERS, ids: [approved, 1] },
    edit: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    rewrite: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    skip: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    leave: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    reopen: { who: DECIDERS, inGroup: DECIDERS, ids: [skipped, 1] },
    keepForProduct: { who: DECIDERS, inGroup: DECIDERS, ids: [answered, 1] },
    keepForShop: { who: DECIDERS, inGroup: DECIDERS, ids: [answered, 1] },
    later: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    back: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    snooze: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    photos: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    history: { who: DECIDERS, inGroup: DECIDERS, ids: [held, 1] },
    caseSend: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseEdit: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseRewrite: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseSkip: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseLater: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseBack: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseSnooze: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseOpen: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseHistory: { who: DECIDERS, inGroup: DECIDERS, ids: [chatCase, 1] },
    caseUndo: { who: DECIDERS, inGroup: DECIDERS, ids: [approvedChat, 1] },
    caseReopen: { who: DECIDERS, inGroup: DECIDERS, ids: [skippedChat, 1] },
    claimPhotos: { who: DECIDERS, inGroup: DECIDERS, ids: [claimWithVideo, 1] },
    claimAct: { who: DECIDERS, inGroup: DECIDERS, ids: [claimCase, 1, 0] },
    claimStep: { who: DECIDERS, inGroup: DECIDERS, ids: [claimCase, 1, 0, 0, 0] },
    claimYes: { who: DECIDERS, inGroup: DECIDERS, ids: [confirmedClaim, 1, SEEN_REFUND] },
    claimNo: { who: DECIDERS, inGroup: DECIDERS, ids: [confirmedClaim] },
    open: { who: DECIDERS, ids: [held, 1] },
    queue: { who: DECIDERS, inGroup: DECIDERS, ids: [shop] },
    bulk: { who: DECIDERS },
    bulkYes: { who: DECIDERS, ids: [preview(held)] },
    bulkUndo: { who: DECIDERS, ids: [preview(approved)] },
    resume: { who: DECIDERS, inGroup: DECIDERS, ids: [SEEN.nothing] },
    recent: { who: DECIDERS, ids: [0] },
    searchPage: { who: DECIDERS, ids: [search, 0] },
    searchFilter: { who: DECIDERS, ids: [search] },
    searchChoose: { who: DECIDERS, ids: [search, 0] },
    searchProduct: { who: DECIDERS, ids: [search] },
    facts: { who: DECIDERS, ids: [0] },
    fact: { who: DECIDERS, ids: [fact, 1] },
    knowledge: { who: DECIDERS, ids: [shop, "any", "any", 0] },
    knowledgeFilter: { who: DECIDERS, ids: [shop, "any", "any"] },
    knowledgeSearch: { who: DECIDERS, ids: [shop, "any", "any"] },
    knowledgeTable: { who: OWNERS },
    knowledgeExport: { who: OWNERS, ids: [shop] },
    knowledgeImport: { who: OWNERS, ids: [file("ready", { format: "knowledge" }), shop] },
    teach: { who: DECIDERS, ids: [shop, "advice", "any", "any"] },
    entryEdit: { who: DECIDERS, ids: [fact] },
    entryPick: { who: DECIDERS, ids: [0] },
    entryStep: { who: DECIDERS },
    entrySave: { who: DECIDERS },

    learn: { who: DECIDERS, ids: [shop] },
    learnQuote: { who: OWNERS, ids: [shop] },
    learnGo: { who: OWNERS, ids: [shop, 0, 1] },
    proposals: { who: DECIDERS, ids: [shop] },
    proposal: { who: DECIDERS, ids: [proposal, 1] },

    template: { who: DECIDERS, inGroup: DECIDERS, ids: [shop, 5] },
    templateYes: { who: DECIDERS, inGroup: DECIDERS, ids: [shop, 5, FIVE_STARS_DIGEST] },
    templateNo: { who: DECIDERS, inGroup: DECIDERS, ids: [shop, 5] },
    templates: { who: OWNERS, ids: [shop] },
    templateOpen: { who: OWNERS, ids: [shop, 5] },
    templateWrite: { who: OWNERS, ids: [shop, 5] },
    templateReset: { who: OWNERS, ids: [shop, 5, SEEN.templates] },
    voice: { who: OWNERS, ids: [shop] },
    voiceText: { who: OWNERS, ids: [shop] },
    voiceWrite: { who: OWNERS, ids: [shop] },
    voiceReset: { who: OWNERS, ids: [shop, SEEN.signature] },
    wording: { who: OWNERS, ids: [shop, wordingPreview, SEEN.instructions] },
    voiceSample: { who: OWNERS, ids: [shop] },
    voiceMode: { who: OWNERS, ids: [shop] },
    voiceModeSet: { who: OWNERS, ids: [shop, SEEN.mode] },
    chatLimit: { who: OWNERS, ids: [shop] },
    chatLimitSet: { who: OWNERS, ids: [shop, 0] },
    tone: { who: OWNERS, ids: [shop] },
    toneSet: { who: OWNERS, ids: [shop] },
    brands: { who: OWNERS, ids: [shop, 0] },
    brand: { who: OWNERS, ids: [shop, BRAND_ID] },
    brandWrite: { who: OWNERS, ids: [shop, BRAND_ID] },
    brandUnsign: { who: OWNERS, ids: [shop, BRAND_ID] },
    brandReset: { who: OWNERS, ids: [shop, BRAND_ID, SEEN.brandSignature] },
    brandTone: { who: OWNERS, ids: [shop, BRAND_ID] },
    stopWords: { who: OWNERS, ids: [shop] },
    stopWordsWrite: { who: OWNERS, ids: [shop] },
    stopWordsReset: { who: OWNERS, ids: [shop, SEEN.stopWords] },
    ratingRules: { who: OWNERS, ids: [shop] },
    ratingRule: { who: OWNERS, ids: [shop, 4] },
    ratingRuleSet: { who: OWNERS, ids: [shop, 4, SEEN.rule] },
    productRules: { who: OWNERS, ids: [shop, 0] },
    productRule: { who: OWNERS, ids: [shop, productList, 0] },
    productRuleSet: { who: OWNERS, ids: [shop, productList, 0, SEEN.rule] },
    productRulesReset: { who: OWNERS, ids: [shop, SEEN.productRules] },
    productFind: { who: OWNERS, ids: [shop] },

    shops: { who: MEMBERS },
    shop: { who: MEMBERS, ids: [shop] },
    shopAdd: { who: OWNERS },
    shopMarket: { who: OWNERS },
    shopToken: { who: OWNERS, ids: [shop] },
    shopRename: { who: OWNERS, ids: [shop] },
    shopDeadline: { who: OWNERS, ids: [shop] },
    shopDeadlineSet: { who: OWNERS, ids: [shop, 48] },
    shopRatings: { who: OWNERS, ids: [shop] },
    shopHistory: { who: OWNERS, ids: [shop] },
    shopHistoryLoad: { who: OWNERS, ids: [shop] },
    shopZones: { who: OWNERS, ids: [shop] },
    shopZone: { who: OWNERS, ids: [shop] },
    shopDelete: { who: OWNERS, ids: [shop] },
    setup: { who: OWNERS, ids: [setup("mode")] },
    setupAgain: { who: OWNERS, ids: [setup("mode")] },
    setupFiles: { who: OWNERS, ids: [setup("token", "ozon")] },
    setupTrial: { who: OWNERS, ids: [setup("mode")] },
    setupMode: { who: OWNERS, ids: [setup("mode")] },
    setupBacklog: { who: OWNERS, ids: [setup("backlog"), SEEN.backlog] },
    setupCancel: { who: OWNERS, ids: [setup("mode")] },

    fileVoice: { who: DECIDERS, ids: [file("ready"), shop] },
    fileStart: { who: DECIDERS, ids: [file("ready")] },
    fileHistory: { who: OWNERS, ids: [file("ready")] },
    fileHistoryTo: { who: OWNERS, ids: [file("ready"), shop] },
    fileStop: { who: DECIDERS, ids: [file("drafting")] },
    fileCancel: { who: MEMBERS, ids: [file("ready")] },
    salesImport: { who: ["analyst", ...OWNERS], ids: [file("ready", { format: "plain" }), shop] },
    salesImportRest: { who: ["analyst", ...OWNERS], ids: [file("ready", { format: "plain" }), shop] },
    salesSchemes: { who: ["analyst", ...OWNERS], ids: [file("ready", { format: "plain" }), shop] },
    salesImportOzon: { who: ["analyst", ...OWNERS], ids: [file("ready", { format: "plain" }), shop, 1] },
    salesSettle: { who: ["analyst", ...OWNERS], ids: [shop, 1] },
    salesNoReturns: { who: ["analyst", ...OWNERS], ids: [shop, "2026-03-01", "2026-03-31"] },
    exportShop: { who: DECIDERS, ids: [shop] },
    export: { who: DECIDERS, ids: [shop] },
    keep: { who: OWNERS },
    keepFor: { who: OWNERS },
    keepYes: { who: OWNERS, ids: [SEEN.nothing] },

    stats: { who: MEMBERS, ids: [shop, 0] },
    statsHelp: { who: MEMBERS },
    worst: { who: MEMBERS, ids: [shop, 0] },
    worstOf: { who: MEMBERS, ids: [shop] },
    reports: { who: MEMBERS },
    reportsOn: { who: MEMBERS },
    reportsHour: { who: MEMBERS, ids: [8] },
    budget: { who: OWNERS },
    cap: { who: OWNERS },
    draftHeld: { who: OWNERS, ids: [1] },

    askExample: { who: ANALYSTS, ids: [0] },
    askChoose: { who: ANALYSTS, ids: [ask(CHOOSING), 0] },
    askFirst: { who: ANALYSTS, ids: [ask(CHOOSING)] },
    askOffer: { who: ANALYSTS, ids: [ask(OFFERING), 0] },
    askReshape: { who: ANALYSTS, ids: [ask(OFFERING)] },
    askDetails: { who: ANALYSTS, ids: [ask(TABLED)] },
    metrics: { who: ANALYSTS },
    metric: { who: ANALYSTS },
    metricFor: { who: ANALYSTS },
    definitions: { who: ANALYSTS },
    definition: { who: ANALYSTS },
    define: { who: ANALYSTS, ids: [0, SEEN.nothing] },

    studies: { who: ANALYSTS, ids: [0] },
    study: { who: ANALYSTS, ids: [study] },
    studyDo: { who: ANALYSTS, ids: [study] },
    studyResume: { who: ANALYSTS, ids: [study, 1] },
    studyConfirm: { who: OWNERS, ids: [study] },
    studyReview: { who: ANALYSTS, ids: [study] },
    labelCard: { who: ANALYSTS, ids: [study, 0] },
    labelAccept: { who: ANALYSTS, ids: [study, 0] },
    labelMissed: { who: ANALYSTS, ids: [study, 0, 0] },
    labelItem: { who: ANALYSTS, ids: [study, 0, 0] },
    labelRanks: { who: ANALYSTS, ids: [study, 0, 0, 0, 0] },
    labelSet: { who: ANALYSTS, ids: [study, 0, 0, 0, 0, 0] },
    studyNew: { who: ANALYSTS },
    studyCard: { who: ANALYSTS, ids: [0] },
    studyTune: { who: ANALYSTS, ids: [0] },
    studyGo: { who: ANALYSTS, ids: [1, 0] },

    people: { who: OWNERS },
    inviteAs: { who: OWNERS },
    invite: { who: OWNERS, ids: [shop] },
    revoke: { who: OWNERS, ids: [SEEN.nothing] },
    member: { who: OWNERS, ids: [colleague] },
    role: { who: OWNERS, ids: [colleague, SEEN.colleague] },
    memberShop: { who: OWNERS, ids: [colleague, SEEN.colleague, shop] },
    memberClaims: { who: OWNERS, ids: [managerColleague, SEEN.manager] },
    remove: { who: OWNERS, ids: [colleague, SEEN.colleague] },

    language: { who: MEMBERS },
    notify: { who: MEMBERS, inGroup: OWNERS },
    quiet: { who: MEMBERS, inGroup: OWNERS },
    quietFrom: { who: MEMBERS, inGroup: OWNERS, ids: [23] },
    quietHours: { who: MEMBERS, inGroup: OWNERS, ids: [0, 0] },
    linksOnly: { who: OWNERS },
    zones: { who: OWNERS },
    zone: { who: OWNERS },
    here: { who: [], inGroup: OWNERS, ids: [shop] },

    workspaces: { who: ADMINS },
    newWorkspace: { who: ADMINS },
    workspace: { who: ADMINS, ids: [workspace] },
    inviteOwner: { who: ADMINS, ids: [workspace] },
    ceilingList: { who: ADMINS, ids: [0] },
    ceilings: { who: ADMINS, ids: [workspace] },
    ceiling: { who: ADMINS, ids: [workspace] },

    models: { who: ADMINS },
    modelTask: { who: ADMINS },
    modelPick: { who: ADMINS, ids: [0, 0] },
    routeSee: { who: ADMINS, ids: ["1-7"] },
    routeSet: { who: ADMINS, ids: ["1-7", 0] },
    routeUndo: { who: ADMINS, ids: [0] },
    routeLog: { who: ADMINS },
    costs: { who: ADMINS },
    catalogue: { who: ADMINS, ids: [0] },
    catalogueSync: { who: ADMINS },
    model: { who: ADMINS, ids: [1] },
    modelOption: { who: ADMINS, ids: [1] },
    modelAsk: { who: ADMINS, ids: [1] },
    evalPick: { who: ADMINS, ids: [1, 0] },
    evalWhat: { who: ADMINS, ids: [1] },
    evalQuote: { who: ADMINS, ids: [1, 0] },
    evalGo: { who: ADMINS, ids: [1, 0, 1, 999] },
    evalRecent: { who: ADMINS },
    evalStatus: { who: ADMINS, ids: [evaluation] },
    evalStop: { who: ADMINS, ids: [evaluation] },
    evalResume: { who: ADMINS, ids: [evaluation, 1] },
    evalReport: { who: ADMINS, ids: [evaluation] },
  },

  inputs: {
    edit: { who: DECIDERS, inGroup: DECIDERS, subject: { replyId: held, revision: 1 }, text: "Спасибо за отзыв!" },
    rewrite: { who: DECIDERS, inGroup: DECIDERS, subject: { replyId: held, revision: 1 }, text: "Короче" },
    caseEdit: {
      who: DECIDERS,
      inGroup: DECIDERS,
      subject: { caseId: chatCase, revision: 1 },
      text: "Здравствуйте! Да.",
    },
    caseRewrite: { who: DECIDERS, inGroup: DECIDERS, subject: { caseId: chatCase, revision: 1 }, text: "Короче" },
    claimAmount: { who: DECIDERS, inGroup: DECIDERS, subject: FIRST_ACTION, text: "500" },
    claimComment: { who: DECIDERS, inGroup: DECIDERS, subject: FIRST_ACTION, text: "Брака на фото не видно." },
    fact: { who: DECIDERS, subject: { factId: fact, version: 1 }, text: "Внутри пусто." },
    proposal: { who: DECIDERS, subject: { id: proposal, version: 1 }, text: "Внутри пусто." },
    knowledgeSearch: { who: DECIDERS, subject: { shopId: shop }, text: "внутри" },
    entry: { who: DECIDERS, subject: { shopId: shop, entry: blankEntry("fact"), steps: ["scope"] }, text: "чайник" },
    template: { who: OWNERS, subject: { shopId: shop, stars: 5 }, text: "Спасибо за высокую оценку!" },
    voiceText: { who: OWNERS, subject: { shopId: shop, setting: "signature" }, text: "Команда магазина" },
    brandSignature: { who: OWNERS, subject: { shopId: shop, brand: BRAND }, text: "Команда бренда" },
    stopWords: { who: OWNERS, subject: { shopId: shop, purpose: "add" }, text: "плесень" },
    productFind: { who: OWNERS, subject: { shopId: shop }, text: "7" },
    shopName: { who: OWNERS, subject: { shopId: shop }, text: "Новое имя" },
    shopDeletion: { who: OWNERS, subject: { shopId: spareShop }, text: SPARE_SHOP },
    token: { who: OWNERS, subject: { setupId: setup("token") }, text: "not-a-token-but-long-enough" },
    capAmount: { who: OWNERS, subject: { purpose: "replies" }, text: "100" },
    modelValue: { who: ADMINS, subject: { key: 1, option: "cap" }, text: "0" },
    studyText: { who: ANALYSTS, subject: { step: "task" }, text: "Нужен чайник" },
    searchWords: { who: DECIDERS, subject: {}, text: "внутри" },
    searchProduct: { who: DECIDERS, subject: { searchId: search }, text: "7" },
    workspaceName: { who: ADMINS, text: "Новый продавец" },
    ceilingAmount: { who: ADMINS, subject: { workspaceId: workspace, purpose: "replies" }, text: "900" },
  },
};

const ACTIONS = Object.entries(TABLE).flatMap(([kind, rows]) =>
  Object.entries(rows).map(([name, row]) => ({ kind, name, title: `${kind}.${name}`, inGroup: [], ...row })),
);

// Nothing is paced, and a shop is polled once, so that rows change only when somebody acts.
const rig = useRig({ speed: 1e6, env: { POLL_INTERVAL_SECONDS: "86400" } });
vi.setConfig({ testTimeout: 720_000 });
afterEach(() => expect(rig.log.split("\n").filter((line) => line.includes("a Telegram update failed"))).toEqual([]));

const inputsOf = (action, values) => inputs(rig.service.features, action, values);
const { refusals, groups, people, notifications, stranger: toStranger } = MESSAGES.ru;
const NOT_ALLOWED = [
  refusals.not_your_role,
  refusals.private_only,
  refusals.group_only,
  refusals.no_access,
  refusals.stale_button,
  groups.taken,
  people.notYours,
  notifications.notYourGroup,
];

/** A person of this role with a shop, in a workspace of their own unless one is given. */
async function withShop(role, workspaceId) {
  workspaceId ??= await (role === "admin" ? defaultWorkspaceId(rig.app.db) : openWorkspace(rig.app, OPERATOR, role));
  const business = await openBusiness(rig, workspaceId, "енот");
  const theirs = role === "owner" ? null : [business.shop];
  const person = role === "admin" ? rig.admin : await rig.hire(role, { workspaceId, shops: theirs });
  return { ...business, person, role, chat: await seat(rig, person), inGroup: await seat(rig, person, business.group) };
}

/** A connected shop with a review that waits, and rows for every action, each with the owner who may use them. */
async function markedBusiness() {
  const workspaceId = await openWorkspace(rig.app, OPERATOR, `Дело ${MARKER}`);
  const live = await rig.openShop("review");
  // A shop starts as the admin's, who would rightly get its cards.
  await rig.app.db.update(shops).set({ workspaceId }).where(eq(shops.id, live.id));
  const polled = () => expect.poll(() => rig.app.db.$count(feeds, isNull(feeds.polledAt))).toBe(0);
  await polled();
  const review = live.addReview({ rating: 5, text: `Отличный чайник, внутри ${MARKER}` });
  await rig.app.db.update(feeds).set({ dueAt: new Date(0), polledAt: null });
  const { id: liveReplyId } = await rig.reaches(review, "awaiting_approval");
  await polled();

  const hire = () => rig.hire("owner", { workspaceId, name: `Хозяин ${MARKER}` });
  const business = { ...(await openBusiness(rig, workspaceId, MARKER, live)), liveReplyId, person: await hire() };
  // No button names these, but some act on all of a kind.
  for (const make of [pausedShop, heldByCap]) await make(business);
  await invite(rig.app, business.person, "manager", "later");

  const targets = [];
  for (const action of ACTIONS) {
    const owner = makersOf(action).some(({ personal }) => personal) ? await hire() : business.person;
    const person = action.who === ADMINS ? rig.admin : owner;
    targets.push({ action, person, values: await plant(action, { ...business, person }) });
  }
  await rig.delivered();
  return { ...business, live, targets };
}

/** The messages, buttons and workbooks that this person got in private or in their group, if they have the marker. */
async function markedTexts({ person, group }) {
  const files = person.messages().flatMap(({ fromBot, document }) => (fromBot && document) || []);
  const contents = files.map(({ name, bytes }) => (name.endsWith(".xlsx") ? rowsOf(bytes) : bytes.toString()));
  const all = [...sentTo(rig, [person.id, group?.id]), ...(await Promise.all(contents))];
  return all.map((one) => JSON.stringify(one)).filter((text) => text.toLowerCase().includes(MARKER));
}

const changedTables = (before, after) => Object.keys(after).filter((name) => before[name] !== after[name]);

it("the table has a row for every command, button, question and file handler", () => {
  const { commands, buttons, inputs, files } = rig.service.features;
  const registry = { commands, buttons, inputs, files: new Map([[files.name, files]]) };
  expect(mapValues(TABLE, (rows) => Object.keys(rows).sort())).toEqual(
    mapValues(registry, (actions) => [...actions.keys()].sort()),
  );
  for (const [name, { ids = [] }] of Object.entries(TABLE.buttons)) {
    expect(ids, name).toHaveLength(buttons.get(name).parts.filter(({ options }) => !options).length);
  }
});

it("each role can use what the table gives it, where the table says, and nothing else", async () => {
  // No refusal comes from a worker, and leaving their work to the sweep saves a round of it after every tap.
  const wake = vi.spyOn(rig.app, "wake").mockImplementation(() => {});
  onTestFinished(() => wake.mockRestore());
  const wrong = [];
  async function tryAll(role) {
    const at = await withShop(role);
    for (const action of ACTIONS) {
      const [input] = inputsOf(action, await plant(action, at));
      for (const [chat, place, roles] of [
        [at.inGroup, "a group", action.inGroup],
        [at.chat, "private", action.who],
      ]) {
        // An admin has every right, so a place that is closed to them is closed to all.
        if (roles.length === 0 && role !== "admin") continue;
        const { alert, messages } = await chat.send(input);
        const refusal = [alert, ...messages].find((text) => NOT_ALLOWED.includes(text));
        const ignored = input.document && !messages.some((text) => text.includes(input.document.name));
        const allowed = !refusal && !ignored;
        if (allowed !== roles.includes(role)) wrong.push(`${action.title}, ${role} in ${place}: ${refusal ?? allowed}`);
      }
    }
  }
  await Promise.all(MEMBERS.map(tryAll));
  expect(wrong).toEqual([]);
});

/** Nothing but a refusal over each button, and their own id after /start. */
async function strangerGetsNothing(victim) {
  const stranger = rig.telegram.user({ id: 999, name: "Чужой", started: true });
  const theirGroup = rig.telegram.group("Чужая");
  const chats = [undefined, theirGroup].map((group) =>
    seatUnder(rig, stranger, group, stranger.send("Привет", { group })),
  );
  const readRows = await watchRows(victim);
  const [before, start] = [await readRows(), rig.telegram.calls.length];
  rig.models.calls.length = 0;

  const sweep = async (chat) => {
    for (const { action, values } of victim.targets) {
      // An input request needs a member, so a stranger can only type.
      const [{ request: _, ...input }] = inputsOf(action, values);
      expect((await chat.send(input)).alert, action.title).toBe(input.data && refusals.no_access);
    }
  };
  await Promise.all(chats.map(sweep));
  expect(sentTo(rig, [stranger.id, theirGroup.id], start).map(({ text }) => text)).toEqual([toStranger(stranger.id)]);
  expect(changedTables(before, await readRows())).toEqual([]);
  expect(rig.models.calls).toEqual([]);
}

async function neighboursReachNothing(victim) {
  const manager = await withShop("manager", victim.workspaceId);
  // Of all the owners of other workspaces, an admin has the most rights.
  const intruders = [manager, await withShop("admin")];
  const plans = new Map(victim.targets.map(({ action }) => [action, []]));
  for (const at of intruders) {
    const inVictimsGroup = await seat(rig, at.person, victim.group);
    for (const { action, values } of victim.targets) {
      // An admin may name any workspace, and sees its name and size.
      if (at.role === "admin" && action.who === ADMINS) continue;
      const chats = [
        action.who.length > 0 ? at.chat : at.inGroup,
        ...(action.inGroup.length > 0 ? [inVictimsGroup] : []),
      ];
      const all = (await mixes(action, values, at)).flatMap((mix) => inputsOf(action, mix));
      // With no id to name, the choices differ only in what they do to one's own.
      if (makersOf(action).length === 0) all.splice(1);
      plans.get(action).push(...chats.map((chat) => ({ chat, all, role: at.role })));
    }
  }
  await rig.delivered();
  const readRows = await watchRows(victim, manager);

  const faults = [];
  let rows = await readRows();
  for (const [action, plan] of plans) {
    const attempts = plan.flatMap(({ chat, all, role }) =>
      all.map(async (input) => {
        const { alert } = await chat.send(input);
        const taken = input.data && makersOf(action).length > 0 && !NOT_ALLOWED.includes(alert);
        if (taken || alert?.includes(MARKER)) faults.push(`${input.data} by the ${role}: ${alert ?? "not refused"}`);
      }),
    );
    await Promise.all(attempts);
    const before = rows;
    rows = await readRows();
    faults.push(...changedTables(before, rows).map((table) => `${action.title} changed ${table}`));
  }

  await rig.delivered();
  for (const at of intruders) faults.push(...(await markedTexts(at)).map((text) => `the ${at.role} got ${text}`));
  expect(faults).toEqual([]);
  expect(changedTables(rows, await readRows())).toEqual([]);
  expect(victim.live.writes).toEqual([]);
}

/** The control: the ids were real, and the checks above can see a leak, a change and a publication. */
async function ownersSucceed(victim) {
  const readRows = await watchRows(victim);
  const before = await readRows();
  const refused = [];
  const named = victim.targets.filter(({ action }) => makersOf(action).length > 0);
  const chatOf = memoize((person) => seat(rig, person));
  const inGroup = await seat(rig, victim.person, victim.group);
  for (const { action, person, values } of named) {
    const [input] = inputsOf(action, values);
    const { alert, messages } = await (action.who.length > 0 ? await chatOf(person) : inGroup).send(input);
    const refusal = alert ?? messages.find((text) => NOT_ALLOWED.includes(text));
    if (refusal) refused.push(`${action.title}: ${refusal}`);
  }

  await expect.poll(() => victim.live.writes).toHaveLength(1);
  expect(refused).toEqual([]);
  const seen = (await markedTexts({ person: victim.person })).join();
  for (const text of ["Лавка", "Внутри сидит", "Да, это", "Там", "Чайник", "Коллега", "говорит"]) {
    expect(seen).toContain(`${text} ${MARKER}`);
  }
  expect(changedTables(before, await readRows())).toEqual(
    expect.arrayContaining([
      ...["shops", "replies", "revisions", "facts", "product_modes", "members", "invitations"],
      ...["setups", "file_jobs", "budgets"],
    ]),
  );
}

// One test, since the business takes long to build and is removed after each.
it("a business is out of reach of a stranger, another workspace and another shop's manager, and open to its owner", async () => {
  const victim = await markedBusiness();
  await strangerGetsNothing(victim);
  await neighboursReachNothing(victim);
  await ownersSucceed(victim);
});
