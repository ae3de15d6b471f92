import { PROFILES } from "../../domain/marketplace.ts";
import type { Access } from "../../domain/tokens.ts";
import { procedure, shopMutation } from "../access/use-case.ts";
import { attachToken } from "./manage-shops.ts";
import { provenAccess } from "./setup/check-token.ts";
import { tooOften } from "./setup/choices.ts";

const storeToken = shopMutation("manage", (app, _, shop, token: string, access: Access) =>
  attachToken(app, app.db, shop, token, access),
);

/** Replaces a connected shop's token while the caller waits. Throws `TokenRefused`, and the old token then stays. */
export const renewToken = procedure("manage", async (app, by, shopId: number, token: string) => {
  const { marketplace, accountId } = await by.shop(app.db, shopId, "manage");
  // A first token needs the choice of a mode and a backlog.
  if (!accountId) return { refused: "not_connected" } as const;
  const wait = await tooOften(app, { personId: by.member.id });
  if (wait) return { refused: "too_often", ...wait } as const;
  const clientId = PROFILES[marketplace].token.needsClientId ? accountId : null;
  const access = await provenAccess(app, { marketplace, clientId }, token);
  await storeToken(app, by, shopId, token, access);
  return { refused: undefined, access };
});
