import { type Entity, entityError, type FormattedText } from "./entities.ts";

const TAGS = new Map<string, Entity["type"]>([
  ["b", "bold"],
  ["strong", "bold"],
  ["i", "italic"],
  ["em", "italic"],
  ["u", "underline"],
  ["s", "strikethrough"],
  ["a", "text_link"],
  ["code", "code"],
  ["pre", "pre"],
  ["blockquote", "blockquote"],
  ["tg-spoiler", "spoiler"],
  ["tg-emoji", "custom_emoji"],
  ["tg-time", "date_time"],
]);
const NAMED: Record<string, string> = { lt: "<", gt: ">", amp: "&", quot: '"' };

/** As in Telegram, an ampersand that starts no known escape stays as it is. */
const decode = (text: string) =>
  text.replace(/&(?:(lt|gt|amp|quot)|#(\d{1,6}|x[\da-fA-F]{1,5}));/g, (_, name, code) =>
    name ? (NAMED[name] ?? "") : String.fromCodePoint(Number(`0${code}`)),
  );

export function parseHtml(html: string): FormattedText {
  let text = "";
  const entities: Entity[] = [];
  const open: { name: string; entity: Entity }[] = [];

  for (const [token, closing, tag, attributes = ""] of html.matchAll(/<(\/?)([\w-]+)([^<>]*)>|<|[^<]+/g)) {
    if (token === "<") throw entityError("unsupported start tag");
    const name = tag?.toLowerCase();
    if (!name) {
      text += decode(token);
    } else if (closing) {
      const opened = open.pop();
      if (opened?.name !== name) throw entityError(`unmatched end tag "${name}"`);
      opened.entity.length = text.length - opened.entity.offset;
    } else {
      const type = TAGS.get(name);
      if (!type) throw entityError(`unsupported start tag "${name}"`);
      const entity: Entity = { type, offset: text.length, length: 0 };
      if (type === "blockquote" && /\bexpandable\b/.test(attributes)) entity.type = "expandable_blockquote";
      if (type === "text_link") entity.url = decode(/href="([^"]*)"/.exec(attributes)?.[1] ?? "");
      entities.push(entity);
      open.push({ name, entity });
    }
  }
  if (open[0]) throw entityError(`can't find the end tag for "${open[0].name}"`);
  return { text, entities };
}
