import { setMaxListeners } from "node:events";
import { setTimeout as pause } from "node:timers/promises";

/** One run's lifetime. Its waits end with it, and what it opened is closed in reverse order. */
export class Scope {
  #ended = new AbortController();
  #closers = [];

  constructor(interrupted) {
    this.signal = AbortSignal.any([interrupted, this.#ended.signal]);
    setMaxListeners(0, this.signal);
  }

  own(resource, close = () => resource.close()) {
    this.#closers.push(close);
    this.signal.throwIfAborted();
    return resource;
  }

  pause(seconds) {
    return pause(seconds * 1000, undefined, { signal: this.signal });
  }

  /** Resolves with the first truthy result of `check`. */
  async until(check, everySeconds = 0.02) {
    for (;;) {
      const result = await check();
      if (result) return result;
      await this.pause(everySeconds);
    }
  }

  abort(reason) {
    this.#ended.abort(reason);
  }

  async close() {
    this.abort();
    for (const close of this.#closers.splice(0).reverse()) {
      try {
        await close();
      } catch (error) {
        console.error("Could not clean up:", error);
      }
    }
  }
}
