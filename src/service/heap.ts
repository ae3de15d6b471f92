import { setFlagsFromString } from "node:v8";

/**
 * Left to itself on a machine with memory to spare, V8 lets garbage grow to several times the live heap before it
 * collects: a busy worker with under 100 MB of live data passed 500 MB. `--max-old-space-size` would also hold it down,
 * but would crash a process that really needs more.
 */
export function keepHeapSmall(): void {
  setFlagsFromString("--heap-growing-percent=30");
}
