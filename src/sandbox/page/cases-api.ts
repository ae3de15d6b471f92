// The buyer's side of chats and return claims.

import { type Context, Hono } from "hono";
import { z } from "zod";
import type { SandboxChat } from "../marketplaces/chats.ts";
import { claimInput, type SandboxClaim } from "../marketplaces/claims.ts";
import type { SandboxShop } from "../marketplaces/shop.ts";
import { cabinetActions, shownDecisions } from "./claim-outcomes.ts";
import { CHAT_EXAMPLES, CLAIM_EXAMPLES, placeOrder, priceOf } from "./demo-cases.ts";
import { buyerName, buyerPhotos, buyerText, choiceBody, chosen, read, refuse, selling, sells } from "./requests.ts";

/** Of chats, of claims, and of one chat's messages. */
const SHOWN = 50;
const COLLEAGUE_SAYS = "Здравствуйте! Уточняем и скоро вам ответим.";

const messageBody = z
  .object({ text: buyerText.default(""), photos: buyerPhotos })
  .refine(({ text, photos }) => text || photos, "A message needs words or a photo.");
const chatBody = messageBody.safeExtend({ productId: z.string(), buyerName });
const claimBody = z.object({
  productId: z.string(),
  reason: claimInput.shape.reason,
  text: buyerText.optional(),
  photos: buyerPhotos,
  cabinetOnly: z.boolean().default(false),
  /** The chat on whose order it is filed. Left out, it has an order of its own. */
  chatId: z.string().optional(),
});

const hasCabinetClaims = (shop: SandboxShop) => shop.marketplace === "ozon";
const chatIn = (shop: SandboxShop, id: string) => shop.chats.find(id) ?? refuse(404, "There is no such chat.");

const chatEvents = (shop: SandboxShop, chat: SandboxChat): Record<string, () => void> => ({
  "Buyer sends a photo": () => shop.chats.write(chat, { photos: 1 }),
  "A colleague answers in the cabinet": () => shop.chats.write(chat, { from: "cabinet", text: COLLEAGUE_SAYS }),
});

function claimEvents(shop: SandboxShop, claim: SandboxClaim): Record<string, () => void> {
  const actions = cabinetActions(shop, claim);
  if (!actions) return {};
  return {
    "Buyer withdraws": () => Object.assign(claim, { withdrawn: true }),
    "Approve in the cabinet": () => shop.claims.decideInCabinet(claim, actions.approve),
    "Reject in the cabinet": () => shop.claims.decideInCabinet(claim, actions.reject),
  };
}

/** The newest come first. Chats keep their places as messages arrive, so none moves while somebody types in it. */
export function shownCases(shop: SandboxShop) {
  const { chats, claims } = shop;
  const about = ({ id, productId, orderId }: SandboxChat | SandboxClaim) => ({
    id,
    productId,
    orderId,
    product: productId && shop.product(productId).title,
  });
  return {
    hasCabinetClaims: hasCabinetClaims(shop),
    chatExamples: CHAT_EXAMPLES.filter(({ productId }) => sells(shop, productId)),
    claimExamples: CLAIM_EXAMPLES.filter(
      ({ claim }) => sells(shop, claim.productId) && (!claim.cabinetOnly || hasCabinetClaims(shop)),
    ),
    olderChats: Math.max(0, chats.all().length - SHOWN),
    olderClaims: Math.max(0, claims.all().length - SHOWN),
    chats: chats
      .all()
      .slice(-SHOWN)
      .reverse()
      .map((chat) => ({
        ...about(chat),
        buyerName: chat.buyerName,
        messages: chat.messages.slice(-SHOWN).map(({ hiddenUntil, ...message }) => message),
        olderMessages: Math.max(0, chat.messages.length - SHOWN),
        writes: chats.writes.filter(({ chatId }) => chatId === chat.id).length,
        events: Object.keys(chatEvents(shop, chat)),
      })),
    claims: claims
      .all()
      .slice(-SHOWN)
      .reverse()
      .map((claim) => ({
        ...claim,
        ...about(claim),
        decisions: shownDecisions(shop, claim),
        waits: cabinetActions(shop, claim) !== undefined,
        writes: claims.writes.filter(({ claimId }) => claimId === claim.id).length,
        events: Object.keys(claimEvents(shop, claim)),
      })),
  };
}

/** For the routes under `/shops/:shop`. */
export function casesApi(shopOf: (c: Context) => SandboxShop): Hono {
  return new Hono()
    .post("/chats", async (c) => {
      const chat = await read(c, chatBody);
      const shop = selling(shopOf(c), chat.productId);
      return c.json({ id: shop.chats.open({ ...chat, orderId: placeOrder(shop, chat.productId) }).id });
    })
    .post("/chats/:id/messages", async (c) => {
      const shop = shopOf(c);
      shop.chats.write(chatIn(shop, c.req.param("id")), await read(c, messageBody));
      return c.json({});
    })
    .post("/chats/:id/events", async (c) => {
      const { label } = await read(c, choiceBody);
      const shop = shopOf(c);
      chosen(chatEvents(shop, chatIn(shop, c.req.param("id"))), label)();
      return c.json({});
    })
    .post("/claims", async (c) => {
      const { chatId, ...claim } = await read(c, claimBody);
      const { productId } = claim;
      const shop = selling(shopOf(c), productId);
      if (claim.cabinetOnly && !hasCabinetClaims(shop)) refuse(400, "Only Ozon has such claims.");
      const chat = chatId ? chatIn(shop, chatId) : undefined;
      if (chat && chat.productId !== productId) refuse(400, "That order is of another product.");
      const orderId = chat?.orderId ?? placeOrder(shop, productId);
      return c.json({ id: shop.claims.open({ ...claim, orderId, price: priceOf(productId) }).id });
    })
    .post("/claims/:id/events", async (c) => {
      const { label } = await read(c, choiceBody);
      const shop = shopOf(c);
      const claim = shop.claims.find(c.req.param("id")) ?? refuse(404, "There is no such claim.");
      chosen(claimEvents(shop, claim), label)();
      return c.json({});
    });
}
