import { z } from "zod";
import { MESSAGE_KINDS, type MessageKind } from "../../domain/marketplace.ts";
import { type Access, type TokenNote, TokenRefused } from "../../domain/tokens.ts";
import { text, time } from "../fields.ts";
import { type Credentials, MarketplaceError } from "../marketplace.ts";
import { OzonApi } from "./api.ts";
import { KeyRefused } from "./problems.ts";
import { PRODUCTS_PATH } from "./products.ts";
import { SALES_PATHS } from "./sales/paths.ts";
import { CREATE_PATHS } from "./send.ts";

const COUNT_PATHS = { review: "/v2/review/count", question: "/v1/question/count" };

const rolesSchema = z.object({
  expires_at: time.nullable().catch(null),
  roles: z.array(z.object({ name: text, methods: z.array(z.string()).nullish() })).min(1),
});
type Roles = z.output<typeof rolesSchema>["roles"];

/** A role may name a whole group of methods by their common path. Unknown roles are given the benefit of the doubt. */
function allows(roles: Roles | undefined, path: string): boolean {
  const covers = (method: string) => `${path}/`.startsWith(`${method}/`);
  return roles?.some(({ name, methods }) => name === "Admin" || methods?.some(covers)) ?? true;
}

export async function keyAllows(api: OzonApi, path: string): Promise<boolean> {
  return allows((await api.readAs(rolesSchema, "/v1/roles")).roles, path);
}

/** Throws for a key that is dead. Any other failure is returned, to be warned of. */
async function ask<Body>(api: OzonApi, schema: z.ZodType<Body>, path: string) {
  try {
    return { body: await api.readAs(schema, path) };
  } catch (error) {
    if (!(error instanceof MarketplaceError)) throw error;
    if (error instanceof KeyRefused && !error.lacksRole) throw new TokenRefused("ozon", error.refusal ?? "rejected");
    return { error };
  }
}

function probeWarning(kind: MessageKind, { problem }: MarketplaceError): TokenNote {
  if (problem === "plan") return `${kind}_plan`;
  return problem === "token" ? `${kind}_role` : `${kind}_unchecked`;
}

/** Asks Ozon what a key is good for. Roles say nothing of subscriptions, so each of those is tried as well. */
export async function ozonAccess({ clientId, ...credentials }: Credentials): Promise<Access> {
  if (!clientId || !/^[1-9]\d*$/.test(clientId)) throw new TokenRefused("ozon", "client_id");
  // Such a key would fail as a header, which looks the same as an outage.
  if (!/^[!-~]+$/.test(credentials.token)) throw new TokenRefused("ozon", "malformed");
  const api = new OzonApi({ ...credentials, accountId: clientId });

  const { body: key, error } = await ask(api, rolesSchema, "/v1/roles");
  const expiresAt = key?.expires_at ?? null;
  if (expiresAt && expiresAt < new Date()) throw new TokenRefused("ozon", "expired");
  const probes = await Promise.all(
    MESSAGE_KINDS.map(async (kind) => ({ kind, ...(await ask(api, z.object({}), COUNT_PATHS[kind])) })),
  );
  const readable = probes.filter(({ error }) => error?.problem !== "token").map(({ kind }) => kind);
  if (readable.length === 0) throw new TokenRefused("ozon", "no_rights");

  const warnings: TokenNote[] = error ? ["unchecked"] : [];
  for (const { kind, error } of probes) if (error) warnings.push(probeWarning(kind, error));
  const readOnly = readable.filter((kind) => !allows(key?.roles, CREATE_PATHS[kind]));
  const canPublish = readOnly.length < readable.length;
  if (!canPublish) warnings.push("read_only");
  else if (readOnly[0]) warnings.push(`${readOnly[0]}_read_only`);
  if (!allows(key?.roles, PRODUCTS_PATH)) warnings.push("no_cards");
  if (!Object.values(SALES_PATHS).every((path) => allows(key?.roles, path))) warnings.push("no_sales");
  return { accountId: clientId, expiresAt, canPublish, warnings };
}
