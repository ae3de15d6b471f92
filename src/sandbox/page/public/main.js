import { mountChat } from "./chat.js";
import { byId, setText } from "./dom.js";
import { t, translatePage } from "./language.js";
import { mountShop } from "./shop.js";
import { showTokens } from "./tokens.js";

const POLL_MS = 400;

async function request(path, init) {
  const response = await fetch(`/api/${path}`, init);
  if (response.ok) return response.json();
  const { error = t("The demo answered {}.", response.status) } = await response.json().catch(() => ({}));
  throw new Error(t(error));
}

async function post(path, body) {
  const headers = { "Content-Type": "application/json" };
  const result = await request(path, { method: "POST", headers, body: JSON.stringify(body) });
  await refresh();
  return result;
}

translatePage();
for (const opener of document.querySelectorAll("[data-opens]")) {
  opener.addEventListener("click", () => byId(opener.dataset.opens).showModal());
}
const chat = mountChat(post);
const showShops = mountShop(post);
let lastAsked = 0;
let lastShown = 0;

async function refresh() {
  const turn = ++lastAsked;
  const state = await request("state").catch(() => undefined);
  // A slow poll must not undo what a later one showed.
  if (turn < lastShown) return;
  lastShown = turn;
  byId("offline").hidden = state !== undefined;
  if (!state) return;
  if (!state.telegram) setText(byId("stand-ins"), t("The marketplaces are local stand-ins. Telegram is real."));
  byId("simulated-model").hidden = !state.simulatedModel;
  chat.show(state);
  showTokens(state.shops, state.telegram && chat.paste);
  showShops(state.shops);
}

async function poll() {
  await refresh();
  setTimeout(poll, POLL_MS);
}

poll();
