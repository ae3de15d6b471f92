import type { Backend } from "../../app/app.ts";
import { unfinishedSetups } from "../../app/onboarding/setup/setups.ts";
import { ownShops } from "../../app/shops/find-shop.ts";
import { may } from "../../domain/people.ts";
import type { Features, Reader } from "../features.ts";
import type { Screen } from "../screen.ts";
import { historyFeature } from "./shops/history.ts";
import { manageFeature } from "./shops/manage.ts";
import { setupFeature } from "./shops/setup.ts";
import { marketplaceScreen, unfinishedScreen } from "./shops/setup-screens.ts";
import { tokenEntry } from "./shops/token-entry.ts";

/** Connecting shops, and managing them. */
export function shopsFeature(app: Backend, features: Features): void {
  tokenEntry(app, features);
  setupFeature(app, features);
  manageFeature(app, features);
  historyFeature(app, features);
}

/** What /start shows to an owner who has a setup to finish, or no shop yet. */
export async function firstShopScreen(app: Backend, { t, member, actor }: Reader): Promise<Screen | undefined> {
  if (!may(member, "manage")) return undefined;
  const [begun] = await unfinishedSetups(app, actor);
  if (begun) return unfinishedScreen(t, begun);
  return (await ownShops(app, actor, "manage")).length === 0 ? marketplaceScreen(t, true) : undefined;
}
