import { createRoute, z } from "@hono/zod-openapi";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { shownDigest } from "../../../app/knowledge/voice/approvals.ts";
import { seenTemplates } from "../../../app/knowledge/voice/seen.ts";
import {
  approveTemplate,
  templateState,
  templateView,
  withdrawTemplate,
} from "../../../app/knowledge/voice/templates.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { PROFILES } from "../../../domain/marketplace.ts";
import { SAMPLE_BUYER } from "../../../domain/voice/samples.ts";
import { signedTemplate, wordingsOf } from "../../../domain/voice/templates.ts";
import { STARS, voiceIn } from "../../../domain/voice/voice.ts";
import { byId, describedRoutes, json, jsonBody, outdated, problem, problems, textsFor } from "../context.ts";
import { pageOf } from "../item.ts";
import { answerChange, CHANGED } from "./changed.ts";
import { byStars, operations, seen } from "./common.ts";

const texts = z.array(z.string());
const digest = z.string().max(64).describe("Names these very words, under every signature");

const templateSchema = z
  .object({
    stars: z.int(),
    state: z.enum(["approved", "partly", "automatic", "waiting"]),
    approval: z.object({ by: z.string(), at: z.iso.datetime() }).optional(),
    waiting: z.int().describe("The ratings that wait for it"),
    own: texts.optional().describe("The shop's own wordings, which take turns"),
    standard: z.object({ thanks: texts, closing: texts }).optional(),
    signature: z.string(),
    brand_signatures: z.array(z.object({ brand: z.string(), signature: z.string() })),
    sample: z.string(),
    digest,
    seen,
  })
  .openapi("Template");

export type Template = z.infer<typeof templateSchema>;

function asTemplate(
  shop: Shop,
  stars: number,
  { approval, waiting }: Awaited<ReturnType<typeof templateView>>,
): Template {
  const voice = voiceIn(shop);
  const { own, standard, signature } = wordingsOf(voice, stars);
  return {
    ...{ stars, state: templateState(shop, stars), waiting, own, signature },
    approval: approval && { by: approval.by.name, at: approval.at },
    standard: standard && { thanks: standard.thanks, closing: standard.closing },
    brand_signatures: voice.brands.flatMap(({ name, signature }) =>
      signature === undefined ? [] : { brand: name, signature },
    ),
    sample: signedTemplate(voice, stars, SAMPLE_BUYER),
    // From the same reading of the shop as the words, so that it can approve no others.
    digest: shownDigest(voice, stars),
    seen: seenTemplates(shop, stars),
  };
}

/** Replies to ratings with no text, and their approval once for all. */
export function templateRoutes(app: Backend) {
  const routes = describedRoutes();
  const deciders = operations(app, "decide");

  routes.openapi(
    createRoute({
      ...deciders("get", "/shops/{id}/templates", "listTemplates", "Every word of the replies to ratings with no text"),
      request: { params: byId },
      responses: { 200: json(pageOf(templateSchema), "One for each rating, or none on Ozon"), ...problems(404) },
    }),
    async (context) => {
      const { actor } = context.var;
      const shop = await ownShop(app, actor, context.req.valid("param").id, "decide");
      const ratings = PROFILES[shop.marketplace].answersBareRatings ? STARS : [];
      const items = ratings.map(async (stars) =>
        asTemplate(shop, stars, await templateView(app, actor, shop.id, stars)),
      );
      return context.json({ items: await Promise.all(items), next: null }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...deciders(
        "post",
        "/shops/{id}/templates/{stars}/approve",
        "approveTemplate",
        "Approve it for all such ratings",
      ),
      request: { params: byStars, body: jsonBody(z.object({ digest })) },
      responses: CHANGED,
    }),
    async (context) => {
      const [{ id, stars }, t] = [context.req.valid("param"), textsFor(context)];
      const changed = await approveTemplate(app, context.var.actor, id, stars, context.req.valid("json").digest);
      if ("refused" in changed) throw problem(422, "drafts_only", t.refusals.drafts_only);
      if (changed.released === undefined) throw outdated(context, t.voice.template.changed);
      return answerChange(context, changed);
    },
  );

  routes.openapi(
    createRoute({
      ...deciders(
        "post",
        "/shops/{id}/templates/{stars}/withdraw",
        "withdrawTemplate",
        "Withdraw a template's approval",
      ),
      request: { params: byStars },
      responses: CHANGED,
    }),
    async (context) => {
      const { id, stars } = context.req.valid("param");
      return answerChange(context, await withdrawTemplate(app, context.var.actor, id, stars));
    },
  );
  return routes;
}
