import { DAY_MS } from "../../domain/days.ts";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { ItemRef, PollWindow } from "../marketplace.ts";
import { moscowDay } from "../sales-rounds.ts";

const SECOND = 1000;
/** A day less than the shortest six months, which leaves room for a clock that is off. */
export const HALF_YEAR = 180 * DAY_MS;
/** With both end dates included this is 28 days, so a request never spans more than a month. */
const QUESTION_SPAN = 27 * DAY_MS;
/** The days that a month's list surely covers: the dates' time zone and inclusiveness are undocumented. */
const SURE_MONTH = 25 * DAY_MS;

const instant = (ms: number) => new Date(ms).toISOString().replace(/\.\d+Z$/, "Z");
const moscowDate = (ms: number) => moscowDay(new Date(ms));

/** The earliest time that a poll wants. Market's times may be cut to whole seconds. */
export function earliest({ from }: PollWindow, now: number): number {
  return Math.floor(Math.max(from?.getTime() ?? 0, now - HALF_YEAR) / SECOND) * SECOND;
}

/** "Needs a reaction" only means unread, so a review that somebody opened in the cabinet is found by its date. */
function reviewFilters(oldest: number, recent: number): object[] {
  // The bound is exclusive.
  const since = (ms: number, reactionStatus: string) => ({ reactionStatus, dateTimeFrom: instant(ms - SECOND) });
  return recent > oldest ? [since(oldest, "NEED_REACTION"), since(recent, "ALL")] : [since(oldest, "ALL")];
}

function questionFilters(recent: number, now: number): object[] {
  // Without dates Market gives the latest month, up to today by its own calendar.
  const months: object[] = [{}];
  for (let to = now - SURE_MONTH; to > recent; to -= SURE_MONTH) {
    months.push({ dateFrom: moscowDate(to - QUESTION_SPAN), dateTo: moscowDate(to) });
  }
  return months.map((dates) => ({ ...dates, needAnswer: true, sort: "CREATED_AT_DESC" }));
}

/** The lists that together hold all that may be waiting. They overlap. */
export function pollFilters(kind: MessageKind, window: PollWindow, now: number): object[] {
  const oldest = earliest(window, now);
  const recent = Math.max(oldest, window.recentFrom?.getTime() ?? 0);
  return kind === "review" ? reviewFilters(oldest, recent) : questionFilters(recent, now);
}

/**
 * The filter for all items of the longest period that ends at `to`, and from when it surely has them. The `latest`
 * period is left without an end, which Market sets by its own clock.
 */
export function periodEnding(kind: MessageKind, to: number, oldest: number, latest = false) {
  if (kind === "question") {
    const dates = latest ? {} : { dateFrom: moscowDate(to - QUESTION_SPAN), dateTo: moscowDate(to) };
    // Either end date may be left out, or be in another zone, so the next period overlaps this one by days.
    return { filter: { ...dates, sort: "CREATED_AT_DESC" }, coversFrom: to - SURE_MONTH + 2 * DAY_MS };
  }
  const from = Math.max(to - HALF_YEAR, oldest);
  // Both bounds are exclusive.
  const dates = { dateTimeFrom: instant(from - SECOND), dateTimeTo: latest ? undefined : instant(to + SECOND) };
  return { filter: { ...dates, reactionStatus: "ALL" }, coversFrom: from };
}

export function idFilter(kind: MessageKind, ids: readonly string[]): object {
  return { [kind === "review" ? "feedbackIds" : "questionIds"]: ids.map(BigInt) };
}

/** A search by id may or may not reach past a list's default period. This finds an item that is older than that. */
export function oldItemFilter({ kind, externalId, writtenAt }: ItemRef, now: number): object | undefined {
  const at = writtenAt.getTime();
  if (now - at < (kind === "review" ? HALF_YEAR : SURE_MONTH)) return undefined;
  return kind === "review"
    ? { dateTimeFrom: instant(at - SECOND), dateTimeTo: instant(at + 2 * SECOND) }
    : { ...idFilter(kind, [externalId]), dateFrom: moscowDate(at - 2 * DAY_MS), dateTo: moscowDate(at + 2 * DAY_MS) };
}
