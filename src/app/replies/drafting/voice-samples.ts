import { eq } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import { z } from "zod";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { voiceSamples } from "../../../db/schema/voice.ts";
import { flag } from "../../../domain/replies/draft.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import { HOUR } from "../../../domain/time.ts";
import { sampleReviews } from "../../../domain/voice/samples.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { procedure, shopMutation } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { voiceOf } from "../../knowledge/voice/voice.ts";
import { budgetOf } from "../../models/spending.ts";
import { workspaceRoute } from "../../models/workspace-route.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import type { Work } from "../../work.ts";
import { Composer } from "./compose.ts";

const SAMPLES_PER_HOUR = 10;

const sampleSchema = z.object({
  brand: z.string().optional(),
  rating: z.int().nullable(),
  review: z.string(),
  reply: z.string().nullable(),
  flags: z.array(z.custom<Flag>()),
});
export const VOICE_SAMPLED = defineNotice(
  "voice_sampled",
  z.object({ shopId: z.int(), samples: z.array(sampleSchema) }),
  { urgent: true },
);

export type SampleRefusal = { refused: "over_budget" | "busy" } | { refused: "too_often"; minutes: number };

/** Counts a trial against the workspace's limit, or says why there can be none. */
async function admit({ db, counters }: App, personId: number, shop: Shop): Promise<SampleRefusal | undefined> {
  const { spent, cap } = await budgetOf(db, shop.workspaceId, "replies");
  if (spent >= cap) return { refused: "over_budget" };
  if ((await db.$count(voiceSamples, eq(voiceSamples.personId, personId))) > 0) return { refused: "busy" };
  const { count, msLeft } = await counters.add(`voice-samples:${shop.workspaceId}`, HOUR);
  return count > SAMPLES_PER_HOUR ? { refused: "too_often", minutes: Math.ceil(msLeft / 60_000) } : undefined;
}

/** Tries the voice while the caller waits. */
export const trySamples = procedure("manage", async (app, by, shopId: number) => {
  const shop = await by.shop(app.db, shopId, "manage");
  return (await admit(app, by.member.id, shop)) ?? { samples: await samplesOf(app, shop) };
});

/** Has the voice tried in the background, since a slow model must not hold up the person's next tap, or their /pause. */
export const requestSamples = shopMutation("manage", async (app, by, shop) => {
  const personId = by.member.id;
  const refusal = await admit(app, personId, shop);
  if (refusal) return refusal;
  await app.db.insert(voiceSamples).values({ personId, shopId: shop.id }).onConflictDoNothing();
  app.wake("voice_sample", personId);
  return undefined;
});

export function sampleWork(app: App): Work {
  return {
    queue: "voice_sample",
    everySeconds: 5,
    concurrency: 4,
    due: () => app.db.select({ id: voiceSamples.personId }).from(voiceSamples),
    run: (personId) => writeSamples(app, personId),
  };
}

async function writeSamples(app: App, personId: number): Promise<void> {
  const theirs = eq(voiceSamples.personId, personId);
  const [asked] = await app.db
    .select()
    .from(voiceSamples)
    .innerJoin(shops, eq(shops.id, voiceSamples.shopId))
    .where(theirs);
  if (!asked) return;
  const samples = await samplesOf(app, asked.shops);
  await app.db.transaction(async (tx) => {
    const done = await tx.delete(voiceSamples).where(theirs).returning();
    if (done.length > 0) await notify(tx, [personId], VOICE_SAMPLED, { shopId: asked.shops.id, samples });
  });
}

async function samplesOf(app: App, shop: Shop) {
  const { id: shopId, workspaceId, marketplace } = shop;
  const route = await workspaceRoute(app, { workspaceId, shopId });
  const { praise, complaint } = sampleReviews(marketplace);
  const { brands, tone: usual } = voiceIn(shop);
  // One brand stands for each other tone, which bounds the cost.
  const toned = uniqBy(brands, ({ tone }) => tone).filter(({ tone }) => tone && tone !== usual);
  const tries = [
    ...[praise, complaint].map((message) => ({ message, brand: undefined })),
    ...toned.map(({ name }) => ({ message: praise, brand: name })),
  ];
  return Promise.all(
    tries.map(async ({ message, brand }) => {
      const voice = await voiceOf(app.db, shop, brand ? { brand } : undefined);
      const { text, flags } = await new Composer(message, { route, voice }).draft(0).catch((err) => {
        if (app.stopping.aborted) throw err;
        // Work that stayed due would be paid for again at every sweep.
        app.log.error({ shopId, err }, "a trial reply failed");
        return { text: null, flags: [flag("check_failed")] };
      });
      return { brand, rating: message.rating, review: message.text, reply: text, flags };
    }),
  );
}
