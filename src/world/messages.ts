import { keyBy, uniq } from "es-toolkit";
import type { Topic } from "../domain/replies/classification.ts";
import type { State } from "../domain/replies/lifecycle.ts";
import { GOODS } from "./assortment.ts";
import { DAY, MINUTE, midnightOf, momentOf } from "./calendar.ts";
import type { Setting } from "./trade.ts";
import type { LocalTime, Message, ModelCall, Product, Return, Sale } from "./types.ts";

const GOOD_BY_SKU = keyBy(GOODS, ({ sku }) => sku);
const COMMON_COMPLAINTS: Topic[] = ["delivery", "delivery", "packaging", "price", "payment"];
export const COMPLAINTS = uniq([...GOODS.flatMap(({ complaints }) => complaints), ...COMMON_COMPLAINTS]);
const STARS = { kept: [5, 5, 5, 5, 5, 5, 5, 4, 4, 4, 3, 2], returned: [1, 1, 1, 2, 2, 3, 4] };
/** What buyers wrote in a shop's first weeks is its backlog. */
const CONNECTED_AFTER = 60 * DAY;
/** Usual costs in nanoroubles. */
const TASKS = {
  review: { classify: 4e7, reply: 3e8, verify: 9e7 },
  question: { question: 4e8, verify: 9e7 },
};

type Content = Pick<Message, "kind" | "rating" | "sentiment" | "topics" | "cardGap">;

function reviewOf({ chance }: Setting, { sku }: Product, returned: boolean): Content {
  const rating = chance.oneOf(returned ? STARS.returned : STARS.kept);
  const topic = () => chance.oneOf((chance.happens(0.7) && GOOD_BY_SKU[sku]?.complaints) || COMMON_COMPLAINTS);
  // Some low ratings give no reason, and some high ones come with a complaint.
  const complains = chance.happens(rating <= 3 ? 0.85 : 0.1);
  const topics = complains ? uniq(Array.from({ length: chance.oneOf([1, 1, 2]) }, topic)) : [];
  const sentiment = rating <= 3 ? "negative" : complains ? "mixed" : "positive";
  return { kind: "review", rating, sentiment, topics, cardGap: null };
}

function stateOf({ chance }: Setting, { cardGap }: Content): State {
  if (cardGap && chance.happens(0.3)) return "awaiting_facts";
  if (chance.happens(0.8)) return "published";
  return chance.oneOf(["answered_elsewhere", "answered_elsewhere", "dismissed", "withdrawn", "awaiting_approval"]);
}

function callsOf({ chance, shop }: Setting, { kind }: Content, at: LocalTime): ModelCall[] {
  return Object.entries(TASKS[kind]).map(([task, usual], step) => ({
    task,
    model: "simulated",
    calledAt: momentOf(Math.min(at + 5 * (step + 1), midnightOf(at) + DAY - 1), shop.offset),
    costNanoroubles: Math.round(chance.around(usual, 0.3)),
  }));
}

/** Reviews of this share of the delivered lines, and a question for every three of them. */
export function makeMessages(setting: Setting, trade: { sales: Sale[]; returns: Return[] }, share: number): Message[] {
  const { chance, rhythm, open, shop } = setting;
  const returned = new Set(trade.returns.map(({ sale }) => sale));
  const usualMinutes = chance.around(25, 0.7);
  const connected = open.start + CONNECTED_AFTER;
  const messages: Message[] = [];

  const write = (content: Content, { sku, title }: Product, at: LocalTime) => {
    if (at >= open.end) return;
    const needsPerson = content.cardGap || content.sentiment === "negative";
    const minutes =
      Math.ceil(Math.max(0, connected - at) / MINUTE) +
      Math.ceil(chance.around(usualMinutes * (needsPerson ? 8 : 1), 1));
    const published = at + minutes * MINUTE;
    const fate = stateOf(setting, content);
    const state = fate === "published" && published >= open.end ? "awaiting_approval" : fate;
    messages.push({
      ...content,
      externalId: `${content.kind}-${messages.length + 1}`,
      sku,
      product: title,
      at,
      writtenAt: momentOf(at, shop.offset),
      state,
      publishedAt: state === "published" ? momentOf(published, shop.offset) : null,
      backlog: at < connected,
      calls: state === "answered_elsewhere" ? [] : callsOf(setting, content, at),
    });
  };

  for (const sale of trade.sales) {
    if (sale.status !== "sold" || sale.secondPayment) continue;
    if (chance.happens(share)) {
      const at = rhythm.timeOn(midnightOf(sale.at) + chance.between(2, 12) * DAY);
      write(reviewOf(setting, sale.product, returned.has(sale)), sale.product, at);
    }
    if (chance.happens(share / 3)) {
      const cardGap = chance.happens(0.3);
      write({ kind: "question", rating: null, sentiment: null, topics: [], cardGap }, sale.product, rhythm.anyTime());
    }
  }
  return messages;
}
