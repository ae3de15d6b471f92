import { createRoute, z } from "@hono/zod-openapi";
import type { Context } from "hono";
import type { Backend } from "../../../app/app.ts";
import { KOPECK, learningOf, quoteLearning, startLearning } from "../../../app/knowledge/learning/start.ts";
import { toRoubles } from "../../../domain/models/cost.ts";
import { quoteLines, runLines } from "../../../wording/learning.ts";
import type { Messages } from "../../../wording/messages.ts";
import { describedRoutes, json, jsonBody, outdated, problem, problems, type SignedIn, textsFor } from "../context.ts";
import { notesOf, notesSchema } from "../files/notes.ts";
import { byShop } from "../files/parts.ts";
import { needs } from "../roles.ts";
import { TAGS as tags } from "./entry.ts";

const learningSchema = z
  .object({
    run: z
      .object({ round: z.int(), running: z.boolean(), price_rub: z.number(), spent_rub: z.number(), proposed: z.int() })
      .nullable()
      .describe("The latest"),
    notes: notesSchema,
  })
  .openapi("Learning");
export type Learning = z.infer<typeof learningSchema>;

const offerSchema = z.object({
  round: z.int().min(0).describe("From the quote, so that a second yes starts nothing"),
  price_kopecks: z.int().min(0).max(100_000_000),
});
const quoteSchema = z.object({
  offer: offerSchema.nullable().describe("Null if there is nothing new to read, or the budget is short of it"),
  notes: notesSchema,
});
export type LearningQuote = z.infer<typeof quoteSchema>;

function refused(context: Context, why: keyof Messages["learning"]["refusals"]) {
  const message = textsFor(context).learning.refusals[why];
  if (why === "stale") return outdated(context, message);
  return problem(why === "too_often" ? 429 : why === "running" ? 409 : 422, why, message);
}

export function learningRoutes(app: Backend) {
  const routes = describedRoutes();
  const middleware = needs(app, "manage");

  async function answerState(context: Context<SignedIn>, shop: number) {
    const { run } = await learningOf(app, context.var.actor, shop);
    if (!run) return context.json({ run: null, notes: [] }, 200);
    const { round, proposed } = run;
    const money = { price_rub: toRoubles(run.price), spent_rub: toRoubles(run.spent) };
    const notes = notesOf(...runLines(textsFor(context), run));
    return context.json({ run: { round, proposed, running: run.dueAt !== null, ...money }, notes }, 200);
  }

  routes.openapi(
    createRoute({
      ...{ method: "get", path: "/learning/{shop}", tags, operationId: "getLearning" },
      summary: "How far learning from a shop's past answers has come",
      middleware: [needs(app, "decide")],
      request: { params: byShop },
      responses: { 200: json(learningSchema, "The state"), ...problems(404) },
    }),
    (context) => answerState(context, context.req.valid("param").shop),
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/learning/{shop}/quote", tags, operationId: "quoteLearning", middleware },
      summary: "What a run would read and cost. It is free, and may take two minutes",
      request: { params: byShop },
      responses: { 200: json(quoteSchema, "The quote"), ...problems(404, 409, 422) },
    }),
    async (context) => {
      const t = textsFor(context);
      const quote = await quoteLearning(app, context.var.actor, context.req.valid("param").shop);
      if (quote.refused) throw refused(context, quote.refused);
      const isTooDear = quote.price > quote.budgetLeft;
      const offer = quote.groups > 0 && !isTooDear ? { round: quote.round, price_kopecks: quote.price / KOPECK } : null;
      const notes = notesOf(...quoteLines(t, quote), isTooDear && `⚠️ ${t.learning.refusals.over_budget}`);
      return context.json({ offer, notes }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...{ method: "post", path: "/learning/{shop}/start", tags, operationId: "startLearning", middleware },
      summary: "Say yes to a quote's offer",
      request: { params: byShop, body: jsonBody(offerSchema) },
      responses: { 200: json(learningSchema, "The state"), ...problems(404, 409, 422) },
    }),
    async (context) => {
      const { shop } = context.req.valid("param");
      const { round, price_kopecks } = context.req.valid("json");
      const outcome = await startLearning(app, context.var.actor, shop, { round, price: price_kopecks * KOPECK });
      if (outcome.refused) throw refused(context, outcome.refused);
      return answerState(context, shop);
    },
  );
  return routes;
}
