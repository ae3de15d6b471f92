import { shorten } from "../domain/text/shorten.ts";
import type { Block, Document } from "./document.ts";

const LONGEST_DETAIL = 300;

/** Other people's text must not drive the terminal. */
export const printable = (line: string) => line.replace(/\p{Cc}+/gu, " ");

function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) =>
    rows.reduce((width, row) => Math.max(width, row[column]?.length ?? 0), 0),
  );
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join("  ")
      .trimEnd(),
  );
}

function linesOf(block: Block, mostEntries: number): string[] {
  if ("heading" in block) return [`== ${block.heading}`];
  if ("text" in block) return [block.text];
  if ("list" in block) return block.list.map((item) => `- ${item}`);
  if ("rows" in block) return table([block.head, ...block.rows]);
  if ("charts" in block) return [];
  const shown = block.entries.slice(0, mostEntries);
  return [
    block.folded,
    ...shown.flatMap((entry) => entry.map((line, at) => `${at === 0 ? "- " : "    "}${shorten(line, LONGEST_DETAIL)}`)),
    ...(block.entries.length > shown.length ? [`… +${block.entries.length - shown.length}`] : []),
  ];
}

/** For a terminal, without the charts. */
export function asText({ title, blocks }: Document, mostEntries = 5): string {
  const parts = [[title], ...blocks.map((block) => (block ? linesOf(block, mostEntries) : []))];
  return parts.flatMap((lines) => (lines.length > 0 ? lines.map(printable).join("\n") : [])).join("\n\n");
}
