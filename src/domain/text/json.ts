import type { z } from "zod";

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
