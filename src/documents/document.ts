import type { Chart } from "./chart.ts";

/** Every string in a block is plain text. */
export type Block =
  | { heading: string }
  | { text: string }
  | { list: string[] }
  | { head: string[]; rows: string[][] }
  | { charts: Chart[] }
  /** Long detail: folded on a page, and cut short in a terminal. */
  | { folded: string; entries: string[][] };

/** A report, apart from how it is shown. */
export interface Document {
  title: string;
  language: string;
  blocks: (Block | false | undefined)[];
}
