import { mountBuyerChats } from "./buyer-chats.js";
import { mountClaims } from "./claims.js";
import { byId, element, setText, syncList } from "./dom.js";
import {
  buyerWords,
  drawEvents,
  drawOption,
  drawShots,
  drawTime,
  drawWaiting,
  drawWrites,
  olderNote,
  onSubmit,
} from "./feed.js";
import { t } from "./language.js";
import { toast } from "./notices.js";

function stars(rating) {
  return element(
    "span",
    { className: "stars", role: "img", ariaLabel: t("{} of 5 stars", rating) },
    "★".repeat(rating),
    element("span", { textContent: "★".repeat(5 - rating) }),
  );
}

function drawReply(text) {
  return element(
    "div",
    { className: "reply" },
    element("b", { textContent: t("Seller's reply") }),
    element("p", { lang: "ru", textContent: text }),
  );
}

const WAITING = { moderation: "The reply is in moderation", rejected: "The reply was rejected" };

function drawItem(item, onEvent) {
  const isReview = item.kind === "review";
  return element(
    "article",
    { className: "item", ariaLabel: t(isReview ? "Review" : "Question") },
    element(
      "header",
      {},
      element("strong", { textContent: item.buyerName || t("Buyer") }),
      isReview ? stars(item.rating) : element("span", { className: "tag", textContent: t("Question") }),
      drawTime(item.createdAt),
    ),
    element("small", { lang: "ru", textContent: [item.product, item.purchase].filter(Boolean).join(" · ") }),
    buyerWords(item.text),
    buyerWords(item.pros, "Pros"),
    buyerWords(item.cons, "Cons"),
    drawShots(item.productId, item.photos),
    ...item.replies.map(drawReply),
    item.replies.length === 0 && drawWaiting(WAITING[item.moderation] ?? "Waiting for a reply"),
    drawWrites(item.writes),
    drawEvents(item.events, onEvent),
  );
}

function showSection(name) {
  for (const node of document.querySelectorAll("[data-section]")) node.hidden = node.dataset.section !== name;
  for (const node of byId("sections").children) node.ariaPressed = String(node.value === name);
}

const drawCharacteristic = ([name, value]) =>
  element("div", {}, element("dt", { textContent: name }), element("dd", { textContent: value }));

/** Wires up the shop and returns the function that shows its state. */
export function mountShop(post) {
  const shopPicker = byId("shop");
  const productPicker = byId("product");
  const troublePicker = byId("trouble");
  let shops = [];

  /** Undefined if it was refused. What is new comes first in `list`, and is scrolled to. */
  async function publish(path, body, { list = byId("items"), shop = shopPicker.value } = {}) {
    const result = await post(`shops/${shop}/${path}`, body).catch((error) => toast(error.message));
    if (result?.id) list.firstElementChild?.scrollIntoView({ block: "nearest" });
    return result;
  }

  function claimOn(chat) {
    showSection("claims");
    byId("own").open = true;
    productPicker.value = chat.productId;
    draw();
    byId("claim-order").value = chat.id;
    byId("claim-form").elements.text.focus();
  }

  const showChats = mountBuyerChats({ publish, claimOn });
  const showClaims = mountClaims({ publish });

  function drawExample({ label, review, question }) {
    const { productId, text = "" } = review ?? question;
    const node = element("button", { type: "button", textContent: t(label), title: text });
    node.addEventListener("click", () => {
      productPicker.value = productId;
      publish(review ? "reviews" : "questions", review ?? question);
    });
    return node;
  }

  function draw() {
    const shopNames = shops.map(({ name, marketplace }, index) => [index, `${name} (${marketplace})`]);
    syncList(shopPicker, shopNames, drawOption);
    const shop = shops[shopPicker.value];
    if (!shop) return;
    setText(byId("marketplace"), t("{} stand-in", shop.marketplace));
    byId("unconnected").hidden = !shop.keys || shop.called;
    setText(byId("older"), olderNote(shop.older));

    const titles = shop.products.map(({ id, title }) => [id, title]);
    syncList(productPicker, titles, drawOption);
    const product = shop.products.find(({ id }) => id === productPicker.value);
    setText(byId("description"), product?.description ?? "");
    syncList(byId("characteristics"), Object.entries(product?.characteristics ?? {}), drawCharacteristic);

    byId("examples-group").hidden = shop.examples.length === 0;
    showChats(shop);
    showClaims(shop);
    syncList(byId("examples"), shop.examples, drawExample);
    syncList(byId("items"), shop.items, (item) =>
      drawItem(item, (label) => publish("events", { label, itemId: item.id })),
    );
    const troubles = shop.troubles.map((label) => [label, t(label)]);
    syncList(troublePicker, troubles, drawOption);
    troublePicker.value = shop.trouble ?? shop.troubles[0];
  }

  const submitAs =
    (kind) =>
    ({ rating, ...fields }) =>
      publish(kind, { ...fields, rating: rating && Number(rating), productId: productPicker.value });
  onSubmit(byId("review-form"), submitAs("reviews"));
  onSubmit(byId("question-form"), submitAs("questions"));
  for (const node of byId("sections").children) node.addEventListener("click", () => showSection(node.value));
  showSection("reviews");
  byId("busy-hour").addEventListener("click", async () => {
    const result = await publish("busy-hour", {});
    if (result) toast(t("Reviews added: {}", result.added));
  });
  // On a phone the forms would push the reviews off the screen.
  byId("own").open = matchMedia("(min-width: 1121px)").matches;
  troublePicker.addEventListener("change", () => publish("trouble", { label: troublePicker.value }));
  shopPicker.addEventListener("change", draw);
  productPicker.addEventListener("change", draw);

  return (latest) => {
    shops = latest;
    draw();
  };
}
