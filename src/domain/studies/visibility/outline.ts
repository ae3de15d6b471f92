import type { Nodes } from "mdast";
import { fromMarkdown } from "mdast-util-from-markdown";
import { gfmTableFromMarkdown } from "mdast-util-gfm-table";
import { gfmTable } from "micromark-extension-gfm-table";
import type { Range } from "./tokens.ts";

/** A line as its reader sees it, without markup or link targets. A table's row is one, with ` | ` between cells. */
export interface Line {
  text: string;
  /** Where each character of `text` is in the answer. */
  offsets: number[];
  links: (Range & { url: string })[];
  kind: "prose" | "heading" | "item" | "row" | "code";
  /** The item or heading that it is under. */
  parent: Line | null;
  list: List | null;
  number: number | null;
  /** Where the words begin, after a number or bullet that Markdown doesn't know. */
  from: number;
}

export interface List {
  items: Line[];
  /** The lines of prose just before and after it. */
  intro: Line | null;
  outro: Line | null;
  /** A table's titles. */
  header: Line | null;
}

/** The parser is quadratic on some markup, so it gets bounded pieces, cut between blocks where there are any. */
const PIECE = 6000;
const CUTS = [/^.*\n\r?\n(?=\S)/s, /^.*\n(?=\S)/s, /^.*\n/s, /^.*\s/s];
/** Markup nested deeper than in any real answer. It is masked, since the parser's time grows fast with nesting. */
const EXCESSIVE_NESTING = /(?:[>*_[\]!+-][ \t]{0,3}|\d{1,9}[.)][ \t]{1,3}){40,}/g;
const DEEPEST = 40;
/** A line all in bold serves as a heading, below every real one. */
const BOLD_LEVEL = 7;

const ORDINALS = ["перв|first|🥇", "втор|second|🥈", "трет|third|🥉", "четв|fourth", "пят|fifth"].map(
  (forms) => new RegExp(forms, "iu"),
);
const NUMBER = new RegExp(
  String.raw`^[\s\p{So}\ufe0f]{0,6}?(?:${[
    String.raw`(?:[#№]|no\.|место|place|rank) ?\d{1,3}(?!\d)`,
    String.raw`(?:\d{1,3}(?:-?о?е|st|nd|rd|th)?|первое|второе|третье|четв[её]ртое|пятое|first|second|third|fourth|fifth) (?:место|place)(?!\p{L})`,
    String.raw`\d{1,3}[.)](?!\d)`,
    String.raw`\d\ufe0f?\u20e3`,
    String.raw`[🥇🥈🥉](?! ?[#№]?\d)`,
  ].join("|")})[\s.:)—–-]*`,
  "iu",
);
const BULLET = /^(?:[•●▪◦·—–]|[✅✔☑🔹🔸👉⭐]\ufe0f?)\s+/u;
const PLACE_TITLE = /^(?:#|№|no\.?|место|позиция|ранг|rank|place|position)$/i;
const ENTITY = /&#?\w{1,31};/y;

const blank = (): Line => ({
  text: "",
  offsets: [],
  links: [],
  kind: "prose",
  parent: null,
  list: null,
  number: null,
  from: 0,
});

function numberIn(mark: string): number | null {
  return Number(/\d+/.exec(mark)?.[0]) || ORDINALS.findIndex((ordinal) => ordinal.test(mark)) + 1 || null;
}

function* piecesOf(text: string): Iterable<Range> {
  for (let start = 0; start < text.length; ) {
    let end = Math.min(start + PIECE, text.length);
    if (end < text.length) {
      const half = start + PIECE / 2;
      const tail = text.slice(half, end);
      const cut = CUTS.map((pattern) => pattern.exec(tail)?.[0].length).find(Boolean);
      if (cut) end = half + cut;
    }
    yield { start, end };
    start = end;
  }
}

class Outline {
  readonly lines: Line[] = [];
  private readonly headings: { line: Line; level: number }[] = [];
  /** The latest list of each style under each parent, which a later item may continue. */
  private readonly open = new Map<Line | null, Map<string, List>>();
  private source = "";
  private base = 0;

  read(source: string, base: number): void {
    this.base = base;
    const tamed = source.replace(EXCESSIVE_NESTING, (run) => (/^[-\s]+$/.test(run) ? run : ".".repeat(run.length)));
    this.source = tamed;
    this.block(fromMarkdown(tamed, { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] }), null);
  }

  private block(node: Nodes, item: Line | null): void {
    if (node.type === "list") this.list(node, item);
    else if (node.type === "table") this.table(node, item);
    else if (node.type === "thematicBreak" && this.headings.at(-1)?.level === BOLD_LEVEL) this.headings.pop();
    else if (node.type === "root" || node.type === "blockquote") {
      for (const child of node.children) this.block(child, item);
    } else {
      const bold = new Set<Line>();
      for (const line of this.visible(node, bold)) {
        if (node.type === "code") this.add(Object.assign(line, { kind: "code" }), item);
        else this.place(line, item, node.type === "heading" ? node.depth : bold.has(line) ? BOLD_LEVEL : null);
      }
    }
  }

  /** Finds the lists that Markdown doesn't: numbered headings, «1 место», medals and typed bullets. */
  private place(line: Line, item: Line | null, level: number | null): void {
    const mark = NUMBER.exec(line.text)?.[0];
    const bullet = BULLET.exec(line.text)?.[0];
    line.from = (mark ?? bullet ?? "").length;
    line.number = mark ? numberIn(mark) : null;
    const depth = item ? null : (level ?? (mark ? BOLD_LEVEL : null));
    if (depth) while ((this.headings.at(-1)?.level ?? 0) >= depth) this.headings.pop();
    if (depth) line.kind = "heading";
    if (mark || (bullet && !depth)) this.addItem(line, item, mark ? "number" : "bullet");
    else this.add(line, item);
    if (depth) this.headings.push({ line, level: depth });
  }

  private list(node: Extract<Nodes, { type: "list" }>, item: Line | null): void {
    const written = node.children.map(({ position }) => {
      const start = position?.start.offset ?? 0;
      return Number.parseInt(this.source.slice(start, start + 12), 10);
    });
    // Markdown counts on by itself when every item is «1.».
    const counted = written.every((number) => number === written[0]);
    // Bullets straight after a numbered item are its details, even with no indent.
    const last = this.lines.at(-1);
    const parent = item ?? (!node.ordered && last?.kind === "item" && last.number !== null ? last : null);
    for (const [index, { children }] of node.children.entries()) {
      const [first] = children;
      const leads = first?.type === "paragraph" || first?.type === "heading";
      const [line = blank(), ...more] = leads ? this.visible(first) : [];
      const mark = NUMBER.exec(line.text)?.[0] ?? "";
      line.from = mark.length;
      line.number = node.ordered ? (written[index] ?? 0) + (counted ? index : 0) : numberIn(mark);
      this.addItem(line, parent, line.number === null ? "bullet" : "number", index > 0);
      for (const next of more) this.place(next, line, null);
      for (const child of children.slice(leads ? 1 : 0)) this.block(child, line);
    }
  }

  private table(node: Extract<Nodes, { type: "table" }>, item: Line | null): void {
    const [header = blank(), ...rows] = node.children.map((row) => this.visible(row)[0] ?? blank());
    const list = this.newList(this.parentOf(item));
    list.header = header;
    this.add(Object.assign(header, { kind: "row" }), item);
    const placeColumn = header.text.split("|").findIndex((title) => PLACE_TITLE.test(title.trim()));
    for (const row of rows) {
      const place = row.text.split("|")[placeColumn];
      if (place !== undefined) row.number = numberIn(place);
      row.from = placeColumn === 0 ? (place ?? "").length + 1 : (NUMBER.exec(row.text)?.[0].length ?? 0);
      if (place === undefined) row.number = numberIn(row.text.slice(0, row.from));
      this.add(Object.assign(row, { kind: "row", list }), item);
      list.items.push(row);
    }
  }

  private parentOf(item: Line | null): Line | null {
    return item ?? this.headings.at(-1)?.line ?? null;
  }

  private newList(parent: Line | null): List {
    const last = this.lines.at(-1);
    return {
      items: [],
      intro: last?.kind === "prose" && last.parent === parent ? last : null,
      outro: null,
      header: null,
    };
  }

  private addItem(line: Line, item: Line | null, style: "number" | "bullet", continues = false): void {
    const parent = this.parentOf(item);
    const lists = this.open.get(parent) ?? new Map<string, List>();
    const earlier = lists.get(style);
    const previous = earlier?.items.at(-1);
    // Prose between items ends a Markdown list, but not the count.
    const follows =
      line.number === null
        ? previous === this.lines.at(-1)
        : line.number === (previous?.number ?? Number.NaN) + 1 ||
          (line.number === (previous?.number ?? Number.NaN) - 1 && earlier?.items[0]?.number !== 1);
    const list = earlier && (continues || follows) ? earlier : this.newList(parent);
    this.open.set(parent, lists.set(style, list));
    list.items.push(line);
    list.outro = null;
    this.add(Object.assign(line, { kind: "item", list }), item);
  }

  private add(line: Line, item: Line | null): void {
    line.parent = this.parentOf(item);
    if (line.kind === "prose" && !item) {
      for (let above = this.lines.at(-1) ?? null; above; above = above.parent) {
        if (above.list && (above !== line.parent || !line.text.endsWith(":"))) above.list.outro = line;
        if (above.kind === "prose" && above.parent === line.parent && !above.parent?.list) break;
      }
    }
    this.lines.push(line);
  }

  /** The lines of a block. Those that are all in bold are also put in `bold`. */
  private visible(block: Nodes, bold = new Set<Line>()): Line[] {
    let line = blank();
    const lines = [line];
    const plain = new Set<Line>();
    const put = (character: string, offset: number, strong: boolean) => {
      if (character === "\n" || character === "\r") {
        line = blank();
        lines.push(line);
        return;
      }
      line.text += character;
      line.offsets.push(this.base + offset);
      if (!strong && /\p{L}/u.test(character)) plain.add(line);
    };
    const walk = (node: Nodes, strong: boolean, depth: number) => {
      const start = node.position?.start.offset ?? 0;
      if (node.type === "break") put("\n", start, strong);
      else if (node.type === "html" && node !== block) put(" ", start, strong);
      else if ("value" in node) this.align(node.value, start, (one, at) => put(one, at, strong), node.type === "html");
      else if ("children" in node && depth < DEEPEST) {
        const [opened, from] = [line, line.text.length];
        for (const child of node.children) walk(child, strong || node.type === "strong", depth + 1);
        if (node.type === "link") opened.links.push({ start: from, end: opened.text.length, url: node.url });
        if (node.type === "tableCell") for (const one of " | ") put(one, start, strong);
      }
    };
    walk(block, false, 0);
    for (const one of lines) if (!plain.has(one) && !/[.!]$/.test(one.text)) bold.add(one);
    return lines.filter(({ text }) => text.trim() !== "");
  }

  /** Finds each character of a node's value in the source, which also has escapes, entities and indents. */
  private align(value: string, start: number, put: (character: string, offset: number) => void, html: boolean): void {
    const shown = html ? value.replace(/<[^<>]*>/g, (tag) => " ".repeat(tag.length)) : value;
    let at = start;
    for (let index = 0; index < value.length; index += 1) {
      ENTITY.lastIndex = at;
      const entity = ENTITY.exec(this.source)?.[0];
      const decoded = entity !== undefined && !value.startsWith(entity, index);
      const found = decoded ? at : this.source.indexOf(value.charAt(index), at);
      put(shown.charAt(index), found < 0 ? at : found);
      if (found >= 0) at = found + (decoded ? entity.length : 1);
    }
  }
}

/** An answer's lines in order, each with its place among the headings, lists and tables. */
export function outlineOf(text: string): Line[] {
  const outline = new Outline();
  // The parser skips a byte order mark without counting it.
  for (const { start, end } of piecesOf(text)) outline.read(text.slice(start, end).replace(/^\ufeff/, " "), start);
  return outline.lines;
}
