import { LinkifyIt } from "linkify-it";
import type { Brand } from "../terms.ts";
import type { Line } from "./outline.ts";
import { hostOf, ownership } from "./sites.ts";
import { type Range, tokensOf } from "./tokens.ts";

/** Listed words in a line. */
export interface Match extends Range {
  candidates: string[];
  /** The words are also ordinary ones. */
  ordinary: boolean;
  /** The list spells them with a capital. */
  capital: boolean;
}

interface Branch {
  next: Map<string, Branch>;
  form?: Omit<Match, keyof Range>;
}

const MORE_ENDINGS = "online store site app club link market top xyz tech dev blog news guide example рус".split(" ");
/** The link finder gets bounded runs, so that its time can't grow faster than the length. */
const RUN = /\S{1,2000}/gu;
const MAYBE_ADDRESS = /[.:@]\S/;
const BARE_HOST = /^[^/:@?#]+\/?$/;
/** What comes before `[site.ru](…)` when it is a source's label and no part of the sentence. */
const BEFORE_SOURCE = /[(.,;!?)\]]\s*\[?$/;

const wordCount = (form: string) => form.split(/[\s-]+/).length;

/** The brands' names, aliases and domains, ready to be looked for. */
class Dictionary {
  readonly ownersOf: (host: string) => string[];
  readonly #root: Branch = { next: new Map() };
  readonly #linkify: LinkifyIt;

  constructor(brands: Brand[]) {
    this.ownersOf = ownership(brands);
    const endings = brands.flatMap(({ domains }) => domains.flatMap((one) => /\.(\p{L}+)\/?$/u.exec(one)?.[1] ?? []));
    this.#linkify = new LinkifyIt({ fuzzyLink: true }).tlds([...MORE_ENDINGS, ...endings], true);
    for (const brand of brands) for (const form of [brand.name, ...brand.aliases]) this.#add(form.trim(), brand);
  }

  #add(form: string, { name, ambiguous }: Brand): void {
    let branch = this.#root;
    for (const { key } of tokensOf(form)) {
      const next = branch.next.get(key) ?? { next: new Map() };
      branch.next.set(key, next);
      branch = next;
    }
    branch.form ??= { candidates: [], ordinary: false, capital: false };
    if (!branch.form.candidates.includes(name)) branch.form.candidates.push(name);
    // An alias longer than the ambiguous name («Заря Текстиль») is unambiguous. A case form («Зарю») is not.
    branch.form.ordinary ||= ambiguous && wordCount(form) <= wordCount(name);
    branch.form.capital ||= /\p{Lu}/u.test(form + name);
  }

  /** The matches of a line in order, and the brands whose sites it points to. */
  search(line: Line): { matches: Match[]; linked: string[] } {
    const taken = new Uint8Array(line.text.length);
    const forms = this.#forms(line.text);
    const whole = new Set(forms.map(({ start, end }) => `${start}-${end}`));
    const labels = new Set(line.links.map(({ start }) => start));
    const matches: Match[] = [];
    const linked = line.links.flatMap(({ url }) => this.ownersOf(hostOf(url) ?? ""));
    let sourceEnd = Number.NEGATIVE_INFINITY;

    for (const { start, end } of this.#addresses(line.text)) {
      const written = line.text.slice(start, end);
      const before = line.text.slice(Math.max(line.from, start - 4), start);
      const isSource = labels.has(start) && (BEFORE_SOURCE.test(before) || start - sourceEnd <= 1);
      const inProse = BARE_HOST.test(written) && !isSource;
      const owners = this.ownersOf(hostOf(written) ?? "");
      if (isSource) sourceEnd = end;
      linked.push(...owners);
      // A name may look like an address.
      if (inProse && whole.has(`${start}-${end}`)) continue;
      taken.fill(1, start, end);
      if (inProse && owners.length > 0)
        matches.push({ start, end, candidates: owners, ordinary: false, capital: false });
    }
    for (const match of forms.sort((a, b) => b.end - b.start - (a.end - a.start))) {
      if (taken.subarray(match.start, match.end).includes(1)) continue;
      taken.fill(1, match.start, match.end);
      matches.push(match);
    }
    return { matches: matches.sort((a, b) => a.start - b.start), linked };
  }

  #forms(text: string): Match[] {
    const tokens = tokensOf(text);
    const found: Match[] = [];
    for (const [index, { start }] of tokens.entries()) {
      if (tokens[index - 1]?.key === "@") continue;
      let branch: Branch | undefined = this.#root;
      for (let at = index; branch; at += 1) {
        const token = tokens[at];
        branch = token && branch.next.get(token.key);
        if (token && branch?.form) found.push({ start, end: token.end, ...branch.form });
      }
    }
    return found;
  }

  *#addresses(text: string): Iterable<Range> {
    for (const { 0: run, index } of text.matchAll(RUN)) {
      if (!MAYBE_ADDRESS.test(run)) continue;
      for (const link of this.#linkify.match(run) ?? [])
        yield { start: index + link.index, end: index + link.lastIndex };
    }
  }
}

const known = new WeakMap<Brand[], Dictionary>();

/** Built once for each list of brands, which must not change afterwards. */
export function dictionaryOf(brands: Brand[]): Dictionary {
  const dictionary = known.get(brands) ?? new Dictionary(brands);
  known.set(brands, dictionary);
  return dictionary;
}
