import type { Account, Chat } from "./chat.ts";
import type { Files } from "./files.ts";
import type { FloodControl } from "./flood.ts";
import type { Menus } from "./menus.ts";
import type { Taps } from "./taps.ts";
import type { UpdateQueue } from "./updates.ts";
import type { Webhook } from "./webhook.ts";

/** The state that the bot's side and the users' side share. */
export interface World {
  bot: Account;
  chats: Map<number, Chat>;
  updates: UpdateQueue;
  webhook: Webhook;
  taps: Taps;
  files: Files;
  menus: Menus;
  flood: FloodControl | undefined;
}
