import { and, eq, type SQL } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { isAmong } from "../../db/prepared.ts";
import { changeCase } from "../../db/queries/cases.ts";
import { lockShop } from "../../db/queries/lock-shop.ts";
import { type Case, cases } from "../../db/schema/cases.ts";
import { claims } from "../../db/schema/claims.ts";
import { UNDECIDED } from "../../domain/claims/lifecycle.ts";
import type { Claim, ClaimSighting, Claims } from "../../marketplaces/cases.ts";
import type { App } from "../app.ts";
import type { Poll } from "../inbox/case-polling.ts";
import { fingerprintOf, followClaim, storeNewClaim } from "./store-claims.ts";

function storedClaims(db: Db, shopId: number, which: SQL) {
  return db
    .select({ entry: cases, stage: claims.stage, fingerprint: claims.fingerprint })
    .from(cases)
    .innerJoin(claims, eq(claims.caseId, cases.id))
    .where(and(eq(cases.shopId, shopId), eq(cases.kind, "claim"), which));
}

/** Reads one claim now, and stores what has become of it. */
export async function lookAtClaim({ db }: App, source: Claims, entry: Case): Promise<ClaimSighting> {
  const sighting = await source.look(entry);
  await changeCase(db, entry.id, (tx) => followClaim(tx, source, entry, sighting));
  return sighting;
}

/** Stores the claims that wait, and finds out what has become of those that are no longer listed. */
export async function pollClaims(app: App, { shop, marketplace, onUnreadable }: Poll): Promise<void> {
  const source = marketplace.claims();
  const open = await storedClaims(app.db, shop.id, isAmong(cases.state, UNDECIDED));
  const known = new Map(open.map((row) => [row.entry.externalId, row]));
  const unchanged = new Set<string>();

  const stages = new Map(open.map(({ entry, stage }) => [entry.externalId, stage]));
  for await (const page of source.waiting(stages, onUnreadable)) {
    for (const claim of page) {
      if (typeof claim === "string") unchanged.add(claim);
      else if (!known.has(claim.externalId)) await takeIn(app, source, shop.id, claim);
      else if (known.get(claim.externalId)?.fingerprint === fingerprintOf(claim)) unchanged.add(claim.externalId);
    }
  }
  for (const { entry } of open) if (!unchanged.has(entry.externalId)) await lookAtClaim(app, source, entry);
}

async function takeIn(app: App, source: Claims, shopId: number, claim: Claim): Promise<void> {
  const [closed] = await storedClaims(app.db, shopId, eq(cases.externalId, claim.externalId));
  // The list may be older than our decision, so only a new read can open a claim again.
  if (closed) await lookAtClaim(app, source, closed.entry);
  else await app.db.transaction(async (tx) => (await lockShop(tx, shopId)) && storeNewClaim(tx, shopId, claim));
}
