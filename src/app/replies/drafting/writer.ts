import { uniq } from "es-toolkit";
import { isDodge } from "../../../domain/gates/no-data.ts";
import { type Clash, clashQuoted, isKnown } from "../../../domain/knowledge/conflicts.ts";
import { type Entry, isPlaced } from "../../../domain/knowledge/entry.ts";
import {
  type Need,
  type Offer,
  offerOf,
  recommendationAmong,
  withoutClashes,
} from "../../../domain/knowledge/offer.ts";
import { splitPlaced, withPlaced } from "../../../domain/knowledge/placed.ts";
import { withKnowledge } from "../../../domain/prompts/knowledge.ts";
import type { Prompt } from "../../../domain/prompts/prompt.ts";
import { questionPrompt } from "../../../domain/prompts/question.ts";
import { type Brief, replyPrompt, rewritePrompt } from "../../../domain/prompts/reply.ts";
import { type GroundedAnswer, groundAnswer } from "../../../domain/replies/answers.ts";
import type { Finding } from "../../../domain/replies/reasons.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { PLAIN_VOICE } from "../../../domain/voice/voice.ts";
import type { Route, Routed } from "../../../models/gateway.ts";

/** More would make a reply a list of offers. */
const MOST_PLACED = 2;

export interface Written {
  /** With what is placed word for word. Without the signature, which is the same in every reply and is added last. */
  text: string;
  /** Null for a template. */
  model: string | null;
  used: Entry[];
  /** Set for an answer to a question. */
  evidence?: Pick<GroundedAnswer, "unanswered" | "clipped" | "fromCard">;
}

/** Has a model write from the card and the seller's knowledge, and places the entries that go in word for word. */
export class Writer {
  #offer: Offer;
  /** Chosen by code, and not shown to the model. */
  #recommended: Entry[] = [];

  constructor(
    private readonly route: Route,
    private readonly brief: Brief,
  ) {
    this.#offer = { entries: [], card: brief.message.card, clashes: [] };
  }

  get entries(): Entry[] {
    return [...this.#offer.entries, ...this.#recommended];
  }

  get clashes(): Clash[] {
    return this.#offer.clashes;
  }

  /** With a `variant`, which picks among recommendations, one is added to the reply. */
  offer(candidates: readonly Entry[], need: Need, variant?: number): void {
    const offer = offerOf(candidates, need, this.brief.message);
    if (variant !== undefined) {
      this.#recommended = recommendationAmong(offer.entries, variant);
      offer.entries = offer.entries.filter(({ kind }) => kind !== "recommendation");
    }
    this.#take(offer);
  }

  reply(): Promise<Routed<Written>> {
    return this.#write(() => replyPrompt(this.brief));
  }

  /** The model may keep a recommendation that the text has, and adds none. */
  rewrite(text: string, instruction: string): Promise<Routed<Written>> {
    const { placed } = splitPlaced(text, this.entries);
    const entries = this.entries.filter((entry) => entry.kind !== "recommendation" || placed.includes(entry));
    this.#take({ ...this.#offer, entries });
    return this.#write(() => rewritePrompt(this.brief, text, { instruction }));
  }

  mend(text: string, findings: readonly Finding[]): Promise<Routed<Written | undefined>> {
    const draft = splitPlaced(text, this.#recommended).ownWords;
    if (this.brief.message.kind === "question") return this.answer({ draft, findings });
    // A recommendation that the checker finds out of place is dropped, since the model can't drop it.
    if (findings.some(({ kind }) => kind === "mismatch")) this.#recommended = [];
    return this.#write(() => rewritePrompt(this.brief, draft, { findings }));
  }

  /** The answer is undefined when there is no evidence for any part of the question. */
  async answer(earlier?: { draft: string; findings: readonly Finding[] }): Promise<Routed<Written | undefined>> {
    const routed = await this.#ask(() => questionPrompt(this.brief, earlier));
    if (!routed.ok) return routed;
    const { answer: said, used } = routed.answer;
    const evidence = said && groundAnswer(said, this.brief.message, this.entries);
    // Some models evade the question instead of returning the marker. In a partial answer, or one that cites the seller's
    // own words, the gates handle that.
    if (!evidence || (evidence.unanswered.length + evidence.cited.length === 0 && isDodge(evidence.text))) {
      return { ...routed, answer: undefined };
    }
    const written = this.#placed(evidence.text, uniq([...evidence.cited, ...used]), routed.model);
    return { ...routed, answer: { ...written, evidence } };
  }

  async #write(prompt: () => Prompt<string>): Promise<Routed<Written>> {
    const routed = await this.#ask(prompt);
    return routed.ok
      ? { ...routed, answer: this.#placed(routed.answer.answer, routed.answer.used, routed.model) }
      : routed;
  }

  /** If the model finds a contradiction, it is asked once more without either side. */
  async #ask<Answer>(prompt: () => Prompt<Answer>) {
    const { kind, chat } = this.brief.message;
    const notice = chat && kind === "review" ? "chat" : kind;
    const ask = () => this.route(withKnowledge(prompt(), this.#offer.entries, notice));
    const routed = await ask();
    const { entries, card } = this.#offer;
    const reported = routed.ok ? routed.answer.conflicts : [];
    const clashes = reported.flatMap(({ entry, quote }) => clashQuoted(entry, quote, entries, card));
    const found = clashes.filter((clash) => !isKnown(clash));
    if (found.length === 0) return routed;
    this.#take(withoutClashes(this.#offer, found));
    return ask();
  }

  #take(offer: Offer): void {
    this.#offer = offer;
    this.brief.message = { ...this.brief.message, card: offer.card };
  }

  /** An action that the model has copied out is moved to its place, so that it stands once. */
  #placed(said: string, used: readonly Entry[], model: string): Written {
    const { ownWords, placed: copied } = splitPlaced(unsigned(said, this.brief.voice ?? PLAIN_VOICE), this.entries);
    const placed = uniq([...copied, ...used.filter(isPlaced), ...this.#recommended]).slice(0, MOST_PLACED);
    return { text: withPlaced(ownWords, placed), model, used: used.filter((entry) => !isPlaced(entry)) };
  }
}
