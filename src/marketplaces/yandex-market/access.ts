import { z } from "zod";
import { type Access, type TokenNote, TokenRefused } from "../../domain/tokens.ts";
import { digestOf } from "../http.ts";
import { type Credentials, MarketplaceError } from "../marketplace.ts";
import { Api, CAMPAIGNS, TOKEN } from "./api.ts";
import { campaignsSchema } from "./schemas.ts";

const WRITE_SCOPES = ["ALL_METHODS", "COMMUNICATION"];
const READ_SCOPES = [...WRITE_SCOPES, "ALL_METHODS_READ_ONLY"];
const readingScopes = (scope: string) => ["ALL_METHODS", "ALL_METHODS_READ_ONLY", scope, `${scope}_READ_ONLY`];
const CARD_SCOPES = readingScopes("OFFERS_AND_CARDS_MANAGEMENT");
const SALES_SCOPES = readingScopes("INVENTORY_AND_ORDER_PROCESSING");

const SWITCHED_OFF: Record<string, TokenNote> = {
  DISABLED_BY_INACTIVITY: "api_inactive",
  DISABLED_BY_NO_ACTIVE_CONTRACT: "api_no_contract",
  DISABLED_BY_NO_PLACEMENT_TYPE: "api_no_placement",
};

const tokenSchema = z.object({ apiKey: z.object({ authScopes: z.array(z.string()) }) });

async function readCampaigns(api: Api) {
  try {
    return (await api.client.readAs(campaignsSchema, api.call(CAMPAIGNS))).campaigns;
  } catch (error) {
    if (!(error instanceof MarketplaceError)) throw error;
    throw new TokenRefused("yandex_market", error.problem === "token" ? "rejected" : "unreachable");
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
  // Until the business id is known, rate limits are counted under the key's digest.
  const api = new Api({ ...credentials, accountId: digestOf(credentials.token) });
  const campaigns = await readCampaigns(api);
  const [accountId, another] = new Set(campaigns.flatMap(({ business }) => business?.id ?? []));
  if (accountId === undefined) throw new TokenRefused("yandex_market", "no_shops");
  if (another !== undefined) throw new TokenRefused("yandex_market", "several_businesses");

  const scopes = await readScopes(api);
  const lacks = (anyOf: string[]) => scopes !== undefined && !anyOf.some((scope) => scopes.includes(scope));
  if (lacks(READ_SCOPES)) throw new TokenRefused("yandex_market", "no_rights");

  const warnings: TokenNote[] = [];
  if (!scopes) warnings.push("unchecked");
  if (lacks(WRITE_SCOPES)) warnings.push("read_only");
  if (lacks(CARD_SCOPES)) warnings.push("no_cards");
  if (lacks(SALES_SCOPES)) warnings.push("no_sales");
  const states = campaigns.map(({ apiAvailability }) => apiAvailability || "AVAILABLE");
  if (!states.includes("AVAILABLE")) warnings.push(...new Set(states.map((state) => SWITCHED_OFF[state] ?? "api_off")));
  return { accountId, expiresAt: null, canPublish: !lacks(WRITE_SCOPES), warnings };
}
