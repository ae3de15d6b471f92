import { TOPICS, type Topic } from "../replies/classification.ts";
import { wording } from "../replies/quotes.ts";

export const TOPIC_NAMES: Record<Topic, string> = {
  quality: "качество",
  defect: "брак",
  damaged: "повреждение",
  wrong_item: "не тот товар",
  missing_parts: "некомплект",
  payment: "оплата и аккаунт",
  size: "размер",
  smell: "запах",
  description: "не как в описании",
  packaging: "упаковка",
  delivery: "доставка",
  price: "цена",
};

const BY_SPELLING = new Map(
  TOPICS.flatMap((topic) => [topic, TOPIC_NAMES[topic]].map((name) => [wording(name), topic])),
);

export const isTopic = (topic: string | null): topic is Topic => TOPICS.includes(topic as Topic);

/** The classifier's code for a topic that a seller has named, or else their own words. */
export const readTopic = (written: string): string | null => BY_SPELLING.get(wording(written)) ?? (written || null);

export const topicName = (topic: string) => (isTopic(topic) ? TOPIC_NAMES[topic] : topic);
