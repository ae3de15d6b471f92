import { element } from "./dom.js";

const TAGS = {
  bold: "strong",
  italic: "em",
  underline: "u",
  strikethrough: "s",
  code: "code",
  pre: "pre",
  blockquote: "blockquote",
  expandable_blockquote: "blockquote",
};

const end = (entity) => entity.offset + entity.length;
const isBlock = (entity) => entity.type === "pre" || entity.type.endsWith("blockquote");

function expandable(content) {
  const toggle = element("button", { type: "button", ariaLabel: "Expand quote", ariaExpanded: "false" });
  toggle.addEventListener("click", () => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  });
  return [toggle, element("div", {}, ...content)];
}

function wrap(entity, content) {
  const children = entity.type === "expandable_blockquote" ? expandable(content) : content;
  return element(TAGS[entity.type] ?? "span", { className: entity.type }, ...children);
}

/** Turns Telegram's text and entities into nodes. An entity that crosses the edge of another is split there. */
export function richText(text, entities, from = 0, to = text.length) {
  const inRange = entities
    .filter((entity) => entity.offset < to && end(entity) > from)
    .sort((a, b) => isBlock(b) - isBlock(a) || a.offset - b.offset || b.length - a.length);
  const [outer, ...rest] = inRange;
  if (!outer) return [text.slice(from, to)];

  const start = Math.max(from, outer.offset);
  const stop = Math.min(to, end(outer));
  // A block ends its own line, so the line break after it would show as an empty one.
  const next = isBlock(outer) && text[stop] === "\n" ? stop + 1 : stop;
  return [
    ...(from < start ? richText(text, rest, from, start) : []),
    wrap(outer, richText(text, rest, start, stop)),
    ...(next < to ? richText(text, rest, next, to) : []),
  ];
}
