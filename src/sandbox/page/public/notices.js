import { byId } from "./dom.js";
import { t } from "./language.js";

const TOAST_MS = 4000;
let toastTimer;

export function toast(text) {
  byId("toast").textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => byId("toast").replaceChildren(), TOAST_MS);
}

export function showAlert(text) {
  byId("alert-text").textContent = text;
  byId("alert").showModal();
}

export const copy = (text) =>
  navigator.clipboard.writeText(text).then(
    () => toast(t("Copied")),
    () => toast(t("The browser did not allow copying.")),
  );
