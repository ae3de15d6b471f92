import type { Fact } from "../facts/fact.ts";
import type { MessageKind } from "../marketplace.ts";
import { oneLine } from "../text/shorten.ts";
import { injectionIn } from "../triage/triage.ts";
import { substanceOf, withoutPrivateDetails } from "./substance.ts";

/** An item with the reply that the seller gave it. */
export interface Answered {
  id: number;
  kind: MessageKind;
  productId: string | null;
  product: string;
  buyerName: string;
  /** All that the buyer said. */
  text: string;
  /** Without the shop's signature. */
  reply: string;
  praise: boolean;
  writtenAt: Date;
  /** An earlier run has paid for it. */
  learned: boolean;
}

/** `question` is the start of the buyer's words, and `answer` the substance of the reply, a sentence a line. */
export type PastAnswer = Omit<Answered, "text" | "reply"> & Fact;

const LONGEST_QUESTION = 200;
const LONGEST_PRODUCT = 80;

/** Undefined if the reply has nothing for another buyer. */
export function pastAnswerOf({ text, reply, ...item }: Answered): PastAnswer | undefined {
  const answer = substanceOf(reply, { ...item, text }).join("\n");
  if (answer === "") return undefined;
  const question = oneLine(withoutPrivateDetails(text), LONGEST_QUESTION);
  return { ...item, product: oneLine(item.product, LONGEST_PRODUCT), question, answer };
}

/** Whether any of what a model would see reads as an instruction to it. */
export function carriesInstruction({ product, question, answer }: PastAnswer): boolean {
  return [product, question, answer].some((text) => injectionIn(text) !== undefined);
}
