import { z } from "zod";
import { id, moment } from "./items.ts";

export const messageInput = z.strictObject({
  text: z.string().default(""),
  from: z.enum(["buyer", "cabinet", "marketplace"]).default("buyer"),
  /** How many are attached. */
  photos: z.int().min(0).default(0),
  createdAt: moment.optional(),
});

export const chatInput = messageInput.extend({
  /** A marketplace's API shows only the types that it has. */
  type: z.enum(["buyer", "dispute", "support", "notification"]).default("buyer"),
  productId: id.optional(),
  orderId: id.optional(),
  buyerName: z.string().default(""),
});

export interface SandboxMessage extends Omit<z.output<typeof messageInput>, "from" | "createdAt"> {
  /** Rises through the shop. Each stand-in makes its own kind of id from it. */
  number: number;
  from: z.output<typeof messageInput>["from"] | "api";
  createdAt: Date;
  /** Reads don't show it before this time, which is that of `performance.now`. */
  hiddenUntil: number;
}

export interface SandboxChat extends Pick<z.output<typeof chatInput>, "type" | "productId" | "orderId" | "buyerName"> {
  /** In the marketplace's format. */
  id: string;
  closed: boolean;
  messages: SandboxMessage[];
}

/** One shop's chats. Tests and the demo play the buyers and the seller's colleagues through it. */
export class SandboxChats {
  /** False as for a token without the right, or a plan without chats. */
  allowed = true;
  /** False where the token or the plan lets chats be read, but not answered. */
  writable = true;
  /** Every well-formed message that got through the API, even if it was then dropped, so that doubles can be counted. */
  readonly writes: { chatId: string; text: string }[] = [];
  /** The messages of all chats, in the order they were written. */
  readonly log: { chat: SandboxChat; message: SandboxMessage }[] = [];

  readonly #chats = new Map<string, SandboxChat>();
  #messages = 0;

  constructor(
    private readonly newId: () => string,
    private readonly readLagMs: () => number,
  ) {}

  /** Opens a chat with its first message. */
  open(input: z.input<typeof chatInput>): SandboxChat {
    const { type, productId, orderId, buyerName, ...message } = chatInput.parse(input);
    const chat: SandboxChat = { id: this.newId(), type, productId, orderId, buyerName, closed: false, messages: [] };
    this.#chats.set(chat.id, chat);
    this.write(chat, message);
    return chat;
  }

  write(chat: SandboxChat, input: z.input<typeof messageInput>): SandboxMessage {
    const { createdAt = new Date(), ...message } = messageInput.parse(input);
    const written = { ...message, number: ++this.#messages, createdAt, hiddenUntil: 0 };
    chat.messages.push(written);
    this.log.push({ chat, message: written });
    return written;
  }

  /** In the order they were opened. */
  all(): SandboxChat[] {
    return [...this.#chats.values()];
  }

  find(id: string): SandboxChat | undefined {
    return this.#chats.get(id);
  }

  // The methods below are for the stand-ins' HTTP routes.

  /** With `dropped`, it is a false success. */
  send(chat: SandboxChat, text: string, { dropped = false } = {}): void {
    this.writes.push({ chatId: chat.id, text });
    if (dropped) return;
    Object.assign(this.write(chat, { text }), { from: "api", hiddenUntil: performance.now() + this.readLagMs() });
  }

  /** The chat's messages as a lagging read sees them. Setting the shop's lag to zero releases them all. */
  readable(chat: SandboxChat): SandboxMessage[] {
    if (this.readLagMs() === 0) return chat.messages;
    return chat.messages.filter(({ hiddenUntil }) => hiddenUntil <= performance.now());
  }
}
