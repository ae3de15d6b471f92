// A setup as the API shows it.

import { z } from "@hono/zod-openapi";
import type { Actor } from "../../../app/access/actor.ts";
import { currentMember } from "../../../app/access/members.ts";
import type { Backend } from "../../../app/app.ts";
import { seenBacklog } from "../../../app/onboarding/setup/choices.ts";
import { accessOf, type Setup } from "../../../app/onboarding/setup/setups.ts";
import { type BacklogCosts, goesOut, setupDetails } from "../../../app/onboarding/setup/trial-drafts.ts";
import { MARKETPLACES } from "../../../domain/marketplace.ts";
import { buyerWords } from "../../../domain/replies/buyer-message.ts";
import { BACKLOG_CHOICES, type Backlog } from "../../../domain/setup/backlog.ts";
import { type NoTrial, WORKING_STEPS } from "../../../domain/setup/steps.ts";
import { MODES } from "../../../domain/shops.ts";
import { backlogOffer } from "../../../wording/backlog.ts";
import { en } from "../../../wording/en/index.ts";
import type { Messages } from "../../../wording/messages.ts";
import { roubles } from "../../../wording/numbers.ts";
import { refusedText } from "../../../wording/tokens.ts";
import { asFindings, findingsSchema } from "../item.ts";
import { accessSchema, asAccess } from "./token.ts";

const foundSchema = z.object({
  reviews: z.int().describe("Unanswered, with text"),
  questions: z.int(),
  bare_ratings: z.int(),
  commented: z.int().describe("Left out of the counts, since the comment is most often the seller's reply"),
  uncounted: z.array(z.string()).describe("Why the counts are lower bounds"),
  choices: z
    .array(z.object({ backlog: z.enum(BACKLOG_CHOICES).exclude(["none"]), size: z.string(), cost: z.string() }))
    .describe("The parts worth answering. `none` can always be chosen"),
  budget: z.string(),
  over_budget: z.boolean().describe("What is left of the monthly cap would not cover them all"),
  seen: z.string(),
});

const trialSchema = z.object({
  product: z.string(),
  rating: z.int().nullable(),
  text: z.string(),
  written: z.boolean(),
  draft: z.string().nullable(),
  findings: findingsSchema,
  goes_out_in: z.array(z.enum(MODES)).describe("The modes that would publish it with no person"),
});

export const setupSchema = z
  .object({
    id: z.int(),
    shop_id: z.int().nullable().describe("Null for a new shop"),
    marketplace: z.enum(MARKETPLACES),
    step: z
      .enum(["token", ...WORKING_STEPS, "stuck", "no_plan", "mode", "backlog"])
      .describe(`At ${WORKING_STEPS.join(", ")} the server is at work: ask again in a second`),
    client_id: z.string().nullable(),
    has_token: z.boolean(),
    refusal: z.string().nullable().describe("Why the last token was turned down"),
    seller: z.string(),
    access: accessSchema.optional(),
    found: foundSchema.optional(),
    trial: z.array(trialSchema).describe("Drafts on the shop's own reviews. Nothing can publish them"),
    no_trial: z.enum(Object.keys(en.setup.noTrial) as NoTrial[]).optional(),
    mode: z.enum(MODES).optional(),
  })
  .openapi("Setup");

export type ShopSetup = z.infer<typeof setupSchema>;

function asFound(t: Messages, setup: Setup, backlog: Backlog, costs: BacklogCosts): ShopSetup["found"] {
  const { all, commented, uncounted } = backlog;
  const { empty, hasRecent, size, cost } = backlogOffer(t, backlog, costs);
  const parts = (["all", "recent"] as const).filter((part) => (part === "all" ? !empty : hasRecent));
  return {
    ...{ reviews: all.praise + all.complaint, questions: all.question, bare_ratings: all.bare, commented },
    uncounted: uncounted.map((kind) => t.setup.backlog.uncounted[kind]),
    choices: parts.map((part) => ({ backlog: part, size: size(part), cost: cost(part) })),
    budget: t.setup.backlog.left(roubles(t, costs.left), roubles(t, costs.cap)),
    over_budget: costs.all > costs.left,
    seen: seenBacklog(setup),
  };
}

export async function asSetup(app: Backend, actor: Actor, t: Messages, setup: Setup): Promise<ShopSetup> {
  const { id, marketplace, step, refusal, backlog } = setup;
  const [{ trial, costs }, { timeZone }] = await Promise.all([setupDetails(app, actor, id), currentMember(app, actor)]);
  // At the other steps, what is stored may be about an earlier token.
  const accepted = ["surveying", "drafting", "mode", "backlog"].includes(step);
  const counted = accepted && step !== "surveying";
  return {
    ...{ id, shop_id: setup.shopId, marketplace, step, client_id: setup.clientId, seller: setup.sellerName },
    has_token: setup.sealedToken !== null,
    refusal: refusal && refusedText(t, marketplace, refusal),
    access: accepted ? asAccess(t, marketplace, accessOf(setup), timeZone) : undefined,
    found: counted && backlog ? asFound(t, setup, backlog, costs) : undefined,
    trial: trial.map((row) => ({
      ...{ product: row.message.product, rating: row.message.rating, text: buyerWords(row.message) },
      ...{ written: row.draft !== null, draft: row.draft?.text ?? null, findings: asFindings(row.draft?.flags ?? []) },
      goes_out_in: MODES.filter((mode) => goesOut(mode, row)),
    })),
    no_trial: setup.noTrial ?? undefined,
    mode: setup.mode ?? undefined,
  };
}
