import { eq } from "drizzle-orm";
import { trialDrafts } from "../../../db/schema/setups.ts";
import { shops } from "../../../db/schema/shops.ts";
import { MESSAGE_KINDS } from "../../../domain/marketplace.ts";
import { type Access, reads, TokenRefused } from "../../../domain/tokens.ts";
import { ADAPTERS } from "../../../marketplaces/registry.ts";
import type { App } from "../../app.ts";
import { notify } from "../../notices/notices.ts";
import { connectionTo } from "../../shops/connect.ts";
import { attachToken, refuseSameAccount } from "../manage-shops.ts";
import { dropSetup, move, moveAndTell, type Setup, TOKEN_ACCEPTED, TOKEN_REPLACED } from "./setups.ts";

/** Stricter than the command line: anybody can write a token that names another seller, so the marketplace must vouch. */
export async function provenAccess(
  app: App,
  { marketplace, clientId }: Pick<Setup, "marketplace" | "clientId">,
  token: string,
): Promise<Access> {
  const credentials = { ...connectionTo(app, marketplace, token), clientId: clientId ?? undefined };
  const access = await ADAPTERS[marketplace].access(credentials);
  const { warnings } = access;
  if (warnings.includes("unreadable")) throw new TokenRefused(marketplace, "malformed");
  if (warnings.includes("unchecked") && MESSAGE_KINDS.every((kind) => warnings.includes(`${kind}_unchecked`))) {
    throw new TokenRefused(marketplace, "unreachable");
  }
  await ADAPTERS[marketplace].confirm?.(credentials);
  return access;
}

function renew(app: App, setup: Setup, shopId: number, token: string, access: Access): Promise<void> {
  return app.db.transaction(async (tx) => {
    const [shop] = await tx.select().from(shops).where(eq(shops.id, shopId));
    if (!shop || !(await dropSetup(tx, setup))) return;
    await attachToken(app, tx, shop, token, access);
    await notify(tx, [setup.personId], TOKEN_REPLACED, { shopId, warnings: access.warnings });
  });
}

async function accept(app: App, setup: Setup, { expiresAt, ...access }: Access): Promise<void> {
  await refuseSameAccount(app.db, setup.marketplace, access.accountId, setup.shopId);
  if (!MESSAGE_KINDS.some((kind) => reads(access, kind))) return moveAndTell(app, setup, { step: "no_plan" });
  await app.db.transaction(async (tx) => {
    if (!(await move(tx, setup, { ...access, tokenExpiresAt: expiresAt, step: "surveying", mode: null }))) return;
    if (access.accountId !== setup.accountId) await tx.delete(trialDrafts).where(eq(trialDrafts.setupId, setup.id));

    await notify(tx, [setup.personId], TOKEN_ACCEPTED, { setupId: setup.id });
  });
}

/** Throws when the marketplace could not say. */
export async function checkToken(app: App, setup: Setup, token: string): Promise<void> {
  try {
    const access = await provenAccess(app, setup, token);
    await (setup.renewal && setup.shopId ? renew(app, setup, setup.shopId, token, access) : accept(app, setup, access));
  } catch (error) {
    if (!(error instanceof TokenRefused) || error.refusal === "unreachable") throw error;
    // Keep the key on `wrong_pair`: the Client-Id may be the wrong part, and Ozon shows a key only once.
    const sealedToken = error.refusal === "wrong_pair" && !setup.renewal ? setup.sealedToken : null;
    await moveAndTell(app, setup, { step: "token", sealedToken, refusal: error.refusal });
  }
}
