import { BadAnswer } from "../../marketplace.ts";
import type { OnUnreadable } from "../../unreadable.ts";

/** Keeps one chat or claim that can't be read from hiding those after it. */
export class Failures {
  #outage: BadAnswer | undefined;

  constructor(private readonly onUnreadable?: OnUnreadable) {}

  /** Undefined when Market answers about this one with nothing of use. Trouble with the whole shop is thrown. */
  async skipping<Result>(id: string, read: () => Promise<Result>): Promise<Result | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof BadAnswer)) throw error;
      if (error.status >= 500) this.defer(error);
      else this.onUnreadable?.({ key: id, id, field: error.field ?? `status=${error.status}` });
      return undefined;
    }
  }

  defer(error: BadAnswer): void {
    this.#outage = error;
  }

  get hadOutage(): boolean {
    return this.#outage !== undefined;
  }

  /** A server's error says nothing of the row, so it fails the poll, once the other rows have been given. */
  throwOutage(): void {
    if (this.#outage) throw this.#outage;
  }
}
