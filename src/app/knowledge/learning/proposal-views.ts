import { and, asc, desc, eq, inArray, isNull, ne, sql } from "drizzle-orm";
import { uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { productOfReply } from "../../../db/queries/replies.ts";
import { proposals, type StoredProposal } from "../../../db/schema/learning.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import { withoutBuyerName } from "../../../domain/facts/buyer-name.ts";
import { withoutPrivateDetails } from "../../../domain/learning/substance.ts";
import { Forbidden } from "../../access/actor.ts";
import type { Caller } from "../../access/caller.ts";
import { query, shopQuery } from "../../access/use-case.ts";
import { ANSWERED_COLUMNS, approvedRevision } from "./past-answers.ts";

const PRODUCTS_NAMED = 3;

/** With `lock`, the shop's lock is taken before the proposal is read for good. */
export async function ownProposal(db: Db, by: Caller, id: number, { lock = false } = {}) {
  async function read() {
    const [proposal] = await db.select().from(proposals).where(eq(proposals.id, id));
    if (!proposal) throw new Forbidden();
    return proposal;
  }
  const seen = await read();
  const shop = await by.shop(db, seen.shopId, "decide", { lock });
  return { shop, proposal: lock ? await read() : seen };
}

async function viewOf(db: Db, by: Caller, shop: Shop, proposal: StoredProposal) {
  const { sourceIds, outdatedId, productIds } = proposal;
  const rows = await db
    .select(ANSWERED_COLUMNS)
    .from(replies)
    .leftJoin(revisions, approvedRevision)
    .leftJoin(products, productOfReply)
    .where(and(inArray(replies.id, uniq([...sourceIds, outdatedId ?? 0])), isNull(replies.expiredAt)))
    .orderBy(desc(replies.writtenAt));
  const sources = rows.map((row) => ({
    id: row.id,
    writtenAt: row.writtenAt,
    buyer: withoutPrivateDetails(row.text),
    reply: withoutPrivateDetails(withoutBuyerName(row.reply ?? "", row)),
  }));
  const named = productIds.slice(0, PRODUCTS_NAMED);
  const cards = await db
    .select({ productId: products.productId, product: products.title })
    .from(products)
    .where(and(eq(products.shopId, shop.id), inArray(products.productId, named)));
  return {
    ...proposal,
    shop: shop.name,
    titles: named.map((id) => [...cards, ...rows].find(({ productId }) => productId === id)?.product || id),
    sources: sources.filter(({ id }) => id !== outdatedId),
    outdated: sources.find(({ id }) => id === outdatedId),
    mayDecide: mayDecideOn(by, proposal),
  };
}
export type ProposalView = Awaited<ReturnType<typeof viewOf>>;

/** An action is a promise in the seller's name, so it is an owner's to accept, reword or decline. */
export const mayDecideOn = (by: Caller, { kind }: Pick<StoredProposal, "kind">) =>
  kind !== "action" || by.may("manage");

export const proposalView = query("decide", async ({ db }, by, id: number) => {
  const { shop, proposal } = await ownProposal(db, by, id);
  return viewOf(db, by, shop, proposal);
});

/** The proposals that wait for this person, the most asked first. With `after`, those that rank below that one. */
export const listProposals = shopQuery(
  "decide",
  async ({ db }, by, shop, { limit, after }: { limit: number; after?: Pick<StoredProposal, "asked" | "id"> }) => {
    const waiting = and(
      eq(proposals.shopId, shop.id),
      eq(proposals.state, "waiting"),
      by.may("manage") ? undefined : ne(proposals.kind, "action"),
    );
    const rows = await db
      .select()
      .from(proposals)
      .where(
        and(
          waiting,
          after && sql`(-${proposals.asked}, ${proposals.id}) > (${-after.asked}::int, ${after.id}::bigint)`,
        ),
      )
      .orderBy(desc(proposals.asked), asc(proposals.id))
      .limit(limit);
    const views: ProposalView[] = [];
    for (const row of rows) views.push(await viewOf(db, by, shop, row));
    return { proposals: views, total: await db.$count(proposals, waiting) };
  },
);
