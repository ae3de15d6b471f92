// Sessions, passwords and passkeys, on Better Auth. Nobody signs up: a person's first way in is a link.

import { randomUUID } from "node:crypto";
import { passkey } from "@better-auth/passkey";
import { type BetterAuthPlugin, betterAuth } from "better-auth";
import { drizzleAdapter } from "better-auth/adapters/drizzle";
import { APIError, createAuthEndpoint, freshSessionMiddleware } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { webAccounts, webPasskeys, webSessions, webUsers, webVerifications } from "../../db/schema/web.ts";
import { PASSWORD_LENGTH, UNSET_EMAIL } from "../../domain/sign-in.ts";
import { DAY } from "../../domain/time.ts";
import type { Backend } from "../app.ts";
import { unwrap } from "../unwrap.ts";
import type { Actor } from "./actor.ts";
import { findMember } from "./rights.ts";
import { spendSignInLink } from "./sign-in-links.ts";

/** A session that is left open on somebody's desk must not be enough to add a lasting way in. */
const FRESH_SECONDS = 15 * 60;

async function webUserOf(db: Db, personId: number) {
  const name = (await findMember(db, personId))?.name ?? "";
  const [user] = await db
    .insert(webUsers)
    .values({ id: randomUUID(), personId, name, email: `${personId}${UNSET_EMAIL}` })
    .onConflictDoUpdate({ target: webUsers.personId, set: { name } })
    .returning();
  if (!user) throw new TypeError("The insert returned no row");
  return user;
}

const passwordBody = z.object({
  email: z
    .email()
    .max(200)
    .toLowerCase()
    .refine((email) => !email.endsWith(UNSET_EMAIL)),
  password: z.string().min(PASSWORD_LENGTH.min).max(PASSWORD_LENGTH.max),
});

const linksAndPasswords = (db: Db) =>
  ({
    id: "otklik",
    endpoints: {
      signInByLink: createAuthEndpoint(
        "/sign-in/link",
        { method: "POST", body: z.object({ code: z.string().max(200) }) },
        async (request) => {
          const personId = await spendSignInLink(db, request.body.code);
          if (personId === undefined) throw new APIError("UNAUTHORIZED", { code: "BAD_LINK" });
          const user = await webUserOf(db, personId);
          await setSessionCookie(request, {
            user,
            session: await request.context.internalAdapter.createSession(user.id),
          });
          return request.json({ hasPassword: !user.email.endsWith(UNSET_EMAIL) });
        },
      ),

      /** Also the way to replace a forgotten password, after signing in by a link. It ends the person's other sessions. */
      choosePassword: createAuthEndpoint(
        "/password",
        { method: "POST", body: passwordBody, use: [freshSessionMiddleware] },
        async ({ body: { email, password }, context, json }) => {
          const { id: sessionId, userId } = context.session.session;
          const hash = await context.password.hash(password);
          await db.transaction(async (tx) => {
            if ((await tx.$count(webUsers, and(eq(webUsers.email, email), ne(webUsers.id, userId)))) > 0) {
              throw new APIError("CONFLICT", { code: "EMAIL_TAKEN" });
            }
            await tx.update(webUsers).set({ email }).where(eq(webUsers.id, userId));
            await tx.delete(webAccounts).where(eq(webAccounts.userId, userId));
            await tx
              .insert(webAccounts)
              .values({ id: randomUUID(), userId, accountId: userId, providerId: "credential", password: hash });
            await tx.delete(webSessions).where(and(eq(webSessions.userId, userId), ne(webSessions.id, sessionId)));
          });
          return json({});
        },
      ),
    },
  }) satisfies BetterAuthPlugin;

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
