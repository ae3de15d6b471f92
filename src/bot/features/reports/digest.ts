import { FormattedString } from "@grammyjs/parse-mode";
import { chunk, maxBy, minBy, range, sumBy } from "es-toolkit";
import { z } from "zod";
import { type Digest, digestFor } from "../../../app/analytics/reports/digest.ts";
import type { Span } from "../../../app/analytics/reports/figures.ts";
import { type Choice, DIGEST, subscriptionOf } from "../../../app/analytics/reports/subscriptions.ts";
import type { Backend } from "../../../app/app.ts";
import { may } from "../../../domain/people.ts";
import { oneLine } from "../../../domain/text/shorten.ts";
import { DAY } from "../../../domain/time.ts";
import { dayAndTime } from "../../../wording/dates.ts";
import { duration, roubles } from "../../../wording/numbers.ts";
import { defineButton, wholeNumber } from "../../actions.ts";
import type { BotContext } from "../../context.ts";
import type { Features, Reader } from "../../features.ts";
import { keyboard, lines, type Screen, ticked } from "../../screen.ts";
import { refuse, say, show } from "../../taps.ts";
import { QUEUE } from "../../views/queue-text.ts";
import { STATS } from "./buttons.ts";
import { figureLines } from "./figure-lines.ts";

const SETTINGS = defineButton({ name: "reports", permission: "see" });
const SWITCH = defineButton({ name: "reportsOn", permission: "see" }, z.enum(["on", "off"]));
const HOUR = defineButton({ name: "reportsHour", permission: "see" }, wholeNumber.pipe(z.int().max(23)));

const MOST_SHOPS = 15;

const secondsIn = ({ from, to }: Span) => (to.getTime() - from.getTime()) / 1000;

const between = ({ member }: Reader, { from, to }: Span) =>
  `${dayAndTime(from, member.timeZone)} – ${dayAndTime(to, member.timeZone)}`;

function gapsText(reader: Reader, gaps: Span[]): string | undefined {
  const { t } = reader;
  const longest = maxBy(gaps, secondsIn);
  if (!longest) return undefined;
  const total = duration(t, sumBy(gaps, secondsIn));
  if (gaps.length === 1) return `${total}, ${between(reader, longest)}`;
  return t.reports.digest.gaps(gaps.length, total, between(reader, longest));
}

function shopLine(reader: Reader, { name, feeds, gaps, paused }: Digest["shops"][number]) {
  const { digest: t } = reader.t.reports;
  const oldestRead = (among: typeof feeds) => {
    const readAt = minBy(among, (feed) => feed.readAt?.getTime() ?? 0)?.readAt;
    return readAt ? dayAndTime(readAt, reader.member.timeZone) : undefined;
  };
  const late = feeds.filter((feed) => feed.late);
  const sound = feeds.filter((feed) => !feed.late);
  const read = oldestRead(sound);
  const unread = gapsText(reader, gaps);
  const troubles = [
    late.length > 0 && t.unread(late.map(({ kind }) => t.feeds[kind]).join(", "), oldestRead(late)),
    unread && t.gap(unread),
    paused && t.paused,
  ].filter(Boolean);
  const state = feeds.length === 0 ? t.unconnected : sound.length > 0 && (read ? t.read(read) : t.neverRead);
  const troubled = troubles.length > 0;
  const mark = troubled ? "⚠️" : read ? "✅" : "▫️";
  return { troubled, text: `${mark} ${oneLine(name, 40)}: ${[state, ...troubles].filter(Boolean).join("; ")}` };
}

function digestScreen(reader: Reader, { span, figures, waiting, urgent, money, ...digest }: Digest): Screen {
  const { t, member } = reader;
  const { digest: words } = t.reports;
  const shops = digest.shops.map((shop) => shopLine(reader, shop)).sort((a, b) => +b.troubled - +a.troubled);
  const downtime = gapsText(reader, digest.downtime);
  return {
    body: lines(
      [
        lines([FormattedString.b(words.title), between(reader, span), downtime && words.downtime(downtime)]),
        lines([...figureLines(t, figures), waiting > 0 ? words.waiting(waiting, urgent) : words.nobodyWaits]),
        money &&
          lines([
            `${t.reports.figures.cost}: ${roubles(t, money.cost)}`,
            words.month(roubles(t, money.spent), roubles(t, money.cap)),
            money.spent >= money.cap && words.capReached,
          ]),
        lines([
          ...shops.slice(0, MOST_SHOPS).map(({ text }) => text),
          shops.length > MOST_SHOPS && t.reports.andMore(shops.length - MOST_SHOPS),
        ]),
      ],
      "\n\n",
    ),
    buttons: keyboard(
      [waiting > 0 && may(member, "decide") && QUEUE.labelled(t.queue.open, "all", 0)],
      [STATS.labelled(words.stats, "week", 0, 0), SETTINGS.labelled(words.settings)],
    ),
  };
}

/** The daily digest, and who gets reports when. */
export function digestFeature(app: Backend, features: Features): void {
  async function screenFor(reader: Reader, span: Span): Promise<Screen | undefined> {
    const digest = await digestFor(app, reader.actor, span);
    return digest && digestScreen(reader, digest);
  }

  async function showSettings(ctx: BotContext, choice?: Choice): Promise<void> {
    const { subscription: t } = ctx.t.reports;
    const settings = await subscriptionOf(app, ctx.actor, choice);
    if (!settings) return refuse(ctx);
    const { on, hour: chosen, digestAt } = settings;
    const hours = range(24).map((hour) => HOUR.labelled(hour === chosen ? `✅ ${hour}` : `${hour}:00`, hour));
    // The digest that the button was under stays in the chat.
    await (choice ? show : say)(ctx, {
      body: lines([t.about, on ? t.next(dayAndTime(digestAt, ctx.member.timeZone)) : t.off], "\n\n"),
      buttons: keyboard([SWITCH.labelled(ticked(on, t.toggle), on ? "off" : "on")], ...(on ? chunk(hours, 6) : [])),
    });
  }

  features.notice(DIGEST, screenFor);
  features.command({ name: "digest", permission: "see", describe: (t) => t.reports.commands.digest }, async (ctx) => {
    const to = new Date();
    const screen = await screenFor(ctx, { from: new Date(to.getTime() - DAY * 1000), to });
    await say(ctx, screen ?? { body: ctx.t.status.noShops });
  });
  features.button(SETTINGS, (ctx) => showSettings(ctx));
  features.button(SWITCH, (ctx, turn) => showSettings(ctx, { wanted: turn === "on" }));
  features.button(HOUR, (ctx, hour) => showSettings(ctx, { hour }));
}
