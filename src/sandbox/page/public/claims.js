import { button, byId, element, setText, syncList } from "./dom.js";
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
import { language, t } from "./language.js";

const REASONS = { defect: "Defect", wrong_item: "Wrong item", does_not_fit: "Doesn't fit" };

const roubles = (amount) =>
  `${amount.toLocaleString(language, { minimumFractionDigits: Number.isInteger(amount) ? 0 : 2 })}\u00a0₽`;

const drawDecision = ({ label, refused, amount, comment }) =>
  element(
    "div",
    { className: refused ? "reply refused" : "reply" },
    element("b", { textContent: amount ? `${t(label)}: ${roubles(amount)}` : t(label) }),
    buyerWords(comment),
  );

function drawClaim(claim, onEvent) {
  const { cabinetOnly, product, price } = claim;
  return element(
    "article",
    { className: "item", ariaLabel: t("Return claim") },
    element(
      "header",
      {},
      element("strong", { textContent: t(REASONS[claim.reason]) }),
      element("span", { className: "tag", textContent: t("Order {}", claim.orderId) }),
      drawTime(claim.createdAt),
    ),
    element("small", { lang: "ru", textContent: `${product} · ${roubles(price)}` }),
    buyerWords(claim.text),
    drawShots(claim.productId, claim.photos),
    ...claim.decisions.map(drawDecision),
    claim.withdrawn && element("p", { className: "withdrawn", textContent: t("Withdrawn by the buyer") }),
    claim.waits && drawWaiting(cabinetOnly ? "Waiting for a decision in the cabinet" : "Waiting for a decision"),
    drawWrites(claim.writes),
    drawEvents(claim.events, onEvent),
  );
}

/** Wires up the return claims and returns the function that shows them. */
export function mountClaims({ publish }) {
  const list = byId("claims");
  const file = (claim) => publish("claims", claim, { list });

  function drawExample({ label, claim }) {
    const post = () => {
      byId("product").value = claim.productId;
      file(claim);
    };
    return button(t(label), post, { title: claim.text });
  }

  byId("claim-reason").append(...Object.entries(REASONS).map(([reason, label]) => drawOption([reason, t(label)])));
  onSubmit(byId("claim-form"), ({ photos, cabinetOnly, ...fields }) =>
    file({ ...fields, photos: Number(photos), cabinetOnly: Boolean(cabinetOnly), productId: byId("product").value }),
  );

  return ({ claims, claimExamples, olderClaims, chats, hasCabinetClaims }) => {
    syncList(byId("claim-examples"), claimExamples, drawExample);
    setText(byId("older-claims"), claims.length > 0 ? olderNote(olderClaims) : t("No claims yet."));
    byId("cabinet-only").hidden = !hasCabinetClaims;
    byId("cabinet-only").control.disabled = !hasCabinetClaims;
    const orders = chats
      .filter(({ productId }) => productId === byId("product").value)
      .map(({ id, orderId, buyerName }) => [id, `${t("Order {}", orderId)} · ${buyerName || t("Buyer")}`]);
    syncList(byId("claim-order"), [["", t("A new order")], ...orders], drawOption);
    syncList(list, claims, (claim) =>
      drawClaim(claim, (label) => publish(`claims/${encodeURIComponent(claim.id)}/events`, { label })),
    );
  };
}
