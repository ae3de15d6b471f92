import { DRAFT_BUTTONS, SNOOZE } from "../../src/bot/views/draft-card-buttons.ts";
import { isWithPerson } from "./tally.ts";

const ROUND_SECONDS = 1;
/** Rounds with no new card after which the queue is opened again. */
const PATIENCE = 5;

/** An urgent review that comes while the models are down reaches a person with no draft. */
const hasDraftToApprove = ({ state, reasons }) =>
  state === "awaiting_approval" && !reasons.includes("model_unavailable");

/** The person who goes through the queue. They approve only what the plan lets them, always tapping twice. */
export class Manager {
  id = 501;

  constructor(telegram) {
    this.user = telegram.user({ id: this.id, name: "Вера", started: true });
  }

  /** The messages that offer a decision, by "reply id:revision". */
  cards() {
    return new Map(
      this.user.messages().flatMap((message) =>
        message.buttons.flat().flatMap(({ data = "" }) => {
          const [name, ...draft] = data.split(":");
          return name === DRAFT_BUTTONS.skip.name ? [[draft.join(":"), message]] : [];
        }),
      ),
    );
  }

  /** Works until the contest ends. A tap that an outage swallowed is made again. */
  work(scope, readRecords) {
    let idle = 0;
    const round = async () => {
      // Postgres may be down just now.
      const waiting = [...(await readRecords().catch(() => []))];
      for (const [entry, record] of waiting) {
        if (!isWithPerson(record) || record.snoozed) continue;
        idle = 0;
        await (entry.fate === "approve" && hasDraftToApprove(record)
          ? this.#approve(entry, record)
          : this.user.tap(record.card, SNOOZE.data(Number(record.id), record.revision, "hours")).catch(() => {}));
      }
      if (++idle % PATIENCE === 0) this.user.send("/queue");
    };
    scope.until(round, ROUND_SECONDS).catch((error) => scope.abort(error));
  }

  async #approve(entry, { card, id, revision }) {
    const publish = DRAFT_BUTTONS.publish.data(Number(id), revision);
    // A tap does not excuse a reply that went out before it.
    entry.tapped ||= entry.item.replies.length === 0;
    await Promise.allSettled([this.user.tap(card, publish), this.user.tap(card, publish)]);
  }
}
