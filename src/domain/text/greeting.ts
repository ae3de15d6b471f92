const HELLO = "(?:[Зз]дравствуйте|[Дд]обрый (?:день|вечер)|[Дд]оброе утро|[Пп]риветствуем(?: [Вв]ас)?)";
const NAME = "\\p{Lu}[\\p{L}-]{1,30}";
/** A name counts only when punctuation sets it off, so «Здравствуйте, Сталь внутри» keeps its first word. */
const GREETING = new RegExp(`^\\s*(?:${NAME}, )?${HELLO}(?:, ${NAME}(?=[!.]\\s))?[!.,]?\\s+`, "u");

/** A reply without its opening «Здравствуйте, Ольга!», which belongs to one buyer. */
export function withoutGreeting(text: string): string {
  return text.replace(GREETING, "");
}
