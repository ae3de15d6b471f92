import { readdirSync } from "node:fs";
import { resolve } from "node:path";
import { eq, isNotNull } from "drizzle-orm";
import { isPlainObject, mapValues } from "es-toolkit";
import { beforeAll, expect, it } from "vitest";
import { Forbidden, OPERATOR } from "../../src/app/access/actor.ts";
import { invite } from "../../src/app/access/invitations.ts";
import { openWorkspace } from "../../src/app/access/manage-workspaces.ts";
import { deleteShop } from "../../src/app/onboarding/delete-shop.ts";
import { members } from "../../src/db/schema/people.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { Refused } from "../../src/domain/metrics/result.ts";
import { UserError } from "../../src/domain/user-error.ts";
import { openRuntime } from "../../src/service/runtime.ts";
import { parseSettings } from "../../src/service/settings.ts";
import { useRig } from "../support/rig.ts";
import { onServers } from "../support/store.ts";
import { heldByCap, MARKER, openBusiness, pausedShop, watchRows } from "./access-rows.ts";
import { ADMINS, MEMBERS, USE_CASES } from "./access-use-cases.ts";

const rig = useRig({ telegram: false, role: "bot" });

const found = {};
beforeAll(async () => {
  // With no service, rows change only when a use case is called.
  await rig.service.stop();
  const runtime = await openRuntime(parseSettings(rig.env), rig.app.log);
  Object.assign(rig, { app: runtime.app, service: { stop: runtime.close } });
  rig.app.wake = () => {};
  const paths = ["src/app", "src/bot/store"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => resolve(folder, name)))
    // Importing a subprocess's entry would start it.
    .filter((path) => path.endsWith(".ts") && !path.endsWith("-process.ts"));
  for (const path of paths) {
    for (const [name, value] of Object.entries(await import(path))) {
      if (typeof value !== "function" || !("permission" in value)) continue;
      expect(found, path).not.toHaveProperty(name);
      found[name] = value;
    }
  }
});

const makersIn = (value) =>
  typeof value === "function"
    ? [value]
    : Array.isArray(value) || isPlainObject(value)
      ? Object.values(value).flatMap(makersIn)
      : [];

const ROWS = Object.entries(USE_CASES).map(([name, [who, ...args]]) => ({ name, who, args, makers: makersIn(args) }));

/** The arguments with each maker replaced by the value at its place. */
function filled(args, values) {
  const left = [...values];
  const fill = (value) => {
    if (typeof value === "function") return left.shift();
    if (Array.isArray(value)) return value.map(fill);
    return isPlainObject(value) ? mapValues(value, fill) : value;
  };
  return fill(args);
}

async function plant({ makers }, at) {
  const values = [];
  for (const make of makers) values.push(await make(at));
  return values;
}

/** A refusal of the input is no refusal of the person, and any other error fails the test. */
function call({ name, args }, actor, values) {
  return found[name](rig.app, actor, ...filled(args, values)).then(
    (result) => ({ result }),
    (error) => {
      if (!(error instanceof UserError || error instanceof Refused)) throw new Error(name, { cause: error });
      return { forbidden: error instanceof Forbidden };
    },
  );
}

/** A person of this role with a shop, in a workspace of their own unless one is given. */
async function withShop(role, word, workspaceId) {
  workspaceId ??= await openWorkspace(rig.app, OPERATOR, word);
  const business = await openBusiness(rig, workspaceId, word);
  const isOwner = role === "owner" || role === "admin";
  const person = await rig.hire(isOwner ? "owner" : role, {
    workspaceId,
    name: word,
    shops: isOwner ? null : [business.shop],
  });
  if (role === "admin") await rig.app.db.update(members).set({ admin: true }).where(eq(members.id, person.personId));
  return { ...business, person, role };
}

it("the table has a row for every use case", () => {
  expect(Object.keys(USE_CASES).sort()).toEqual(Object.keys(found).sort());
});

it.each(MEMBERS)("the %s can call what the table gives them, and nothing else", async (role) => {
  const at = await withShop(role, "енот");
  const wrong = [];
  for (const row of ROWS) {
    const allowed = row.who.includes(role);
    // The role is checked before any argument is looked at.
    const { forbidden = false } = await call(row, at.person, allowed ? await plant(row, at) : []);
    if (forbidden === allowed) wrong.push(row.name);
  }
  expect(wrong).toEqual([]);
});

it("somebody who is no member can call nothing", async () => {
  const allowed = [];
  for (const row of ROWS) {
    for (const personId of [999_999, null]) if (!(await call(row, { personId }, [])).forbidden) allowed.push(row.name);
  }
  expect(allowed).toEqual([]);
});

it("no use case shows or changes what belongs to another workspace, or to another shop's people", async () => {
  const victim = await withShop("owner", MARKER);
  for (const make of [pausedShop, heldByCap]) await make(victim);
  await invite(rig.app, victim.person, "manager", "later");
  // Of all the owners of other workspaces, an admin has the most rights.
  const intruders = [await withShop("admin", "енот"), await withShop("manager", "барсук", victim.workspaceId)];

  const faults = [];
  const shownToOwner = [];
  for (const row of ROWS.filter(({ who }) => who !== ADMINS && who.length > 0)) {
    const theirs = await plant(row, victim);
    for (const at of intruders.filter(({ role }) => row.who.includes(role))) {
      const own = theirs.length > 1 ? await plant(row, at) : [];
      const mixes = [theirs, ...own.map((value, place) => theirs.with(place, value))];
      const readRows = await watchRows(victim, at);
      const before = await readRows();
      for (const values of mixes) {
        const { result } = await call(row, at.person, values);
        if (JSON.stringify(result ?? "").includes(MARKER))
          faults.push(`${row.name} shows the ${at.role} ${JSON.stringify(result)}`);
      }
      const after = await readRows();
      for (const table of Object.keys(after))
        if (before[table] !== after[table]) faults.push(`${row.name} changes ${table}`);
    }
    // The control: the ids were real, and a leak can be seen.
    const { result, forbidden } = theirs.length > 0 ? await call(row, victim.person, theirs) : {};
    if (forbidden) faults.push(`${row.name} refuses the owner`);
    if (JSON.stringify(result ?? "").includes(MARKER)) shownToOwner.push(row.name);
  }
  expect(faults).toEqual([]);
  expect(shownToOwner).toEqual(
    expect.arrayContaining(["ownShop", "openDraft", "factView", "setupDetails", "findAsk", "ownStudy"]),
  );
});

it("a change that meets its actor's demotion waits for it, and is refused", async () => {
  const { person, shop } = await withShop("owner", "енот");
  let deleting;
  await rig.app.db.transaction(async (tx) => {
    await tx.update(members).set({ role: "manager" }).where(eq(members.id, person.personId));
    deleting = deleteShop(rig.app, person, shop.id).catch((error) => error);
    // The embedded store has one session, so there it waits for the transaction as a whole.
    if (onServers)
      await expect
        .poll(async () => (await tx.execute("select from pg_locks where not granted")).length)
        .toBeGreaterThan(0);
  });
  expect(await deleting).toBeInstanceOf(Forbidden);
  expect(await rig.app.db.$count(shops, isNotNull(shops.deletedBy))).toBe(0);
});
