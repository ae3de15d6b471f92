import { crc32 } from "node:zlib";
import { keyOf, type SalesLine } from "../../../../domain/sales/line.ts";
import type { Format } from "./format.ts";

/** With a million lines, about 3% share a slot with another by chance. */
const SLOTS = 2 ** 25;

type Row = Partial<Record<string, string>>;

class Bits {
  readonly #bytes = new Uint8Array(SLOTS / 8);
  has = (slot: number) => ((this.#bytes[slot >> 3] ?? 0) & (1 << (slot & 7))) !== 0;
  add(slot: number): void {
    this.#bytes[slot >> 3] = (this.#bytes[slot >> 3] ?? 0) | (1 << (slot & 7));
  }
}

/**
 * Finds repeated ids without holding every id. The first reading of a file marks the hashes that come twice, and the
 * second remembers only the ids that have those, so a chance match costs memory and never a line.
 */
export class Repeats {
  readonly #once = new Bits();
  readonly #twice = new Bits();
  readonly #contents = new Map<string, number>();
  readonly #corrections = new Map<string, SalesLine>();
  readonly #parts = new Map<string, { line: SalesLine; rows: Set<number> }>();

  constructor(private readonly format: Format) {}

  /** Records a line in the first pass. `row` is the whole source row that it was read from. */
  expect(line: SalesLine, row: Row): void {
    if (this.format.corrects?.(row)) this.#corrections.set(keyOf(line), line);
    const slot = crc32(keyOf(line)) % SLOTS;
    (this.#once.has(slot) ? this.#twice : this.#once).add(slot);
  }

  /** Classifies a line in the second pass. A `part` is held back, and is returned later by `joined`. */
  meet(line: SalesLine, row: Row): "first" | "same" | "differs" | "part" {
    const key = keyOf(line);
    if (this.#corrections.has(key)) return "part";
    if (!this.#twice.has(crc32(key) % SLOTS)) return "first";
    if (this.format.join) {
      const [held, content] = [this.#parts.get(key), crc32(JSON.stringify(row))];
      if (held?.rows.has(content)) return "same";
      this.#parts.set(key, {
        line: held ? this.format.join(held.line, line) : line,
        rows: (held?.rows ?? new Set<number>()).add(content),
      });
      return "part";
    }
    const [first, content] = [this.#contents.get(key), crc32(JSON.stringify(line))];
    if (first !== undefined) return first === content ? "same" : "differs";
    this.#contents.set(key, content);
    return "first";
  }

  joined(): SalesLine[] {
    return [...this.#corrections.values(), ...[...this.#parts.values()].map(({ line }) => line)];
  }
}
