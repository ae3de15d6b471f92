import { expect, it } from "vitest";
import { LARGEST_ATTACHMENT_BYTES } from "../../src/domain/cases/case.ts";
import { useApi } from "../support/api.ts";
import { CASES, caseOf, caseReaches } from "../support/case-rows.ts";
import { useRig } from "../support/rig.ts";
import { WEB } from "../support/web.ts";

const rig = useRig({ env: { ...WEB.env, ...CASES }, marketplaces: ["wildberries", "ozon"] });
const api = useApi(rig);
const DECIDERS = ["owner", "manager"];

const minutesAgo = (minutes) => new Date(Date.now() - minutes * 60_000);

/** A shop with a chat and a claim that wait, and their paths in the API. */
async function shopWithCases(marketplace = "wildberries") {
  let chat;
  let claim;
  const about = { orderId: "70000001-0001-1", photos: 1, createdAt: minutesAgo(5) };
  const stock = (shop) => {
    claim = shop.claims.open({ ...about, text: "Тайная трещина на дне", price: 1500 });
    chat = shop.chats.open({ ...about, text: "Тайный вопрос о кружке", productId: claim.productId });
  };
  const shop = await rig.openShop("review", { marketplace, stock });
  const pathOf = async (item) => `/inbox/c${(await caseReaches(rig, shop, item, "awaiting_approval")).id}`;
  return { shop, chat, claim, chatPath: await pathOf(chat), claimPath: await pathOf(claim) };
}

const detailsAt = async (path, as = api.owner) => (await as.get(`${path}/details`)).case;
const fetchFile = ({ url }) => api.owner.get(url.replace("/api/v1", ""));

it("every route is for those who may use it, on a chat and on a claim", async () => {
  const { shop, chat, claim, chatPath, claimPath } = await shopWithCases();
  const [message] = (await detailsAt(chatPath)).thread.messages;
  const other = await rig.openShop("review");
  const elsewhere = await api.clientOf(await rig.hire("manager", { shops: [other] }));
  const body = { revision: 1, text: "Ответ", instruction: "Короче", until: "hour", scope: "shop", action: "approve2" };
  for (const path of [chatPath, claimPath]) {
    const at = (end, body) => ({ who: DECIDERS, owned: true, path: path + end, body });
    const acts = ["approve", "decide", "undo", "skip", "reopen", "edit", "rewrite", "snooze", "remember"];
    const routes = {
      listInbox: { who: DECIDERS, path: "/inbox" },
      countInbox: { who: DECIDERS, path: "/inbox-counts" },
      getItem: at(""),
      getDetails: at("/details"),
      getAttachment: at(`/attachments/0?message=${message.id}`),
      beginEditing: at("/editing", body),
      stopEditing: at("/editing"),
      ...Object.fromEntries(acts.map((act) => [act, at(`/${act}`, body)])),
    };
    await api.expectGuarded("Inbox", routes, /Тайн|PNG/);
    for (const [name, route] of Object.entries(routes).filter(([, { owned }]) => owned)) {
      const method = route.body ? "POST" : name === "stopEditing" ? "DELETE" : "GET";
      expect((await elsewhere.send(method, route.path, route.body)).status, route.path).toBe(404);
    }
  }
  for (const item of [chat, claim])
    expect(await caseOf(rig, shop, item)).toMatchObject({ state: "awaiting_approval", revision: 1 });
});

it("a chat is listed with its thread, held, edited and sent once, and never past a new message", async () => {
  const { shop, chat, chatPath, claimPath } = await shopWithCases();
  const { owner } = api;
  const { items } = await owner.get("/inbox?filter=chats");
  expect(items).toMatchObject([{ kind: "chat", text: "Тайный вопрос о кружке", actions: [], clean: false }]);
  expect(await detailsAt(chatPath)).toMatchObject({
    order: { id: "70000001-0001-1" },
    counterpart: { id: claimPath.split("/").at(-1) },
    thread: { omitted: 0, messages: [{ author: "buyer", attachments: [{ kind: "image" }] }] },
  });

  const colleague = await api.clientOf(await rig.hire("manager", { name: "Инна" }));
  expect((await colleague.post(`${chatPath}/editing`, { revision: 1 })).status).toBe(204);
  expect(await owner.get(chatPath)).toMatchObject({ edited_by: "Инна" });
  const text = "Здравствуйте! Кружка на 350 мл.";
  expect(await owner.post(`${chatPath}/edit`, { revision: 1, text })).toMatchObject({ status: 409, error: "taken" });
  await colleague.delete(`${chatPath}/editing`);
  expect(await owner.post(`${chatPath}/edit`, { revision: 1, text })).toMatchObject({ revision: 2, draft: text });
  expect(await owner.post(`${chatPath}/approve`, { revision: 1 })).toMatchObject({ status: 409, error: "stale" });
  expect((await owner.post(`${chatPath}/decide`, { revision: 2, action: "approve2" })).status).toBe(422);

  shop.chats.write(chat, { text: "И какого она цвета?", createdAt: minutesAgo(1) });
  const { revision } = await caseReaches(rig, shop, chat, "awaiting_approval", { revision: 2 });
  expect((await owner.post(`${chatPath}/approve`, { revision: 2 })).status).toBe(409);
  expect(shop.chats.writes).toEqual([]);

  const edited = await owner.post(`${chatPath}/edit`, { revision, text });
  const answers = await Promise.all([owner, colleague].map((as) => as.post(`${chatPath}/approve`, edited)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 409]);
  await caseReaches(rig, shop, chat, "published");
  expect(shop.chats.writes).toEqual([{ chatId: chat.id, text }]);
  expect((await detailsAt(chatPath)).thread.messages.at(-1)).toMatchObject({ author: "seller", ours: true, text });
});

it("a claim is decided once, and by a manager only after an owner has let them", async () => {
  const { shop, claim, claimPath } = await shopWithCases();
  const { owner } = api;
  const manager = await api.clientOf(await rig.hire("manager", { name: "Инна" }));
  const [item] = (await manager.get("/inbox?filter=claims")).items;
  expect(item.price).toEqual({ amount: 1500, currency: "RUB" });
  expect(item.actions.find(({ id }) => id === "autorefund1").label).toBe("Refund 1,500\u00a0₽; the buyer keeps it");
  expect(await detailsAt(claimPath, manager)).toMatchObject({
    may_decide: false,
    deciders: [(await owner.get("/me")).name],
    deadline: expect.stringContaining("The marketplace gives no deadline"),
    record: [expect.stringMatching(/90 days: 1$/)],
    thread: { messages: [{ text: "Тайный вопрос о кружке" }] },
  });
  const refusal = { revision: 1, action: "rejectcustom", comment: "На фото нет трещины" };
  const decide = (change) => manager.post(`${claimPath}/decide`, { ...refusal, ...change });
  expect(await decide()).toMatchObject({ status: 403, error: "no_refund_right" });

  const inna = async () => (await owner.get("/people")).items.find(({ name }) => name === "Инна");
  const { id, seen, decides_claims } = await inna();
  await owner.post(`/people/${id}/claims`, { seen, decides: true });
  expect([decides_claims, (await inna()).decides_claims]).toEqual([false, true]);
  expect(await decide({ revision: 2 })).toMatchObject({ status: 409, error: "stale" });
  expect(await decide({ comment: " " })).toMatchObject({ status: 422, error: "decision_comment" });
  expect(await decide({ action: "other" })).toMatchObject({ status: 422, error: "decision_not_offered" });
  expect((await manager.post(`${claimPath}/approve`, refusal)).status).toBe(422);
  expect((await Promise.all([decide(), decide()])).map(({ status }) => status).sort()).toEqual([200, 409]);
  await caseReaches(rig, shop, claim, "published");
  expect(shop.claims.writes).toEqual([{ claimId: claim.id, action: "rejectcustom", comment: refusal.comment }]);
  expect((await owner.get(`${claimPath}/details`)).history).toContainEqual(
    expect.objectContaining({ by: "Инна", title: expect.stringContaining("Refuse"), text: refusal.comment }),
  );
});

it("an attachment is confined, or its absence is explained", async () => {
  const { shop, chat, claimPath } = await shopWithCases("ozon");
  const chatPath = `/inbox/c${(await caseOf(rig, shop, chat)).id}`;
  const lastPhoto = async () => (await detailsAt(chatPath)).thread.messages.at(-1).attachments[0];
  const photo = await lastPhoto();
  const confined = {
    "x-content-type-options": "nosniff",
    "content-security-policy": expect.stringMatching(/^sandbox; default-src 'none'/),
    "cache-control": "private, max-age=600",
  };
  expect(Object.fromEntries((await fetchFile(photo)).headers)).toMatchObject({
    ...confined,
    "content-type": "image/png",
    "content-disposition": expect.stringMatching(/^inline; .*\.png"$/),
  });
  const attach = (content, type) => shop.chatFiles.set(chat.messages[0], new Blob([content], { type }));
  attach("<svg onload='alert(1)'/>", "image/svg+xml");
  expect(Object.fromEntries((await fetchFile(photo)).headers)).toMatchObject({
    ...confined,
    "content-type": "application/octet-stream",
    "content-disposition": expect.stringMatching(/^attachment; .*\.bin"$/),
  });
  for (const [end, status] of [
    ["7", 410],
    ["-1", 400],
    ["x", 400],
  ])
    expect((await api.owner.get(`${claimPath}/attachments/${end}`)).status).toBe(status);
  attach(new Uint8Array(LARGEST_ATTACHMENT_BYTES + 1), "video/mp4");
  expect(await fetchFile(photo)).toMatchObject({ status: 422, error: "too_large" });
  chat.messages[0].photos = 0;
  expect(await fetchFile(photo)).toMatchObject({ status: 410, error: "gone" });

  const held = shop.chats.write(chat, { photos: 1, createdAt: minutesAgo(1) });
  shop.heldImages.set(held, "MODERATION");
  await caseReaches(rig, shop, chat, "awaiting_approval", { revision: 1 });
  expect(await fetchFile(await lastPhoto())).toMatchObject({ status: 409, error: "moderation" });
  shop.heldImages.set(held, "FAILED");
  expect(await fetchFile(await lastPhoto())).toMatchObject({ status: 410, error: "refused" });
  shop.fail({ on: "read", fault: "error_before", times: 1000 });
  expect(await fetchFile(photo)).toMatchObject({ status: 502, error: "unavailable" });

  const hasty = await api.clientOf(await rig.hire("manager"));
  for (let count = 0; count < 120; count++) await hasty.get("/inbox/c0/attachments/0");
  expect((await hasty.get(`${claimPath}/attachments/0`)).status).toBe(429);
});

it("a shop says what is read, and its owner limits automatic answers", async () => {
  const stock = (shop) => Object.assign(shop.chats, { allowed: false });
  const { id } = await rig.openShop("review", { stock });
  const listed = async () => (await api.owner.get("/shops")).items.find((shop) => shop.id === id);
  await expect.poll(listed).toMatchObject({ reading: { chats: "no_access", claims: "reading" }, chat_auto_limit: 0 });
  expect((await api.owner.post(`/shops/${id}/chat-limit`, { limit: 4 })).status).toBe(400);
  expect((await api.owner.post(`/shops/${id}/chat-limit`, { limit: 2 })).status).toBe(204);
  expect(await listed()).toMatchObject({ chat_auto_limit: 2 });
});
