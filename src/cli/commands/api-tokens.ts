import { OPERATOR, unlessForbidden } from "../../app/access/actor.ts";
import { createApiToken, listApiTokens, revokeApiToken } from "../../app/access/api-tokens.ts";
import { defaultOwner } from "../../app/access/default-owner.ts";
import { UserError } from "../../domain/user-error.ts";
import { withApp } from "../../service/runtime.ts";
import { print, printJson } from "../output.ts";

export async function create({ name }: { name: string }): Promise<void> {
  print(await withApp(async (app) => createApiToken(app, await defaultOwner(app, OPERATOR), name)));
}

export async function list({ json }: { json?: boolean }): Promise<void> {
  const tokens = await withApp((app) => listApiTokens(app, OPERATOR));
  if (tokens.length === 0 && !json) print("There are no tokens. Make one with `otklik api-token create`.");
  for (const { createdAt, usedAt, ...token } of tokens) {
    const used = usedAt ? `last used ${usedAt.toISOString().slice(0, 16).replace("T", " ")} UTC` : "never used";
    if (json) printJson({ ...token, created_at: createdAt, used_at: usedAt });
    else print(`${token.id}: ${token.name} (${token.person}), ${used}`);
  }
}

export async function revoke(id: number): Promise<void> {
  const revoked = await withApp((app) => revokeApiToken(app, OPERATOR, id).catch(unlessForbidden));
  if (!revoked) throw new UserError(`There is no token ${id}. \`otklik api-token list\` shows the ids.`);
  print(`Revoked "${revoked.name}".`);
}
