import { and, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { setups } from "../../../db/schema/setups.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import type { MarketplaceName } from "../../../domain/marketplace.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { type BacklogChoice, RECENT_DAYS, totalOf } from "../../../domain/setup/backlog.ts";
import { defaultName } from "../../../domain/setup/default-name.ts";
import { SETUP_LIMITS } from "../../../domain/setup/steps.ts";
import type { Mode } from "../../../domain/shops.ts";
import { DAY, HOUR, secondsSince } from "../../../domain/time.ts";
import { TokenRefused } from "../../../domain/tokens.ts";
import type { Caller } from "../../access/caller.ts";
import { mutation, query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { pauseOfNewShop } from "../../replies/publishing/pause.ts";
import { OUTDATED, type Outdated, seenAs } from "../../seen.ts";
import { attachToken } from "../manage-shops.ts";
import { abandonedAt, accessOf, type Changes, dropSetup, move, type Setup, setupMutation } from "./setups.ts";

// What the person does in a setup. Each returns the setup as it then stands, or undefined if the act came too late.

/** Marketplaces restrict accounts, and addresses, whose calls keep failing. */
const CHECKS = { most: 20, seconds: 600 };
/** An older count is taken again before anybody decides by it. */
const COUNT_LIFE_SECONDS = HOUR;

export const hasRoomForShop = query("manage", async ({ db }, { workspaceId }) => {
  return (await db.$count(shops, eq(shops.workspaceId, workspaceId))) < SETUP_LIMITS.shops;
});

/** Begins to connect a new shop, or to give this one a token. One that is past its token is returned as it is. */
export const beginSetup = mutation("manage", async (app, by, to: MarketplaceName | { shopId: number }) => {
  const { db } = app;
  const personId = by.member.id;
  const target = typeof to === "string" ? to : await by.shop(db, to.shopId, "manage");
  const shop = typeof target === "string" ? undefined : target;
  if (!shop && !(await hasRoomForShop(app, by))) return "full";
  const fresh = {
    marketplace: typeof target === "string" ? target : target.marketplace,
    renewal: Boolean(shop?.accountId),
    clientId: shop && PROFILES[shop.marketplace].token.needsClientId ? shop.accountId : null,
    sealedToken: null,
    refusal: null,
  };
  await db
    .insert(setups)
    .values({ ...fresh, personId, shopId: shop?.id, dueAt: abandonedAt() })
    .onConflictDoNothing();
  const [setup] = await db
    .select()
    .from(setups)
    .where(and(eq(setups.personId, personId), shop ? eq(setups.shopId, shop.id) : isNull(setups.shopId)));
  return setup && (setup.step === "token" || fresh.renewal) ? move(db, setup, { ...fresh, step: "token" }) : setup;
});

/** Counts one call to a marketplace, or says how many minutes this person must wait for it. */
export async function tooOften({ counters }: App, { personId }: Pick<Setup, "personId">) {
  const { count, msLeft } = await counters.add(`token-checks:${personId}`, CHECKS.seconds);
  return count > CHECKS.most ? { minutesToWait: Math.ceil(msLeft / 60_000) } : undefined;
}

async function moveAndWake(app: App, setup: Setup, changes: Changes) {
  const moved = await move(app.db, setup, changes);
  if (moved) app.wake("setup", moved.id);
  return moved;
}

export const takesToken = ({ step }: Setup) => ["token", "checking", "stuck", "no_plan"].includes(step);

/** Ozon's two parts may come in either order. The check begins once all is there. */
export const giveCredentials = setupMutation(async (app, _, setup, given: { token?: string; clientId?: string }) => {
  if (!takesToken(setup)) return undefined;
  const wait = await tooOften(app, setup);
  if (wait) return wait;
  const sealedToken = given.token === undefined ? setup.sealedToken : app.vault.seal(given.token);
  const clientId = setup.renewal ? setup.clientId : (given.clientId ?? setup.clientId);
  const whole = sealedToken !== null && (clientId !== null || !PROFILES[setup.marketplace].token.needsClientId);
  return moveAndWake(app, setup, { sealedToken, clientId, refusal: null, step: whole ? "checking" : "token" });
});

export const tryAgain = setupMutation(async (app, _, setup) => {
  const wait = await tooOften(app, setup);
  if (wait) return wait;
  if (setup.step === "stuck" || setup.step === "no_plan") return moveAndWake(app, setup, { step: "checking" });
  return setup.step === "mode" ? moveAndWake(app, setup, { step: "surveying", mode: null }) : undefined;
});

const countIsStale = ({ countedAt }: Setup) => !countedAt || secondsSince(countedAt) > COUNT_LIFE_SECONDS;

/** With null, goes back to the choice. */
export const chooseMode = setupMutation(async (app, _, setup, mode: Mode | null) => {
  if (setup.step !== (mode ? "mode" : "backlog")) return undefined;
  return moveAndWake(app, setup, { mode, step: !mode ? "mode" : countIsStale(setup) ? "surveying" : "backlog" });
});

export const cancelSetup = setupMutation(({ db }, _, setup) => dropSetup(db, setup));

/** The setup's shop with these settings: the one that it was begun for, or else a new one. */
async function settleShop(tx: Db, { workspaceId }: Caller, setup: Setup, settings: Pick<Shop, "mode" | "answerFrom">) {
  const { shopId, marketplace, sellerName } = setup;
  if (shopId) return (await tx.update(shops).set(settings).where(eq(shops.id, shopId)).returning())[0];
  // This also locks the workspace, so two owners who finish at once do not pick one name.
  const pausedBy = await pauseOfNewShop(tx, workspaceId);
  const [taken] = await tx
    .select({ names: sql<string[] | null>`array_agg(${shops.name})` })
    .from(shops)
    .where(eq(shops.workspaceId, workspaceId));
  const name = defaultName(marketplace, sellerName, taken?.names ?? []);
  const [shop] = await tx
    .insert(shops)
    .values({ workspaceId, name, marketplace, pausedBy, ...settings })
    .returning();
  return shop;
}

/** Ends a setup with a shop that has no token and is fed by files. */
export const finishWithoutToken = setupMutation(async ({ db }, by, setup) => {
  if (setup.shopId || !takesToken(setup)) return undefined;
  await dropSetup(db, setup);
  return settleShop(db, by, setup, { mode: "review", answerFrom: new Date() });
});

/** What the backlog screen showed: the mode and the counts, which decide what a choice spends and publishes. */
export const seenBacklog = ({ mode, backlog }: Setup) =>
  seenAs(mode, backlog && [backlog.all, backlog.recent].map(totalOf));

/** Connects the shop, unless the setup has to go back a step. */
export const finishSetup = setupMutation(
  async (
    app,
    by,
    setup,
    backlog: BacklogChoice,
    seen: string,
  ): Promise<{ shop?: Shop; setup?: Setup; refused?: Outdated }> => {
    const { mode, sealedToken, countedAt } = setup;
    if (setup.step !== "backlog" || !mode || !sealedToken || !countedAt) return {};
    if (countIsStale(setup)) return { setup: await moveAndWake(app, setup, { step: "surveying" }) };
    if (seenBacklog(setup) !== seen) return { setup, refused: OUTDATED };

    // Measured from the time of the count, so that the choice covers just the items shown. Rounded down, since
    // marketplaces may give times in whole seconds.
    const from = Math.floor(countedAt.getTime() / 1000) - (backlog === "recent" ? RECENT_DAYS * DAY : 0);
    const answerFrom = backlog === "all" ? null : new Date(from * 1000);
    try {
      return await app.db.transaction(async (tx) => {
        const shop = (await dropSetup(tx, setup)) ? await settleShop(tx, by, setup, { mode, answerFrom }) : undefined;
        if (shop) await attachToken(app, tx, shop, app.vault.open(sealedToken), accessOf(setup));
        return { shop };
      });
    } catch (error) {
      if (!(error instanceof TokenRefused)) throw error;
      return { setup: await move(app.db, setup, { step: "token", sealedToken: null, refusal: error.refusal }) };
    }
  },
);
