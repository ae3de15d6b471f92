import { OPERATOR } from "../app/access/actor.ts";
import { defaultOwner } from "../app/access/default-owner.ts";
import { createSignInLink, LINK_MINUTES } from "../app/access/sign-in-links.ts";
import { anybodyCanReturn } from "../app/access/web-sessions.ts";
import type { Backend } from "../app/app.ts";
import { ownShops } from "../app/shops/find-shop.ts";
import { print } from "./output.ts";

/**
 * With no bot, the browser is a newcomer's only way in. A service's output ends up in logs, so the link is printed there only
 * while the installation has nothing in it.
 */
export async function printFirstLink(app: Backend): Promise<void> {
  if (await anybodyCanReturn(app, OPERATOR)) return;
  if (!process.stdout.isTTY && (await ownShops(app, OPERATOR)).length > 0) return;
  print(`Open ${await createSignInLink(app, await defaultOwner(app, OPERATOR))}`);
  print(`The link works once, for ${LINK_MINUTES} minutes. \`otklik login\` prints another.`);
}
