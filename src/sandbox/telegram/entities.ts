import { z } from "zod";
import { badRequest } from "./api-error.ts";

export const entitySchema = z.looseObject({
  type: z.enum([
    "mention",
    "hashtag",
    "cashtag",
    "bot_command",
    "url",
    "email",
    "phone_number",
    "bold",
    "italic",
    "underline",
    "strikethrough",
    "spoiler",
    "blockquote",
    "expandable_blockquote",
    "code",
    "pre",
    "text_link",
    "text_mention",
    "custom_emoji",
    "date_time",
  ]),
  offset: z.int().min(0),
  length: z.int().min(0),
});

export type Entity = z.output<typeof entitySchema>;

export interface FormattedText {
  text: string;
  entities: Entity[];
}

export const MAX_TEXT_LENGTH = 4096;
const MAX_CAPTION_LENGTH = 1024;
const MAX_ENTITIES = 100;

export const entityError = (reason: string) => badRequest(`can't parse entities: ${reason}`);

const end = (entity: Entity) => entity.offset + entity.length;
const splitsPair = (text: string, index: number) => (text.codePointAt(index - 1) ?? 0) > 0xffff;

function checkEntities({ text, entities }: FormattedText): void {
  for (const entity of entities) {
    if (end(entity) > text.length) throw entityError(`the entity at ${entity.offset} ends after the end of the text`);
    if (splitsPair(text, entity.offset) || splitsPair(text, end(entity))) {
      throw entityError(`the entity at ${entity.offset} splits a UTF-16 symbol`);
    }
    if (entity.type === "text_link" && typeof entity.url !== "string") throw entityError("a text link needs a url");
  }
  const quotes = entities.filter(({ type, length }) => type.endsWith("blockquote") && length > 0);
  if (quotes.some((a) => quotes.some((b) => a !== b && a.offset < end(b) && b.offset < end(a)))) {
    throw entityError("quotes can't be nested");
  }
}

/** Refuses what Telegram refuses, then stores what it would: trimmed text, and no entities past the hundredth. */
export function acceptText(input: FormattedText, as: "text" | "caption" = "text"): FormattedText {
  checkEntities(input);
  const text = input.text.trim();
  if (as === "text" && text === "") throw badRequest("message text is empty");
  if (as === "caption" && text.length > MAX_CAPTION_LENGTH) throw badRequest("message caption is too long");
  if (text.length > MAX_TEXT_LENGTH) throw badRequest("message is too long");

  const cut = input.text.length - input.text.trimStart().length;
  const entities = input.entities
    .map((entity) => {
      const offset = Math.max(0, entity.offset - cut);
      return { ...entity, offset, length: Math.min(text.length, end(entity) - cut) - offset };
    })
    .filter(({ length }) => length > 0)
    .sort((a, b) => a.offset - b.offset || b.length - a.length);
  return { text, entities: entities.slice(0, MAX_ENTITIES) };
}

export function commandEntities(text: string): Entity[] {
  return [...text.matchAll(/(?<=^|\s)\/\w{1,64}(@\w+)?/g)].map((match) => ({
    type: "bot_command",
    offset: match.index,
    length: match[0].length,
  }));
}
