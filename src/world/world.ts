import { clamp, once, sum } from "es-toolkit";
import { z } from "zod";
import { DAY, dayOf, monthStart, startOf } from "./calendar.ts";
import { seededChance } from "./chance.ts";
import { csvOf } from "./csv.ts";
import { makeMessages } from "./messages.ts";
import { rhythmOf } from "./rhythm.ts";
import { MOST_SHOPS, profilesOf } from "./shops.ts";
import { makeTrade } from "./trade.ts";
import type { World } from "./types.ts";

const optionsSchema = z.object({
  seed: z.int(),
  /** Order lines in all. Second payments, returns and repeated rows come on top. */
  lines: z.int().positive(),
  lastDay: z.iso
    .date()
    .refine((day) => day >= "2019", "must be in 2019 or later")
    .refine((day) => new Date(Date.parse(day) + DAY * 1000).getUTCDate() === 1, "must be a month's last day")
    .default("2026-11-30"),
  shops: z.int().min(1).max(MOST_SHOPS).default(MOST_SHOPS),
});

type WorldOptions = z.input<typeof optionsSchema>;

/** A world of up to this many lines keeps its events once they are made. */
const SMALL = 100_000;

/** Two years of some shops' lives. The same options always give the same world. */
export function makeWorld(options: WorldOptions): World {
  const { seed, lines, lastDay, shops } = optionsSchema.parse(options);
  const end = startOf(lastDay) + DAY;
  const days = { from: dayOf(monthStart(end, -24)), to: lastDay };
  const profiles = profilesOf(shops, days);
  const sizes = profiles.map(({ covers }, rank) => (end - startOf(covers.from)) / (rank + 3));
  const linesBefore = (rank: number) => Math.round((lines * sum(sizes.slice(0, rank))) / sum(sizes));
  // Enough reviews to ask about in a small world, and not too many to load in a large one.
  const reviewed = clamp(10_000 / lines, 0.03, 0.4);

  return {
    days,
    today: dayOf(end),
    shops: profiles.map((shop, rank) => {
      const make = () => {
        const chance = seededChance(`${seed} ${shop.name} events`);
        const open = { start: startOf(shop.covers.from), end };
        const setting = { shop, open, chance, rhythm: rhythmOf(chance, open) };
        const trade = makeTrade(setting, linesBefore(rank + 1) - linesBefore(rank));
        return { ...trade, messages: makeMessages(setting, trade, reviewed) };
      };
      const events = lines <= SMALL ? once(make) : make;
      return { ...shop, events, csv: () => csvOf(shop, events(), seededChance(`${seed} ${shop.name} dirt`)) };
    }),
  };
}
