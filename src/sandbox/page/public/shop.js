import { button, byId, clockTime, element, setText, syncList } from "./dom.js";
import { language, t } from "./language.js";
import { drawPhotos } from "./message.js";
import { toast } from "./notices.js";

function stars(rating) {
  return element(
    "span",
    { className: "stars", role: "img", ariaLabel: t("{} of 5 stars", rating) },
    "★".repeat(rating),
    element("span", { textContent: "★".repeat(5 - rating) }),
  );
}

function buyerWords(text, label) {
  return (
    text && element("p", { lang: "ru" }, label && element("b", { lang: language, textContent: `${t(label)}: ` }), text)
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

const postedAt = (date) =>
  date.toDateString() === new Date().toDateString()
    ? clockTime(date)
    : date.toLocaleDateString(language, { day: "numeric", month: "short" });

function drawItem(item, onEvent) {
  const drawEvent = (label) => button(t(label), () => onEvent(label));
  const isReview = item.kind === "review";
  return element(
    "article",
    { className: "item", ariaLabel: t(isReview ? "Review" : "Question") },
    element(
      "header",
      {},
      element("strong", { textContent: item.buyerName || t("Buyer") }),
      isReview ? stars(item.rating) : element("span", { className: "tag", textContent: t("Question") }),
      element("time", { textContent: postedAt(new Date(item.createdAt)) }),
    ),
    element("small", { lang: "ru", textContent: [item.product, item.purchase].filter(Boolean).join(" · ") }),
    buyerWords(item.text),
    buyerWords(item.pros, "Pros"),
    buyerWords(item.cons, "Cons"),
    drawPhotos(Array.from({ length: item.photos ?? 0 }, (_, shot) => `/api/photos/${item.productId}/${shot}`)),
    ...item.replies.map(drawReply),
    item.replies.length === 0 &&
      element("p", { className: "waiting", textContent: t(WAITING[item.moderation] ?? "Waiting for a reply") }),
    item.writes > 0 && element("small", { textContent: t("Writes received from the bot: {}", item.writes) }),
    item.events.length > 0 && element("div", { className: "events" }, ...item.events.map(drawEvent)),
  );
}

const drawOption = ([value, textContent]) => element("option", { value, textContent });

const drawCharacteristic = ([name, value]) =>
  element("div", {}, element("dt", { textContent: name }), element("dd", { textContent: value }));

/** Wires up the shop and returns the function that shows its state. */
export function mountShop(post) {
  const shopPicker = byId("shop");
  const productPicker = byId("product");
  const troublePicker = byId("trouble");
  let shops = [];

  /** Undefined if it was refused. */
  async function publish(kind, body) {
    const result = await post(`shops/${shopPicker.value}/${kind}`, body).catch((error) => toast(error.message));
    if (result?.id) byId("items").firstElementChild?.scrollIntoView({ block: "nearest" });
    return result;
  }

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
    setText(byId("older"), shop.older > 0 ? t("Older ones not shown: {}", shop.older) : "");

    const titles = shop.products.map(({ id, title }) => [id, title]);
    syncList(productPicker, titles, drawOption);
    const product = shop.products.find(({ id }) => id === productPicker.value);
    setText(byId("description"), product?.description ?? "");
    syncList(byId("characteristics"), Object.entries(product?.characteristics ?? {}), drawCharacteristic);

    byId("examples-group").hidden = shop.examples.length === 0;
    syncList(byId("examples"), shop.examples, drawExample);
    syncList(byId("items"), shop.items, (item) =>
      drawItem(item, (label) => publish("events", { label, itemId: item.id })),
    );
    const troubles = shop.troubles.map((label) => [label, t(label)]);
    syncList(troublePicker, troubles, drawOption);
    troublePicker.value = shop.trouble ?? shop.troubles[0];
  }

  function onSubmit(form, kind) {
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const { rating, ...fields } = Object.fromEntries(new FormData(form));
      const body = { ...fields, rating: rating && Number(rating), productId: productPicker.value };
      if (await publish(kind, body)) form.reset();
    });
  }

  onSubmit(byId("review-form"), "reviews");
  onSubmit(byId("question-form"), "questions");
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
