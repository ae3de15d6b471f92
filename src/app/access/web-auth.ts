// Sessions, passwords and passkeys, on Better Auth. Nobody signs up: a person's first way in is a link.

import { passkey } from "@better-auth/passkey";
import { betterAuth } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { APIError } from "better-auth/api";
import { webAccounts, webPasskeys, webSessions, webUsers, webVerifications } from "../../db/schema/web.ts";
import { PASSWORD_LENGTH } from "../../domain/sign-in.ts";
import { DAY } from "../../domain/time.ts";
import type { Backend } from "../app.ts";
import { unwrap } from "../unwrap.ts";
import type { Actor } from "./actor.ts";
import { linksAndPasswords } from "./web-entry.ts";

/** A session that is left open on somebody's desk must not be enough to add a lasting way in. */
const FRESH_SECONDS = 15 * 60;

/** `origins` are those that the pages are opened at, the public one first. */
export function createWebAuth(backend: Backend, path: string, origins: readonly [string, ...string[]]) {
  const { db, vault, log } = unwrap(backend);
  const [baseURL] = origins;
  const schema = {
    user: webUsers,
    session: webSessions,
    account: webAccounts,
    verification: webVerifications,
    passkey: webPasskeys,
  };
  const auth = betterAuth({
    ...{ appName: "Otklik", baseURL, basePath: path, trustedOrigins: [...origins] },
    secret: vault.secretFor("web sessions"),
    database: drizzleAdapter(db, { provider: "pg", schema }),
    user: { additionalFields: { personId: { type: "number", input: false } } },
    session: { expiresIn: 30 * DAY, freshAge: FRESH_SECONDS },
    emailAndPassword: { enabled: true, disableSignUp: true, maxPasswordLength: PASSWORD_LENGTH.max },
    plugins: [linksAndPasswords(db), passkey({ rpID: new URL(baseURL).hostname, rpName: "Otklik", origin: baseURL })],
    advanced: {
      cookiePrefix: "otklik",
      useSecureCookies: baseURL.startsWith("https:"),
      ipAddress: { disableIpTracking: true },
    },
    // Its own limit goes by a header that any caller can write, so `web/sign-in.ts` counts attempts.
    rateLimit: { enabled: false },
    telemetry: { enabled: false },
    // Its messages can quote what a person typed.
    logger: { disabled: true },
    onAPIError: { onError: (err) => void (err instanceof APIError || log.warn({ err }, "a sign-in failed")) },
  });

  return {
    handle: (request: Request) => auth.handler(request),

    /** Read from the store for every request, so a revoked session or a removed person is refused from the next one. */
    async actorOf(headers: Headers): Promise<Actor | undefined> {
      const found = await auth.api.getSession({ headers, query: { disableRefresh: true } });
      return found ? { personId: found.user.personId } : undefined;
    },
  };
}
export type WebAuth = ReturnType<typeof createWebAuth>;
