import { maxBy, minBy, sumBy } from "es-toolkit";
import type { Digest } from "../app/analytics/reports/digest.ts";
import type { Span } from "../app/analytics/reports/figures.ts";
import { oneLine } from "../domain/text/shorten.ts";
import { caseParagraphs } from "./case-reports.ts";
import { dayAndTime } from "./dates.ts";
import { figureLines } from "./figure-lines.ts";
import type { Messages } from "./messages.ts";
import { duration, roubles } from "./numbers.ts";

const MOST_SHOPS = 15;

const secondsIn = ({ from, to }: Span) => (to.getTime() - from.getTime()) / 1000;

const between = ({ from, to }: Span, timeZone: string) => `${dayAndTime(from, timeZone)} – ${dayAndTime(to, timeZone)}`;

function gapsText(t: Messages, gaps: Span[], timeZone: string): string | undefined {
  const longest = maxBy(gaps, secondsIn);
  if (!longest) return undefined;
  const total = duration(t, sumBy(gaps, secondsIn));
  if (gaps.length === 1) return `${total}, ${between(longest, timeZone)}`;
  return t.reports.digest.gaps(gaps.length, total, between(longest, timeZone));
}

function shopLine(t: Messages, { name, feeds, gaps, paused }: Digest["shops"][number], timeZone: string) {
  const { digest: words } = t.reports;
  const oldestRead = (among: typeof feeds) => {
    const readAt = minBy(among, (feed) => feed.readAt?.getTime() ?? 0)?.readAt;
    return readAt ? dayAndTime(readAt, timeZone) : undefined;
  };
  const late = feeds.filter((feed) => feed.late);
  const sound = feeds.filter((feed) => !feed.late);
  const read = oldestRead(sound);
  const unread = gapsText(t, gaps, timeZone);
  const troubles = [
    late.length > 0 && words.unread(late.map(({ kind }) => words.feeds[kind]).join(", "), oldestRead(late)),
    unread && words.gap(unread),
    paused && words.paused,
  ].filter(Boolean);
  const state =
    feeds.length === 0 ? words.unconnected : sound.length > 0 && (read ? words.read(read) : words.neverRead);
  const troubled = troubles.length > 0;
  const mark = troubled ? "⚠️" : read ? "✅" : "▫️";
  return { troubled, text: `${mark} ${oneLine(name, 40)}: ${[state, ...troubles].filter(Boolean).join("; ")}` };
}

/** The paragraphs that follow a digest's title. `capReached` says so in the front end's own way. */
export function digestParagraphs(t: Messages, digest: Digest, timeZone: string, capReached: string): string[] {
  const { span, figures, waiting, urgent, money } = digest;
  const { digest: words } = t.reports;
  const shops = digest.shops.map((shop) => shopLine(t, shop, timeZone)).sort((a, b) => +b.troubled - +a.troubled);
  const downtime = gapsText(t, digest.downtime, timeZone);
  return [
    [between(span, timeZone), downtime && words.downtime(downtime)],
    [...figureLines(t, figures), waiting > 0 ? words.waiting(waiting, urgent) : !digest.casesWait && words.nobodyWaits],
    ...caseParagraphs(t, digest.cases),
    money && [
      `${t.reports.figures.cost}: ${roubles(t, money.cost)}`,
      words.month(roubles(t, money.spent), roubles(t, money.cap)),
      money.spent >= money.cap && capReached,
    ],
    [
      ...shops.slice(0, MOST_SHOPS).map(({ text }) => text),
      shops.length > MOST_SHOPS && t.reports.andMore(shops.length - MOST_SHOPS),
    ],
  ].flatMap((lines) => lines?.filter(Boolean).join("\n") ?? []);
}
