import { createRoute, z } from "@hono/zod-openapi";
import { currentMember } from "../../../app/access/members.ts";
import { ownDefinitions, redefine } from "../../../app/analytics/analyst/definitions.ts";
import type { Backend } from "../../../app/app.ts";
import { seenAs } from "../../../app/seen.ts";
import { CHOICE_NAMES, CHOICES, definitionOf } from "../../../domain/metrics/choices.ts";
import { savedByText } from "../../../wording/analyst-answers.ts";
import { describedRoutes, json, jsonBody, outdated, problem, problems, textsFor } from "../context.ts";
import { tags } from "./handling.ts";

const definitionSchema = z.object({
  choice: z.enum(CHOICE_NAMES),
  title: z.string(),
  options: z.array(z.object({ option: z.string(), label: z.string() })),
  option: z.string().nullable().describe("Null while it is open"),
  saved_by: z.string().nullable().describe("Who chose it, and when"),
  seen: z.string().describe("A change must carry it"),
});
export type Definition = z.infer<typeof definitionSchema>;

const changeSchema = z.object({
  option: z.string().max(40).nullable().describe("Null opens the choice again"),
  seen: z.string().max(40),
});

export function definitionRoutes(app: Backend) {
  const routes = describedRoutes();

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/analyst/definitions", tags, operationId: "listDefinitions" },
      summary: "How the workspace counts its metrics",
      responses: { 200: json(z.object({ items: z.array(definitionSchema) }), "Every choice"), ...problems() },
    }),
    async (context) => {
      const [{ actor }, t] = [context.var, textsFor(context)];
      const [all, { timeZone }] = await Promise.all([ownDefinitions(app, actor), currentMember(app, actor)]);
      const items = CHOICE_NAMES.map((choice) => {
        const saved = all.find((one) => one.choice === choice);
        return {
          ...{ choice, title: t.analyst.choices[choice], option: saved?.option ?? null, seen: seenAs(saved?.option) },
          options: CHOICES[choice].map((option) => ({ option, label: t.analyst.options[option] })),
          saved_by: saved ? savedByText(t, saved, timeZone) : null,
        };
      });
      return context.json({ items }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/analyst/definitions/{choice}", tags, operationId: "changeDefinition" },
      summary: "Change a definition for the whole workspace",
      request: { params: z.object({ choice: z.enum(CHOICE_NAMES) }), body: jsonBody(changeSchema) },
      responses: { 204: { description: "It is saved" }, ...problems(409, 413, 415) },
    }),
    async (context) => {
      const [{ choice }, { option, seen }] = [context.req.valid("param"), context.req.valid("json")];
      const chosen = definitionOf(choice, option ?? "");
      if (option !== null && !chosen)
        throw problem(400, "bad_request", `option: must be ${CHOICES[choice].join(", ")} or null`);
      if (await redefine(app, context.var.actor, choice, chosen, seen))
        throw outdated(context, textsFor(context).pages.redefined);
      return context.body(null, 204);
    },
  );
  return routes;
}
