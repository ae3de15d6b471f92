import { differenceBy } from "es-toolkit";
import { type Fact, groundsIn, isRepeatedIn } from "../facts/fact.ts";
import { checkReply, type ReplyUnderCheck } from "../gates/check-reply.ts";
import type { BuyerMessage } from "../replies/buyer-message.ts";
import type { Topic } from "../replies/classification.ts";
import { unpublishable } from "../replies/draft.ts";
import { isQuotedFrom } from "../replies/quotes.ts";
import type { Finding, FindingKind } from "../replies/reasons.ts";
import { contentWords, countShared } from "../text/content-words.ts";
import { isImperative, parse } from "../text/sentences.ts";
import { checkSigned, signed, unsigned } from "../voice/signature.ts";
import { returnFacts, type VoiceSettings } from "../voice/voice.ts";
import { type Entry, isPlaced } from "./entry.ts";
import { placedText, splitPlaced } from "./placed.ts";

/** Advice may be reworded and shortened, so a text that has this share of its words is taken to give it. */
const RETOLD_SHARE = 0.3;
const RETOLD_WORDS = 3;

export function drawsOn(text: string, { answer }: Fact): boolean {
  const said = contentWords(answer);
  const shared = countShared(said, contentWords(text));
  return shared > 0 && shared >= Math.max(RETOLD_SHARE * said.size, Math.min(RETOLD_WORDS, said.size));
}

/** What a reply's own words may rest on: every fact, and the advice that it gives. An action grounds nothing. */
function evidenceAmong(entries: readonly Entry[], used: readonly Entry[]): Entry[] {
  return entries.filter((entry) => entry.kind === "fact" || (entry.kind === "advice" && used.includes(entry)));
}

/** What seems a defect may be a setting. Another item, or a broken one, is mended only by advice that was written for that. */
const BEYOND_ADVICE: readonly Topic[] = ["damaged", "wrong_item", "missing_parts"];
const mayMend = (advice: Entry, topics: readonly Topic[]) =>
  topics.every((topic) => !BEYOND_ADVICE.includes(topic) || advice.topic === topic);

/** An action that gives the buyer something, or tells them what to do. One that only mends the shop leaves them with the item. */
function helpsBuyer({ kind, answer }: Entry, message: BuyerMessage): boolean {
  if (kind !== "action") return false;
  const tells = parse(answer).sentences.some(({ words }) => words.some(isImperative));
  return tells || checkReply({ reply: answer, message, only: ["money_promise"] }).length > 0;
}

interface WithKnowledge extends Omit<ReplyUnderCheck, "facts" | "remedied"> {
  /** What the reply may draw on. */
  entries: readonly Entry[];
  /** Those that its writer says it used. Without them, advice is told by its words. */
  declared?: readonly Entry[];
  /** What a person has said in this very reply. */
  vouched?: readonly Fact[];
}

export interface Grounds {
  /** The reply without its signature and without what is placed in it word for word. */
  ownWords: string;
  placed: Entry[];
  /** All that the reply draws on, the placed entries included. */
  used: Entry[];
  evidence: Fact[];
}

/** Runs the rule gates on a reply's own words. What stands in it word for word met them when it was saved. */
export function checkWithKnowledge(input: WithKnowledge, voice: VoiceSettings): Grounds & { findings: Finding[] } {
  const { reply, message, entries, declared, vouched = [], classification } = input;
  const { ownWords, placed } = splitPlaced(unsigned(reply, voice), entries);
  const isRetold = (entry: Entry) =>
    declared?.includes(entry) || (entry.kind === "advice" && (declared ? isRepeatedIn : drawsOn)(ownWords, entry));
  const retold = entries.filter((entry) => !isPlaced(entry) && isRetold(entry));
  const evidence = [...vouched, ...evidenceAmong(entries, retold), ...returnFacts(ownWords, voice)];
  const grounds = { ownWords, placed, used: [...retold, ...placed], evidence };

  const advice = retold.filter((entry) => entry.kind === "advice" && drawsOn(ownWords, entry));
  const remedied =
    advice.some((one) => mayMend(one, classification?.topics ?? [])) ||
    placed.some((entry) => helpsBuyer(entry, message));
  const subject = { ...input, facts: groundsIn(evidence), remedied };
  // «Обратитесь в поддержку» is a dodge, unless it is the seller's own answer.
  const isSellersAnswer = ({ kind, quote }: Finding) =>
    kind === "missing_marker" && entries.some(({ answer }) => drawsOn(answer, { question: "", answer: quote }));
  if (placed.length === 0) {
    return { ...grounds, findings: checkSigned(subject, voice).filter((found) => !isSellersAnswer(found)) };
  }

  const own = ownWords === "" ? [] : checkSigned({ ...subject, reply: signed(ownWords, voice) }, voice);
  const ofWhole = checkReply({ ...subject, only: ["missing_referral"] });
  if (unpublishable(reply, message) === "length") ofWhole.push({ kind: "format", quote: "" });
  const kept = own.filter((found) => found.kind !== "missing_referral" && !isSellersAnswer(found));
  return { ...grounds, findings: [...kept, ...differenceBy(ofWhole, kept, ({ kind }) => kind)] };
}

/** An owner may declare these. Nobody may declare what marketplaces forbid, or that an action suits every buyer. */
const DECLARABLE: readonly FindingKind[] = ["invented_action", "money_promise", "delivery_promise", "false_claim"];

/** Whether a model's objection is only to what the owner has declared. */
export function isDeclared({ kind, quote }: Finding, { ownWords, placed }: Pick<Grounds, "ownWords" | "placed">) {
  const isInPlaced = placed.length > 0 && isQuotedFrom(quote, placed.map(placedText).join("\n"));
  return DECLARABLE.includes(kind) && isInPlaced && !isQuotedFrom(quote, ownWords);
}
