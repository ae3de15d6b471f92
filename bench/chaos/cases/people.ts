import { lastPartIn, numberIn, twist } from "./buyers.ts";
import { isAnsweredUpTo, isOvertaken, writesOf } from "./tally.ts";

const ROUND_SECONDS = 1;
const PATIENCE_MS = 20_000;
/** One for each person, and another pair for after an undo. */
const ANSWERS = [
  "Спасибо, сейчас уточним.",
  "Спасибо, уже проверяем.",
  "Простите, посмотрим ещё раз.",
  "Простите, скоро ответим.",
];

const readOf = (item) => ({ revision: item.revision, upTo: lastPartIn(item.text), price: item.price?.amount });

/** No two people, and no two tries, choose quite the same. */
function choose({ number, acts }, { actions }, person) {
  const turn = number + acts.length + person;
  const { id, comment, reasons, amount } = actions[turn % actions.length];
  return {
    action: id,
    comment: comment ? `Решение по заявке, вариант ${turn}.` : "",
    reason: reasons[turn % reasons.length]?.id,
    amount: amount ? Math.ceil(amount.min) + 100.5 + acts.length : undefined,
  };
}

/** Two people who read the same inbox through the HTTP API, and act on each chat and claim at the same moment. */
export class People {
  /** What the inbox last showed, by the case's number. */
  inbox = new Map();

  constructor(url, tokens, buyers) {
    Object.assign(this, { url, tokens, buyers });
  }

  /** Works until the contest ends. What an outage swallowed is done again. */
  work(scope) {
    const round = async () => {
      for (const item of (await this.#list("chats", "claims")) ?? []) {
        const entry = this.buyers.entries[numberIn(item.text)];
        if (!entry) throw new Error(`The inbox has a case that nobody wrote: ${item.text}`);
        if (!this.#isInCabinet(entry, item))
          await Promise.all(this.tokens.map((_, person) => this.#handle(entry, item, person)));
      }
    };
    scope.until(round, ROUND_SECONDS).catch((error) => scope.abort(error));
  }

  /** Reads the whole inbox, and gives how many cases still ask for something. */
  async review() {
    const items = await this.#list("chats", "claims", "snoozed");
    if (!items) return 1;
    const cases = items.filter(({ id }) => id.startsWith("c"));
    this.inbox = new Map(cases.map((item) => [numberIn(item.text), readOf(item)]));
    return cases.filter((item) => !item.snoozed_until).length;
  }

  /** Only Otklik's warning makes a person check the cabinet before sending again. */
  #isInCabinet(entry, item) {
    if (!item.reasons.includes("unconfirmed")) return false;
    if (entry.kind === "chat") return isAnsweredUpTo(entry, readOf(item).upTo);
    return entry.item.decisions.some(({ action }) => item.actions.some(({ id }) => id === action));
  }

  async #handle(entry, item, person) {
    const post = (name, body) => this.#call(person, `/inbox/${item.id}/${name}`, { revision: item.revision, ...body });
    const act = async (type, name, sent, body) => {
      const read = readOf(item);
      const made = { type, sent, ...read, overtaken: isOvertaken(entry, read), writesBefore: writesOf(entry).length };
      entry.acts.push(made);
      const { status } = await post(name, body);
      if (status < 500) made.taken = status === 200;
      // A draft with a gap in it is refused, so the answer is typed.
      if (status === 422 && entry.kind === "chat") entry.typed = true;
      return made;
    };

    if (entry.fate === "leave") return post("snooze", { until: "hours" });
    if (entry.fate === "skip" && readOf(item).upTo === 0) return act("skip", "skip");
    if (entry.kind === "chat") {
      const texts =
        entry.fate === "repeat" ? ANSWERS.slice(0, 1) : entry.undone ? ANSWERS.slice(2) : ANSWERS.slice(0, 2);
      const types = !item.draft || entry.fate || entry.typed || entry.chance > 0.5;
      if (types && !texts.includes(item.draft)) return post("edit", { text: texts[person % texts.length] });
    }

    twist(entry, "beforeApproval");
    const decision = entry.kind === "claim" && choose(entry, item, person);
    const made = await (decision
      ? act("approve", "decide", decision, decision)
      : act("approve", "approve", { text: item.draft }));
    if (made.taken && entry.fate === "undo" && !entry.undone) {
      entry.undone = true;
      if ((await post("undo")).status === 200) made.taken = false;
    }
  }

  /** Undefined while the service is down. */
  async #list(...filters) {
    const items = [];
    for (const filter of filters) {
      for (let after = ""; after !== null; ) {
        const page = await this.#call(0, `/inbox?filter=${filter}&limit=200${after && `&after=${after}`}`);
        if (page.status !== 200) return undefined;
        items.push(...page.items);
        after = page.next;
      }
    }
    return items;
  }

  /** Has no status when no answer came. */
  async #call(person, path, body) {
    try {
      const response = await fetch(`${this.url}/api/v1${path}`, {
        method: body ? "POST" : "GET",
        headers: { authorization: `Bearer ${this.tokens[person]}`, "content-type": "application/json" },
        body: body && JSON.stringify(body),
        signal: AbortSignal.timeout(PATIENCE_MS),
      });
      return { ...(await response.json()), status: response.status };
    } catch {
      return {};
    }
  }
}
