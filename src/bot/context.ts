import type { Context } from "grammy";
import type { Person } from "../app/inbox/decisions.ts";
import type { ZonedMember } from "../app/people/access.ts";
import type { Messages } from "./messages/index.ts";

/** An update from a member of some workspace. Nobody else gets this far. */
export type BotContext = Context & {
  person: Person;
  member: ZonedMember;
  /** The catalogue in the person's language. */
  t: Messages;
};
