import { button, byId, element, setText, syncList } from "./dom.js";
import { buyerWords, drawEvents, drawShots, drawTime, drawWaiting, drawWrites, olderNote, onSubmit } from "./feed.js";
import { t } from "./language.js";

/** Shorter than the time for which a draft waits for a buyer to finish. */
const TYPING_MS = 700;
const SELLERS = { api: "Seller", cabinet: "Seller, from the cabinet" };

const drawMessage = (productId, { from, text, photos, createdAt }) =>
  element(
    "div",
    { className: SELLERS[from] ? "said reply" : "said" },
    SELLERS[from] && element("b", { textContent: t(SELLERS[from]) }),
    drawShots(productId, photos),
    buyerWords(text),
    drawTime(createdAt),
  );

const drawStatus = ({ waits, writes }) =>
  element("div", {}, waits && drawWaiting("Waiting for a reply"), drawWrites(writes));

/** Wires up the buyers' chats and returns the function that shows them. */
export function mountBuyerChats({ publish, claimOn }) {
  const list = byId("chats");
  const chatPath = (id, what) => `chats/${encodeURIComponent(id)}/${what}`;

  function drawExample({ label, messages: [first, ...rest], ...about }) {
    async function play() {
      const shop = byId("shop").value;
      byId("product").value = about.productId;
      const chat = await publish("chats", { ...about, ...first }, { list });
      for (const message of chat ? rest : []) {
        await new Promise((resolve) => setTimeout(resolve, TYPING_MS));
        await publish(chatPath(chat.id, "messages"), message, { shop });
      }
    }
    return button(t(label), play, { title: first.text });
  }

  /** Drawn once, so that a new message doesn't wipe what is being typed. */
  function drawFrame(chat) {
    const { id, buyerName, product, orderId, events } = chat;
    const label = t("Write to the seller");
    const form = element(
      "form",
      {},
      element("input", { name: "text", required: true, maxLength: 10_000, ariaLabel: label, placeholder: label }),
      element("button", { type: "submit", textContent: t("Write") }),
    );
    onSubmit(form, (fields) => publish(chatPath(id, "messages"), fields));
    const actions = drawEvents(events, (label) => publish(chatPath(id, "events"), { label }));
    actions.append(button(t("File a claim on this order"), () => claimOn(chat)));
    return element(
      "article",
      { className: "item", ariaLabel: t("Buyer's chat") },
      element(
        "header",
        {},
        element("strong", { textContent: buyerName || t("Buyer") }),
        element("span", { className: "tag", textContent: t("Order {}", orderId) }),
      ),
      element("small", { lang: "ru", textContent: product }),
      element("small", { className: "older" }),
      element("div", { className: "thread" }),
      element("div", { className: "status" }),
      form,
      actions,
    );
  }

  onSubmit(byId("chat-form"), ({ photos, ...fields }) =>
    publish("chats", { ...fields, photos: Number(photos), productId: byId("product").value }, { list }),
  );

  return ({ chats, chatExamples, olderChats }) => {
    syncList(byId("chat-examples"), chatExamples, drawExample);
    setText(byId("older-chats"), chats.length > 0 ? olderNote(olderChats) : t("No chats yet."));
    const frames = chats.map(({ messages, olderMessages, writes, ...frame }) => frame);
    syncList(list, frames, drawFrame);
    for (const [index, { productId, messages, olderMessages, writes }] of chats.entries()) {
      const part = (name) => list.children[index].querySelector(`.${name}`);
      setText(part("older"), olderNote(olderMessages));
      syncList(part("thread"), messages, (message) => drawMessage(productId, message));
      syncList(part("status"), [{ waits: messages.at(-1).from === "buyer", writes }], drawStatus);
    }
  };
}
