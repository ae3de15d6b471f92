import type { Alarm } from "../app/operations/monitoring/alarm-views.ts";
import type { Ratings } from "../domain/reports/spike.ts";
import { oneLine } from "../domain/text/shorten.ts";
import { alertLines } from "./alerts.ts";
import { day, dayAndTime } from "./dates.ts";
import type { Messages } from "./messages.ts";
import { roubles, share, whole } from "./numbers.ts";

type Of<Kind> = Extract<Alarm, { kind: Kind }>;

interface AlarmText {
  title: string;
  lines: string[];
  /** The page on which to deal with it. */
  path?: string;
}

const MOST_SHOPS = 20;

export function serverText({ server }: Messages, content: Of<"server">["trouble"]): string {
  switch (content.trouble) {
    case "disk_low":
      return server.diskLow(content.megabytes);
    case "disk_full":
      return server.diskFull;
    case "clock_set_back":
      return server.clockSetBack(content.minutes);
    case "backup_failed":
      return server.backupFailed(content.why);
  }
}

function alertText(t: Messages, alert: Of<"alert">, timeZone: string): AlarmText {
  const { shop, topic, tokenExpiresAt } = alert;
  if (alert.resolvedAt) return { title: `✅ ${shop}`, lines: [t.resolved[topic]] };
  const date = topic === "token_expiring" && tokenExpiresAt ? ` (${day(tokenExpiresAt, timeZone)})` : "";
  // The bot's words for these two name its commands.
  const lines =
    topic === "restored" || topic === "group_lost" ? [t.notices.alerts[topic]] : alertLines(t, topic, alert.detail);
  return { title: `⚠️ ${shop}${date}`, lines, path: `/shops/${alert.shopId}` };
}

function stallText(t: Messages, { shops, over }: Of<"stall">, timeZone: string): AlarmText {
  if (over)
    return { title: `✅ ${oneLine(shops.map(({ name }) => name).join(", "), 1000)}`, lines: [t.resolved.stalled] };
  const { title, since } = t.reports.stall;
  const listed = shops
    .slice(0, MOST_SHOPS)
    .map(({ name, readAt }) => since(name, readAt ? dayAndTime(readAt, timeZone) : undefined));
  const more = shops.length > MOST_SHOPS ? [t.reports.andMore(shops.length - MOST_SHOPS)] : [];
  return { title, lines: [...listed, ...more, t.alerts.stalled] };
}

function spikeText(t: Messages, { shop, products, more }: Of<"spike">): AlarmText {
  const { title, change } = t.reports.spike;
  const shareOf = ({ low, all }: Ratings) => share(t, low, all) ?? "—";
  const lines = products.flatMap((product) => [
    `• ${oneLine(product.title || t.reports.worst.product(product.productId), 80)}`,
    change(shareOf(product.recent), shareOf(product.before)),
  ]);
  return {
    title: title(shop),
    lines: more > 0 ? [...lines, t.reports.andMore(more)] : lines,
    path: "/reports/complaints",
  };
}

/** An alarm for the pages or a mail, in plain text. */
export function alarmText(t: Messages, alarm: Alarm, timeZone: string): AlarmText {
  const { budget } = t.reports;
  switch (alarm.kind) {
    case "alert":
      return alertText(t, alarm, timeZone);
    case "stall":
      return stallText(t, alarm, timeZone);
    case "spike":
      return spikeText(t, alarm);
    case "server":
      return { title: t.notices.server, lines: [serverText(t, alarm.trouble)] };
    case "model": {
      const { model, cause, on = "" } = alarm.trouble;
      return { title: t.notices.models, lines: [t.models.troubles[cause](model, on)], path: "/models" };
    }
    case "cap": {
      const { purpose, reached } = alarm;
      const spent = t.reports.outOf(roubles(t, alarm.spent), roubles(t, alarm.cap));
      const title = (reached ? budget.reached : budget.warning)(budget.purposes[purpose], spent);
      const lines = purpose !== "replies" ? [budget.othersStop] : reached ? [budget.repliesStop] : [];
      return { title, lines, path: "/budget" };
    }
    case "cap_reopened":
      return { title: budget.reopened, lines: [budget.held(whole(t, alarm.held))], path: "/budget" };
    case "restored": {
      const { title, check } = t.notices.restored;
      return { title: title(dayAndTime(alarm.takenAt, timeZone)), lines: [check], path: "/people" };
    }
  }
}
