import { z } from "zod";
import { type Account, Chat, type Message, unixNow } from "./chat.ts";
import { acceptText, commandEntities, type Entity } from "./entities.ts";
import type { Menu } from "./menus.ts";
import type { CallbackAnswer } from "./taps.ts";
import type { World } from "./world.ts";

export const userOptions = z.strictObject({
  id: z.int().positive(),
  name: z.string().min(1),
  language: z.string().default("ru"),
  /** As if they had pressed Start earlier, so that the bot may write first. */
  started: z.boolean().default(false),
});

/** A message as it was when asked for. Later edits don't change it. */
export interface MessageSnapshot {
  id: number;
  chatId: number;
  fromBot: boolean;
  sender: { id: number; name: string };
  /** Or the caption. */
  text: string;
  entities: Entity[];
  /** `data` is absent on a button that sends nothing to the bot. */
  buttons: { text: string; data?: string; url?: string; copy?: string; style?: "success" | "danger" | "primary" }[][];
  forceReply: boolean;
  placeholder?: string;
  replyTo?: number;
  photo?: { url?: string; bytes?: Buffer };
  document?: { name: string; bytes: Buffer; size: number };
  /** Shared by the items of one album. */
  albumId?: string;
  /** It arrived without a sound. */
  silent: boolean;
  threadId?: number;
  edits: number;
  /** Unix seconds. */
  date: number;
}

interface SendOptions {
  replyTo?: number;
  group?: { id: number };
  topic?: { id: number };
  /** Lets the message reach the bot in a group, as if privacy mode were off. The text is left as it is. */
  mention?: boolean;
}

/** A person with a Telegram client, and their private chat with the bot. */
export class SandboxUser {
  readonly id: number;
  readonly name: string;
  readonly #world: World;
  readonly #account: Account;
  readonly #chat: Chat;

  constructor(world: World, { id, name, language, started }: z.output<typeof userOptions>) {
    this.id = id;
    this.name = name;
    this.#world = world;
    this.#account = { id, is_bot: false, first_name: name, language_code: language };
    this.#chat = new Chat({ id, type: "private", first_name: name });
    if (started) this.#chat.access = "open";
    world.chats.set(id, this.#chat);
  }

  /** The language of their Telegram client. */
  set language(code: string) {
    this.#account.language_code = code;
  }

  send(text: string, options: SendOptions = {}): MessageSnapshot {
    return this.#post(acceptText({ text, entities: commandEntities(text) }), options);
  }

  /** `size` is what Telegram reports, so that a large file needs no large buffer. */
  sendDocument(
    { name, bytes, size }: { name: string; bytes: Uint8Array | string; size?: number },
    { caption = "", ...options }: SendOptions & { caption?: string } = {},
  ): MessageSnapshot {
    const content = acceptText({ text: caption, entities: commandEntities(caption) }, "caption");
    const copy = Buffer.from(bytes);
    const file = this.#world.files.add({ kind: "document", name, bytes: copy, size: size ?? copy.length });
    return this.#post({ ...content, file }, options);
  }

  /** The command menu that they see in this chat. */
  commands(group?: { id: number }): Menu {
    return this.#world.menus.seenBy(this.#account, this.#chatOf(group));
  }

  /**
   * Presses the button with this label, or else sends the string as callback data. Telegram doesn't check that
   * the data is on the message, so neither does this. Rejects if the bot never answers.
   */
  tap(message: Pick<MessageSnapshot, "id" | "chatId" | "buttons">, labelOrData: string): Promise<CallbackAnswer> {
    const chat = this.#world.chats.get(message.chatId);
    if (!chat) return Promise.reject(new Error(`There is no chat ${message.chatId}`));
    const button = message.buttons.flat().find(({ text }) => text === labelOrData);
    const data = button ? button.data : labelOrData;
    if (data === undefined) return Promise.reject(new Error(`The button "${labelOrData}" sends nothing to the bot`));

    const current = chat.messages.get(message.id);
    return this.#world.taps.press({
      from: this.#account,
      // A deleted message arrives as an InaccessibleMessage.
      message: current ? chat.present(current) : { message_id: message.id, chat: chat.info, date: 0 },
      chat_instance: String(message.chatId),
      data,
    });
  }

  messages(group?: { id: number }): MessageSnapshot[] {
    const chat = this.#chatOf(group);
    return [...chat.messages.values()].map((message) => this.#snapshot(chat, message));
  }

  /** The bot is not told, as in Telegram. */
  deleteMessage(id: number): void {
    this.#chat.messages.delete(id);
  }

  block(): void {
    if (this.#chat.access !== "blocked") this.#setAccess("blocked");
  }

  unblock(): void {
    if (this.#chat.access === "blocked") this.#setAccess("open");
  }

  #post(content: Pick<Message, "text" | "entities" | "file">, options: SendOptions): MessageSnapshot {
    const { replyTo, group, topic, mention } = options;
    const chat = this.#chatOf(group);
    if (chat.access === "blocked") throw new Error(`${this.name} has blocked the bot`);
    if (topic && !chat.topics.has(topic.id)) throw new Error(`There is no topic ${topic.id} in this chat`);
    const repliedTo = chat.messages.get(replyTo ?? 0);
    const threadId = topic?.id ?? repliedTo?.threadId;
    const message = chat.post({ ...content, from: this.#account, keyboard: [], replyTo, threadId });
    chat.access = "open";
    // Privacy mode: in a group the bot gets only commands and replies to its own messages.
    const toBot = !group || chat.botIsAdmin || mention || content.text.startsWith("/") || repliedTo?.from.is_bot;
    if (toBot) this.#world.updates.push("message", chat.present(message));
    return this.#snapshot(chat, message);
  }

  #setAccess(access: "open" | "blocked"): void {
    this.#chat.access = access;
    const member = { user: this.#world.bot, status: "member" };
    const kicked = { user: this.#world.bot, status: "kicked", until_date: 0 };
    this.#world.updates.push("my_chat_member", {
      chat: this.#chat.info,
      from: this.#account,
      date: unixNow(),
      old_chat_member: access === "blocked" ? member : kicked,
      new_chat_member: access === "blocked" ? kicked : member,
    });
  }

  #chatOf(group?: { id: number }): Chat {
    return (group && this.#world.chats.get(group.id)) ?? this.#chat;
  }

  #snapshot(chat: Chat, message: Message): MessageSnapshot {
    const { file } = message;
    return {
      id: message.id,
      chatId: chat.info.id,
      fromBot: message.from.is_bot,
      sender: { id: message.from.id, name: message.from.first_name },
      text: message.text,
      entities: structuredClone(message.entities),
      buttons: message.keyboard.map((row) =>
        row.map(({ text, callback_data, url, copy_text, style }) => ({
          text,
          data: callback_data,
          url,
          copy: copy_text?.text,
          style,
        })),
      ),
      forceReply: message.forceReply !== undefined,
      placeholder: message.forceReply?.placeholder,
      replyTo: message.replyTo,
      photo: file?.kind === "photo" ? (file.url ? { url: file.url } : { bytes: file.bytes }) : undefined,
      document: file?.kind === "document" ? { name: file.name, bytes: file.bytes, size: file.size } : undefined,
      albumId: message.albumId,
      silent: message.silent ?? false,
      threadId: message.threadId,
      edits: message.edits,
      date: message.date,
    };
  }
}
