import type { Context } from "grammy";
import type { Actor } from "../app/access/actor.ts";
import type { ZonedMember } from "../app/access/rights.ts";
import type { Messages } from "../wording/messages.ts";

/** An update from a member of some workspace. Nobody else gets this far. */
export type BotContext = Context & {
  actor: Actor;
  member: ZonedMember;
  /** Their private chat with the bot, wherever this update came from. */
  privateChatId: number;
  /** The catalogue in the person's language. */
  t: Messages;
};
