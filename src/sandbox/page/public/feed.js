// What the shop's reviews, chats and claims are drawn from.
import { button, clockTime, element } from "./dom.js";
import { language, t } from "./language.js";
import { drawPhotos } from "./message.js";

export function buyerWords(text, label) {
  return (
    text && element("p", { lang: "ru" }, label && element("b", { lang: language, textContent: `${t(label)}: ` }), text)
  );
}

export function drawTime(moment) {
  const date = new Date(moment);
  const isToday = date.toDateString() === new Date().toDateString();
  const textContent = isToday ? clockTime(date) : date.toLocaleDateString(language, { day: "numeric", month: "short" });
  return element("time", { textContent });
}

export const drawShots = (productId, photos = 0) =>
  drawPhotos(Array.from({ length: photos }, (_, shot) => `/api/photos/${productId}/${shot}`));

export const drawWaiting = (label) => element("p", { className: "waiting", textContent: t(label) });

export const drawWrites = (writes) =>
  writes > 0 && element("small", { textContent: t("Writes received from the bot: {}", writes) });

export const drawEvents = (labels, onEvent) =>
  labels.length > 0 &&
  element("div", { className: "events" }, ...labels.map((label) => button(t(label), () => onEvent(label))));

export const drawOption = ([value, textContent]) => element("option", { value, textContent });

export const olderNote = (count) => (count > 0 ? t("Older ones not shown: {}", count) : "");

/** Clears the form once `send` has taken its fields. */
export function onSubmit(form, send) {
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (await send(Object.fromEntries(new FormData(form)))) form.reset();
  });
}
