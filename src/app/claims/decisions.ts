import { eq } from "drizzle-orm";
import { applyCaseEvent } from "../../db/queries/apply-case-event.ts";
import { claims } from "../../db/schema/claims.ts";
import { type Decision, fitDecision } from "../../domain/claims/claim.ts";
import type { Outcome } from "../act.ts";
import { caseDecision } from "../inbox/case-decisions.ts";
import type { CaseSender } from "../inbox/case-sending.ts";
import { connect } from "../shops/connect.ts";
import { lookAtClaim } from "./read-claims.ts";
import { claimOf } from "./store-claims.ts";

/** What may be decided on this revision, or why this person can't decide it now. */
export const claimOffer = caseDecision({ kind: "claim" }, async ({ db }, { entry, shop }) => {
  if (shop.pausedBy !== null) return { refused: "paused" } as const;
  const { actions, price, suggestedComment } = await claimOf(db, entry.id);
  return { refused: undefined, actions, price, suggestedComment };
});

/** The only way to a claim's decision. The front end has asked for a confirmation, and `undoCase` works for a few seconds. */
export const decideClaim = caseDecision(
  { kind: "claim" },
  async (app, { entry, shop, by }, given: Decision): Promise<Outcome> => {
    const { db } = app;
    const decision = fitDecision((await claimOf(db, entry.id)).actions, given);
    if (typeof decision === "string") return { refused: `decision_${decision}` };
    if (shop.pausedBy !== null) return { refused: "paused" };
    await applyCaseEvent(
      db,
      entry,
      { type: "approved", revision: entry.revision },
      { by, decision, waitSeconds: app.options.undoSeconds },
    );
    await db.update(claims).set({ decision }).where(eq(claims.caseId, entry.id));
    app.wake("case_send", entry.id);
    return {};
  },
);

export const claimSender: CaseSender = {
  async read(app, { entry, shop }) {
    const source = connect(app, shop).claims();
    const sighting = await lookAtClaim(app, source, entry);
    if (sighting.seen !== "present") return undefined;
    return async () => {
      const { decision } = await claimOf(app.db, entry.id);
      if (!decision) throw new TypeError("An approved claim has no decision");
      const send = await source.reserveDecision(sighting.claim);
      return { decision, send: () => send(decision) };
    };
  },
  // A change in its terms is an event, so it has already voided the approval.
  voidIfOvertaken: async () => false,
};
