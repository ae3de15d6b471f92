import { range } from "es-toolkit";
import { beforeAll, expect, it } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { createApiToken } from "../../src/app/access/api-tokens.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { removeMember, seenMembership } from "../../src/app/access/memberships.ts";
import { beginEdit } from "../../src/app/replies/decisions.ts";
import { holdForOwners } from "../../src/app/replies/publishing/restored-access.ts";
import { useApi } from "../support/api.ts";
import { jsonLines, otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { WEB } from "../support/web.ts";

const rig = useRig(WEB);

const api = useApi(rig);
const { client, clientOf, url } = api;
let owner;
beforeAll(() => {
  owner = api.owner;
});

/** A review that waits for a person, as the API lists it. */
async function waiting(shop, fields = { rating: 2, text: "Кружка пришла с трещиной" }) {
  const item = shop.addReview(fields);
  const { id } = await rig.reaches(item, "awaiting_approval");
  return { item, replyId: id, ...(await owner.get(`/inbox/r${id}`)) };
}

it("an item is listed, edited, approved once and corrected", async () => {
  const shop = await rig.openShop("review");
  const buyer = {
    rating: 1,
    text: "Получила ожог, звоните 8 900 123-45-67",
    cons: "Ручка",
    buyerName: "Ольга Петрова",
  };
  const { item, id } = await waiting(shop, buyer);
  const listed = await owner.get("/inbox");
  expect(listed).toMatchObject({
    next: null,
    items: [{ id, kind: "review", revision: 1, reasons: ["health"], urgent: true }],
  });
  expect(listed.items[0]).toMatchObject({
    text: expect.stringMatching(/^Получила ожог.*\nРучка$/),
    buyer_name: "Ольга",
    actions: [],
  });
  expect(JSON.stringify(listed)).not.toMatch(/123-45|Петрова/);

  const text = "Ольга, нам очень жаль. Поправляйтесь!";
  expect(await owner.post(`/inbox/${id}/edit`, { revision: 1, text })).toMatchObject({
    status: 200,
    revision: 2,
    draft: text,
  });
  expect(await owner.post(`/inbox/${id}/approve`, { revision: 1 })).toMatchObject({ status: 409, error: "stale" });
  expect(shop.writes).toEqual([]);
  expect((await owner.post(`/inbox/${id}/approve`, { revision: 2 })).status).toBe(200);
  for (const again of ["approve", "skip"])
    expect((await owner.post(`/inbox/${id}/${again}`, { revision: 2 })).status).toBe(409);
  await rig.reaches(item, "published");
  expect((await owner.get("/inbox")).items).toEqual([]);
  expect(await owner.get("/search?q=ожоги&stars=1,2")).toMatchObject({
    next: null,
    items: [{ id, revision: 2, reply: text }],
  });

  expect(await owner.get(`/published?shop=${shop.id}`)).toMatchObject({ next: null, items: [{ id, reply: text }] });

  const correction = await owner.post(`/inbox/${id}/edit`, { revision: 2, text: "Ольга, простите нас." });
  expect(correction).toMatchObject({ reply: text, draft: "Ольга, простите нас." });
  await owner.post(`/inbox/${id}/approve`, { revision: 3 });
  await expect.poll(() => item.replies.map((reply) => reply.text)).toEqual(["Ольга, простите нас."]);
  expect(shop.writes).toHaveLength(2);
});

it("pages keep the queue's order, and snoozing, skipping and rewriting show in it", async () => {
  const shop = await rig.openShop("review");
  const createdAt = new Date(Date.now() - 60_000);
  const praise = await waiting(shop, { rating: 5, text: "Отличная кружка", createdAt });
  const complaints = [];
  for (const n of range(3)) complaints.push(await waiting(shop, { rating: 3, text: `Так себе ${n}`, createdAt }));
  const urgent = await waiting(shop, { rating: 1, text: "Подам в суд" });
  async function ids(query = "") {
    const found = [];
    for (let after = ""; after !== null; ) {
      const { items, next } = await owner.get(`/inbox?limit=2${query}${after && `&after=${after}`}`);
      found.push(...items.map(({ id }) => id));
      after = next;
    }
    return found;
  }
  const [first, second, third] = complaints.map(({ id }) => id);
  expect(await ids()).toEqual([urgent.id, first, second, third, praise.id]);
  expect(await ids(`&filter=urgent&shop=${shop.id}`)).toEqual([urgent.id]);

  await owner.post(`/inbox/${first}/snooze`, { revision: 1, until: "hour" });
  await owner.post(`/inbox/${second}/skip`, { revision: 1 });
  expect([await ids("&filter=complaints"), await ids("&filter=snoozed")]).toEqual([[urgent.id, third], [first]]);
  expect(await owner.post(`/inbox/${second}/reopen`, { revision: 1 })).toMatchObject({ state: "awaiting_approval" });
  await owner.post(`/inbox/${third}/rewrite`, { revision: 1, instruction: "Короче" });
  await expect.poll(() => owner.get(`/inbox/${third}`)).toMatchObject({ revision: 2, state: "awaiting_approval" });
});

it("a colleague's edit is shown and respected", async () => {
  const { id, replyId } = await waiting(await rig.openShop("review"));
  await beginEdit(rig.app, await rig.hire("manager", { name: "Пётр" }), { replyId, revision: 1 });
  expect((await owner.get(`/inbox/${id}`)).edited_by).toBe("Пётр");
  expect(await owner.post(`/inbox/${id}/approve`, { revision: 1 })).toMatchObject({ status: 409, error: "taken" });
});

it("the API and a tap in Telegram, racing on one item, give one send", async () => {
  const shop = await rig.openShop("review");
  const { item, id } = await waiting(shop, { rating: 2, text: "Ручка шатается" });
  const card = await rig.message("Ручка шатается");
  const [tapped, ...called] = await Promise.all([
    rig.admin.tap(card, "Опубликовать"),
    ...range(5).map(() => owner.post(`/inbox/${id}/approve`, { revision: 1 })),
  ]);
  expect([!tapped.showAlert, ...called.map(({ status }) => status === 200)].filter(Boolean)).toHaveLength(1);
  await rig.reaches(item, "published");
  await rig.shows(card, "Опубликован");
  expect(shop.writes).toHaveLength(1);
});

it("every route refuses no token, and shows or changes nothing that is not the person's", async () => {
  const [shop, other] = [await rig.openShop("review"), await rig.openShop("review")];
  const { id, item } = await waiting(shop, { rating: 2, text: "Тайная трещина" });
  const [{ id: tokenId }] = (await owner.get("/tokens")).items;
  const workspaceId = await openWorkspace(rig.app, OPERATOR, "Соседи");
  const [analyst, manager, neighbour] = await Promise.all(
    [["analyst"], ["manager", { shops: [other] }], ["owner", { workspaceId }]].map(async (who) =>
      clientOf(await rig.hire(...who)),
    ),
  );
  const body = {
    revision: 1,
    text: "Чужой ответ",
    instruction: "Короче",
    until: "hour",
    scope: "shop",
    action: "approve2",
    name: "Ещё один",
  };

  // The other routes are tried beside their own tests, with `expectGuarded`.
  const operations = api.document
    .getOperations()
    .filter(({ tags }) => ["Inbox", "Search", "Account"].includes(tags[0]));
  expect(operations.length).toBeGreaterThan(10);
  for (const { method, path: pattern } of operations) {
    const path = pattern
      .replace("/api/v1", "")
      .replace("{index}", "0")
      .replace("{id}", pattern.includes("tokens") ? tokenId : id);
    const call = (as, query = "?q=трещина") =>
      as.send(method.toUpperCase(), path + query, method === "post" ? body : undefined);
    for (const token of [undefined, "otk_wrong"]) expect((await call(client(token))).status, path).toBe(401);
    for (const as of [analyst, manager, neighbour]) {
      const answer = await call(as);
      const ofInbox = ["/inbox", "/inbox-counts", "/search", "/published"].includes(path);
      const ofList = (as === analyst && ofInbox) || (method === "post" && path === "/tokens") ? 403 : 200;
      expect(answer.status, path).toBe(pattern.includes("{id}") ? 404 : ofList);
      expect(JSON.stringify(answer), path).not.toMatch(/Тайная|Вера|sealed/);
      if (as !== analyst && ofInbox) {
        expect((await call(as, `?q=трещина&shop=${shop.id}`)).status, path).toBe(404);
      }
    }
  }
  expect(await rig.replyTo(item)).toMatchObject({ state: "awaiting_approval", revision: 1, snoozedUntil: null });
  expect((await manager.get("/me")).shops.map(({ name }) => name)).toEqual([other.name]);
});

it("bad input is refused with its cause, and changes nothing", async () => {
  const shop = await rig.openShop("review");
  const { id } = await waiting(shop);
  const question = await rig.reaches(shop.addQuestion({ text: "Сколько весит?" }), "awaiting_facts");
  const editing = (body, headers) => owner.send("POST", `/inbox/${id}/edit`, body, headers);
  const answers = [
    [await editing("{"), 400],
    [await editing({ revision: "1", text: "Ответ" }), 400],
    [await editing({ revision: 2 ** 40, text: "Ответ" }), 400],
    [await editing({ revision: 1, text: "Ответ" }, { "content-type": "text/plain" }), 415],
    [await editing({ revision: 1, text: " \0 " }), 422],
    [await editing({ revision: 1, text: "а".repeat(4000) }), 422],
    [await editing({ revision: 1, text: "а".repeat(40_000) }), 413],
    [await owner.post(`/inbox/r${question.id}/approve`, { revision: 1 }), 422],
    [await owner.post("/inbox/nonsense/approve", { revision: 1 }), 404],
    [await owner.get("/inbox?after=1;drop"), 400],
    [await owner.get("/inbox?limit=100000"), 400],
    [await owner.get("/search"), 400],
    [await owner.get("/search?q=%00"), 400],
    [await owner.get("/search?q=кружка&period=когда-то"), 400],
  ];
  expect(answers.map(([{ status }]) => status)).toEqual(answers.map(([, status]) => status));
  expect((await owner.get(`/inbox/${id}`)).revision).toBe(1);
});

it("a body of no stated length is read, within the same limit", async () => {
  const { id } = await waiting(await rig.openShop("review"));
  const headers = {
    authorization: `Bearer ${await createApiToken(rig.app, rig.admin, "Поток")}`,
    "content-type": "application/json",
  };
  const stream = async (to, text) => {
    const body = new Blob([JSON.stringify({ revision: 1, text })]).stream();
    return (await fetch(to, { method: "POST", headers, body, duplex: "half" })).status;
  };
  expect(await stream(url(`/inbox/${id}/edit`), "а".repeat(40_000))).toBe(413);
  expect(await stream(url(`/inbox/${id}/edit`), "Нам очень жаль.")).toBe(200);
  expect(await stream(new URL("/notification", url("")), "Не уведомление")).toBe(400);
});

it("a token ends when it is revoked, its person is removed or a backup is restored, and is never stored or logged", async () => {
  const run = (...args) => otklik(["api-token", ...args], { env: rig.env });
  const { stdout } = await run("create", "--name", "Учёт");
  expect(stdout).toMatch(/^otk_[\w-]{32}\n$/);
  const made = client(stdout.trim());
  expect(await made.get("/me")).toMatchObject({ name: (await owner.get("/me")).name, role: "owner" });
  const listed = jsonLines((await run("list", "--json")).stdout).at(-1);
  expect(listed).toMatchObject({ name: "Учёт", used_at: expect.any(String) });
  expect(rig.log + JSON.stringify(await rig.app.db.execute("select * from api_tokens"))).not.toContain(
    stdout.trim().slice(4),
  );
  expect((await run("revoke", `${listed.id}`)).status).toBe(0);
  expect((await made.get("/me")).status).toBe(401);
  expect(await run("revoke", `${listed.id}`)).toMatchObject({ status: 1, stderr: expect.stringContaining("no token") });

  const manager = await rig.hire("manager");
  const theirs = await clientOf(manager);
  expect((await theirs.get("/me")).status).toBe(200);
  await removeMember(rig.app, rig.admin, {
    personId: manager.personId,
    seen: seenMembership({ role: "manager", shopIds: null }),
  });
  expect((await theirs.get("/me")).status).toBe(401);

  await rig.app.db.transaction((tx) => holdForOwners(tx, new Date().toISOString()));
  expect((await owner.get("/me")).status).toBe(401);
});
