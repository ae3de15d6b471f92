import type { FormattedText } from "./entities.ts";
import type { Keyboard } from "./markup.ts";

/** The Bot API's `User`. */
export interface Account {
  id: number;
  is_bot: boolean;
  first_name: string;
  username?: string;
  language_code?: string;
}

export type ChatInfo =
  { id: number; type: "private"; first_name: string } | { id: number; type: "group" | "supergroup"; title: string };

export interface Message extends FormattedText {
  id: number;
  from: Account;
  date: number;
  editDate?: number;
  edits: number;
  keyboard: Keyboard;
  forceReply?: { placeholder?: string; onKeyboard: boolean };
  replyTo?: number;
}

export const unixNow = () => Math.floor(Date.now() / 1000);

export class Chat {
  /** Whether the bot may write here. */
  access: "not_started" | "open" | "blocked" = "not_started";
  /** The supergroup that this group became. */
  migratedTo?: number;
  readonly messages = new Map<number, Message>();
  #lastId = 0;

  constructor(readonly info: ChatInfo) {}

  post(content: Omit<Message, "id" | "date" | "edits">): Message {
    this.#lastId += 1;
    const message = { ...content, id: this.#lastId, date: unixNow(), edits: 0 };
    this.messages.set(message.id, message);
    return message;
  }

  /** The Bot API's `Message`. A replied-to message is included one level deep. */
  present(message: Message, withReply = true): object {
    const repliedTo = withReply && message.replyTo !== undefined ? this.messages.get(message.replyTo) : undefined;
    return {
      message_id: message.id,
      from: message.from,
      chat: this.info,
      date: message.date,
      edit_date: message.editDate,
      text: message.text,
      entities: message.entities.length > 0 ? message.entities : undefined,
      reply_markup: message.keyboard.length > 0 ? { inline_keyboard: message.keyboard } : undefined,
      reply_to_message: repliedTo && this.present(repliedTo, false),
    };
  }
}
