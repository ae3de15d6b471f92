import { Chat } from "./chat.ts";
import type { SandboxUser } from "./user.ts";
import type { World } from "./world.ts";

const SUPERGROUP_IDS = -1_000_000_000_000;
const FOUNDER = { id: 6_000_000_001, is_bot: false, first_name: "Founder" };

/** A group that the bot is a member of. Users write and read in it by passing it to `send` and `messages`. */
export class SandboxGroup {
  readonly #world: World;
  #chat: Chat;

  constructor(
    world: World,
    readonly title: string,
    { forum = false } = {},
  ) {
    this.#world = world;
    const id = -(world.chats.size + 1000);
    this.#chat = forum ? this.#open(SUPERGROUP_IDS + id, "supergroup", true) : this.#open(id, "group");
  }

  get id(): number {
    return this.#chat.info.id;
  }

  /** Makes it a supergroup under a new id, with none of the old messages. The service message can be missed. */
  upgrade(by: SandboxUser, { announce = true } = {}): void {
    const old = this.#chat;
    this.#chat = this.#open(SUPERGROUP_IDS + old.info.id, "supergroup");
    this.#chat.botIsAdmin = old.botIsAdmin;
    old.migratedTo = this.id;
    if (!announce) return;
    const service = { message_id: 1_000_000, date: 1, from: { id: by.id, is_bot: false, first_name: by.name } };
    this.#world.updates.push("message", { ...service, chat: old.info, migrate_to_chat_id: this.id });
    this.#world.updates.push("message", { ...service, chat: this.#chat.info, migrate_from_chat_id: old.info.id });
  }

  /** Deleting a topic takes its messages with it, and the bot is not told. */
  topic(name: string): { id: number; delete(): void } {
    const chat = this.#chat;
    if (!("is_forum" in chat.info)) throw new Error(`${this.title} is not a forum`);
    const id = chat.openTopic(name, FOUNDER);
    return { id, delete: () => chat.deleteTopic(id) };
  }

  promoteBot(): void {
    this.#chat.botIsAdmin = true;
  }

  removeBot(): void {
    this.#chat.access = "blocked";
  }

  #open(id: number, type: "group" | "supergroup", forum = false): Chat {
    const chat = new Chat({ id, type, title: this.title, ...(forum && { is_forum: true }) });
    chat.access = "open";
    this.#world.chats.set(id, chat);
    return chat;
  }
}
