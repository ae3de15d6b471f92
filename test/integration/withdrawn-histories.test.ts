// Each wording that the seller teaches has a number of its own. What a reply rests on is read from what the models were
// sent and what the shop received, and never from the records under test.
import fc from "fast-check";
import { expect, it } from "vitest";
import { approve, edit, reopen, requestRewrite, skip, undo } from "../../src/app/replies/decisions.ts";
import { claimAttempt, recordAttempt } from "../../src/db/queries/attempts.ts";
import { shops } from "../../src/db/schema/shops.ts";
import { openByHand, useRigWithoutWorkers } from "../support/by-hand.ts";

const rig = useRigWithoutWorkers();

const wording = (mark) => `Плед выдерживает ${mark} стирок.`;
const marksIn = (text) => [...text.matchAll(/выдерживает (\d+) стирок/g)].map(([, mark]) => Number(mark));
const WITHDRAWALS = ["remove", "correct", "expire", "undoAnswer", "correctPublished"];

class History {
  /** The seller's answers and facts, as `{ item, fact, mark }`. */
  lessons = [];
  withdrawn = new Set();
  /** The items that a model answers, and for each the marks that its writer saw. */
  seen = new Map();
  nextMark = 100;

  constructor(at, counts) {
    Object.assign(this, { at, counts });
    rig.models.script = async ({ task, prompt }) => {
      if (!["reply", "question", "rewrite"].includes(task)) return undefined;
      const item = [...this.seen.keys()].find(({ text }) => prompt.includes(text));
      if (item) this.seen.set(item, [...(task === "rewrite" ? this.seen.get(item) : []), ...marksIn(prompt)]);
      const interruption = this.interruption;
      this.interruption = undefined;
      await interruption?.();
    };
  }

  async pick(items, states, index) {
    const fitting = [];
    for (const item of items) if (states.includes((await rig.replyTo(item)).state)) fitting.push(item);
    return fitting[index % fitting.length];
  }

  live(index) {
    const live = this.lessons.filter(({ mark }) => !this.withdrawn.has(mark));
    return live[index % live.length];
  }

  async teach() {
    const item = await this.at.drafted({ text: "Сколько стирок выдерживает?" });
    if ((await rig.replyTo(item)).state === "approved") await this.at.tap(undo, item);
    const mark = this.nextMark++;
    this.lessons.push({ item, mark, fact: await this.at.teach(item, wording(mark)) });
  }

  async write(index) {
    const tag = "я".repeat(this.seen.size + 1);
    const input =
      index % 2 ? { rating: 2, text: `Цвет тускловат, а${tag}х` } : { text: `Сколько стирок выдерживает, а${tag}х?` };
    this.seen.set(await this.at.receive(input), []);
    await this.at.draft();
  }

  async decide(decision, states, index, ...rest) {
    const item = await this.pick(this.seen.keys(), states, index);
    if (item) await this.at.tap(decision, item, ...rest);
  }

  async approve() {
    for (const item of this.seen.keys()) await this.at.tap(approve, item);
  }

  undo = (index) => this.decide(undo, ["approved"], index);
  skip = (index) => this.decide(skip, ["awaiting_approval", "awaiting_facts"], index);
  reopen = (index) => this.decide(reopen, ["dismissed"], index);
  rewrite = (index) => this.decide(requestRewrite, ["awaiting_approval"], index, "теплее");
  draft = () => this.at.draft();
  pause = () => this.at.pause();
  resume = () => this.at.resume();

  async withdraw(index, act) {
    const lesson = this.live(index);
    if (!lesson || (await act(lesson))?.refused) return;
    this.withdrawn.add(lesson.mark);
    this.counts.withdrawals++;
  }

  remove = (index) => this.withdraw(index, ({ fact }) => this.at.remove(fact));
  expire = (index) => this.withdraw(index, ({ fact }) => this.at.expire(fact));
  undoAnswer = (index) =>
    this.withdraw(index, ({ item, corrected }) => (corrected ? { refused: "other words" } : this.at.tap(undo, item)));
  correct = (index) =>
    this.withdraw(index, (lesson) => {
      const mark = this.nextMark++;
      this.lessons.push({ ...lesson, mark, corrected: true });
      return this.at.correct(lesson.fact, wording(mark));
    });

  /** Corrects a published answer, the seller's or a model's, which takes back the wording that it had. */
  async correctPublished(index) {
    const answers = [...this.lessons.map(({ item }) => item), ...this.seen.keys()].filter(
      ({ kind }) => kind === "question",
    );
    const item = await this.pick(answers, ["published"], index);
    const [mark] = marksIn(item ? this.at.sentTo(item).at(-1) : "");
    if (!mark || (await this.at.tap(edit, item, "Простите, мы ошиблись.")).refused) return;
    await this.at.tap(approve, item);
    this.withdrawn.add(mark);
    this.counts.corrections++;
  }

  /** The seller takes something back while a model writes. */
  async interruptDraft(index, withdrawal) {
    this.interruption = () => this[withdrawal](index);
    await this.write(index);
  }

  /** The same while a send is under way, which then proves never to have left. */
  async interruptSend(index, withdrawal) {
    const item = await this.pick(this.seen.keys(), ["approved"], index);
    const reply = item && (await rig.replyTo(item));
    const attemptId = reply && (await claimAttempt(this.at.db, reply));
    await this[withdrawal](index);
    if (attemptId) await recordAttempt(this.at.db, reply.id, attemptId, { outcome: "not_sent" });
  }

  async publish() {
    const from = this.at.shop.writes.length;
    await this.at.publish();
    await this.at.publish();
    for (const { itemId, text } of this.at.shop.writes.slice(from)) {
      const item = [...this.seen.keys()].find(({ id }) => id === itemId);
      if (!item || text === "Простите, мы ошиблись.") continue;
      const marks = [...this.seen.get(item), ...marksIn(text)];
      expect(
        marks.filter((mark) => this.withdrawn.has(mark)),
        `«${text}» in reply to «${item.text}»`,
      ).toEqual([]);
      if (marks.length > 0) this.counts[item.kind]++;
    }
  }
}

const WEIGHTS = { teach: 3, write: 5, draft: 2, approve: 4, publish: 4, interruptDraft: 1, interruptSend: 2 };
const OTHERS = ["undo", "skip", "reopen", "rewrite", "pause", "resume", ...WITHDRAWALS];
const NAMES = [...Object.entries(WEIGHTS).flatMap(([name, weight]) => Array(weight).fill(name)), ...OTHERS];
const step = fc.tuple(fc.constantFrom(...NAMES), fc.nat(5), fc.constantFrom(...WITHDRAWALS));
const histories = fc.tuple(fc.constantFrom("auto", "review"), fc.array(step, { minLength: 12, maxLength: 20 }));

const { HISTORIES_SEED = 14, HISTORIES = 20 } = process.env;

it("nothing that rests on a withdrawn fact is ever sent", { timeout: 15_000 * HISTORIES }, async () => {
  const counts = { withdrawals: 0, corrections: 0, review: 0, question: 0 };
  const holds = fc.asyncProperty(histories, async ([mode, steps]) => {
    await rig.app.db.delete(shops);
    const history = new History(await openByHand(rig, mode), counts);
    // The last steps send whatever the history has left ready.
    for (const [name, ...args] of [["teach"], ["write", 0], ...steps, ["resume"], ["approve"], ["publish"]]) {
      await history[name](...args);
    }
  });
  await fc.assert(holds, { seed: Number(HISTORIES_SEED), numRuns: Number(HISTORIES), endOnFailure: true });
  // A shop that sent nothing would pass too.
  for (const [name, count] of Object.entries(counts)) expect(count, name).toBeGreaterThan(0);
});
