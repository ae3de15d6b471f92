/** A text with these phrases marked where they first stand. */
export function Marked({ text, quotes }: { text: string; quotes: readonly string[] }) {
  const spans = quotes
    .map((quote) => ({ start: text.indexOf(quote), length: quote.length }))
    .filter(({ start }) => start >= 0)
    .sort((one, other) => one.start - other.start);
  const parts = [];
  let at = 0;
  for (const { start, length } of spans) {
    const [from, to] = [Math.max(start, at), start + length];
    if (to <= from) continue;
    parts.push(text.slice(at, from), <mark key={from}>{text.slice(from, to)}</mark>);
    at = to;
  }
  return [...parts, text.slice(at)];
}
