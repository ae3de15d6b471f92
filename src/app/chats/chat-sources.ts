// What a chat's reply is written from, and checked against.

import { difference } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import type { CaseInContext } from "../../db/queries/cases.ts";
import { knowledgeOf } from "../../db/queries/find-entries.ts";
import { chatMessage } from "../../domain/chats/context.ts";
import { unanswered } from "../../domain/chats/thread.ts";
import { voiceIn } from "../../domain/voice/voice.ts";
import type { Route } from "../../models/gateway.ts";
import type { App } from "../app.ts";
import { caseLedger } from "../models/ledger.ts";
import { loadChains } from "../models/routes.ts";
import type { Conversation } from "./follow-thread.ts";
import { orderFacts } from "./order-facts.ts";

export async function chatSources(db: Db, { entry, shop, product }: CaseInContext, { thread, messages }: Conversation) {
  const turn = unanswered(messages, thread.settledUpTo);
  const message = chatMessage({
    marketplace: shop.marketplace,
    product: product?.title || entry.product,
    card: product?.card ?? "",
    order: await orderFacts(db, entry, thread.order),
    turn,
    others: difference(messages, turn).filter(({ expired }) => !expired),
  });
  const knowledge = knowledgeOf(db, shop, { ...product, productId: entry.productId });
  return { message, knowledge, voice: voiceIn(shop, product) };
}

/** The models' routes, paid for from the budget for replies. */
export async function caseRoute(app: App, { entry, shop }: CaseInContext): Promise<Route> {
  const [chains, ledger] = await Promise.all([loadChains(app), caseLedger(app.db, shop.workspaceId, entry)]);
  return app.gateway.router(chains, ledger);
}
