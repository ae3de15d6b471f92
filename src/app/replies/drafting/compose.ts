import { range, uniqBy } from "es-toolkit";
import { greetingName } from "../../../domain/buyers/greeting-name.ts";
import { asClassified, earlierBuyerWords } from "../../../domain/chats/context.ts";
import type { Fact } from "../../../domain/facts/fact.ts";
import { articlesIn } from "../../../domain/gates/rules/exact.ts";
import { checkWithKnowledge } from "../../../domain/knowledge/check.ts";
import type { Clash } from "../../../domain/knowledge/conflicts.ts";
import type { Entry } from "../../../domain/knowledge/entry.ts";
import { type Knowledge, NO_KNOWLEDGE, needOf } from "../../../domain/knowledge/offer.ts";
import { classifyPrompt } from "../../../domain/prompts/classify.ts";
import { LONGEST_BUYER_TEXT } from "../../../domain/prompts/prompt.ts";
import { type Brief, isThanksOnly } from "../../../domain/prompts/reply.ts";
import { type BuyerMessage, buyerWords, isBareRating } from "../../../domain/replies/buyer-message.ts";
import type { Classification } from "../../../domain/replies/classification.ts";
import { type Draft, flag } from "../../../domain/replies/draft.ts";
import type { Finding, Flag } from "../../../domain/replies/reasons.ts";
import { withAlerts } from "../../../domain/replies/risk.ts";
import { assumesItemKept } from "../../../domain/replies/templates.ts";
import { repeatsAny } from "../../../domain/replies/variety.ts";
import { injectionIn, triage } from "../../../domain/triage/triage.ts";
import { checkSigned, signed, unsigned } from "../../../domain/voice/signature.ts";
import { stopWordsIn } from "../../../domain/voice/stop-words.ts";
import { shopTemplate } from "../../../domain/voice/templates.ts";
import { PLAIN_VOICE, type Voice } from "../../../domain/voice/voice.ts";
import type { Route, Routed } from "../../../models/gateway.ts";
import { modelCheck, readAgain, type SecondReading, withModelFindings } from "./model-check.ts";
import { Writer, type Written } from "./writer.ts";

export interface Composed extends Draft {
  greetingName: string | null;
  /** A step failed only because models were down, so a later try may do better. */
  outage: boolean;
  /** Whether the card failed to answer a question about the product. Null for anything else. */
  cardGap: boolean | null;
  /** The entries that the writer was shown, and those of them that the text draws on. */
  entries: { shown: readonly Entry[]; cited: readonly Entry[] };
  /** The contradictions that were found on the way, for the owner to settle. */
  clashes: readonly Clash[];
}

export interface Sources {
  route: Route;
  knowledge?: Knowledge;
  /** What a person has said in the text that is to be rewritten. */
  vouched?: readonly Fact[];
  /** The own words of the shop's latest replies, which this one must not repeat. */
  recent?: readonly string[];
  openings?: readonly string[];
  voice?: Voice;
}

interface Checked extends Written {
  findings: Finding[];
  checkFailed: boolean;
}

const merelyRepeats = (findings: Finding[]) => findings.length === 1 && findings[0]?.kind === "repetition";

/** One message's way through triage, writing and the checks. Workers and the file commands share it. */
export class Composer {
  private readonly route: Route;
  private readonly brief: Brief;
  private readonly knowledge: Knowledge;
  private readonly writer: Writer;
  private readonly voice: Voice;
  private readonly recent: readonly string[];
  private flags: Flag[] = [];
  private reading?: SecondReading;
  private outage = false;
  private cardGap: boolean | null = null;

  constructor(message: BuyerMessage, sources: Sources) {
    const { route, knowledge = NO_KNOWLEDGE, vouched = [], recent = [], openings, voice = PLAIN_VOICE } = sources;
    this.knowledge = knowledge;
    this.route = route;
    this.voice = voice;
    // The true answer to a question is the same however often it is asked.
    this.recent = message.kind === "question" ? [] : recent.map((text) => unsigned(text, voice));
    this.brief = {
      message,
      facts: vouched,
      greetingName: greetingName(message.buyerName),
      classification: null,
      voice,
      openings,
    };
    this.writer = new Writer(route, this.brief);
  }

  /** `variant` picks among a bare rating's templates. */
  async draft(variant: number): Promise<Composed> {
    const { message } = this.brief;
    if (isBareRating(message) && message.rating !== null) return this.result(this.template(variant));
    // Only a file's row can lack both words and stars. A chat's turn may be only a photo.
    if (buyerWords(message) === "" && !message.chat) return { ...this.result(), flags: [flag("no_data")] };
    if (!(await this.classify())) return this.result();
    const need = needOf(this.brief.message, this.brief.classification, this.flags, isThanksOnly(this.brief));
    this.writer.offer(await this.knowledge(need), need, variant);
    if (this.brief.message.kind === "question") return this.result(await this.answerQuestion());

    const first = this.take(await this.writer.reply())?.answer;
    const checked = first && (await this.checkAndMend(first));
    return this.result(checked && this.fallsBackToTemplate(checked.findings) ? this.template(variant) : checked);
  }

  /** Only reads the message. The result has its flags and classification, and no text. */
  async assess(): Promise<Composed> {
    await this.classify();
    return this.result();
  }

  /** Follows the seller's wish. `flags` are those of the buyer's message. The result has no text when no model could. */
  async rewrite(text: string, instruction: string, classification: Classification | null, flags: readonly Flag[]) {
    Object.assign(this.brief, { classification, instruction });
    const need = needOf(this.brief.message, classification, flags);
    need.words = `${instruction}\n${need.words}\n${text}`;
    this.writer.offer(await this.knowledge(need), need);
    const written = this.take(await this.writer.rewrite(unsigned(text, this.voice), instruction))?.answer;
    return this.result(written && (await this.check(written, true)));
  }

  /** A thank-you whose only fault is repeating a recent reply gets a template instead of going to a person. */
  private fallsBackToTemplate(findings: Finding[]): boolean {
    return merelyRepeats(findings) && isThanksOnly(this.brief);
  }

  private template(variant: number): Checked {
    const { message, greetingName } = this.brief;
    // The shop's own wordings were written for ratings, and may be too few to stand in for a repeated reply.
    const voice = isBareRating(message) ? this.voice : PLAIN_VOICE;
    const wording = (skipped: number) => shopTemplate(voice, message.rating ?? 5, greetingName, variant + skipped);
    const suits = (text: string) => !(message.purchase?.outcome && assumesItemKept(text));
    const candidates = range(2 * this.recent.length + 2)
      .map(wording)
      .filter(suits);
    const text = candidates.find((one) => !repeatsAny(one, this.recent)) ?? candidates[0] ?? wording(0);
    const findings = checkSigned({ reply: signed(text, this.voice), message, facts: articlesIn(text) }, this.voice);
    return { text, model: null, used: [], findings, checkFailed: false };
  }

  /** Finds out whether a person is needed. False when no model can be asked now. */
  private async classify(): Promise<boolean> {
    const { message } = this.brief;
    const classified = await this.route(classifyPrompt(message));
    if (classified.ok) this.brief.message = asClassified(message, classified.answer);
    // A thread's earlier messages reach the prompts too.
    const injection = injectionIn(earlierBuyerWords(message).join("\n"));
    this.flags = [...triage(this.brief.message), ...(injection ? [flag("injection", injection)] : [])];
    if (classified.ok) {
      this.brief.classification = classified.answer;
      this.flags = withAlerts(this.flags, classified.answer.alerts);
    } else if (classified.cause === "unusable") {
      // Safety filters refuse just the messages that need a person, who is still better off with a draft.
      this.flags.push(flag("check_failed"));
    } else {
      this.take(classified);
    }
    if (buyerWords(message).length > LONGEST_BUYER_TEXT) this.flags.push(flag("needs_person"));
    return classified.ok || classified.cause === "unusable";
  }

  private async answerQuestion(): Promise<Checked | undefined> {
    const answered = this.take(await this.writer.answer());
    if (!answered) return undefined;
    const first = answered.answer;
    // A message that is already flagged, such as wholesale or spam, does not count as a gap in the product card.
    if (this.flags.length === 0) this.cardGap = !first?.evidence?.fromCard;
    if (!first) this.flags.push(flag("no_data"));
    return first && this.checkAndMend(first);
  }

  /** A flagged draft is written again once, and the new one passes every check afresh. */
  private async checkAndMend(first: Written): Promise<Checked> {
    const checked = await this.check(first, false);
    if (checked.findings.length === 0) return checked;
    const second = await this.writer.mend(checked.text, checked.findings);
    return second.ok && second.answer ? this.check(second.answer, true) : checked;
  }

  /** Unless the draft is `final`, one that the rules have flagged is not worth paying a model to check. */
  private async check(draft: Written, final: boolean): Promise<Checked> {
    const { voice, brief } = this;
    const { message, classification } = brief;
    const { entries } = this.writer;
    const { unanswered = [], clipped = [] } = draft.evidence ?? {};
    const { findings, used, evidence, ...parts } = checkWithKnowledge(
      {
        reply: signed(draft.text, voice),
        message,
        entries,
        declared: draft.used,
        vouched: brief.facts,
        classification: classification ?? undefined,
        // A name in the seller's own text or wish is theirs to choose.
        greetingName: brief.instruction === undefined ? brief.greetingName : undefined,
        readByModels: draft.evidence !== undefined,
      },
      voice,
    );
    const written = { ...draft, used };
    findings.push(...clipped.map((quote): Finding => ({ kind: "misleading", quote })));
    if (repeatsAny(parts.ownWords, this.recent)) findings.push({ kind: "repetition", quote: "" });
    if (findings.length > 0 && (!final || this.fallsBackToTemplate(findings))) {
      return { ...written, findings, checkFailed: false };
    }

    // A partial answer, or one to a buyer who needs a person, is held whatever a second reading would say.
    const mayGoOut = draft.evidence !== undefined && unanswered.length === 0 && this.flags.length === 0;
    if (mayGoOut) this.reading ??= await readAgain(this.route, message, entries, draft.model ?? undefined);
    const reading = mayGoOut ? this.reading : undefined;
    const subject = { message, facts: evidence, reply: written.text, praise: isThanksOnly(brief), unanswered, reading };
    const { failure, disagreement, ...checked } = await modelCheck(this.route, { ...subject, parts });
    this.outage ||= failure === "outage";
    if (failure === "over_budget") this.flags.push(flag("over_budget"));
    // This flag is kept even after a rewrite: two models have read the same evidence differently.
    if (disagreement) this.flags.push(disagreement);
    return { ...written, findings: withModelFindings(findings, checked.findings), checkFailed: failure !== undefined };
  }

  /** A model's answer, or undefined with the failure noted. */
  private take<Answer>(routed: Routed<Answer>) {
    if (routed.ok) return routed;
    this.outage ||= routed.cause === "outage";
    const { cause } = routed;
    this.flags.push(flag(cause === "no_model" || cause === "over_budget" ? cause : "model_unavailable"));
    return undefined;
  }

  private result(checked?: Checked): Composed {
    const { message, classification, greetingName } = this.brief;
    const flags = [
      ...this.flags,
      ...(checked?.evidence?.unanswered ?? []).map((part) => flag("no_data", part)),
      ...(checked?.findings ?? []),
      ...(checked?.checkFailed ? [flag("check_failed")] : []),
      ...stopWordsIn([buyerWords(message), checked?.text ?? ""], this.voice.stopWords),
    ];
    return {
      text: checked ? signed(checked.text, this.voice) : null,
      model: checked?.model ?? null,
      flags: uniqBy(flags, ({ kind, quote }) => `${kind} ${quote}`),
      classification,
      greetingName,
      outage: this.outage,
      cardGap: this.cardGap,
      entries: { shown: checked?.model ? this.writer.entries : [], cited: checked?.used ?? [] },
      clashes: this.writer.clashes,
    };
  }
}
