import { OpenAPIHono, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import { HTTPException } from "hono/http-exception";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import type { Actor } from "../../app/access/actor.ts";
import type { Outcome, Refusal } from "../../app/act.ts";
import type { Backend } from "../../app/app.ts";
import { OUTDATED } from "../../app/seen.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { storable } from "../../domain/text/storable.ts";
import { refusalText } from "../../wording/messages.ts";
import { PAGE_MESSAGES } from "../../wording/page-messages.ts";

export interface SignedIn {
  Variables: { actor: Actor };
}

export const problemSchema = z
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

/** For what gives lasting access, so that a token that has leaked can't outlive its revocation. */
export function refuseToken(context: Context): void {
  if (context.req.header("authorization") !== undefined) {
    throw problem(403, "needs_session", "This is done in the browser, and not with a token.");
  }
}

export async function limitRate(
  { counters }: Backend,
  key: string,
  { most, seconds }: { most: number; seconds: number },
) {
  const { count, msLeft } = await counters.add(key, seconds);
  const wait = Math.ceil(msLeft / 1000);
  if (count > most)
    throw problem(429, "too_many", `Too many requests. Try again in ${wait} s.`, { "retry-after": `${wait}` });
}

/** The language of a request's answer: English, unless it asks for Russian first. */
const languageOf = (context: Context) => (context.req.header("accept-language")?.startsWith("ru") ? "ru" : "en");

export const textsFor = (context: Context, language: keyof typeof PAGE_MESSAGES = languageOf(context)) =>
  PAGE_MESSAGES[language];

/** What the request was made from has changed since it was read, so nothing was done. */
export const outdated = (context: Context, message = textsFor(context).refusals.stale_button) =>
  problem(409, OUTDATED, message);

/** Another text, or a change to the shop, would do. Every other refusal means that the item has moved on. */
const UNFIT: readonly Refusal["refused"][] = [
  "length",
  "marker",
  "unchanged",
  "no_draft",
  "drafts_only",
  "not_editable",
  ...([
    "not_for_kind",
    "paused",
    "decision_not_offered",
    "decision_comment",
    "decision_reason",
    "decision_amount",
  ] as const),
];

export function throwIfRefused(context: Context, outcome: Outcome): void {
  const { refused } = outcome;
  if (!refused) return;
  const status = refused === "no_refund_right" ? 403 : UNFIT.includes(refused) ? 422 : 409;
  throw problem(status, refused, refusalText(textsFor(context), outcome) ?? "");
}

export const json = <Schema extends z.ZodType>(schema: Schema, description: string) => ({
  description,
  content: { "application/json": { schema } },
});

export const jsonBody = <Schema extends z.ZodType>(schema: Schema) => ({ ...json(schema, ""), required: true });

export const idInUrl = z.coerce.number().int().min(1);
export const byId = z.object({ id: idInUrl });

/** A name that somebody has typed, as one line. */
export const nameUpTo = (longest: number) =>
  z
    .string()
    .max(longest)
    .overwrite((typed) => oneLine(storable(typed).trim(), longest))
    .min(1);

const MEANINGS = {
  400: "A parameter or the body is not valid",
  401: "The token is missing, wrong or revoked",
  403: "The person's role does not allow it, or the request comes from another site",
  404: "There is no such thing, or it is not this person's",
  409: "The item has changed or has been decided, and nothing was done",
  413: "The body is too large",
  415: "The body is not marked as JSON",
  422: "This text or this item is not fit for it",
  429: "Too many requests",
};

/** The answers that any route may give, and these others. */
export function problems(...others: (keyof typeof MEANINGS)[]) {
  const statuses = [400, 401, 403, 429, ...others] as const;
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
