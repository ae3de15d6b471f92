// A shop whose every step is run by the test, so that it can put a person's act between any two of them.

import { and, eq, inArray, isNull } from "drizzle-orm";
import { beforeAll, expect } from "vitest";
import { confirmFact, proposeCorrection, removeFact } from "../../src/app/knowledge/facts/manage-facts.ts";
import { remember } from "../../src/app/knowledge/facts/remember.ts";
import { approve, edit } from "../../src/app/replies/decisions.ts";
import { draftReply } from "../../src/app/replies/drafting/draft-reply.ts";
import { pollFeed } from "../../src/app/replies/polling/poll-feed.ts";
import { pause, pauseView, resume } from "../../src/app/replies/publishing/pause.ts";
import { publishDue } from "../../src/app/replies/publishing/publish-due.ts";
import { facts } from "../../src/db/schema/facts.ts";
import { replies } from "../../src/db/schema/replies.ts";
import { feeds } from "../../src/db/schema/shops.ts";
import { useRig } from "./rig.ts";

export function useRigWithoutWorkers(options = {}) {
  const rig = useRig({ telegram: false, role: "bot", ...options });
  beforeAll(() => {
    rig.app.wake = () => {};
  });
  return rig;
}

const PAST = new Date(0);

class ShopByHand {
  constructor(rig, shop, owner) {
    Object.assign(this, { rig, app: rig.app, db: rig.app.db, shop, owner });
    this.product = shop.addProduct({ title: "Плед", characteristics: { Состав: "акрил" } });
  }

  async poll(kind) {
    const which = and(eq(feeds.shopId, this.shop.id), eq(feeds.kind, kind));
    const [feed] = await this.db.update(feeds).set({ dueAt: PAST, polledAt: null }).where(which).returning();
    await pollFeed(this.app, feed.id);
  }

  /** A new question or review, not yet drafted. */
  async receive(input) {
    const about = { productId: this.product.id, ...input };
    const item = input.rating ? this.shop.addReview(about) : this.shop.addQuestion(about);
    await this.poll(item.kind);
    return item;
  }

  /** Drafts until nothing is due, since a draft that was overtaken is written again. */
  async draft() {
    const due = and(eq(replies.shopId, this.shop.id), inArray(replies.state, ["received", "drafting"]));
    for (let round = 0; round < 5; round++) {
      const ids = await this.db.select({ id: replies.id }).from(replies).where(due).orderBy(replies.id);
      if (ids.length === 0) return;
      for (const { id } of ids) await draftReply(this.app, id);
    }
    throw new Error("Drafting does not come to an end");
  }

  async drafted(input) {
    const item = await this.receive(input);
    await this.draft();
    return item;
  }

  /** One round of sending what is approved, and of reading back what was sent before. */
  async publish() {
    const due = and(eq(replies.shopId, this.shop.id), inArray(replies.state, ["approved", "submitted"]));
    await this.db.update(replies).set({ dueAt: PAST }).where(due);
    await publishDue(this.app, this.shop.id);
  }

  async published(item) {
    await this.publish();
    await this.publish();
    expect((await this.rig.replyTo(item)).state).toBe("published");
  }

  sentTo(item) {
    return this.shop.writes.filter(({ itemId }) => itemId === item.id).map(({ text }) => text);
  }

  /** A person's decision on the item's newest card. */
  async tap(decide, item, ...rest) {
    const { id, revision } = await this.rig.replyTo(item);
    return decide(this.app, this.owner, { replyId: id, revision }, ...rest);
  }

  /** Types an answer, approves it and has it remembered. It is not yet sent. */
  async teach(item, answer) {
    const outcomes = [
      await this.tap(edit, item, answer),
      await this.tap(approve, item),
      await this.tap(remember, item, "product"),
    ];
    expect(outcomes).toEqual([{}, {}, {}]);
    const ofItem = eq(facts.replyId, (await this.rig.replyTo(item)).id);
    return (
      await this.db
        .select()
        .from(facts)
        .where(and(ofItem, isNull(facts.removedAt)))
    )[0];
  }

  async fact({ id }) {
    return (await this.db.select().from(facts).where(eq(facts.id, id)))[0];
  }

  async onFact(change, fact, ...rest) {
    const { id, version } = await this.fact(fact);
    return change(this.app, this.owner, { factId: id, version }, ...rest);
  }

  remove(fact) {
    return this.onFact(removeFact, fact);
  }

  async correct(fact, answer) {
    await this.onFact(proposeCorrection, fact, answer);
    return this.onFact(confirmFact, fact);
  }

  /** No sweep follows, so only the checks at a tap and at the send can notice. */
  expire({ id }) {
    return this.db.update(facts).set({ expiresAt: PAST }).where(eq(facts.id, id));
  }

  setVoice(voice) {
    return this.rig.setVoice(this.shop, voice, this.owner);
  }

  pause() {
    return pause(this.app, this.owner);
  }

  async resume(recall = false) {
    return resume(this.app, this.owner, recall, (await pauseView(this.app, this.owner)).seen);
  }
}

export async function openByHand(rig, mode, options) {
  const owner = await rig.hire("owner");
  return new ShopByHand(rig, await rig.openShop(mode, options), owner);
}
