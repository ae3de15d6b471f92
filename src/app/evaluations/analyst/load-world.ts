import { createWriteStream } from "node:fs";
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { chunk } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { auditEvents, replies } from "../../../db/schema/replies.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import type { Message, World, WorldShop } from "../../../world/types.ts";
import { importSales } from "../../analytics/sales/import.ts";
import type { App } from "../../app.ts";

/** Through a file and the real import, so that its dirt meets the same code as a seller's. */
export async function loadSales(app: App, shop: Shop, { csv, covers }: WorldShop): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "otklik-world-"));
  try {
    const path = join(folder, "sales.csv");
    await pipeline(csv(), createWriteStream(path));
    await importSales(app, shop, path, { period: covers, noReturns: true });
  } finally {
    await rm(folder, { recursive: true });
  }
}

/** Stored as a finished past: no worker has anything to do for them. */
async function loadMessages(db: Db, { id: shopId, workspaceId }: Shop, messages: readonly Message[]): Promise<void> {
  for (const batch of chunk(messages, 500)) {
    const rows = batch.map(
      ({ kind, externalId, sku, product, writtenAt, rating, sentiment, topics, cardGap, state }) => ({
        ...{
          shopId,
          kind,
          externalId,
          productId: sku,
          product,
          writtenAt,
          rating,
          cardGap,
          state,
          createdAt: writtenAt,
        },
        ...{ buyerName: "", text: "", pros: "", cons: "", tags: [], photos: [], fingerprint: "", expiredAt: writtenAt },
        classification: sentiment && {
          sentiment,
          topics,
          owner: topics.length > 0 ? ("seller" as const) : ("none" as const),
          alerts: [],
        },
      }),
    );
    const stored = await db.insert(replies).values(rows).returning({ id: replies.id });
    const events = batch.flatMap(({ publishedAt }, at) =>
      publishedAt
        ? {
            replyId: stored[at]?.id ?? 0,
            event: "confirmed" as const,
            state: "published" as const,
            revision: 0,
            createdAt: publishedAt,
          }
        : [],
    );
    const calls = batch.flatMap((message) =>
      message.calls.map(({ calledAt: createdAt, ...call }) => ({
        ...call,
        createdAt,
        workspaceId,
        shopId,
        purpose: "replies" as const,
        promptHash: "",
        outcome: "ok",
        simulated: true,
      })),
    );
    if (events.length > 0) await db.insert(auditEvents).values(events);
    if (calls.length > 0) await db.insert(modelCalls).values(calls);
  }
}

export async function loadWorld(app: App, workspaceId: number, world: World): Promise<void> {
  for (const source of world.shops) {
    const { name, marketplace, timeZone, covers } = source;
    const { messages } = source.events();
    // Connected just after the last of its backlog was written.
    const createdAt = new Date(
      messages.reduce(
        (last, { backlog, writtenAt }) => (backlog ? Math.max(last, +writtenAt + 1000) : last),
        Date.parse(covers.from),
      ),
    );
    const [shop] = await app.db
      .insert(shops)
      .values({ workspaceId, name, marketplace, timeZone, mode: "review", createdAt })
      .returning();
    if (!shop) throw new TypeError("The insert returned no row");
    await loadSales(app, shop, source);
    await loadMessages(app.db, shop, messages);
  }
}

/** Noon of the day on which the world's questions are asked. */
export const askedAt = ({ today }: World) => new Date(`${today}T09:00:00Z`);
