import { z } from "zod";

export const LONGEST_PATTERN = 2000;

const WORD = String.raw`\p{L}\p{N}_`;
const EDGE = `(?:(?<=[${WORD}])(?![${WORD}])|(?<![${WORD}])(?=[${WORD}]))`;
/** Equivalent to `EDGE` when a letter follows, and several times faster. */
const WORD_START = `(?<![${WORD}])`;
const IN_CYRILLIC_TOO: Record<string, string> = { w: `[${WORD}]`, W: `[^${WORD}]`, b: EDGE, B: `(?!${EDGE})` };

const plain = (text: string) =>
  text
    .normalize("NFC")
    .replace(/\p{Zs}/gu, " ")
    .replaceAll("ё", "е")
    .replaceAll("Ё", "Е");

/** Unicode mode refuses an escape that it doesn't need, such as `\-`, which people write freely. */
function literal(escaped: string, letter: string): string {
  return /[\p{L}\p{N}]/u.test(letter) ? escaped : `\\u{${letter.codePointAt(0)?.toString(16)}}`;
}

function inClass(members: string): string {
  return members.replace(/\\(.)/gsu, (escaped, letter: string) => {
    if (letter === "W") throw new SyntaxError(String.raw`\W can't stand inside [ ]`);
    return letter === "w" ? WORD : literal(escaped, letter);
  });
}

/** A JavaScript pattern in which `\b` and `\w` see Cyrillic, and case, «ё» and the kind of space don't matter. Throws `SyntaxError`. */
export function compile(source: string): RegExp {
  // In JSON, a single backslash before `b` makes this character, and a pattern that never matches.
  if (source.includes("\b")) throw new SyntaxError(String.raw`in JSON, write \\b with two backslashes`);
  const translated = plain(source).replace(
    /\\(.)|\[(?:\\.|[^\]\\])*\]/gsu,
    (part, letter: string | undefined, at: number, whole: string) => {
      if (letter === "b" && /^\p{L}(?![?*{])/u.test(whole.slice(at + 2, at + 4))) return WORD_START;
      return letter === undefined ? inClass(part) : (IN_CYRILLIC_TOO[letter] ?? literal(part, letter));
    },
  );
  return new RegExp(translated, "iu");
}

const sentences = z.array(z.string()).default([]);

/** Patterns that cases name as `@name`. A list is a group of other names. */
export const sharedPatternsSchema = z.record(
  z.string().regex(/^\w+$/),
  z.union([
    z.array(z.string()).min(1),
    z.object({
      means: z.string().default(""),
      any: z.array(z.string().min(1).max(LONGEST_PATTERN)).min(1),
      matches: sentences,
      spares: sentences,
    }),
  ]),
);
export type SharedPatterns = z.infer<typeof sharedPatternsSchema>;

interface Pattern {
  /** `@name`, or the expression as the case has it. */
  name: string;
  /** The first words that match. */
  find(text: string): string | undefined;
}

function pattern(name: string, sources: string[]): Pattern {
  const expressions = sources.map(compile);
  return { name, find: (text) => expressions.map((one) => one.exec(plain(text))?.[0]).find((at) => at !== undefined) };
}

/** Turns what a case says into patterns, compiling each once. */
export class Patterns {
  private readonly compiled = new Map<string, Pattern[]>();

  constructor(private readonly shared: SharedPatterns) {}

  /** Throws `SyntaxError` for a bad expression or an unknown name. */
  named(written: string): Pattern[] {
    const found = this.compiled.get(written) ?? this.resolve(written);
    this.compiled.set(written, found);
    return found;
  }

  private resolve(written: string): Pattern[] {
    const name = /^@(\w+)$/.exec(written)?.[1];
    if (name === undefined) return [pattern(written, [written])];
    const entry = this.entry(name);
    if (!Array.isArray(entry)) return [pattern(written, entry.any)];
    if (entry.some((member) => Array.isArray(this.entry(member)))) throw new SyntaxError("a group can't hold a group");
    return entry.flatMap((member) => this.named(`@${member}`));
  }

  private entry(name: string) {
    const entry = Object.hasOwn(this.shared, name) ? this.shared[name] : undefined;
    if (!entry) throw new SyntaxError(`no shared pattern is called ${name}`);
    return entry;
  }
}
