import { readTap } from "../../src/bot/cards/buttons.ts";

const tapsOn = (message) => message.buttons.flat().flatMap(({ data = "" }) => (readTap(data) ? data : []));

/** The person who gets the cards. They approve only what the plan lets them, and always tap twice. */
export class Manager {
  id = 501;

  constructor(telegram) {
    this.user = telegram.user({ id: this.id, name: "Вера", started: true });
  }

  /** The messages that offer a decision, by "reply id:revision". */
  cards() {
    return new Map(
      this.user.messages().flatMap((message) => {
        const [tap] = tapsOn(message).map(readTap);
        return tap ? [[`${tap.replyId}:${tap.revision}`, message]] : [];
      }),
    );
  }

  /** Goes through the cards until the contest ends. A tap that an outage swallowed is made again. */
  work(scope, readRecords) {
    const round = async () => {
      // Postgres may be down just now.
      for (const [entry, { state, card }] of await readRecords().catch(() => [])) {
        if (entry.fate === "approve" && state === "awaiting_approval" && card) await this.#approve(entry, card);
      }
    };
    scope.until(round, 3).catch((error) => scope.abort(error));
  }

  async #approve(entry, card) {
    const publish = tapsOn(card).find((data) => readTap(data).action === "publish");
    if (!publish) return;
    // A tap does not excuse a reply that went out before it.
    entry.tapped ||= entry.item.replies.length === 0;
    await Promise.allSettled([this.user.tap(card, publish), this.user.tap(card, publish)]);
  }
}
