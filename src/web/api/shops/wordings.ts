import { createRoute, z } from "@hono/zod-openapi";
import type { Actor } from "../../../app/access/actor.ts";
import type { Backend } from "../../../app/app.ts";
import { previewBrandSignature, resetBrandSignature } from "../../../app/knowledge/voice/brands.ts";
import { seenWording } from "../../../app/knowledge/voice/seen.ts";
import {
  previewTemplates,
  previewText,
  resetTemplates,
  resetText,
  settlePreview,
} from "../../../app/knowledge/voice/shop-texts.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { returnSample, signatureSample } from "../../../domain/voice/previews.ts";
import { SAMPLE_BUYER } from "../../../domain/voice/samples.ts";
import { signedTemplate } from "../../../domain/voice/templates.ts";
import { type Voice, voiceIn, voiceOfBrand, type WordingChange, withWording } from "../../../domain/voice/voice.ts";
import { hasPlaceholder, onlyClaims } from "../../../wording/voice.ts";
import { byId, describedRoutes, idInUrl, json, jsonBody, outdated, problems, textsFor } from "../context.ts";
import { answerChange, CHANGED, refused } from "./changed.ts";
import { operations, seen, typed } from "./common.ts";

const SETTINGS = { signature: "signature", instructions: "instructions", return_wording: "returnWording" } as const;

const ofShop = z.object({ setting: z.enum(["signature", "instructions", "return_wording"]) });
const ofBrand = z.object({ setting: z.literal("brand_signature"), brand: typed(300) });
const ofRating = z.object({ setting: z.literal("templates"), stars: z.int().min(1).max(5) });
const text = typed(4000);

const wording = z.discriminatedUnion("setting", [
  ofShop.extend({ text }),
  ofBrand.extend({ text: text.describe("Empty for no signature at all") }),
  ofRating.extend({ text: text.describe("The wordings, with an empty line between them") }),
]);
const reset = z.discriminatedUnion("setting", [
  ofShop.extend({ seen }),
  ofBrand.extend({ seen }),
  ofRating.extend({ seen }),
  z.object({ setting: z.literal("stop_words"), seen }),
]);
const previewSchema = z
  .object({ id: z.int(), seen, samples: z.array(z.string()).describe("As buyers would read it, in every wording") })
  .openapi("WordingPreview");

export type WordingTarget = z.input<typeof ofShop | typeof ofBrand | typeof ofRating>;
export type WordingPreview = z.infer<typeof previewSchema>;

function preview(app: Backend, actor: Actor, id: number, given: z.infer<typeof wording>) {
  if (given.setting === "templates") return previewTemplates(app, actor, id, given.stars, given.text);
  if (given.setting === "brand_signature")
    return previewBrandSignature(app, actor, id, given.brand, given.text || null);
  return previewText(app, actor, id, SETTINGS[given.setting], given.text);
}

function resetWording(app: Backend, actor: Actor, id: number, given: z.infer<typeof reset>) {
  if (given.setting === "templates") return resetTemplates(app, actor, id, given.stars, given.seen);
  if (given.setting === "brand_signature") return resetBrandSignature(app, actor, id, given.brand, given.seen);
  return resetText(app, actor, id, given.setting === "stop_words" ? "stopWords" : SETTINGS[given.setting], given.seen);
}

function samplesOf(before: Voice, change: WordingChange): string[] {
  const voice = withWording(before, change);
  switch (change.setting) {
    case "signature":
      return [signatureSample(voice)];
    case "returnWording":
      return [returnSample(voice)];
    case "instructions":
      return [change.text];
    case "brandSignature":
      return [signatureSample(voiceOfBrand(voice, change.brand))];
    case "templates":
      return change.wordings.map((one) =>
        signedTemplate(withWording(voice, { ...change, wordings: [one] }), change.stars, SAMPLE_BUYER),
      );
  }
}

/** Words that shape what buyers read. They are checked and shown first, and only such a preview can be saved. */
export function wordingRoutes(app: Backend) {
  const routes = describedRoutes();
  const owners = operations(app, "manage");

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/previews", "previewWording", "Check a wording, and see it in a reply"),
      request: { params: byId, body: jsonBody(wording) },
      responses: { 201: json(previewSchema, "It replaces the person's last one"), ...problems(404, 422) },
    }),
    async (context) => {
      const given = context.req.valid("json");
      const shop = await ownShop(app, context.var.actor, context.req.valid("param").id, "manage");
      const shown = await preview(app, context.var.actor, shop.id, given);
      if ("refused" in shown) {
        const { aboutBrand, template } = textsFor(context).voice;
        if (given.setting === "signature" && onlyClaims(shown)) throw refused(context, shown, [aboutBrand]);
        throw refused(
          context,
          shown,
          given.setting === "templates" && hasPlaceholder(given.text) ? [template.aboutName] : [],
        );
      }
      const { id, change } = shown;
      return context.json({ id, seen: seenWording(shop, change), samples: samplesOf(voiceIn(shop), change) }, 201);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/previews/{preview}", "saveWording", "Save what a preview showed"),
      request: { params: byId.extend({ preview: idInUrl }), body: jsonBody(z.object({ seen })) },
      responses: CHANGED,
    }),
    async (context) => {
      const [params, body] = [context.req.valid("param"), context.req.valid("json")];
      const settled = await settlePreview(app, context.var.actor, params.id, params.preview, true, body.seen);
      if (!settled) throw outdated(context);
      return answerChange(context, settled.changed);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/reset", "resetWording", "Take a wording back to its default"),
      request: { params: byId, body: jsonBody(reset) },
      responses: CHANGED,
    }),
    async (context) => {
      const { id } = context.req.valid("param");
      return answerChange(context, await resetWording(app, context.var.actor, id, context.req.valid("json")));
    },
  );
  return routes;
}
