import { byId, clockTime, element, setText, syncList } from "./dom.js";

function stars(rating) {
  return element(
    "span",
    { className: "stars", role: "img", ariaLabel: `${rating} of 5 stars` },
    "★".repeat(rating),
    element("span", { textContent: "★".repeat(5 - rating) }),
  );
}

function buyerWords(text, label) {
  return text && element("p", { lang: "ru" }, label && element("b", { lang: "en", textContent: `${label}: ` }), text);
}

function drawReply(text) {
  return element(
    "div",
    { className: "reply" },
    element("b", { textContent: "Seller's reply" }),
    element("p", { lang: "ru", textContent: text }),
  );
}

const WAITING = { moderation: "The reply is in moderation", rejected: "The reply was rejected" };

function drawItem(item, onEvent) {
  const drawEvent = (label) => element("button", { type: "button", textContent: label, onclick: () => onEvent(label) });
  const isReview = item.kind === "review";
  return element(
    "article",
    { className: "item", ariaLabel: isReview ? "Review" : "Question" },
    element(
      "header",
      {},
      element("strong", { textContent: item.buyerName || "Buyer" }),
      isReview ? stars(item.rating) : element("span", { className: "tag", textContent: "Question" }),
      element("time", { textContent: clockTime(new Date(item.createdAt)) }),
    ),
    element("small", { lang: "ru", textContent: item.product }),
    buyerWords(item.text),
    buyerWords(item.pros, "Pros"),
    buyerWords(item.cons, "Cons"),
    ...item.replies.map(drawReply),
    item.replies.length === 0 &&
      element("p", { className: "waiting", textContent: WAITING[item.moderation] ?? "Waiting for a reply" }),
    item.writes > 0 && element("small", { textContent: `Writes received from the bot: ${item.writes}` }),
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

  async function publish(kind, body) {
    const error = await post(`shops/${shopPicker.value}/${kind}`, body).then(
      () => "",
      (failure) => failure.message,
    );
    byId("shop-error").textContent = error;
    byId("shop-error").hidden = !error;
    if (!error && kind !== "events") byId("items").parentElement.scrollTop = 0;
    return !error;
  }

  function drawExample({ label, review, question }) {
    const { productId, text = "" } = review ?? question;
    const node = element("button", { type: "button", textContent: label, title: text });
    node.addEventListener("click", () => {
      productPicker.value = productId;
      publish(review ? "reviews" : "questions", review ?? question);
    });
    return node;
  }

  function draw() {
    const shopNames = shops.map(({ name, marketplace }, index) => [index, `${name} (${marketplace})`]);
    syncList(shopPicker, shopNames, drawOption);
    shopPicker.hidden = shops.length < 2;
    byId("shop-name").hidden = !shopPicker.hidden;
    const shop = shops[shopPicker.value];
    if (!shop) return;
    setText(byId("shop-name"), shop.name);
    setText(byId("marketplace"), `${shop.marketplace} stand-in`);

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
    const troubles = shop.troubles.map((label) => [label, label]);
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
  troublePicker.addEventListener("change", () => publish("trouble", { label: troublePicker.value }));
  shopPicker.addEventListener("change", draw);
  productPicker.addEventListener("change", draw);

  return (latest) => {
    shops = latest;
    draw();
  };
}
