import { inArray } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { caseFeeds } from "../../db/schema/cases.ts";
import type { CaseKind } from "../../domain/cases/case.ts";
import type { AlertTopic } from "../../domain/shops.ts";

export const READINGS = ["reading", "starting", "no_access", "failing", "off"] as const;
export type Reading = (typeof READINGS)[number];
export type CaseReadings = Record<`${CaseKind}s`, Reading>;

/** Gives a way to say, from a shop's open alerts, whether its chats and its claims are being read. */
export async function caseReadingsOf(db: Db, shopIds: number[], pollsCases: boolean) {
  const all = pollsCases ? await db.select().from(caseFeeds).where(inArray(caseFeeds.shopId, shopIds)) : [];
  return (shopId: number, alerts: readonly AlertTopic[]): CaseReadings => {
    function readingOf(kind: CaseKind): Reading {
      const feed = all.find((one) => one.shopId === shopId && one.kind === kind);
      if (!feed) return "off";
      if (alerts.includes(`${kind}_access`)) return "no_access";
      if (feed.failingSince) return "failing";
      return feed.polledAt ? "reading" : "starting";
    }
    return { chats: readingOf("chat"), claims: readingOf("claim") };
  };
}
