import { z } from "zod";
import type { Account, Chat } from "./chat.ts";

const chatId = z.union([z.int(), z.string()]);

export const menuAddress = z.object({
  scope: z
    .discriminatedUnion("type", [
      z.object({ type: z.enum(["default", "all_private_chats", "all_group_chats", "all_chat_administrators"]) }),
      z.object({ type: z.enum(["chat", "chat_administrators"]), chat_id: chatId }),
      z.object({ type: z.literal("chat_member"), chat_id: chatId, user_id: z.int() }),
    ])
    .default({ type: "default" }),
  language_code: z
    .string()
    .regex(/^([a-z]{2})?$/)
    .default(""),
});
export type MenuAddress = z.output<typeof menuAddress>;

export const menuCommands = z
  .array(
    z.object({
      command: z.string().regex(/^[a-z0-9_]{1,32}$/, "BOT_COMMAND_INVALID"),
      description: z.string().min(1).max(256),
    }),
  )
  .max(100);
export type Menu = z.output<typeof menuCommands>;

const keyOf = ({ scope, language_code }: MenuAddress) => [...Object.values(scope), language_code].join(" ");

/** The bot's command lists, by scope and language. */
export class Menus {
  readonly #lists = new Map<string, Menu>();

  set(address: MenuAddress, commands: Menu): void {
    this.#lists.set(keyOf(address), commands);
  }

  get(address: MenuAddress): Menu {
    return this.#lists.get(keyOf(address)) ?? [];
  }

  /** The narrowest list wins, and within a scope the person's language. Nobody here administers a group. */
  seenBy(user: Account, { info }: Chat): Menu {
    const chat = { type: "chat", chat_id: info.id } as const;
    const scopes: MenuAddress["scope"][] =
      info.type === "private"
        ? [chat, { type: "all_private_chats" }]
        : [{ ...chat, type: "chat_member", user_id: user.id }, chat, { type: "all_group_chats" }];
    const languages = [user.language_code?.slice(0, 2) ?? "", ""];
    const lists = [...scopes, { type: "default" } as const].flatMap((scope) =>
      languages.map((language_code) => this.get({ scope, language_code })),
    );
    return structuredClone(lists.find((list) => list.length > 0) ?? []);
  }
}
