// What a card shows of one revision of a chat or a claim.

import { and, asc, eq, inArray, isNotNull } from "drizzle-orm";
import { type Actor, Forbidden } from "../../app/access/actor.ts";
import { pagesAddress } from "../../app/access/pages-address.ts";
import { memberMay, peopleWho } from "../../app/access/rights.ts";
import type { CaseAct } from "../../app/act.ts";
import { returnsRecordOf } from "../../app/analytics/products/returns-record.ts";
import type { Backend } from "../../app/app.ts";
import { detailsOf } from "../../app/cases/details.ts";
import { caseDecidedBy } from "../../app/inbox/case-decisions.ts";
import { caseItem, casesWhere } from "../../app/inbox/case-items.ts";
import { usedEntries } from "../../app/knowledge/facts/used-entries.ts";
import { unwrap } from "../../app/unwrap.ts";
import { findCase } from "../../db/queries/cases.ts";
import { caseAttempts, caseRevisions, cases } from "../../db/schema/cases.ts";
import { members } from "../../db/schema/people.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { casePath } from "../../domain/item-path.ts";
import { BEING_DRAFTED, DRAFT_WAITS, isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";

/** Who can decide claims in any of these shops. */
export async function claimDeciders(app: Backend, shopIds: number[]) {
  if (shopIds.length === 0) return [];
  return unwrap(app)
    .db.selectDistinct({ id: members.id, name: members.name })
    .from(members)
    .innerJoin(shops, memberMay("refund"))
    .where(inArray(shops.id, shopIds))
    .orderBy(asc(members.id));
}

/** The caller has checked who it is for. */
export async function caseView(backend: Backend, { caseId, revision }: CaseAct) {
  const app = unwrap(backend);
  const { db } = app;
  // The version is read first, so a change during the later reads has the card drawn again.
  const found = await findCase(db, caseId);
  const [item] = await casesWhere(db, eq(cases.id, caseId), 1);
  if (!found || !item) return undefined;
  const { entry, shop } = found;
  const [workspace] = await db.select().from(workspaces).where(eq(workspaces.id, shop.workspaceId));
  const [draft] = await db
    .select()
    .from(caseRevisions)
    .where(and(eq(caseRevisions.caseId, caseId), eq(caseRevisions.number, revision)));
  const landed = and(
    eq(caseAttempts.caseId, caseId),
    eq(caseAttempts.revision, revision),
    isNotNull(caseAttempts.seenAt),
  );
  const { thread, counterpart } = await detailsOf(db, found);

  // A chat goes on after a reply, but that reply's card stays the record of it.
  const sent = (await db.$count(caseAttempts, landed)) > 0;
  const state = sent ? "published" : item.state;
  const replaced = item.revision !== revision;
  const rewriting = !replaced && entry.instruction !== null;
  const read = thread?.messages.filter(({ id }) => item.kind === "claim" || id <= (draft?.readUpTo ?? 0)) ?? [];
  const moved = read.length < (thread?.messages.length ?? 0);
  /** It is no longer what a person can decide on. */
  const retired =
    !rewriting &&
    (item.kind === "claim" || !sent) &&
    (replaced || isOneOf(state, BEING_DRAFTED) || (moved && isOneOf(state, DRAFT_WAITS)));
  const waits = !retired && isOneOf(state, WITH_PERSON);

  const openClaim = waits && item.kind === "claim";
  const deciders = openClaim ? await claimDeciders(backend, [shop.id]) : [];
  const someCannot = openClaim && deciders.length < (await peopleWho(db, "decide", { shopId: shop.id })).length;
  const pages = await pagesAddress(app);
  return {
    ...{ caseId, revision, version: entry.version, shopId: shop.id, item, draft, counterpart },
    ...{ state, sent, waits, retired, moved, rewriting },
    expired: entry.expiredAt !== null,
    paused: shop.pausedBy !== null,
    decidedBy: await caseDecidedBy(db, caseId, revision),
    timeZone: workspace?.timeZone ?? shop.timeZone,
    url: pages && `${pages}${casePath(caseId)}`,
    order: thread?.order,
    /** A chat's as its draft saw them, or those of a claim's order. */
    messages: read,
    omitted: thread?.omitted ?? 0,
    used: draft?.text ? await usedEntries(db, draft.basis) : [],
    record: openClaim && entry.productId ? await returnsRecordOf(db, shop, entry.productId) : undefined,
    /** Named only where some who see the claim can't decide it. */
    deciders: someCannot ? deciders : [],
  };
}
export type CaseView = NonNullable<Awaited<ReturnType<typeof caseView>>>;

/** The case's newest revision, for a person who may see it. Throws `Forbidden`. */
export async function openCase(app: Backend, actor: Actor, caseId: number): Promise<CaseView> {
  const { revision } = await caseItem(app, actor, caseId);
  const view = await caseView(app, { caseId, revision });
  if (!view) throw new Forbidden();
  return view;
}
