import { FormattedString } from "@grammyjs/parse-mode";
import { sumBy } from "es-toolkit";
import { z } from "zod";
import type { Backend } from "../../app/app.ts";
import type { QueueCount } from "../../app/inbox/queue.ts";
import { QUEUE_FILTERS } from "../../domain/queue.ts";
import { oneLine } from "../../domain/text/shorten.ts";
import type { Messages } from "../../wording/messages.ts";
import { defineButton, wholeNumber } from "../actions.ts";
import { keyboard, lines, type Screen } from "../screen.ts";
import { claimDeciders } from "../store/case-view.ts";
import { whoDecides } from "./case-card-text.ts";
import { fittedRows, LABEL_ROOM } from "./shop-buttons.ts";

/** Starts the queue in the person's private chat: a filter, and a shop or 0 for all. */
export const QUEUE = defineButton(
  { name: "queue", permission: "decide", where: "anywhere" },
  z.enum(QUEUE_FILTERS),
  wholeNumber,
);
export const BULK = defineButton({ name: "bulk", permission: "decide" });

const MOST_SHOPS = 12;

const total = (counts: readonly QueueCount[], what: Exclude<keyof QueueCount, "shop" | "shopId">) =>
  sumBy(counts, (count) => count[what]);

function breakdown(t: Messages, counts: readonly QueueCount[]): string[] {
  const kinds = (["urgent", "chats", "claims", "questions", "complaints", "clean"] as const)
    .filter((filter) => total(counts, filter) > 0)
    .map((filter) => `${t.queue.filters[filter]}: ${total(counts, filter)}`);
  const shops = counts.filter(({ all }) => all > 0);
  return [
    kinds.join(" · "),
    ...(shops.length > 1 ? shops.slice(0, MOST_SHOPS).map(({ shop, all }) => `• ${shop}: ${all}`) : []),
    total(counts, "ratings") > 0 ? t.queue.ratings(total(counts, "ratings")) : "",
    total(counts, "snoozed") > 0 ? t.queue.snoozed(total(counts, "snoozed")) : "",
  ].filter(Boolean);
}

/** The unasked message that stands for many cards. */
export function queueSummary(
  t: Messages,
  counts: readonly QueueCount[],
  reminder: boolean,
  forUrgent: boolean,
): Screen {
  const title = (reminder ? t.queue.reminder : t.queue.title)(total(counts, "all"));
  return {
    body: lines([FormattedString.b(title), ...breakdown(t, counts), forUrgent && t.queue.manyUrgent]),
    buttons: keyboard([{ ...QUEUE.labelled(t.queue.open, "all", 0), style: "primary" }]),
  };
}

/** What /queue shows above the first card, and what is left when a filter has run out. */
export async function queueOverview(
  app: Backend,
  t: Messages,
  personId: number,
  counts: readonly QueueCount[],
  ranOut = false,
): Promise<Screen> {
  const all = total(counts, "all");
  if (all === 0) return { body: lines([t.queue.empty, ...breakdown(t, counts)]) };
  const withClaims = counts.flatMap(({ shopId, claims }) => (claims > 0 ? shopId : []));
  const deciders = await claimDeciders(app, withClaims);
  const forOthers = deciders.length > 0 && !deciders.some(({ id }) => id === personId);
  const filters = QUEUE_FILTERS.filter(
    (filter) =>
      total(counts, filter) > 0 && (ranOut || total(counts, filter) < all) && !(forOthers && filter === "claims"),
  );
  const shops = counts.filter((count) => count.all > 0 && count.all < all).slice(0, MOST_SHOPS);
  const choices = [
    filters.map((filter) => QUEUE.labelled(`${t.queue.filters[filter]} · ${total(counts, filter)}`, filter, 0)),
    shops.map(({ shop, shopId, all }) =>
      QUEUE.labelled(`${oneLine(shop, LABEL_ROOM.wholeRow)} · ${all}`, "all", shopId),
    ),
  ];
  const clean = total(counts, "clean");
  return {
    body: lines([
      ranOut && t.queue.ranOut,
      FormattedString.b(t.queue.title(all)),
      ...breakdown(t, counts),
      forOthers && whoDecides(t, deciders),
    ]),
    buttons: keyboard(...choices.flatMap(fittedRows), [clean > 1 && BULK.labelled(t.queue.bulk(clean))]),
  };
}
