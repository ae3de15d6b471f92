import { button, clockTime, element } from "./dom.js";
import { t } from "./language.js";
import { copy } from "./notices.js";
import { link, richText } from "./rich-text.js";

/** One row per message or album, with what it quotes. `viewer` is the id of the person who is looking. */
export function messageRows(messages, viewer) {
  const texts = new Map(messages.map(({ id, text }) => [id, text]));
  return [...Map.groupBy(messages, ({ id, albumId }) => albumId ?? id).values()].map((items) => {
    const message = items.find(({ text }) => text) ?? items[0];
    return {
      ...message,
      own: message.sender.id === viewer,
      quoted: texts.get(message.replyTo),
      photos: items.flatMap(({ photo }) => photo ?? []),
      documents: items.flatMap(({ document }) => document ?? []),
    };
  });
}

export const drawPhotos = (sources) =>
  sources.length > 0 &&
  element(
    "div",
    { className: "photos" },
    ...sources.map((src) => element("a", { href: src, target: "_blank" }, element("img", { src, alt: t("Photo") }))),
  );

const drawDocument = ({ name, size, url }) =>
  element(
    "a",
    { className: "document", href: url, download: name },
    element("b", { textContent: name }),
    element("small", { textContent: t("{} KB", Math.ceil(size / 1024)) }),
  );

function drawButton({ text, data, url, copy: copied, style = "" }, tap) {
  if (url) return link(url, [text], `${style} opens`);
  if (copied) return button(text, () => copy(copied), { className: `${style} copies` });
  const node = button(text, () => tap(node, data), { className: style, disabled: data === undefined });
  return node;
}

export function drawMessage(message, tap) {
  const { own, fromBot, sender } = message;
  const time = [message.edits > 0 && t("edited"), clockTime(new Date(message.date * 1000))];
  return element(
    "article",
    {
      className: own ? "message own" : "message",
      ariaLabel: t(own ? "From you" : fromBot ? "From the bot" : "From {}", sender.name),
    },
    element(
      "div",
      { className: "bubble" },
      !own && message.chatId < 0 && element("b", { className: "sender", textContent: sender.name }),
      message.quoted && element("div", { className: "quoted", textContent: message.quoted }),
      drawPhotos(message.photos),
      ...message.documents.map(drawDocument),
      element("div", { className: "text" }, ...richText(message.text, message.entities)),
      element("time", { textContent: time.filter(Boolean).join(" ") }),
    ),
    ...message.buttons.map((row) =>
      element("div", { className: "buttons" }, ...row.map((key) => drawButton(key, tap))),
    ),
  );
}
