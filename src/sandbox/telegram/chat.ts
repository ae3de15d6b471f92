import type { FormattedText } from "./entities.ts";
import { presentFile, type StoredFile } from "./files.ts";
import type { Keyboard } from "./markup.ts";

/** The Bot API's `User`. */
export interface Account {
  id: number;
  is_bot: boolean;
  first_name: string;
  username?: string;
  language_code?: string;
}

type ChatInfo =
  | { id: number; type: "private"; first_name: string }
  | { id: number; type: "group" | "supergroup"; title: string; is_forum?: true };

export interface Message extends FormattedText {
  id: number;
  from: Account;
  date: number;
  editDate?: number;
  edits: number;
  keyboard: Keyboard;
  forceReply?: { placeholder?: string; onKeyboard: boolean };
  replyTo?: number;
  /** With a file, `text` is the caption. */
  file?: StoredFile;
  albumId?: string;
  silent?: boolean;
  threadId?: number;
}

export const unixNow = () => Math.floor(Date.now() / 1000);

const inTopic = (id: number) => ({ message_thread_id: id, is_topic_message: true });

export class Chat {
  /** Whether the bot may write here. */
  access: "not_started" | "open" | "blocked" = "not_started";
  /** The supergroup that this group became. */
  migratedTo?: number;
  readonly messages = new Map<number, Message>();
  /** A forum's topics, each with the service message that opened it. */
  readonly topics = new Map<number, object>();
  /** An admin of a group hears everything, and may delete anyone's message. */
  botIsAdmin = false;
  #lastId = 0;

  constructor(readonly info: ChatInfo) {}

  post(content: Omit<Message, "id" | "date" | "edits">): Message {
    this.#lastId += 1;
    const message = { ...content, id: this.#lastId, date: unixNow(), edits: 0 };
    this.messages.set(message.id, message);
    return message;
  }

  /** A topic's id is that of its first message. */
  openTopic(name: string, from: Account): number {
    this.#lastId += 1;
    const id = this.#lastId;
    const root = { message_id: id, from, chat: this.info, date: unixNow(), ...inTopic(id) };
    this.topics.set(id, { ...root, forum_topic_created: { name, icon_color: 0x6fb9f0 } });
    return id;
  }

  deleteTopic(id: number): void {
    this.topics.delete(id);
    for (const message of this.messages.values()) if (message.threadId === id) this.messages.delete(message.id);
  }

  /** The Bot API's `Message`. A replied-to message is included one level deep. */
  present(message: Message, withReply = true): object {
    const { text, file, threadId } = message;
    const entities = message.entities.length > 0 ? message.entities : undefined;
    return {
      message_id: message.id,
      from: message.from,
      chat: this.info,
      date: message.date,
      edit_date: message.editDate,
      ...(threadId !== undefined && inTopic(threadId)),
      ...(file ? { ...presentFile(file), caption: text || undefined, caption_entities: entities } : { text, entities }),
      media_group_id: message.albumId,
      reply_markup: message.keyboard.length > 0 ? { inline_keyboard: message.keyboard } : undefined,
      reply_to_message: withReply ? this.#repliedTo(message) : undefined,
    };
  }

  /** In a topic, a message that replies to nothing arrives as a reply to the topic's root. */
  #repliedTo({ replyTo = 0, threadId = 0 }: Message): object | undefined {
    const message = this.messages.get(replyTo);
    return message ? this.present(message, false) : this.topics.get(threadId);
  }
}
