/** The words of a list laid out with spaces and line breaks. */
export function list(words: string): string[] {
  return words.trim().split(/\s+/);
}
