import { isDeepStrictEqual } from "node:util";
import { and, eq, type SQL } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { isAmong } from "../../db/prepared.ts";
import { changeCase } from "../../db/queries/cases.ts";
import { type Case, type CaseFeed, caseFeeds, cases } from "../../db/schema/cases.ts";
import { claims } from "../../db/schema/claims.ts";
import { UNDECIDED } from "../../domain/claims/lifecycle.ts";
import type { Claim, ClaimSighting, Claims } from "../../marketplaces/cases.ts";
import type { App } from "../app.ts";
import { lockFeed, type Poll } from "../inbox/case-polling.ts";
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
export async function pollClaims(
  app: App,
  { shop, feed, marketplace, onUnreadable, onPartlyDenied }: Poll,
): Promise<void> {
  const source = marketplace.claims();
  const open = await storedClaims(app.db, shop.id, isAmong(cases.state, UNDECIDED));
  const known = new Map(open.map((row) => [row.entry.externalId, row]));
  const unchanged = new Set<string>();

  const stages = new Map(open.map(({ entry, stage }) => [entry.externalId, stage]));
  for await (const page of source.waiting(stages, onUnreadable, onPartlyDenied)) {
    for (const claim of page) {
      if (typeof claim === "string") unchanged.add(claim);
      else if (!known.has(claim.externalId)) await takeIn(app, source, feed, claim);
      else if (known.get(claim.externalId)?.fingerprint === fingerprintOf(claim)) unchanged.add(claim.externalId);
    }
  }
  // Claims are listed whole each time, so the feed's cursor is free to hold what a push is matched by.
  const cursor = source.campaigns ? { campaigns: source.campaigns } : null;
  if (!isDeepStrictEqual(cursor, feed.cursor))
    await app.db.update(caseFeeds).set({ cursor }).where(eq(caseFeeds.id, feed.id));
  for (const { entry } of open) if (!unchanged.has(entry.externalId)) await lookAtClaim(app, source, entry);
}

async function takeIn(app: App, source: Claims, feed: CaseFeed, claim: Claim): Promise<void> {
  const { shopId } = feed;
  const [closed] = await storedClaims(app.db, shopId, eq(cases.externalId, claim.externalId));
  // The list may be older than our decision, so only a new read can open a claim again. Our address may have expired.
  if (closed)
    await lookAtClaim(app, source, { ...closed.entry, address: { ...claim.address, ...closed.entry.address } });
  else await app.db.transaction(async (tx) => (await lockFeed(tx, feed)) && storeNewClaim(tx, shopId, claim));
}
