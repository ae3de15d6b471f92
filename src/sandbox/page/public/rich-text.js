import { element } from "./dom.js";
import { t } from "./language.js";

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
  const toggle = element("button", { type: "button", ariaLabel: t("Expand quote"), ariaExpanded: "false" });
  toggle.addEventListener("click", () => {
    toggle.ariaExpanded = String(toggle.ariaExpanded !== "true");
  });
  return [toggle, element("div", {}, ...content)];
}

export function link(href, content, className = "url") {
  if (!/^(https?|tg):/.test(URL.parse(href, location)?.protocol)) return element("span", {}, ...content);
  return element("a", { href, className, target: "_blank", rel: "noreferrer" }, ...content);
}

/** Telegram finds links and commands in plain text by itself. */
const TAPPABLE = /((?:https?:\/\/|\bt\.me\/)\S*[\w/=-]|(?<![^\s(«])\/[a-z]\w*(?:@\w+)?)/i;

function plain(text) {
  return text.split(TAPPABLE).map((part, index) => {
    if (index % 2 === 0) return part;
    if (part.startsWith("/")) return element("button", { type: "button", className: "bot_command" }, part);
    return link(part.includes("://") ? part : `https://${part}`, [part]);
  });
}

function wrap(entity, content) {
  if (entity.type === "text_link") return link(entity.url, content);
  const children = entity.type === "expandable_blockquote" ? expandable(content) : content;
  return element(TAGS[entity.type] ?? "span", { className: entity.type }, ...children);
}

/** Turns Telegram's text and entities into nodes. An entity that crosses the edge of another is split there. */
export function richText(text, entities, from = 0, to = text.length) {
  const inRange = entities
    .filter((entity) => entity.offset < to && end(entity) > from)
    .sort((a, b) => isBlock(b) - isBlock(a) || a.offset - b.offset || b.length - a.length);
  const [outer, ...rest] = inRange;
  if (!outer) return plain(text.slice(from, to));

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
