import { z } from "zod";

const anyObject = z.looseObject({});

/** Undefined unless the text is JSON of this shape. */
export function parseJson<Value>(schema: z.ZodType<Value>, text: string): Value | undefined {
  try {
    return schema.safeParse(JSON.parse(text)).data;
  } catch {
    return undefined;
  }
}

/** A model's JSON. Providers may accept a schema and ignore it, and models like to fence their JSON as code. */
export function readJson<Answer>(schema: z.ZodType<Answer>, text: string): Answer | undefined {
  return parseJson(schema, text.replace(/^```(?:json)?|```$/gi, ""));
}

/** The JSON object whose opening brace is at `start`, and where it ends. Undefined if it is broken or unfinished. */
export function jsonObjectAt(text: string, start: number): { value: object; end: number } | undefined {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (character === '"') inString = !inString;
    else if (inString) at += Number(character === "\\");
    else if (character === "{") depth++;
    else if (character === "}" && --depth === 0) {
      const value = parseJson(anyObject, text.slice(start, at + 1));
      return value && { value, end: at + 1 };
    }
  }
  return undefined;
}
