import { typedBasis } from "../../../db/queries/basis.ts";
import { checkWithKnowledge } from "../../../domain/knowledge/check.ts";
import { type Knowledge, needOf, offerOf } from "../../../domain/knowledge/offer.ts";
import type { BuyerMessage } from "../../../domain/replies/buyer-message.ts";
import type { Classification } from "../../../domain/replies/classification.ts";
import type { Flag } from "../../../domain/replies/reasons.ts";
import type { Voice } from "../../../domain/voice/voice.ts";

interface Typed {
  text: string;
  message: BuyerMessage;
  classification: Classification | null;
  /** Those of the buyer's message. */
  flags: readonly Flag[];
  voice: Voice;
  knowledge: Knowledge;
  /** Entries that the text replaces, and so does not rest on. */
  replaces?: readonly { id: number }[];
}

/** What the rule gates find in a person's text, and what it rests on. No model reads it. */
export async function checkTyped({ text, message, classification, flags, voice, knowledge, replaces = [] }: Typed) {
  const need = { ...needOf(message, classification, flags), words: text };
  const { entries } = offerOf(await knowledge(need), need, message);
  // A seller who answers a question is the source of the answer.
  const vouched = message.kind === "question" ? [{ question: "", answer: text }] : [];
  const { findings, placed } = checkWithKnowledge(
    { reply: text, message, entries, vouched, classification: classification ?? undefined },
    voice,
  );
  const others = entries.filter((entry) => !replaces.some(({ id }) => id === entry.id));
  return { findings, basis: typedBasis(text, voice, others, placed) };
}
