/**
 * How a file writes what can be read in two ways. Values that fit one way alone are evidence, and settle the others
 * when they all agree.
 */
export class Habit<Way> {
  readonly #seen = new Set<Way>();
  #doubted = false;
  #settled?: Way;

  see(way: Way): void {
    this.#seen.add(way);
  }

  /** The way to read a value that fits both. */
  resolve(): Way | undefined {
    this.#doubted = true;
    return this.#settled;
  }

  /** Call it at the file's end. True when values that were in doubt can now be read. */
  settle(): boolean {
    if (this.#seen.size === 1) [this.#settled] = this.#seen;
    return this.#doubted && this.#settled !== undefined;
  }
}
