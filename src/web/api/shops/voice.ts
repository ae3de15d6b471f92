import { createRoute, z } from "@hono/zod-openapi";
import type { Shop } from "../../../app/access/rights.ts";
import type { Backend } from "../../../app/app.ts";
import { setBrandTone, shopBrands } from "../../../app/knowledge/voice/brands.ts";
import { seenBrandSignature, seenText } from "../../../app/knowledge/voice/seen.ts";
import { setTone } from "../../../app/knowledge/voice/settings.ts";
import { addStopWords, removeStopWords } from "../../../app/knowledge/voice/shop-texts.ts";
import { shopVoice } from "../../../app/knowledge/voice/voice.ts";
import { trySamples } from "../../../app/replies/drafting/voice-samples.ts";
import { ownShop } from "../../../app/shops/find-shop.ts";
import { examplesInUse } from "../../../domain/voice/examples.ts";
import { returnSample, signatureSample } from "../../../domain/voice/previews.ts";
import { stopWordsIn } from "../../../domain/voice/stop-words.ts";
import { brandVoice, type TextSetting, TONES, voiceIn, voiceOfBrand } from "../../../domain/voice/voice.ts";
import { whyNoSamples } from "../../../wording/voice.ts";
import { byId, describedRoutes, json, jsonBody, problem, problems, textsFor } from "../context.ts";
import { asFindings, findingsSchema } from "../item.ts";
import { answerChange, CHANGED } from "./changed.ts";
import { operations, seen, typed } from "./common.ts";

const tone = z.enum(TONES);
const sample = z.string().describe("As a buyer would read it");
const setting = z.object({ text: z.string().describe("Empty when it is not set"), sample, seen });

const voiceSchema = z
  .object({
    tone,
    examples: z.array(z.string()).describe("People's recent replies, whose style the model follows"),
    signature: setting,
    instructions: setting,
    return_wording: setting,
    stop_words: z.object({ words: z.array(z.string()), seen }),
    brands: z
      .array(z.object({ name: z.string(), signature: z.string().optional(), tone: tone.optional(), sample, seen }))
      .describe("What a brand lacks is the shop's. An empty signature is none at all"),
  })
  .openapi("Voice");
const samplesSchema = z
  .object({
    samples: z.array(
      z.object({
        brand: z.string().optional(),
        rating: z.int().nullable(),
        text: z.string(),
        draft: z.string().nullable(),
        findings: findingsSchema,
      }),
    ),
  })
  .openapi("VoiceSamples");
const toneChange = z.union([
  z.object({ brand: typed(300), tone: tone.optional().describe("Leave it out for the shop's") }),
  z.strictObject({ tone }),
]);
const stopWordChange = z.object({
  change: z.enum(["add", "remove"]),
  words: typed(4000).describe("With commas between"),
});

export type ShopVoice = z.infer<typeof voiceSchema>;
export type VoiceSamples = z.infer<typeof samplesSchema>;

function asVoice(shop: Shop, examples: string[], brands: string[]): ShopVoice {
  const voice = voiceIn(shop);
  const text = (name: TextSetting, sample: string) => ({ text: voice[name], sample, seen: seenText(shop, name) });
  return {
    ...{ tone: voice.tone, examples },
    signature: text("signature", signatureSample(voice)),
    instructions: text("instructions", voice.instructions),
    return_wording: text("returnWording", returnSample(voice)),
    stop_words: { words: voice.stopWords, seen: seenText(shop, "stopWords") },
    brands: brands.map((name) => ({
      ...{ name, signature: brandVoice(voice, name)?.signature, tone: brandVoice(voice, name)?.tone },
      ...{ sample: signatureSample(voiceOfBrand(voice, name)), seen: seenBrandSignature(shop, name) },
    })),
  };
}

export function voiceRoutes(app: Backend) {
  const routes = describedRoutes();
  const owners = operations(app, "manage");

  routes.openapi(
    createRoute({
      ...owners("get", "/shops/{id}/voice", "getVoice", "How a shop's replies sound"),
      request: { params: byId },
      responses: { 200: json(voiceSchema, "The voice"), ...problems(404) },
    }),
    async (context) => {
      const [{ actor }, { id }] = [context.var, context.req.valid("param")];
      const shop = await ownShop(app, actor, id, "manage");
      const [{ examples }, brands] = await Promise.all([shopVoice(app, actor, id), shopBrands(app, actor, id)]);
      return context.json(asVoice(shop, examplesInUse(examples), brands), 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/tone", "setTone", "Set the shop's tone, or a brand's"),
      request: { params: byId, body: jsonBody(toneChange) },
      responses: CHANGED,
    }),
    async (context) => {
      const [{ actor }, { id }, body] = [context.var, context.req.valid("param"), context.req.valid("json")];
      const saved =
        "brand" in body ? setBrandTone(app, actor, id, body.brand, body.tone) : setTone(app, actor, id, body.tone);
      return answerChange(context, await saved);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/stop-words", "changeStopWords", "Add or remove stop words"),
      request: { params: byId, body: jsonBody(stopWordChange) },
      responses: CHANGED,
    }),
    async (context) => {
      const { change, words } = context.req.valid("json");
      const save = change === "add" ? addStopWords : removeStopWords;
      return answerChange(context, await save(app, context.var.actor, context.req.valid("param").id, words));
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/stop-words/test", "testStopWords", "Find the stop words in a text"),
      request: { params: byId, body: jsonBody(z.object({ text: typed(4000) })) },
      responses: { 200: json(z.object({ found: z.array(z.string()) }), "As they are written"), ...problems(404) },
    }),
    async (context) => {
      const shop = await ownShop(app, context.var.actor, context.req.valid("param").id, "manage");
      const flags = stopWordsIn([context.req.valid("json").text], voiceIn(shop).stopWords);
      return context.json({ found: flags.map(({ quote }) => quote) }, 200);
    },
  );

  routes.openapi(
    createRoute({
      ...owners("post", "/shops/{id}/voice/samples", "tryVoice", "Have a model answer made-up reviews, at a cost"),
      request: { params: byId },
      responses: { 200: json(samplesSchema, "The replies, which are not published"), ...problems(404, 422) },
    }),
    async (context) => {
      const tried = await trySamples(app, context.var.actor, context.req.valid("param").id);
      if ("refused" in tried)
        throw problem(tried.refused === "too_often" ? 429 : 422, tried.refused, whyNoSamples(textsFor(context), tried));
      const samples = tried.samples.map(({ brand, rating, review, reply, flags }) => ({
        ...{ brand, rating, text: review, draft: reply, findings: asFindings(flags) },
      }));
      return context.json({ samples }, 200);
    },
  );
  return routes;
}
