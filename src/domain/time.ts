export const HOUR = 3600;
export const DAY = 24 * HOUR;

export function secondsSince(moment: Date): number {
  return (Date.now() - moment.getTime()) / 1000;
}

/** 2, 4, 8… seconds. */
export function backoff(tries: number, longest: number): number {
  return Math.min(2 ** (tries + 1), longest);
}

/** The date in UTC, such as 2027-01-31. */
export function today(): string {
  return new Date().toISOString().slice(0, 10);
}
