import { z } from "@hono/zod-openapi";
import { compact, toMerged } from "es-toolkit";
import type { Context } from "hono";
import { withoutChat as en } from "../../../wording/en/without-chat.ts";
import { MESSAGES, type Messages } from "../../../wording/messages.ts";
import { withoutChat as ru } from "../../../wording/ru/without-chat.ts";
import { languageOf } from "../context.ts";

const WITHOUT_CHAT = { ru: toMerged(MESSAGES.ru, ru), en: toMerged(MESSAGES.en, en) };

/** As `textsFor`, in words that make sense with no bot. */
export const pageTexts = (context: Context): Messages => WITHOUT_CHAT[languageOf(context)];

export const notesSchema = z
  .array(z.object({ kind: z.enum(["text", "item", "warning"]), text: z.string() }))
  .openapi("Notes", { description: "For people, in the request's language. An `item` is a line of a list" });
export type Notes = z.infer<typeof notesSchema>;

/** The wording marks a line of a list with a bullet, and a warning with a sign. A page draws its own. */
export function notesOf(...lines: (string | false | undefined)[]): Notes {
  return compact(lines).map((line) => ({
    kind: line.startsWith("•") ? "item" : /^[⚠⌛⏸]/u.test(line) ? "warning" : "text",
    text: line.replace(/^(?:•|\p{Extended_Pictographic}\uFE0F?) /u, ""),
  }));
}
