import { z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { currentMember } from "../../../app/access/members.ts";
import type { Backend } from "../../../app/app.ts";
import { factView, type ListedFact } from "../../../app/knowledge/facts/read-facts.ts";
import { ENTRY_KINDS } from "../../../domain/knowledge/entry.ts";
import { shownText } from "../../../domain/knowledge/placed.ts";
import { STANDINGS } from "../../../domain/knowledge/standings.ts";
import { facts } from "../../../wording/en/facts.ts";
import { conflictText, howToSettle, scopeText, standingText } from "../../../wording/knowledge.ts";
import type { Messages } from "../../../wording/messages.ts";
import { type SignedIn, textsFor } from "../context.ts";
import { notesOf, notesSchema } from "../files/notes.ts";

export const TAGS = ["Knowledge"];

const name = z.string().nullable();

export const entrySchema = z
  .object({
    id: z.int(),
    version: z.int().describe("Rises with every change, which must name it"),
    shop: z.object({ id: z.int(), name: z.string() }),
    kind: z.enum(ENTRY_KINDS),
    ...{ sku: name, product: name, brand: name, category: name, topic: name },
    about: z.string().describe("Its product, brand, category or shop, and its topic, in words"),
    ...{ article: name.describe("What a recommendation points to"), article_title: z.string() },
    question: z.string(),
    text: z.string(),
    author: name.describe("Null for the command line"),
    standing: z.enum(STANDINGS),
    expires_at: z.iso.datetime().nullable(),
    notes: notesSchema,
  })
  .openapi("Entry");
export type Entry = z.infer<typeof entrySchema>;

export const detailsSchema = z
  .object({
    ...entrySchema.shape,
    shown_text: z.string().describe("As buyers read it"),
    unsaved_text: name.describe("A correction that was typed in the bot. Confirming the entry saves it"),
    changeable: z.boolean(),
    restorable: z.boolean(),
    conflicts: z.array(
      z.object({
        entry: z.int().nullable().describe("Null for a product's card"),
        heading: z.string(),
        quote: z.string(),
      }),
    ),
    how_to_settle: z.array(z.string()),
    history: z
      .array(
        z.object({
          id: z.int(),
          at: z.iso.datetime(),
          change: z.enum(Object.keys(facts.facts.changes)),
          by: name,
          text: z.string(),
        }),
      )
      .describe("The last 100 changes, newest first"),
  })
  .openapi("EntryDetails");
export type EntryDetails = z.infer<typeof detailsSchema>;

export function asEntry(t: Messages, fact: ListedFact, timeZone: string): Entry {
  const { id, version, kind, product, brand, category, topic, article, question, author, standing } = fact;
  return {
    ...{ id, version, kind, product, brand, category, topic, article, question, author, standing },
    ...{ shop: { id: fact.shopId, name: fact.shop }, sku: fact.productId, about: scopeText(t, fact) },
    ...{ text: fact.answer, article_title: fact.articleTitle, expires_at: fact.expiresAt?.toISOString() ?? null },
    notes: notesOf(standing !== "removed" && standingText(t, fact, timeZone)),
  };
}

export async function entryDetails(app: Backend, context: Context<SignedIn>, id: number): Promise<EntryDetails> {
  const [{ actor }, t] = [context.var, textsFor(context)];
  const [fact, { timeZone }] = await Promise.all([factView(app, actor, id), currentMember(app, actor)]);
  const { changeable, restorable, against, proposedAnswer } = fact;
  return {
    ...asEntry(t, fact, timeZone),
    ...{ changeable, restorable, how_to_settle: howToSettle(t, against) },
    shown_text: shownText(fact, fact.marketplace),
    unsaved_text: proposedAnswer && shownText({ ...fact, answer: proposedAnswer }, fact.marketplace),
    conflicts: against.map((one) => ({ entry: "entry" in one ? one.entry.id : null, ...conflictText(t, one) })),
    history: fact.history.map((line) => ({
      ...{ id: line.id, at: line.createdAt.toISOString() },
      ...{ change: line.change, by: line.personName, text: line.answer },
    })),
  };
}
