import type { App } from "../../app/app.ts";
import type { Features } from "../features.ts";
import type { Messages } from "../messages/index.ts";
import type { Screen } from "../screen.ts";

export function shopsFeature(_app: App, _features: Features): void {}

export function firstShopScreen(t: Messages): Screen {
  return { body: t.status.noShops };
}
