import { z } from "@hono/zod-openapi";
import { compact } from "es-toolkit";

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
