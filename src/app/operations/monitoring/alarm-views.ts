// Alarms as the pages and mail show them. None holds a buyer's words.

import { and, desc, eq, gt, inArray, isNull, ne } from "drizzle-orm";
import { notices } from "../../../db/schema/notices.ts";
import { alerts, shops } from "../../../db/schema/shops.ts";
import { type Actor, unlessForbidden } from "../../access/actor.ts";
import { currentMember } from "../../access/members.ts";
import { query } from "../../access/use-case.ts";
import { CAP_NEAR, CAP_REOPENED, ownBudgets } from "../../analytics/reports/caps.ts";
import { SPIKE_FOUND, spikeView } from "../../analytics/reports/spikes.ts";
import type { App } from "../../app.ts";
import { MODEL_TROUBLE } from "../../models/troubles.ts";
import { NOTICES_KEPT_SINCE } from "../../notices/expiry.ts";
import type { NoticeKind } from "../../notices/notices.ts";
import { RESTORED } from "../../replies/publishing/restored-access.ts";
import { SERVER_TROUBLE } from "./server-troubles.ts";
import { lastReads, STALL } from "./stalls.ts";

const MOST_LISTED = 50;

/** `view` gives nothing for an alarm that no longer holds, or is no longer the person's to see. */
function alarm<Content, const View>(
  { kind, schema }: NoticeKind<Content>,
  view: (app: App, actor: Actor, content: Content) => Promise<View | false>,
) {
  async function read(app: App, actor: Actor, stored: unknown) {
    const { data } = schema.safeParse(stored);
    return (data !== undefined && (await view(app, actor, data).catch(unlessForbidden))) || undefined;
  }
  return { kind, read };
}

const isAdmin = async (app: App, actor: Actor) => (await currentMember(app, actor)).admin;

const ALARMS = [
  alarm(STALL, async (app, actor, { shopIds, over }) => {
    const stalled = await lastReads(app, actor, shopIds);
    return stalled.length > 0 && { kind: "stall", shops: stalled, over };
  }),
  alarm(SERVER_TROUBLE, async (app, actor, trouble) => (await isAdmin(app, actor)) && { kind: "server", trouble }),
  alarm(MODEL_TROUBLE, async (app, actor, trouble) => (await isAdmin(app, actor)) && { kind: "model", trouble }),
  alarm(CAP_NEAR, async (app, actor, { purpose, ...then }) => {
    const { spent, cap } = (await ownBudgets(app, actor)).byPurpose[purpose];
    const reached = then.spent >= then.cap;
    const holds = cap === then.cap && spent >= then.spent && (reached || spent < cap);
    return holds && { kind: "cap", purpose, spent, cap, reached };
  }),
  alarm(CAP_REOPENED, async (app, actor) => {
    const { held, mayDraft } = await ownBudgets(app, actor);
    return mayDraft && held > 0 && { kind: "cap_reopened", held };
  }),
  alarm(SPIKE_FOUND, async (app, actor, spike) => {
    const { shop, products, others } = await spikeView(app, actor, spike);
    const named = products.map(({ productId, title, recent, before }) => ({ productId, title, recent, before }));
    return { kind: "spike", shop, products: named, more: others.length };
  }),
  alarm(RESTORED, async (_app, _actor, { takenAt }) => ({ kind: "restored", takenAt: new Date(takenAt) })),
];

export const ALARM_KINDS = ALARMS.map(({ kind }) => kind);

export const viewAlarm = async (app: App, actor: Actor, notice: { kind: string; content: unknown }) =>
  ALARMS.find(({ kind }) => kind === notice.kind)?.read(app, actor, notice.content);

/** For a query that joins `alerts` and `shops`. */
export const ALERT_FIELDS = {
  shopId: alerts.shopId,
  shop: shops.name,
  topic: alerts.topic,
  detail: alerts.detail,
  tokenExpiresAt: shops.tokenExpiresAt,
  resolvedAt: alerts.resolvedAt,
};

type ShopAlert = Pick<typeof alerts.$inferSelect, "shopId" | "topic" | "detail" | "resolvedAt"> & {
  kind: "alert";
  shop: string;
  tokenExpiresAt: Date | null;
};

export type Alarm = ShopAlert | NonNullable<Awaited<ReturnType<typeof viewAlarm>>>;

/** The troubles that the person's shops have now, and then the past week's other alarms, newest first. */
export const currentAlarms = query("see", async (app, by) => {
  const open = await app.db
    .select({ ...ALERT_FIELDS, at: alerts.createdAt })
    .from(alerts)
    .innerJoin(shops, eq(shops.id, alerts.shopId))
    .where(and(isNull(alerts.resolvedAt), by.shops("see")))
    .orderBy(desc(alerts.id));
  const recent = await app.db
    .select()
    .from(notices)
    .where(
      and(
        eq(notices.personId, by.member.id),
        inArray(notices.kind, ALARM_KINDS),
        // A stall that still lasts is among the open alerts.
        ne(notices.kind, STALL.kind),
        gt(notices.createdAt, NOTICES_KEPT_SINCE),
      ),
    )
    .orderBy(desc(notices.id))
    .limit(MOST_LISTED);

  const listed: (Alarm & { at: Date })[] = open.map((alert) => ({ kind: "alert", ...alert }));
  for (const notice of recent) {
    const view = await viewAlarm(app, by, notice);
    if (view) listed.push({ ...view, at: notice.createdAt });
  }
  return listed;
});
