/** At most `max` UTF-16 units, ending in an ellipsis when cut, and never cut inside an emoji's surrogate pair. */
export function shorten(text: string, max: number): string {
  if (text.length <= max) return text;
  return `${text.slice(0, Math.max(max - 1, 0)).replace(/[\ud800-\udbff]$/, "")}…`;
}

export function oneLine(text: string, max: number): string {
  return shorten(text.replace(/\s+/g, " "), max);
}
