import type { InlineKeyboardButton } from "grammy/types";
import { z } from "zod";
import type { Permission } from "../domain/people.ts";

/** A number in a button's data. A client can send any data, so each part is checked when it is tapped. */
export const wholeNumber = z
  .string()
  .regex(/^\d{1,15}$/)
  .transform(Number);

/** The state that the button's screen showed, from `seenAs`. */
export const seenPart = z.string();

/** Something that a person can do. Its permission decides who is offered it. */
export interface Action {
  name: string;
  permission: Permission;
  /** Private by default: most screens tell of shops that a group's members may not be meant to see. */
  where?: "private" | "group" | "anywhere";
  /** For a button that only shows something, which a person may need for the answer that they are typing. */
  keepsInputRequests?: boolean;
  /** A second run would pay again or add a second row. If a crash cuts it off, the person is told, and it is not repeated. */
  once?: boolean;
}

export interface Button<Args extends readonly unknown[]> extends Action {
  parts: readonly Part[];
  read(parts: string[]): Args | undefined;
  data(...args: Args): string;
  labelled(label: string, ...args: Args): InlineKeyboardButton.CallbackButton;
}

type Part = z.ZodType<string | number, string>;
type Outputs<Parts extends readonly Part[]> = { -readonly [Index in keyof Parts]: z.output<Parts[Index]> };

/** A kind of button. Its data is `name:part:part`, within Telegram's 64 bytes. */
export function defineButton<const Parts extends readonly Part[]>(action: Action, ...parts: Parts) {
  const data = (...args: Outputs<Parts>) => [action.name, ...args].join(":");
  const button: Button<Outputs<Parts>> = {
    ...action,
    parts,
    data,
    labelled: (text, ...args) => ({ text, callback_data: data(...args) }),
    read(given) {
      const args = parts.map((part, index) => part.safeParse(given[index]).data);
      return given.length === parts.length && !args.includes(undefined) ? (args as Outputs<Parts>) : undefined;
    },
  };
  return button;
}

/** Something that the bot asks a person to type. `subject` is stored with it, as JSON. */
export interface TypedInput<Subject> extends Action {
  subject: z.ZodType<Subject>;
}

export function defineInput<Subject>(action: Action, subject: z.ZodType<Subject>): TypedInput<Subject> {
  return { ...action, subject };
}
