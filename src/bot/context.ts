import type { Context } from "grammy";
import type { Person } from "../app/inbox/decisions.ts";
import type { Messages } from "./messages/index.ts";

export type BotContext = Context & {
  person: Person;
  /** The catalogue in the person's language. */
  t: Messages;
};
