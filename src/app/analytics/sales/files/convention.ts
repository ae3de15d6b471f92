/**
 * Infers a file's convention for ambiguous values, such as the decimal mark. Unambiguous values are the evidence, and
 * decide the rest if they all agree.
 */
export class Convention<Way> {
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
