import { type Context, Hono } from "hono";
import { z } from "zod";
import { digestOf } from "../app/access/credentials.ts";
import type { WebAuth } from "../app/access/web-auth.ts";
import type { Backend } from "../app/app.ts";
import { parseJson } from "../domain/text/json.ts";
import { limitRate } from "./api/context.ts";
import { callerAddress } from "./caller-address.ts";

const PASSKEY_PATHS = ["generate-register-options", "verify-registration", "list-user-passkeys", "delete-passkey"];
/** Better Auth has more routes, such as those that change an address with no password, and they stay closed. */
const SIGNED_IN = ["/get-session", "/sign-out", ...PASSKEY_PATHS.map((path) => `/passkey/${path}`)];
const ATTEMPTS = [
  "/sign-in/link",
  "/sign-in/invitation",
  "/sign-in/email",
  "/password",
  "/passkey/generate-authenticate-options",
  "/passkey/verify-authentication",
];

/** Addresses are easy to come by, so the limit that protects a password is its account's. */
const FROM_ONE_ADDRESS = { most: 60, seconds: 60 };
const ON_ONE_ACCOUNT = { most: 10, seconds: 15 * 60 };

const named = z.object({ email: z.string() });

export function signInRoutes(app: Backend, auth: WebAuth): Hono {
  async function attempt(context: Context): Promise<Response> {
    await limitRate(app, `sign-ins:${callerAddress(context)}`, FROM_ONE_ADDRESS);
    const { url, method, headers } = context.req.raw;
    if (method === "GET") return auth.handle(context.req.raw);
    const body = await context.req.text();
    // The library also reads forms, whose address would go uncounted, so every body is given to it as JSON.
    const request = new Request(url, { method, headers, body });
    request.headers.set("content-type", "application/json");
    if (!context.req.path.endsWith("/sign-in/email")) return auth.handle(request);

    const account = `passwords:${digestOf(parseJson(named, body)?.email.toLowerCase() ?? "")}`;
    await limitRate(app, account, ON_ONE_ACCOUNT);
    const response = await auth.handle(request);
    if (response.ok) await app.counters.clear(account);
    return response;
  }

  return new Hono()
    .on(["GET", "POST"], ATTEMPTS, attempt)
    .on(["GET", "POST"], SIGNED_IN, (context) => auth.handle(context.req.raw));
}
