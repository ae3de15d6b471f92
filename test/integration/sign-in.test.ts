import { range } from "es-toolkit";
import { expect, it } from "vitest";
import { removeMember, seenMembership } from "../../src/app/access/memberships.ts";
import { holdForOwners } from "../../src/app/replies/publishing/restored-access.ts";
import { signInLinks, webSessions } from "../../src/db/schema/web.ts";
import { otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { linkFor, signedInVisitor, visitorOf, WEB } from "../support/web.ts";

const rig = useRig(WEB);
const PASSWORD = "длинный пароль";

const visitor = (headers) => visitorOf(rig, headers);
const signedIn = (person) => signedInVisitor(rig, person);

it("a link from the bot survives a preview, works once, and reaches no log", async () => {
  const [link] = (await rig.admin.say("/login", "не задал WEB_URL")).text.match(/http\S+/);
  expect((await fetch(link)).status).toBe(200);
  const answers = await Promise.all(range(3).map(() => visitor().follow(link)));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  const [cookie] = answers.find(({ status }) => status === 200).headers.getSetCookie();
  expect(cookie).toMatch(/HttpOnly.*SameSite=Lax/i);
  expect(rig.log).not.toContain(new URL(link).hash.slice(1));
});

it("a link from the command line ends the one before it, and expires", async () => {
  const printed = async () => (await otklik(["login"], { env: rig.env })).stdout.trim();
  const [first, second] = [await printed(), await printed()];
  expect((await visitor().follow(first)).status).toBe(401);
  expect((await visitor().follow(second)).status).toBe(200);
  const late = await linkFor(rig);
  await rig.app.db.update(signInLinks).set({ expiresAt: new Date(0) });
  expect((await visitor().follow(late)).status).toBe(401);
});

it("a password brings a person back, ends their other sessions, and can't be guessed at length", async () => {
  const person = await rig.hire("manager", { name: "Пётр" });
  const [old, current, returning] = [await signedIn(person), await signedIn(person), visitor()];
  expect(await current.setPassword("petr@example.com", "короткий")).toBe(400);
  expect(await current.setPassword("Petr@example.com")).toBe(200);
  expect([await old.name(), await current.name()]).toEqual([undefined, "Пётр"]);
  expect(await returning.enter("PETR@example.com")).toBe(200);
  expect(await returning.name()).toBe("Пётр");
  expect(await (await signedIn()).setPassword("petr@example.com")).toBe(409);

  const guesses = await Promise.all(range(12).map((n) => visitor().enter("petr@example.com", `не тот пароль ${n}`)));
  expect(guesses.sort()).toEqual([...Array(10).fill(401), 429, 429]);
  expect(await visitor().enter("petr@example.com")).toBe(429);
  expect(rig.log).not.toMatch(/пароль/);
});

it("nobody signs up, and an old session adds no password or passkey", async () => {
  const body = { name: "Гость", email: "guest@example.com", password: PASSWORD };
  expect((await visitor().post("/api/auth/sign-up/email", body)).status).toBe(404);
  expect(await visitor().setPassword(body.email)).toBe(401);
  const browser = await signedIn();
  await rig.app.db.update(webSessions).set({ createdAt: new Date(Date.now() - 3_600_000) });
  expect(await browser.setPassword(body.email)).toBe(403);
  expect((await browser.send("GET", "/api/auth/passkey/generate-register-options")).status).toBe(403);
});

it("another site can't decide with a person's cookie", async () => {
  const item = (await rig.openShop("review")).addReview({ rating: 2, text: "Кружка с трещиной" });
  const { id } = await rig.reaches(item, "awaiting_approval");
  const browser = await signedIn();
  const skip = async (origin) => (await browser.post(`/api/v1/inbox/r${id}/skip`, { revision: 1 }, origin)).status;
  expect([await skip("https://other.example"), await skip("null"), await skip(null)]).toEqual([403, 403, 403]);
  expect(await skip()).toBe(200);
});

it("a session ends when it is revoked, its person is removed or a backup is restored", async () => {
  const manager = await rig.hire("manager", { name: "Инна" });
  const [one, other, owner] = [await signedIn(manager), await signedIn(manager), await signedIn()];
  const [newest] = (await one.send("GET", "/api/v1/sessions")).body.items;
  expect((await owner.send("DELETE", `/api/v1/sessions/${newest.id}`)).status).toBe(404);
  expect((await one.send("DELETE", `/api/v1/sessions/${newest.id}`)).status).toBe(204);
  expect([await one.name(), await other.name()]).toEqual(["Инна", undefined]);

  await one.setPassword("inna@example.com");
  const link = await linkFor(rig, manager);
  const seen = seenMembership({ role: "manager", shopIds: null });
  await removeMember(rig.app, rig.admin, { personId: manager.personId, seen });
  expect(await one.name()).toBeUndefined();
  expect([await one.enter("inna@example.com"), (await one.follow(link)).status]).toEqual([401, 401]);

  expect(await owner.name()).toBeDefined();
  await rig.app.db.transaction((tx) => holdForOwners(tx, new Date().toISOString()));
  expect(await owner.name()).toBeUndefined();
});

it("behind a proxy, one caller's attempts don't lock out another", async () => {
  const from = (addresses) => visitor({ "x-forwarded-for": addresses }).follow("http://localhost/#wrong");
  const answers = await Promise.all(range(61).map((n) => from(`198.51.100.${n}, 203.0.113.1`)));
  expect(answers.filter(({ status }) => status === 429)).toHaveLength(1);
  expect((await from("203.0.113.2")).status).toBe(401);
});
