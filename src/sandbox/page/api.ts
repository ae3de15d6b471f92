import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { z } from "zod";
import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import { purchaseWords } from "../../domain/replies/purchase.ts";
import { type Product, purchaseInput } from "../marketplaces/items.ts";
import { photoRoutes } from "../marketplaces/photos.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";
import { withWarranty } from "../marketplaces/variants.ts";
import { MAX_DOWNLOAD } from "../telegram/files.ts";
import { addBusyHour } from "./buyers.ts";
import { casesApi, shownCases } from "./cases-api.ts";
import { type Cast, chatApi, chatState } from "./chat-api.ts";
import { EXAMPLES } from "./demo-shop.ts";
import { buyerName, buyerPhotos, buyerText, choiceBody, chosen, read, refuse, selling, sells } from "./requests.ts";
import { SAMPLE_EXPORTS } from "./sample-exports.ts";
import { eventsFor, switchTrouble, TROUBLES } from "./troubles.ts";

export interface Demo {
  /** Null when the bot runs on real Telegram. */
  cast: Cast | null;
  connected: SandboxShop[];
  /** Left for the visitor to connect, so the page shows their keys. */
  spare: SandboxShop[];
  simulatedModel: boolean;
}

const FEED_LENGTH = 150;
/** Base64 makes a file a third larger. */
const MAX_BODY = MAX_DOWNLOAD * 1.5;

const questionBody = z.object({ productId: z.string(), text: buyerText.min(1) });
const reviewBody = z.object({
  productId: z.string(),
  rating: z.int().min(1).max(5),
  buyerName,
  text: buyerText.optional(),
  pros: buyerText.optional(),
  cons: buyerText.optional(),
  photos: buyerPhotos,
  purchase: purchaseInput.optional(),
});

const keysOf = (shop: SandboxShop) => ({
  ...("clientId" in shop && { "Client-Id": shop.clientId }),
  Token: shop.token,
});

function shownCharacteristics(product: Product): Record<string, string> {
  const { sizes, parcel } = product;
  return {
    ...Object.fromEntries(withWarranty(product)),
    ...(sizes.length > 0 && { Размеры: sizes.map(({ label, russian }) => `${label} (${russian})`).join(", ") }),
    ...(parcel && { Упаковка: `${parcel.lengthCm}×${parcel.widthCm}×${parcel.heightCm} см, ${parcel.grams} г` }),
  };
}

function storefront(shop: SandboxShop, trouble: string | undefined) {
  const items = shop.items().filter((item) => item.kind === "review" || !item.hidden);
  return {
    called: shop.calls.length > 0,
    older: Math.max(0, items.length - FEED_LENGTH),
    troubles: Object.keys(TROUBLES),
    trouble,
    name: shop.name,
    marketplace: MARKETPLACE_TITLES[shop.marketplace],
    products: shop.products().map((product) => ({ ...product, characteristics: shownCharacteristics(product) })),
    examples: EXAMPLES.filter((example) => sells(shop, (example.review ?? example.question).productId)),
    items: items
      .reverse()
      .sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime())
      .slice(0, FEED_LENGTH)
      .map((item) => ({
        ...item,
        events: Object.keys(eventsFor(shop, item)),
        moderation: item.replies.at(-1)?.status,
        writes: shop.writes.filter(({ itemId }) => itemId === item.id).length,
        product: shop.product(item.productId).title,
        purchase: item.kind === "review" ? purchaseWords(item.purchase) : "",
        replies: item.replies.filter(({ status }) => status === "published").map(({ text }) => text),
      })),
  };
}

/** What the page's scripts call. */
export function demoApi(demo: Demo): Hono {
  const shops = [...demo.connected, ...demo.spare];
  const shopOf = (c: Context) => shops[Number(c.req.param("shop"))] ?? refuse(404, "There is no such shop.");
  const troubles = new Map<SandboxShop, string>();

  return new Hono()
    .use(bodyLimit({ maxSize: MAX_BODY, onError: () => refuse(413, "The request is larger than 30 MB.") }))
    .route("/chat", chatApi(demo.cast))
    .get("/state", (c) =>
      c.json({
        simulatedModel: demo.simulatedModel,
        samples: [...SAMPLE_EXPORTS.keys()],
        telegram: demo.cast && chatState(demo.cast),
        shops: shops.map((shop) => ({
          ...storefront(shop, troubles.get(shop)),
          ...shownCases(shop),
          keys: demo.spare.includes(shop) ? keysOf(shop) : undefined,
        })),
      }),
    )
    .get("/samples/:name", async (c) => {
      const make = SAMPLE_EXPORTS.get(c.req.param("name")) ?? refuse(404, "There is no such sample.");
      return c.body(new Uint8Array(await make()), 200, { "Content-Type": "application/octet-stream" });
    })
    .route("/", photoRoutes())
    .route("/shops/:shop", casesApi(shopOf))
    .post("/shops/:shop/busy-hour", (c) => c.json({ added: addBusyHour(shopOf(c)) }))
    .post("/shops/:shop/trouble", async (c) => {
      const { label } = await read(c, choiceBody);
      switchTrouble(shopOf(c), chosen(TROUBLES, label));
      troubles.set(shopOf(c), label);
      return c.json({});
    })
    .post("/shops/:shop/events", async (c) => {
      const { label, itemId } = await read(c, choiceBody);
      const item = shopOf(c).findItem(itemId) ?? refuse(404, "There is no such review or question.");
      chosen(eventsFor(shopOf(c), item), label)();
      return c.json({});
    })
    .post("/shops/:shop/reviews", async (c) => {
      const review = await read(c, reviewBody);
      return c.json({ id: selling(shopOf(c), review.productId).addReview(review).id });
    })
    .post("/shops/:shop/questions", async (c) => {
      const question = await read(c, questionBody);
      return c.json({ id: selling(shopOf(c), question.productId).addQuestion(question).id });
    });
}
