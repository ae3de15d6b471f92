import { button, byId, element, syncList } from "./dom.js";
import { t } from "./language.js";
import { copy } from "./notices.js";

/** Lists the keys of the shops that are left for the visitor to connect. `paste` is absent on real Telegram. */
export function showTokens(shops, paste) {
  function drawShop({ index, title, keys }) {
    const use = (label, action) =>
      button(t(label), () => {
        byId("tokens").close();
        byId("shop").value = index;
        action();
      });
    const drawKey = ([name, value]) =>
      element(
        "div",
        { className: "key", role: "group", ariaLabel: t(name) },
        element("code", { textContent: `${t(name)}: ${value}` }),
        use("Copy", () => copy(value)),
        paste && use("Paste into chat", () => paste(value)),
      );
    return element("section", { ariaLabel: title }, element("h3", {}, title), ...Object.entries(keys).map(drawKey));
  }

  const rows = shops.map(({ name, marketplace, keys }, index) => ({ index, title: `${marketplace}: ${name}`, keys }));
  syncList(
    byId("token-list"),
    rows.filter(({ keys }) => keys),
    drawShop,
  );
}
