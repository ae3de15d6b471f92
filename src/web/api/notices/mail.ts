import { createRoute, z } from "@hono/zod-openapi";
import type { Backend } from "../../../app/app.ts";
import { cancelMailCode, confirmMailCode, removeMailbox, sendMailCode } from "../../../app/mail/address.ts";
import { chooseMail } from "../../../app/mail/mailbox.ts";
import { MAIL_CODE } from "../../../domain/mail.ts";
import { codeMail } from "../../../wording/mail.ts";
import { describedRoutes, jsonBody, problems } from "../context.ts";
import { MAIL_CHOICES, refusal, SETTINGS_ANSWER, settingsOf, tags } from "./settings.ts";

/** A browser's rule for one address, which leaves no room for a second one or a line break. */
const addressSchema = z.email({ pattern: z.regexes.html5Email }).max(254);
const codeSchema = z.string().regex(new RegExp(`^\\d{${MAIL_CODE.digits}}$`));

export function mailRoutes(app: Backend) {
  const routes = describedRoutes();
  const responses = { ...SETTINGS_ANSWER, ...problems(413, 415, 422) };

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/notices/mail/code", tags, operationId: "sendMailCode", responses },
      summary: "Send a code to an address, to confirm it as the person's",
      request: { body: jsonBody(z.strictObject({ address: addressSchema, language: MAIL_CHOICES.language })) },
    }),
    async (context) => {
      const wanted = context.req.valid("json");
      const outcome = await sendMailCode(app, context.var.actor, wanted, (code) => codeMail(wanted.language, code));
      if (outcome !== "sent") throw refusal(context, outcome);
      return context.json(await settingsOf(app, context.var.actor), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "delete", path: "/notices/mail/code", tags, operationId: "cancelMailCode" },
      summary: "Give up the address that is not confirmed yet",
      responses: { 204: { description: "Its code no longer works" }, ...problems() },
    }),
    async (context) => {
      await cancelMailCode(app, context.var.actor);
      return context.body(null, 204);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/notices/mail/confirm", tags, operationId: "confirmMailCode", responses },
      summary: "Confirm the address with its code",
      request: { body: jsonBody(z.strictObject({ code: codeSchema })) },
    }),
    async (context) => {
      const outcome = await confirmMailCode(app, context.var.actor, context.req.valid("json").code);
      if (outcome !== "confirmed") throw refusal(context, outcome);
      return context.json(await settingsOf(app, context.var.actor), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/notices/mail", tags, operationId: "chooseMail", responses },
      summary: "Choose what is mailed, when and in which language",
      request: { body: jsonBody(z.strictObject(MAIL_CHOICES).partial()) },
    }),
    async (context) => {
      const { quiet, ...choices } = context.req.valid("json");
      const hours = quiet !== undefined && { quietFrom: quiet?.from ?? null, quietUntil: quiet?.until ?? null };
      if (!(await chooseMail(app, context.var.actor, { ...choices, ...hours }))) throw refusal(context, "no_address");
      return context.json(await settingsOf(app, context.var.actor), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "delete", path: "/notices/mail", tags, operationId: "removeMailbox" },
      summary: "Forget the person's address",
      responses: { 204: { description: "Nothing more is mailed" }, ...problems() },
    }),
    async (context) => {
      await removeMailbox(app, context.var.actor);
      return context.body(null, 204);
    },
  );
  return routes;
}
