import { OpenAPIHono, z } from "@hono/zod-openapi";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Actor } from "../../app/access/actor.ts";

export interface SignedIn {
  Variables: { actor: Actor };
}

const problemSchema = z
  .object({
    error: z.string().openapi({ description: "A code for programs", example: "stale" }),
    message: z.string().openapi({ description: "What happened, for people" }),
  })
  .openapi("Problem");

/** Throw it to end a request. */
export function problem(
  status: ContentfulStatusCode,
  error: string,
  message: string,
  headers?: Record<string, string>,
) {
  return new HTTPException(status, { res: Response.json({ error, message }, { status, headers }) });
}

export const notFound = () => problem(404, "not_found", "There is no such thing, or it is not yours.");

export const json = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  description,
  content: { "application/json": { schema } },
});

export const jsonBody = <Schema extends z.ZodType>(schema: Schema) => ({ ...json(schema, ""), required: true });

const MEANINGS = {
  400: "A parameter or the body is not valid",
  401: "The token is missing, wrong or revoked",
  403: "The person's role does not allow it",
  404: "There is no such thing, or it is not this person's",
  409: "The item has changed or has been decided, and nothing was done",
  413: "The body is too large",
  415: "The body is not marked as JSON",
  422: "This text, or this item, can't be published",
  429: "Too many requests",
};

/** The answers that any route may give, and these others. */
export function problems(...others: (keyof typeof MEANINGS)[]) {
  const statuses = [400, 401, 429, ...others] as const;
  return Object.fromEntries(statuses.map((status) => [status, json(problemSchema, MEANINGS[status])]));
}

/** Routes whose input is checked against the schemas that also describe them. */
export const describedRoutes = () =>
  new OpenAPIHono<SignedIn>({
    defaultHook(result) {
      if (result.success) return;
      const faults = result.error.issues.map(({ path, message }) => `${path.join(".") || "The body"}: ${message}`);
      throw problem(400, "bad_request", faults.slice(0, 5).join("; "));
    },
  });
