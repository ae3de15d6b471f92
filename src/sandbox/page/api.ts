import { type Context, Hono } from "hono";
import { HTTPException } from "hono/http-exception";
import { z } from "zod";
import { MARKETPLACE_TITLES } from "../../domain/marketplace.ts";
import { parseJson } from "../connection.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";
import { MAX_TEXT_LENGTH } from "../telegram/entities.ts";
import type { SandboxUser } from "../telegram/user.ts";
import { EXAMPLES } from "./demo-shop.ts";
import { eventsFor, switchTrouble, TROUBLES } from "./troubles.ts";

export interface Demo {
  /** Null when the bot runs on real Telegram. */
  chat: SandboxUser | null;
  shops: SandboxShop[];
  simulatedModel: boolean;
}

const buyerText = z.string().trim().max(10_000);
const messageBody = z.object({ text: z.string().trim().min(1).max(MAX_TEXT_LENGTH), replyTo: z.int().optional() });
const tapBody = z.object({ messageId: z.int(), data: z.string().min(1).max(64) });
const choiceBody = z.object({ label: z.string(), itemId: z.string().default("") });
const questionBody = z.object({ productId: z.string(), text: buyerText.min(1) });
const reviewBody = z.object({
  productId: z.string(),
  rating: z.int().min(1).max(5),
  buyerName: z.string().trim().max(100).optional(),
  text: buyerText.optional(),
  pros: buyerText.optional(),
  cons: buyerText.optional(),
});

function refuse(status: 400 | 404 | 504, error: string): never {
  throw new HTTPException(status, { res: Response.json({ error }) });
}

async function read<T>(c: Context, schema: z.ZodType<T>): Promise<T> {
  const body = schema.safeParse(parseJson(await c.req.text()));
  return body.success ? body.data : refuse(400, z.prettifyError(body.error));
}

const sells = (shop: SandboxShop, productId: string) => shop.products().some(({ id }) => id === productId);

function chosen<Option>(options: Record<string, Option>, label: string): Option {
  return Object.entries(options).find(([name]) => name === label)?.[1] ?? refuse(404, "That can't be done now.");
}

function storefront(shop: SandboxShop, trouble: string | undefined) {
  return {
    troubles: Object.keys(TROUBLES),
    trouble,
    name: shop.name,
    marketplace: MARKETPLACE_TITLES[shop.marketplace],
    products: shop.products(),
    examples: EXAMPLES.filter((example) => sells(shop, (example.review ?? example.question).productId)),
    items: shop
      .items()
      .filter((item) => item.kind === "review" || !item.hidden)
      .reverse()
      .sort((a, b) => b.createdAt.getTime() - a.createdAt.getTime())
      .map((item) => ({
        ...item,
        events: Object.keys(eventsFor(shop, item)),
        moderation: item.replies.at(-1)?.status,
        writes: shop.writes.filter(({ itemId }) => itemId === item.id).length,
        product: shop.product(item.productId).title,
        replies: item.replies.filter(({ status }) => status === "published").map(({ text }) => text),
      })),
  };
}

/** What the page's scripts call. */
export function demoApi(demo: Demo): Hono {
  const chat = () => demo.chat ?? refuse(404, "The bot is on real Telegram.");
  const shopOf = (c: Context) => demo.shops[Number(c.req.param("shop"))] ?? refuse(404, "There is no such shop.");
  const troubles = new Map<SandboxShop, string>();

  function shopSelling(c: Context, productId: string): SandboxShop {
    const shop = shopOf(c);
    return sells(shop, productId) ? shop : refuse(404, "There is no such product.");
  }

  return new Hono()
    .get("/state", (c) =>
      c.json({
        simulatedModel: demo.simulatedModel,
        messages: demo.chat?.messages() ?? null,
        shops: demo.shops.map((shop) => storefront(shop, troubles.get(shop))),
      }),
    )
    .post("/chat/messages", async (c) => {
      const { text, replyTo } = await read(c, messageBody);
      return c.json({ id: chat().send(text, { replyTo }).id });
    })
    .post("/chat/taps", async (c) => {
      const { messageId, data } = await read(c, tapBody);
      const user = chat();
      // With no buttons given, the data can't be mistaken for another button's label.
      const answer = user.tap({ id: messageId, chatId: user.id, buttons: [] }, data);
      return c.json(await answer.catch(() => refuse(504, "The bot did not answer.")));
    })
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
      return c.json({ id: shopSelling(c, review.productId).addReview(review).id });
    })
    .post("/shops/:shop/questions", async (c) => {
      const question = await read(c, questionBody);
      return c.json({ id: shopSelling(c, question.productId).addQuestion(question).id });
    });
}
