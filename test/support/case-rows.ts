import { and, eq } from "drizzle-orm";
import { expect } from "vitest";
import { currentCaseRevision } from "../../src/db/queries/cases.ts";
import { caseRevisions, cases } from "../../src/db/schema/cases.ts";

/** Settings for a rig that reads chats and claims. */
export const CASES = { CHATS_AND_CLAIMS: "on" };

/** Our row for a sandbox chat or claim, with its newest revision. It is also an act on that revision. */
export async function caseOf(rig, shop, item) {
  const rows = await rig.app.db
    .select()
    .from(cases)
    .leftJoin(caseRevisions, currentCaseRevision)
    .where(and(eq(cases.shopId, shop.id), eq(cases.kind, "messages" in item ? "chat" : "claim")));
  // An adapter may put a prefix before the marketplace's id.
  const row = rows.find((one) => one.cases.externalId.endsWith(item.id));
  const draft = row?.case_revisions;
  return row && { ...row.cases, caseId: row.cases.id, draft, reasons: draft?.flags.map(({ kind }) => kind) };
}

/** With `after`, it waits for a newer revision than that row's. */
export async function caseReaches(rig, shop, item, state, after = { revision: -1 }) {
  let found;
  await expect
    .poll(async () => {
      found = await caseOf(rig, shop, item);
      return found?.revision > after.revision && found.state;
    })
    .toBe(state);
  return found;
}
