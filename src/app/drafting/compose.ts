import { greetingName } from "../../domain/buyers/greeting-name.ts";
import { type Fact, groundsIn, mostRelevant } from "../../domain/facts/fact.ts";
import { isDodge } from "../../domain/gates/no-data.ts";
import { classifyPrompt } from "../../domain/prompts/classify.ts";
import { LONGEST_BUYER_TEXT } from "../../domain/prompts/prompt.ts";
import { questionPrompt } from "../../domain/prompts/question.ts";
import { type Brief, replyPrompt, rewritePrompt } from "../../domain/prompts/reply.ts";
import { type BuyerMessage, buyerWords, isBareRating } from "../../domain/replies/buyer-message.ts";
import type { Classification } from "../../domain/replies/classification.ts";
import { type Draft, flag, isPraise } from "../../domain/replies/draft.ts";
import { isQuotedFrom } from "../../domain/replies/quotes.ts";
import type { Finding, Flag } from "../../domain/replies/reasons.ts";
import { repeatsAny } from "../../domain/replies/variety.ts";
import { triage } from "../../domain/triage/triage.ts";
import { checkSigned, signed, unsigned } from "../../domain/voice/signature.ts";
import { stopWordsIn } from "../../domain/voice/stop-words.ts";
import { shopTemplate } from "../../domain/voice/templates.ts";
import { PLAIN_VOICE, returnFacts, type Voice } from "../../domain/voice/voice.ts";
import type { Route, Routed } from "../../models/gateway.ts";
import { factCheck } from "./fact-check.ts";

export interface Composed extends Draft {
  greetingName: string | null;
  /** A step failed only because models were down, so a later try may do better. */
  outage: boolean;
  /** Whether the card failed to answer a question about the product. Null for anything else. */
  cardGap: boolean | null;
  /** The facts that the writer was shown, and those of them that an answer quotes as its evidence. */
  facts: { shown: readonly Fact[]; cited: readonly Fact[] };
}

export interface Sources {
  route: Route;
  /** What the seller has confirmed beyond the card. */
  facts?: readonly Fact[];
  /** The shop's latest replies, which this one must not repeat. */
  recent?: readonly string[];
  voice?: Voice;
}

interface Written {
  /** Without the signature, which is the same in every reply and is added last. */
  text: string;
  /** Null for a template. */
  model: string | null;
}

interface Checked extends Written {
  findings: Finding[];
  checkFailed: boolean;
}

/** One message's way through triage, writing and the gates. Workers and the file commands share it. */
export class Composer {
  private readonly route: Route;
  private readonly brief: Brief;
  private readonly voice: Voice;
  private readonly flags: Flag[] = [];
  private readonly recent: readonly string[];
  private outage = false;
  private cited: Fact[] = [];
  private cardGap: boolean | null = null;

  constructor(message: BuyerMessage, { route, facts = [], recent = [], voice = PLAIN_VOICE }: Sources) {
    this.route = route;
    this.voice = voice;
    this.recent = recent.map((text) => unsigned(text, voice));
    this.brief = {
      message,
      facts: mostRelevant(facts, buyerWords(message)),
      greetingName: greetingName(message.buyerName),
      classification: null,
      voice,
    };
  }

  /** `variant` picks among a bare rating's templates. */
  async draft(variant: number): Promise<Composed> {
    const { message } = this.brief;
    if (isBareRating(message) && message.rating !== null) return this.result(this.template(variant));
    // Only a file's row can lack both words and stars.
    if (buyerWords(message) === "") return { ...this.result(), flags: [flag("no_data")] };
    this.flags.push(...triage(message));
    if (buyerWords(message).length > LONGEST_BUYER_TEXT) this.flags.push(flag("needs_person"));
    if (message.kind === "question") return this.result(await this.answerQuestion());

    const checked = await this.replyToReview();
    const merelyRepeats = checked?.findings.length === 1 && checked.findings[0]?.kind === "repetition";
    // Thanks that a model cannot reword are not worth a person's time.
    return this.result(merelyRepeats && this.isPraise() ? this.template(variant) : checked);
  }

  /** Follows the seller's wish. The result has no text when no model could. */
  async rewrite(text: string, instruction: string, classification: Classification | null): Promise<Composed> {
    this.brief.classification = classification;
    const written = this.take(await this.route(rewritePrompt(this.brief, unsigned(text, this.voice), { instruction })));
    return this.result(written && (await this.check({ text: written.answer, model: written.model }, true)));
  }

  private isPraise(): boolean {
    const { message, classification } = this.brief;
    return classification !== null && isPraise(message, classification);
  }

  private template(variant: number): Checked {
    const { message, greetingName } = this.brief;
    // The shop's own wordings were written for ratings, and may be too few to stand in for a repeated reply.
    const voice = isBareRating(message) ? this.voice : PLAIN_VOICE;
    const wording = (skipped: number) => shopTemplate(voice, message.rating ?? 5, greetingName, variant + skipped);
    let skipped = 0;
    while (skipped < 2 * this.recent.length && repeatsAny(wording(skipped), this.recent)) skipped++;
    const text = wording(skipped);
    const findings = checkSigned({ reply: signed(text, this.voice), message }, this.voice);
    return { text, model: null, findings, checkFailed: false };
  }

  private async replyToReview(): Promise<Checked | undefined> {
    const classified = await this.route(classifyPrompt(this.brief.message));
    if (classified.ok) {
      this.brief.classification = classified.answer;
      const alerts = classified.answer.alerts.filter((alert) => !this.flags.some(({ kind }) => kind === alert));
      this.flags.push(...[...new Set(alerts)].map((alert) => flag(alert)));
    } else if (classified.cause === "unusable") {
      // Safety filters refuse just the reviews that need a person, who is still better off with a draft.
      this.flags.push(flag("check_failed"));
    } else {
      this.take(classified);
      return undefined;
    }

    const first = this.take(await this.route(replyPrompt(this.brief)));
    if (!first) return undefined;
    return this.checkAndMend({ text: first.answer, model: first.model }, async ({ text, findings }) => {
      const second = await this.route(rewritePrompt(this.brief, text, { findings }));
      return second.ok ? { text: second.answer, model: second.model } : undefined;
    });
  }

  private async answerQuestion(): Promise<Checked | undefined> {
    const { message, facts } = this.brief;
    const card = `${message.product}\n${message.card}`;
    const known = [card, ...facts.map(({ answer }) => answer)].join("\n");
    const ask = async (earlier?: { draft: string; findings: Finding[] }) => {
      const routed = await this.route(questionPrompt(this.brief, earlier));
      const found = routed.ok ? routed.answer : null;
      // Some models answer anyway, or dodge, instead of returning the marker.
      const grounded = routed.ok && found && isQuotedFrom(found.quote, known) && !isDodge(found.answer);
      // What goes to a person anyway, such as wholesale or spam, is nothing that a card should say.
      if (routed.ok && !earlier && this.flags.length === 0)
        this.cardGap = !(grounded && isQuotedFrom(found.quote, card));
      if (grounded) this.cited = facts.filter(({ answer }) => isQuotedFrom(found.quote, answer));
      return { routed, written: grounded ? { text: found.answer, model: routed.model } : undefined };
    };

    const { routed, written } = await ask();
    if (!this.take(routed)) return undefined;
    if (!written) {
      this.flags.push(flag("no_data"));
      return undefined;
    }
    return this.checkAndMend(written, async ({ text, findings }) => (await ask({ draft: text, findings })).written);
  }

  /** A flagged draft is written again once, and the new one passes every gate afresh. */
  private async checkAndMend(first: Written, again: (flagged: Checked) => Promise<Written | undefined>) {
    const checked = await this.check(first, false);
    if (checked.findings.length === 0) return checked;
    const second = await again(checked);
    return second ? this.check(second, true) : checked;
  }

  /** Unless the draft is `final`, one that the rules have flagged is not worth paying a model to check. */
  private async check({ text, model }: Written, final: boolean): Promise<Checked> {
    const { voice, brief } = this;
    const { message, classification } = brief;
    const written = { text: unsigned(text, voice), model };
    const facts = [...brief.facts, ...returnFacts(written.text, voice)];
    const findings = checkSigned(
      { reply: signed(text, voice), message, facts: groundsIn(facts), classification: classification ?? undefined },
      voice,
    );
    if (repeatsAny(written.text, this.recent)) findings.push({ kind: "repetition", quote: "" });
    if (this.isPraise() || (findings.length > 0 && !final)) return { ...written, findings, checkFailed: false };

    const checked = await factCheck(this.route, message, facts, written.text);
    this.outage ||= checked.failure === "outage";
    if (checked.failure === "over_budget") this.flags.push(flag("over_budget"));
    const added = checked.findings.filter((found) => !findings.some(({ kind }) => kind === found.kind));
    return { ...written, findings: [...findings, ...added], checkFailed: checked.failure !== undefined };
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
    const failed = checked?.checkFailed && !this.flags.some(({ kind }) => kind === "check_failed");
    const stopWords = stopWordsIn([buyerWords(this.brief.message), checked?.text ?? ""], this.voice.stopWords);
    return {
      text: checked ? signed(checked.text, this.voice) : null,
      model: checked?.model ?? null,
      flags: [...this.flags, ...(checked?.findings ?? []), ...(failed ? [flag("check_failed")] : []), ...stopWords],
      classification: this.brief.classification,
      greetingName: this.brief.greetingName,
      outage: this.outage,
      cardGap: this.cardGap,
      facts: { shown: checked?.model && !this.isPraise() ? this.brief.facts : [], cited: this.cited },
    };
  }
}
