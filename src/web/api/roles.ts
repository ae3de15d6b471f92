import type { MiddlewareHandler } from "hono";
import { currentMember } from "../../app/access/members.ts";
import type { Backend } from "../../app/app.ts";
import { may, type Permission } from "../../domain/people.ts";
import { problem, type SignedIn } from "./context.ts";

/** Only words the refusal of a list, which would otherwise read as "not found". The use case checks the right itself. */
export function needs(app: Backend, permission: Permission): MiddlewareHandler<SignedIn> {
  return async (context, next) => {
    if (!may(await currentMember(app, context.var.actor), permission)) {
      throw problem(403, "not_your_role", "Your role does not allow this.");
    }
    await next();
  };
}
