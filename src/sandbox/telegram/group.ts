import { Chat } from "./chat.ts";
import type { SandboxUser } from "./user.ts";
import type { World } from "./world.ts";

const SUPERGROUP_IDS = -1_000_000_000_000;

/** A group that the bot is a member of. Users write and read in it by passing it to `send` and `messages`. */
export class SandboxGroup {
  readonly #world: World;
  #chat: Chat;

  constructor(
    world: World,
    readonly title: string,
  ) {
    this.#world = world;
    this.#chat = this.#open(-(world.chats.size + 1000), "group");
  }

  get id(): number {
    return this.#chat.info.id;
  }

  /** Makes it a supergroup under a new id, with none of the old messages. The service message can be missed. */
  upgrade(by: SandboxUser, { announce = true } = {}): void {
    const old = this.#chat;
    this.#chat = this.#open(SUPERGROUP_IDS + old.info.id, "supergroup");
    old.migratedTo = this.id;
    if (!announce) return;
    const service = { message_id: 1_000_000, date: 1, from: { id: by.id, is_bot: false, first_name: by.name } };
    this.#world.updates.push("message", { ...service, chat: old.info, migrate_to_chat_id: this.id });
    this.#world.updates.push("message", { ...service, chat: this.#chat.info, migrate_from_chat_id: old.info.id });
  }

  removeBot(): void {
    this.#chat.access = "blocked";
  }

  #open(id: number, type: "group" | "supergroup"): Chat {
    const chat = new Chat({ id, type, title: this.title });
    chat.access = "open";
    this.#world.chats.set(id, chat);
    return chat;
  }
}
