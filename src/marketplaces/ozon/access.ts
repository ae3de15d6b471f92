import { z } from "zod";
import { MESSAGE_KINDS, type MessageKind } from "../../domain/marketplace.ts";
import { UserError } from "../../domain/user-error.ts";
import { text, time } from "../fields.ts";
import { type Access, type Credentials, MarketplaceError } from "../marketplace.ts";
import { OzonApi } from "./api.ts";
import { PRODUCTS_PATH } from "./cards.ts";
import { KeyRefused, SUBSCRIPTIONS } from "./problems.ts";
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

/** Throws for a key that is dead. Any other failure is returned, to be warned of. */
async function ask<Body>(api: OzonApi, schema: z.ZodType<Body>, path: string) {
  try {
    return { body: await api.readAs(schema, path) };
  } catch (error) {
    if (!(error instanceof MarketplaceError)) throw error;
    if (error instanceof KeyRefused && !error.lacksRole) throw new UserError(`${error.message}.`);
    return { error };
  }
}

function probeWarning(kind: MessageKind, { problem, message }: MarketplaceError): string {
  if (problem === "plan") return `Ozon will not show ${kind}s until you have the subscription ${SUBSCRIPTIONS[kind]}.`;
  if (problem === "token") return `The key has no role for ${kind}s, so they cannot be read. Create one that has it.`;
  return `Access to ${kind}s could not be checked: ${message}.`;
}

/** Asks Ozon what a key is good for. Roles say nothing of subscriptions, so each of those is tried as well. */
export async function ozonAccess({ clientId, ...credentials }: Credentials): Promise<Access> {
  if (!clientId || !/^[1-9]\d*$/.test(clientId)) {
    throw new UserError("Ozon needs --client-id: the number shown beside the API keys in the seller's cabinet.");
  }
  // Such a key would fail as a header, which looks the same as an outage.
  if (!/^[!-~]+$/.test(credentials.token)) {
    throw new UserError("An Ozon key has no spaces or non-Latin letters. Copy it from the cabinet again.");
  }
  const api = new OzonApi({ ...credentials, accountId: clientId });

  const { body: key, error } = await ask(api, rolesSchema, "/v1/roles");
  const expiresAt = key?.expires_at ?? null;
  if (expiresAt && expiresAt < new Date()) {
    throw new UserError(`This key expired on ${expiresAt.toISOString().slice(0, 10)}. Create a new one.`);
  }
  const probes = await Promise.all(
    MESSAGE_KINDS.map(async (kind) => ({ kind, ...(await ask(api, z.object({}), COUNT_PATHS[kind])) })),
  );
  const readable = probes.filter(({ error }) => error?.problem !== "token").map(({ kind }) => kind);
  if (readable.length === 0) {
    throw new UserError("This key has no role for reviews or for questions. Create one that has both, and products.");
  }

  const warnings = error ? [`The key's rights and expiry could not be checked: ${error.message}.`] : [];
  for (const { kind, error } of probes) if (error) warnings.push(probeWarning(kind, error));
  const readOnly = readable.filter((kind) => !allows(key?.roles, CREATE_PATHS[kind]));
  const canPublish = readOnly.length < readable.length;
  if (!canPublish) {
    warnings.push("The key is read-only, so you will get drafts only. To publish, create one with write access.");
  } else if (readOnly[0]) {
    warnings.push(
      `The key may read ${readOnly[0]}s but not reply to them. Create one with write access to both kinds.`,
    );
  }
  if (!allows(key?.roles, PRODUCTS_PATH)) {
    warnings.push("The key has no role for products: without product cards, questions will go to you.");
  }
  return { accountId: clientId, expiresAt, canPublish, warnings };
}
