import { expect, it } from "vitest";
import { useApi } from "../support/api.ts";
import { otklik } from "../support/command.ts";
import { useRig } from "../support/rig.ts";
import { signedInVisitor, visitorOf, WEB } from "../support/web.ts";

const rig = useRig(WEB);
const api = useApi(rig);
const OWNERS = ["owner"];

const listed = async (name) => (await api.owner.get("/people")).items.find((one) => one.name === name);

it("every route is for those who may use it", async () => {
  const shop = await rig.openShop("review");
  await rig.hire("manager", { name: "Тайный коллега" });
  const before = await listed("Тайный коллега");
  const { id, seen } = before;
  const owned = { who: OWNERS, owned: true };
  const routes = {
    listPeople: { who: OWNERS, path: "/people" },
    setRole: { ...owned, path: `/people/${id}/role`, body: { seen, role: "owner" } },
    toggleShop: { ...owned, path: `/people/${id}/shops`, body: { seen, shop: shop.id } },
    setDecidesClaims: { ...owned, path: `/people/${id}/claims`, body: { seen, decides: true } },
    removePerson: { ...owned, path: `/people/${id}?seen=${seen}` },
    invite: { ...owned, path: "/invitations", body: { role: "manager", shop: shop.id } },
    revokeInvitations: { who: OWNERS, path: "/invitations?seen=x" },
    listWorkspaces: { who: [], path: "/workspaces" },
    openWorkspace: { who: [], path: "/workspaces", body: { name: "Ещё" } },
    inviteOwner: { who: [], path: "/workspaces/1/invitations" },
  };
  await api.expectGuarded("People", routes, /Тайный/);
  expect(await listed("Тайный коллега")).toEqual(before);
});

it("a change applies only to the access that was shown, and the bot's menu follows it", async () => {
  const [one, other] = [await rig.openShop("review"), await rig.openShop("review")];
  const inna = await rig.hire("manager", { name: "Инна", shops: [one] });
  const { id, seen } = await listed("Инна");
  expect((await api.owner.post(`/people/${id}/shops`, { seen, shop: other.id })).status).toBe(204);
  expect(await api.owner.delete(`/people/${id}?seen=${seen}`)).toMatchObject({ status: 409, error: "outdated" });
  const now = await listed("Инна");
  expect(now.shop_ids).toEqual([one.id, other.id]);
  await api.owner.post(`/people/${id}/role`, { seen: now.seen, role: "analyst" });
  await inna.message("Аналитик");
  expect(await listed("Инна")).toMatchObject({ role: "analyst" });
});

it("an invitation admits one person in the browser, and a refusal does not use it up", async () => {
  const shop = await rig.openShop("review");
  await rig.openShop("review");
  expect((await api.owner.post("/invitations", { role: "owner" })).error).toBe("needs_session");
  const owner = await signedInVisitor(rig);
  await owner.setPassword("vera@example.com");
  const invite = (more) => owner.post("/api/v1/invitations", { role: "manager", ...more });
  expect((await invite()).body.error).toBe("choose_shop");
  const { code } = (await invite({ shop: shop.id })).body;
  const join = async (browser, email, name = " Олег\0 ") =>
    (await browser.post("/api/auth/sign-in/invitation", { code, name, email, password: "длинный пароль" })).status;

  const browsers = [visitorOf(rig), visitorOf(rig)];
  expect([await join(browsers[0], "vera@example.com"), await join(browsers[0], "oleg@example.com", " ")]).toEqual([
    409, 400,
  ]);
  const statuses = await Promise.all(browsers.map((browser, n) => join(browser, `oleg${n}@example.com`)));
  expect(statuses.toSorted()).toEqual([200, 401]);
  const admitted = statuses.indexOf(200);
  const { body } = await browsers[admitted].send("GET", "/api/v1/me");
  expect(body).toMatchObject({ name: "Олег", role: "manager", can_return: true, shops: [{ id: shop.id }] });
  await rig.message("Олег", "Менеджер");
  expect(rig.log).not.toContain(code);

  const { stdout } = await otklik(["login", "--email", `Oleg${admitted}@example.com`], { env: rig.env });
  const forgetful = visitorOf(rig);
  await forgetful.follow(stdout.trim());
  expect(await forgetful.name()).toBe("Олег");
});
