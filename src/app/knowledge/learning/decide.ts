import { eq } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { proposals, type StoredProposal } from "../../../db/schema/learning.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { type EntryFault, faultOf } from "../../../domain/knowledge/faults.ts";
import { scopesOf } from "../../../domain/learning/merge.ts";
import { entryOf, isPromise } from "../../../domain/learning/proposal.ts";
import { storable } from "../../../domain/text/storable.ts";
import type { Caller } from "../../access/caller.ts";
import { mutation } from "../../access/use-case.ts";
import { saveEntries } from "../facts/save-entries.ts";
import { mayDecideOn, ownProposal } from "./proposal-views.ts";

/** A proposal as a person saw it. The command line names no version. */
interface Seen {
  id: number;
  version?: number;
}

export type Decided =
  | { refused: "decided" | "changed" | "owners_only" }
  | ({ refused: "fault" } & EntryFault)
  | { refused?: undefined; entryIds?: number[]; contradicts?: boolean };

type Decision<Args extends unknown[]> = (
  on: { db: Db; by: Caller; shop: Shop; proposal: StoredProposal },
  ...args: Args
) => Promise<Decided>;

function decision<Args extends unknown[]>(decide: Decision<Args>) {
  return mutation("decide", async ({ db }, by, { id, version }: Seen, ...args: Args): Promise<Decided> => {
    const { shop, proposal } = await ownProposal(db, by, id, { lock: true });
    if (proposal.state !== "waiting") return { refused: "decided" };
    if (version !== undefined && version !== proposal.version) return { refused: "changed" };
    if (!mayDecideOn(by, proposal)) return { refused: "owners_only" };
    return decide({ db, by, shop, proposal }, ...args);
  });
}

async function change(db: Db, { id, version }: StoredProposal, to: Partial<StoredProposal>): Promise<void> {
  await db
    .update(proposals)
    .set({ ...to, version: version + 1 })
    .where(eq(proposals.id, id));
}

/** Makes entries of it, whose author is the person. */
export const acceptProposal = decision(async ({ db, by, shop, proposal }) => {
  const entries = scopesOf(proposal).map((scope) => entryOf(proposal, scope));
  const fault = faultOf(entries[0] ?? entryOf(proposal), shop.marketplace);
  if (fault) return { refused: "fault", ...fault };
  const { added, doubted } = await saveEntries(db, shop, entries, by.person);
  await change(db, proposal, { state: "accepted" });
  return { entryIds: added.map(({ id }) => id), contradicts: doubted.length > 0 };
});

export const declineProposal = decision(async ({ db, proposal }) => {
  await change(db, proposal, { state: "declined" });
  return {};
});

/** The new text waits to be accepted, as the old one did. */
export const rewordProposal = decision(async ({ db, by, shop, proposal }, typed: string) => {
  const answer = storable(typed).trim();
  const kind = isPromise(answer, shop.marketplace) ? "action" : proposal.kind;
  if (!mayDecideOn(by, { kind })) return { refused: "owners_only" };
  const fault = faultOf(entryOf({ ...proposal, kind, answer }), shop.marketplace);
  if (fault) return { refused: "fault", ...fault };
  await change(db, proposal, { answer, kind });
  return {};
});
