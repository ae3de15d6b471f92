// Our own ways into a browser session, as a plugin of Better Auth: a link, an invitation, and choosing a password.

import { randomUUID } from "node:crypto";
import type { BetterAuthPlugin } from "better-auth";
import { APIError, createAuthEndpoint, freshSessionMiddleware } from "better-auth/api";
import { setSessionCookie } from "better-auth/cookies";
import { and, eq, ne } from "drizzle-orm";
import { z } from "zod";
import type { Db } from "../../db/database.ts";
import { webAccounts, webSessions, webUsers } from "../../db/schema/web.ts";
import { LONGEST_NAME } from "../../domain/people.ts";
import { PASSWORD_LENGTH, UNSET_EMAIL } from "../../domain/sign-in.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import { storable } from "../../domain/text/storable.ts";
import { findMember } from "./rights.ts";
import { admit } from "./sign-in.ts";
import { spendSignInLink } from "./sign-in-links.ts";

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

const linkBody = z.object({ code: z.string().max(200) });
const personName = z
  .string()
  .transform((typed) => oneLine(storable(typed).trim(), LONGEST_NAME))
  .pipe(z.string().min(1));

async function keepPassword(tx: Db, userId: string, email: string, hash: string): Promise<void> {
  if ((await tx.$count(webUsers, and(eq(webUsers.email, email), ne(webUsers.id, userId)))) > 0) {
    throw new APIError("CONFLICT", { code: "EMAIL_TAKEN" });
  }
  await tx.update(webUsers).set({ email }).where(eq(webUsers.id, userId));
  await tx.delete(webAccounts).where(eq(webAccounts.userId, userId));
  await tx
    .insert(webAccounts)
    .values({ id: randomUUID(), userId, accountId: userId, providerId: "credential", password: hash });
}

const badLink = () => new APIError("UNAUTHORIZED", { code: "BAD_LINK" });

export const linksAndPasswords = (db: Db) =>
  ({
    id: "otklik",
    endpoints: {
      signInByLink: createAuthEndpoint("/sign-in/link", { method: "POST", body: linkBody }, async (request) => {
        const personId = await spendSignInLink(db, request.body.code);
        if (personId === undefined) throw badLink();
        const user = await webUserOf(db, personId);
        await setSessionCookie(request, {
          user,
          session: await request.context.internalAdapter.createSession(user.id),
        });
        return request.json({});
      }),

      /** The password comes with it, since a person with no Telegram could get no second link. A refusal leaves the invitation unused. */
      join: createAuthEndpoint(
        "/sign-in/invitation",
        { method: "POST", body: passwordBody.extend({ ...linkBody.shape, name: personName }) },
        async (request) => {
          const { code, name, email, password } = request.body;
          const hash = await request.context.password.hash(password);
          const user = await db.transaction(async (tx) => {
            const personId = await admit(tx, code, name);
            if (personId === undefined) throw badLink();
            const added = await webUserOf(tx, personId);
            await keepPassword(tx, added.id, email, hash);
            return added;
          });
          await setSessionCookie(request, {
            user,
            session: await request.context.internalAdapter.createSession(user.id),
          });
          return request.json({});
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
            await keepPassword(tx, userId, email, hash);
            await tx.delete(webSessions).where(and(eq(webSessions.userId, userId), ne(webSessions.id, sessionId)));
          });
          return json({});
        },
      ),
    },
  }) satisfies BetterAuthPlugin;
