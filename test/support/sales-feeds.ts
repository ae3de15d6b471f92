import { createCounters } from "../../src/db/counters.ts";
import { SOURCES } from "../../src/domain/sales/line.ts";

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

/** Counters under which no rate limit is ever spent, so that a test doesn't wait for its turn. */
export function unpaced() {
  const counters = createCounters();
  return {
    ...counters,
    add: async (key, seconds) => (key.startsWith("calls:") ? { count: 1, msLeft: 0 } : counters.add(key, seconds)),
  };
}

/** Reads feeds as the worker does: a new adapter for each step, with nothing between steps but a cursor in JSON. */
export function feedReader(connect, since) {
  const cursors = new Map();
  const stored = new Map();

  async function step(name, now = new Date()) {
    const feed = connect()
      .salesFeeds()
      .find((one) => one.name === name);
    const kept = cursors.get(name);
    const page = await feed.step(kept ? feed.cursor.parse(JSON.parse(kept)) : feed.start(since, now), now);
    cursors.set(name, JSON.stringify(page.cursor));
    for (const line of page.lines) {
      const key = `${line.kind} ${line.lineId}`;
      const old = stored.get(key);
      if (old?.status === "ordered" || SOURCES.indexOf(line.source) >= SOURCES.indexOf(old?.source))
        stored.set(key, line);
    }
    return page;
  }

  /** One round of each of these feeds. */
  async function read(...names) {
    const pages = [];
    for (const name of names) {
      do pages.push(await step(name));
      while (!pages.at(-1).caughtUp);
    }
    return pages;
  }

  return { step, read, lines: (kind) => [...stored.values()].filter((line) => line.kind === kind) };
}
