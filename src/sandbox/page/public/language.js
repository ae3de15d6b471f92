import { RUSSIAN } from "./russian.js";

const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;
export const language = asked.startsWith("ru") ? "ru" : "en";

/** The page's texts are written in English, which is also their key. `{}` stands for the value. */
export function t(text, value) {
  const known = language === "ru" && Object.hasOwn(RUSSIAN, text);
  return (known ? RUSSIAN[text] : text).replace("{}", () => value);
}

/** Translates the markup, before anything that people wrote is in it. */
export function translatePage() {
  document.documentElement.lang = language;
  const texts = document.createTreeWalker(document.documentElement, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    node.data = node.data.replace(/\S(.*\S)?/s, (text) => t(text.replace(/\s+/g, " ")));
  }
  for (const name of ["aria-label", "placeholder"]) {
    for (const node of document.querySelectorAll(`[${name}]`)) node.setAttribute(name, t(node.getAttribute(name)));
  }
  document.querySelector(`a[hreflang="${language}"]`).hidden = true;
}
