import { type Api, Composer } from "grammy";
import type { Actor } from "../app/access/actor.ts";
import { unlessForbidden } from "../app/access/actor.ts";
import { currentMember } from "../app/access/members.ts";
import type { ZonedMember } from "../app/access/rights.ts";
import type { Backend } from "../app/app.ts";
import type { NoticeKind } from "../app/notices/notices.ts";
import type { Work } from "../app/work.ts";
import type { Messages } from "../wording/messages.ts";
import type { Action, Button, TypedInput } from "./actions.ts";
import type { TelegramSettings } from "./connection.ts";
import type { BotContext } from "./context.ts";
import type { Screen } from "./screen.ts";
import { answerTap } from "./taps.ts";

export interface Command extends Action {
  /** Its line in /help and in the menu. Without one it is not listed. */
  describe?(t: Messages): string;
}

/** `"again"` keeps the input open, for an answer that has to be typed anew. */
type Answered = Promise<"again" | unknown>;

type Handled<Kind, Input> = Kind & { handle(ctx: BotContext, input: Input): Promise<unknown> };

type AskedInput = Handled<Action, { subject: unknown; text: string }> & {
  isOpen(ctx: BotContext, subject: unknown): Promise<boolean>;
};

export interface Reader {
  t: Messages;
  member: ZonedMember;
  actor: Actor;
}

/** All that the bot can do. Features add to it; the router, /help, the menu and delivery read it. */
export class Features {
  readonly commands = new Map<string, Handled<Command, string>>();
  readonly buttons = new Map<string, Handled<Action, string[]>>();
  readonly inputs = new Map<string, AskedInput>();
  readonly notices = new Map<string, (reader: Reader, content: unknown) => Promise<Screen | undefined>>();
  /** Sees every member's update before it is routed, with no check of their role. */
  readonly first = new Composer<BotContext>();
  /** Background delivery, such as file transfers, that runs separately from a chat's messages. */
  readonly work: Work[] = [];
  /** Handles a private message that answers no input request. */
  text?: Handled<Action, string>;
  /** Handles a file sent to the bot. */
  files?: Handled<Action, undefined>;

  constructor(
    readonly api: Api,
    readonly telegram: TelegramSettings,
  ) {}

  /** The handler gets the text after the command. */
  command(command: Command, handle: (ctx: BotContext, rest: string) => Promise<unknown>): void {
    add(this.commands, { ...command, handle });
  }

  button<Args extends readonly unknown[]>(
    button: Button<Args>,
    handle: NoInfer<(ctx: BotContext, ...args: Args) => Promise<unknown>>,
  ): void {
    add(this.buttons, {
      ...button,
      handle(ctx, parts) {
        const args = button.read(parts);
        return args ? handle(ctx, ...args) : answerTap(ctx, ctx.t.refusals.stale_button);
      },
    });
  }

  /** With `isOpen`, an input lapses once what it asked for has been settled in another way. */
  input<Subject>(
    input: TypedInput<Subject>,
    handle: (ctx: BotContext, text: string, subject: Subject) => Answered,
    isOpen?: (ctx: BotContext, subject: Subject) => Promise<boolean>,
  ) {
    add(this.inputs, {
      ...input,
      isOpen: async (ctx, subject) => isOpen?.(ctx, input.subject.parse(subject)) ?? true,
      handle: (ctx, { text, subject }) => handle(ctx, text, input.subject.parse(subject)),
    });
  }

  /** A notice that `word` leaves undefined is dropped, as is one that the reader may no longer see. */
  notice<Content>(
    { kind, schema }: NoticeKind<Content>,
    word: (reader: Reader, content: Content) => Screen | undefined | Promise<Screen | undefined>,
  ): void {
    this.notices.set(kind, async (reader, content) =>
      Promise.resolve(word(reader, schema.parse(content))).catch(unlessForbidden),
    );
  }
}

function add<Entry extends Action>(to: Map<string, Entry>, entry: Entry): void {
  if (to.has(entry.name)) throw new TypeError(`Two features claim "${entry.name}"`);
  to.set(entry.name, entry);
}

/** Undefined for a person who has been removed meanwhile. */
export async function readerOf(app: Backend, t: Messages, { personId }: Actor): Promise<Reader | undefined> {
  const member = await currentMember(app, { personId }).catch(unlessForbidden);
  return member && { t, member, actor: { personId } };
}
