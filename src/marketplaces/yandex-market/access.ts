import { createHash } from "node:crypto";
import { z } from "zod";
import { UserError } from "../../domain/user-error.ts";
import { id, text } from "../fields.ts";
import { type Access, type Credentials, MarketplaceError } from "../marketplace.ts";
import { Api, CAMPAIGNS, TOKEN } from "./api.ts";

const WRITE_SCOPES = ["ALL_METHODS", "COMMUNICATION"];
const READ_SCOPES = [...WRITE_SCOPES, "ALL_METHODS_READ_ONLY"];
const CARD_SCOPES = [
  "ALL_METHODS",
  "ALL_METHODS_READ_ONLY",
  "OFFERS_AND_CARDS_MANAGEMENT",
  "OFFERS_AND_CARDS_MANAGEMENT_READ_ONLY",
];

const SWITCHED_OFF: Record<string, string> = {
  DISABLED_BY_INACTIVITY: "no goods have been on sale for 90 days",
  DISABLED_BY_NO_ACTIVE_CONTRACT: "there is no active contract",
  DISABLED_BY_NO_PLACEMENT_TYPE: "no placement model is chosen",
  MANUALLY_DISABLED: "it was turned off in the seller cabinet",
};

const tokenSchema = z.object({ apiKey: z.object({ authScopes: z.array(z.string()) }) });
const campaignsSchema = z.object({
  campaigns: z.array(z.object({ business: z.object({ id: id.nullish() }).nullish(), apiAvailability: text })),
});

async function readCampaigns(api: Api) {
  try {
    return (await api.client.readAs(campaignsSchema, api.call(CAMPAIGNS))).campaigns;
  } catch (error) {
    if (!(error instanceof MarketplaceError)) throw error;
    throw new UserError(
      error.problem === "token"
        ? `${error.message}. Check that it is an Api-Key, copied whole, and that API access is on in the seller cabinet.`
        : `Could not learn which business this key belongs to: ${error.message}. Try again later.`,
    );
  }
}

/** The check has a small quota of its own, and a key can work while it fails. */
async function readScopes(api: Api): Promise<string[] | undefined> {
  try {
    return (await api.result(tokenSchema, api.call(TOKEN))).apiKey.authScopes;
  } catch (error) {
    if (error instanceof MarketplaceError) return undefined;
    throw error;
  }
}

/** Asks Market whose key this is and what it may do, and refuses one that cannot see reviews. */
export async function yandexMarketAccess(credentials: Credentials): Promise<Access> {
  // Until the business is known, the key's own digest names its rate limits.
  const api = new Api({
    ...credentials,
    accountId: createHash("sha256").update(credentials.token).digest("hex").slice(0, 32),
  });
  const campaigns = await readCampaigns(api);
  const [accountId, another] = new Set(campaigns.flatMap(({ business }) => business?.id ?? []));
  if (accountId === undefined) {
    throw new UserError(
      "Could not learn which business this key belongs to: it has no shops. Add one in the seller cabinet first.",
    );
  }
  if (another !== undefined) {
    throw new UserError("This key reaches several businesses. Create an Api-Key in the cabinet of the one you want.");
  }

  const scopes = await readScopes(api);
  const lacks = (anyOf: string[]) => scopes !== undefined && !anyOf.some((scope) => scopes.includes(scope));
  if (lacks(READ_SCOPES)) {
    throw new UserError(
      "This key lacks the scope «communication». Create one that has it and «offers-and-cards-management:read-only».",
    );
  }

  const warnings: string[] = [];
  if (!scopes) warnings.push("The key's scopes could not be checked. It needs «communication» to read and reply.");
  if (lacks(WRITE_SCOPES)) {
    warnings.push("The key is read-only, so you will get drafts only. To publish, create one with «communication».");
  }
  if (lacks(CARD_SCOPES)) {
    warnings.push(
      "The key lacks the scope «offers-and-cards-management:read-only»: without product cards, questions will go to you.",
    );
  }
  const states = campaigns.map(({ apiAvailability }) => apiAvailability || "AVAILABLE");
  if (!states.includes("AVAILABLE")) {
    const reasons = [...new Set(states.map((state) => SWITCHED_OFF[state] ?? state))].join("; ");
    warnings.push(
      `API access is off for every shop of this business: ${reasons}. Calls may be refused until it is on.`,
    );
  }
  return { accountId, expiresAt: null, canPublish: !lacks(WRITE_SCOPES), warnings };
}
