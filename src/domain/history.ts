import { memoize } from "es-toolkit";
import { DAY_MS } from "./days.ts";
import type { MessageKind } from "./marketplace.ts";

/** Begins the external id of an item that only a file has told of, so that it never takes a listed item's place. */
export const FROM_FILE = "file:";
/** The same where the file has no ids, and a digest of the row follows. */
export const UNNAMED = `${FROM_FILE}#`;

export const isFromFile = (externalId: string) => externalId.startsWith(FROM_FILE);

/** The id that the marketplace or the file gave the item, if any. */
export function givenId(externalId: string): string | undefined {
  if (externalId.startsWith(UNNAMED)) return undefined;
  return isFromFile(externalId) ? externalId.slice(FROM_FILE.length) : externalId;
}

/** What became of a file's rows. */
export interface FileImport {
  added: number;
  /** Rows of an earlier file that now have a reply. */
  updated: number;
  known: number;
  /** With neither a rating nor words. */
  empty: number;
}

/** What tells one item from another where there is no id. */
export interface Likeness {
  kind: MessageKind;
  productId: string | null;
  writtenAt: Date;
  rating: number | null;
  text: string;
  pros: string;
  cons: string;
  expiredAt?: Date | null;
}

const [SECOND_MS, MINUTE_MS] = [1000, 60_000];

/** In milliseconds, from `from` up to, and not including, `to`. */
export interface TimeSpan {
  from: number;
  to: number;
}

const clockIn = memoize((timeZone: string) => new Intl.DateTimeFormat("en-GB", { timeZone, timeStyle: "medium" }));

/** The starts of the second, the minute and the day that a moment is in. */
function startsOf(moment: Date, timeZone: string) {
  const [hours = 0, minutes = 0, seconds = 0] = clockIn(timeZone).format(moment).split(":").map(Number);
  const second = Math.floor(+moment / SECOND_MS) * SECOND_MS;
  const minute = second - seconds * SECOND_MS;
  return { second, minute, day: minute - (hours * 60 + minutes) * MINUTE_MS };
}

/** When a file's item may have been written. A spreadsheet drops the seconds, or the whole time, and leaves zeros. */
export function spanOfFileTime(writtenAt: Date, timeZone: string): TimeSpan {
  const { second, minute, day } = startsOf(writtenAt, timeZone);
  const length = second === day ? DAY_MS : second === minute ? MINUTE_MS : SECOND_MS;
  return { from: second, to: second + length };
}

/** The reverse: the times that a file may give for an item that was written at this moment. */
export function fileTimesOf(writtenAt: Date, timeZone: string): TimeSpan[] {
  return Object.values(startsOf(writtenAt, timeZone)).map((from) => ({ from, to: from + SECOND_MS }));
}

const lettersOf = ({ text, pros, cons }: Likeness) => `${text}${pros}${cons}`.replace(/[^\p{L}\p{N}]/gu, "");

/**
 * Pairs a file's items with the same items from elsewhere, one to one, by product, rating and time. Where the file's
 * time has no seconds, the words must agree too.
 */
export function pairTwins<Filed extends Likeness, Other extends Likeness>(
  filed: readonly Filed[],
  others: readonly Other[],
  timeZone: string,
  mayPair: (one: Filed, other: Other) => boolean = () => true,
): Map<Filed, Other> {
  const free = new Map(others.map((other) => [other, lettersOf(other)]));
  const pairs = new Map<Filed, Other>();
  const spans = filed.map((one) => ({ one, letters: lettersOf(one), ...spanOfFileTime(one.writtenAt, timeZone) }));
  // Items whose words agree are paired first, so that a looser match does not take their twin.
  for (const byWords of [true, false]) {
    for (const { one, letters, from, to } of spans) {
      if (pairs.has(one)) continue;
      for (const [other, otherLetters] of free) {
        if (+other.writtenAt < from || +other.writtenAt >= to) continue;
        if (other.kind !== one.kind || other.rating !== one.rating) continue;
        if (one.productId && other.productId && one.productId !== other.productId) continue;
        const alike = byWords ? letters === otherLetters : to - from === SECOND_MS || one.expiredAt || other.expiredAt;
        if (!alike || !mayPair(one, other)) continue;
        pairs.set(one, other);
        free.delete(other);
        break;
      }
    }
  }
  return pairs;
}

/** What an export holds. Each kind has workbooks of its own, and they are sent in this order. */
export const EXPORT_KINDS = ["replies", "chats", "claims"] as const;
export type ExportKind = (typeof EXPORT_KINDS)[number];
