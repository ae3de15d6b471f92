/** Without the NUL characters that Postgres refuses, and the half emoji that its JSON and Telegram refuse. */
export function storable(text: string): string {
  return text.replaceAll("\0", "").replace(/\p{Surrogate}/gu, "\ufffd");
}
